from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import imbteach as it
from imbteach.concepts.ranks import possibly_true, rank


@pytest.mark.parametrize("size", range(2, 7))
def test_possible_numbers_of_true_claims_by_trying_every_grouping(size):
    assert possibly_true(size) == {
        sum(a == b for a, b in combinations(values, 2))
        for values in product(range(size), repeat=size)
    }


def test_three_methods_by_hand():
    # Eight identical rows: the standard error is 1/2, so z is 4, 2 and 2. Once one pair
    # differs, at most one of the other two can be equal, so they need no correction.
    ranking = rank(pd.DataFrame([[0.3, 0.1, 0.2]] * 8, columns=list("cab")))
    assert ranking.mean_ranks.to_dict() == {"a": 1, "b": 2, "c": 3}
    assert ranking.friedman_p == pytest.approx(np.exp(-8))
    assert ranking.pairs["shaffer_p"].tolist() == pytest.approx(
        2 * stats.norm.sf([4, 2, 2]) * [3, 1, 1]
    )
    assert len(ranking.differing()) == 3
    assert ranking.groups() == []


def test_p_values_are_those_that_the_paper_s_authors_published():
    # From study2/hypothesisTesting/output/amean.tex in github.com/jonathanSS/ImbalanceDegree.
    published = [0.000236345, 0.00664015, 0.0114046, 0.0316724, 0.0512219, 0.192400]
    published += [0.421621] * 3 + [0.627439] + [1] * 11
    ranking = rank(it.paper_table(4).xs("arithmetic", level="score"))
    assert ranking.friedman_p == pytest.approx(8.94185e-5, rel=1e-5)
    assert ranking.pairs["shaffer_p"].tolist() == pytest.approx(published, rel=1e-5)


def test_groups_join_exactly_the_pairs_that_do_not_differ():
    random = np.random.default_rng(0)
    for _ in range(20):
        ranking = rank(pd.DataFrame(random.normal(np.arange(6), size=(6, 6))))
        joined = {pair for group in ranking.groups() for pair in combinations(group, 2)}
        assert joined == set(ranking.pairs.index) - set(ranking.differing())


def test_equal_columns_form_one_group():
    ranking = rank(pd.DataFrame({"a": [0.3, 1], "b": [0.1 + 0.2, 1], "c": [0.3, 1]}))
    assert (ranking.friedman_p, ranking.groups()) == (1, [["a", "b", "c"]])


def test_too_little_to_rank():
    with pytest.raises(ValueError, match="two or more rows"):
        rank(pd.DataFrame([[1, 2, 3], [1, np.nan, 3]]))

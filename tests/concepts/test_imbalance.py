import math
import tracemalloc
from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial import distance

import imbteach as it
from imbteach.concepts.distances import DISTANCES, PAPER_DISTANCES

TABLE_3 = it.paper_table(3)
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
count = st.one_of(st.integers(0, 6), st.integers(0, 10**6))
problems = st.lists(count, min_size=2, max_size=12).filter(any)


def exact_minority(counts):
    return sum(Fraction(n, sum(counts)) < Fraction(1, len(counts)) for n in counts)


@pytest.mark.parametrize("name", TABLE_3.index)
def test_every_cell_of_table_3(name):
    row = TABLE_3.loc[name]
    assert it.imbalance_ratio(row["counts"], ignore_empty=True) == pytest.approx(
        row["IR"], abs=0.05
    )
    for kind in PAPER_DISTANCES:
        assert it.imbalance_degree(row["counts"], kind) == pytest.approx(row[kind], abs=0.00501)


def test_distances_agree_with_scipy():
    shares, equal = np.array([0.6, 0.3, 0.1, 0]), np.full(4, 0.25)
    expected = {
        "euclidean": distance.euclidean(shares, equal),
        "chebyshev": distance.chebyshev(shares, equal),
        "manhattan": distance.cityblock(shares, equal),
        "kl": stats.entropy(shares, equal),
        "chi_square": stats.chisquare(shares, equal).statistic,
        "hellinger": math.sqrt(1 - np.sqrt(shares * equal).sum()),
        "total_variation": 0.35 + 0.05,
    }
    assert {name: f(shares, equal) for name, f in DISTANCES.items()} == pytest.approx(expected)


def test_the_toy_problem_jumps_where_the_middle_class_crosses_a_third():
    degrees = {middle: it.imbalance_degree([100, middle, 5]) for middle in range(5, 101)}
    assert [round(degrees[n], 3) for n in (5, 52, 53, 74, 100)] == [
        1.694, 1.496, 0.728, 0.718, 0.728,
    ]  # fmt: skip
    assert min(degrees, key=degrees.get) == 74


@quick
@given(problems)
def test_degree_lies_in_the_range_of_its_m(counts):
    m = exact_minority(counts)
    assert it.minority_count(counts) == m
    for name in DISTANCES:
        degree = it.imbalance_degree(counts, name)
        assert type(degree) is float
        assert m - 1 < degree <= m if m else degree == 0


@quick
@given(problems, st.randoms(use_true_random=False), st.sampled_from([3, 0.1, 1e-200, 1e200]))
def test_order_and_scale_have_no_effect(counts, random, scale):
    shuffled = np.array(random.sample(counts, len(counts)))
    for other in (shuffled * scale, shuffled / shuffled.sum()):
        assert it.imbalance_ratio(other) == pytest.approx(it.imbalance_ratio(counts))
        for name in DISTANCES:
            assert it.imbalance_degree(other, name) == pytest.approx(
                it.imbalance_degree(counts, name), abs=1e-9
            )


@quick
@given(problems)
def test_manhattan_gives_the_degree_of_total_variation(counts):
    assert it.imbalance_degree(counts, "manhattan") == pytest.approx(
        it.imbalance_degree(counts, "total_variation")
    )


@quick
@given(st.lists(count, min_size=3, max_size=3).filter(any))
def test_so_does_chebyshev_with_three_classes(counts):
    assert it.imbalance_degree(counts, "chebyshev") == pytest.approx(
        it.imbalance_degree(counts, "total_variation")
    )


@quick
@given(problems)
def test_nothing_is_further_than_the_furthest_distribution(counts):
    size, m = len(counts), exact_minority(counts)
    shares, equal = np.divide(counts, sum(counts)), np.full(size, 1 / size)
    furthest = it.furthest_distribution(size, m)
    assert furthest.sum() == pytest.approx(1)
    assert it.minority_count(furthest) == m
    for name, measure in DISTANCES.items():
        assert measure(shares, equal) <= measure(furthest, equal) + 1e-12
        assert it.imbalance_degree(furthest, name) == pytest.approx(m)


def test_equal_shares_are_balanced_however_they_were_computed():
    for size in range(2, 200):
        equal = np.full(size, 1 / size)
        by_subtraction = [*equal[1:], 1 - sum(equal[1:].tolist())]
        for shares in (equal, equal.astype("float32"), by_subtraction, [7] * size):
            assert it.imbalance_degree(shares) == 0, size
            assert it.imbalance_kind(shares) == "balanced"


def test_a_class_at_exactly_an_equal_share_is_no_minority():
    for shares in ([1 / 2, 1 / 3, 1 / 6], np.float32([1 / 2, 1 / 3, 1 / 6]), [3, 2, 1]):
        assert it.minority_count(shares) == 1


def test_one_example_short_is_a_minority():
    counts = [10**13, 10**13, 10**13 - 1, 10**13 - 1]
    assert it.minority_count(counts) == 2
    assert all(1 < it.imbalance_degree(counts, name) < 1.001 for name in DISTANCES)


def test_a_million_classes_need_a_few_copies_of_the_counts():
    counts = np.repeat([1, 3], 500_000)
    it.imbalance_degree([1, 2])
    tracemalloc.start()
    degree = it.imbalance_degree(counts, "total_variation")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert degree == pytest.approx(499_999.5, abs=1e-6)
    assert peak < 10 * counts.nbytes
    assert it.imbalance_degree(np.full(10**6, 1e-6)) == 0


def test_empty_classes_count():
    glass = TABLE_3.loc["glass", "counts"]
    assert it.imbalance_ratio(glass) == math.inf
    assert round(it.imbalance_degree([n for n in glass if n]), 2) == 3.40
    assert it.imbalance_degree([9, 0, 0]) == 2


@pytest.mark.parametrize(
    ("counts", "kind"),
    [
        ([4, 4], "balanced"),
        ([9, 1], "imbalanced"),
        ([9, 9, 1], "multi-majority"),
        ([9, 9, 1, 1], "multi-majority"),
        ([9, 1, 1, 1], "multi-minority"),
    ],
)
def test_kind(counts, kind):
    assert it.imbalance_kind(counts) == kind


@pytest.mark.parametrize(
    "counts",
    [
        (6, 3, 1),
        Counter("aaaaaabbbc"),
        {"a": 6, "b": 3, "c": 1}.values(),
        pd.Series([6, 3, 1], index=[9, 4, 7], dtype="Int64"),
        np.uint8([240, 120, 40]),
        [Fraction(3, 5), Fraction(3, 10), Fraction(1, 10)],
    ],
)
def test_any_container(counts):
    assert it.imbalance_ratio(counts) == pytest.approx(6)
    assert it.class_distribution(counts).tolist() == pytest.approx([0.6, 0.3, 0.1])


def test_own_distance():
    assert it.imbalance_degree([100, 40, 5], distance.cityblock) == pytest.approx(
        it.imbalance_degree([100, 40, 5], "manhattan")
    )


@pytest.mark.parametrize(
    "own",
    [
        lambda shares, equal: stats.entropy(equal, shares),
        lambda shares, equal: 0,
        lambda shares, equal: abs(shares[1] - 0.3),
    ],
)
def test_own_distance_that_breaks_the_assumption(own):
    with pytest.raises(ValueError, match="furthest distribution"):
        it.imbalance_degree([100, 100, 5], own)


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ([5, -1], "negative"),
        ([5, math.nan], "missing"),
        ([5, None], "missing"),
        ([5, math.inf], "infinite"),
        ([0, 0, 0], "Every count is 0"),
        ([5], "two or more classes"),
        ([], "two or more classes"),
        (["cat", "dog"], "class_counts"),
        ([True, False, False], "class_counts"),
        ([3, "many"], "plain number"),
        ([[1, 2], [3, 4]], "one number per class"),
        (7, "one number per class"),
        ({3, 4}, "one number per class"),
    ],
)
def test_bad_counts(counts, message):
    for function in (it.imbalance_ratio, it.imbalance_degree, it.class_distribution):
        with pytest.raises(ValueError, match=message):
            function(counts)


def test_other_bad_input():
    with pytest.raises(ValueError, match="'hellinger'"):
        it.imbalance_degree([1, 1], "cosine")
    with pytest.raises(ValueError, match="Only one class"):
        it.imbalance_ratio([9, 0], ignore_empty=True)
    with pytest.raises(ValueError, match="from 0 to 2"):
        it.furthest_distribution(3, 3)
    with pytest.raises(ValueError, match="2 or more"):
        it.furthest_distribution(1, 0)


def test_class_counts():
    assert list(it.class_counts([3, 1, 3]).items()) == [(1, 1), (3, 2)]
    assert it.class_counts(["b", "a"], labels=np.array(["c", "b", "a"])).tolist() == [0, 1, 1]
    assert it.class_counts(pd.Categorical(["x"], ["y", "x"])).to_dict() == {"y": 0, "x": 1}
    assert it.class_counts([0.5, 1.5, 0.5], labels=[0.5, 1.5]).tolist() == [2, 1]


@pytest.mark.parametrize(
    ("y", "labels", "message"),
    [
        (["a", "b"], ["a"], "'b', which labels leaves out"),
        (["a", "b"], ["a", "b", "a"], "repeats 'a'"),
        (["a", "b"], "ab", "list every class"),
        (["a", None], None, "missing"),
        ([0.2, 0.7], None, "looks like scores"),
        ([], None, "empty"),
    ],
)
def test_bad_labels(y, labels, message):
    with pytest.raises(ValueError, match=message):
        it.class_counts(y, labels)


def test_summary_of_glass_with_its_empty_class():
    y = it.load("glass").y
    table = it.imbalance_summary(y, labels=[*y.unique(), "none seen"])
    row, printed = table["value"], TABLE_3.loc["glass"]
    assert row["smallest class"] == "none seen (0)"
    assert (row["IR"], round(row["IR without empty classes"], 1)) == (math.inf, printed["IR"])
    assert round(row["ID hellinger"], 2) == printed["hellinger"]
    assert "<table" in table._repr_html_()

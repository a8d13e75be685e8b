import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import imbteach as it

# Few distinct values, so that ties are the rule.
SCORE = st.one_of(st.integers(-2, 2).map(float), st.floats(-9, 9))


@st.composite
def scored(draw):
    y = [0, 1, *draw(st.lists(st.integers(0, 1), max_size=25))]
    return np.array(y), np.array([draw(SCORE) for _ in y])


@given(scored())
def test_the_curves_and_areas_agree_with_scikit_learn(data):
    s = it.Sweep(*data)
    theirs = metrics.roc_curve(*data, drop_intermediate=False)
    np.testing.assert_allclose([s.false_positive_rate, s.recall, s.thresholds], theirs)
    np.testing.assert_allclose(
        s.precision[:0:-1], metrics.precision_recall_curve(*data)[0][:-1]
    )
    assert s.roc_auc() == pytest.approx(metrics.roc_auc_score(*data))
    assert s.average_precision() == pytest.approx(metrics.average_precision_score(*data))


@given(scored(), SCORE)
def test_a_score_equal_to_the_threshold_is_positive(data, threshold):
    y, scores = data
    expected = metrics.confusion_matrix(y, scores >= threshold)
    assert (it.Sweep(y, scores).at(threshold).counts == expected).all()


@given(scored())
def test_the_cost_is_that_of_the_mistakes(data):
    (y, scores), s = data, it.Sweep(*data)
    by_hand = [np.where(y, 7 * (scores < t), 2 * (scores >= t)).mean() for t in s.thresholds]
    np.testing.assert_allclose(s.expected_cost(cost_fp=2, cost_fn=7), by_hand)


def test_single_precision_scores_tie_with_the_threshold_as_typed():
    assert it.Sweep([0, 1], np.float32([0.1, 0.7])).at(0.7).recall() == 1


def test_any_label_can_be_positive():
    y = pd.Series(["a", "b", "c", "a"], dtype="category")
    assert it.Sweep(y, [4, 1, 3, 2], pos_label="a").at(3).outcomes() == (1, 1, 1, 1)
    assert it.Sweep([0, 1, 1], [3, 2, 1], pos_label=0).at(3).precision() == 1


@pytest.mark.parametrize(
    "y, scores, pos_label, cause",
    [
        ([0, 1], [0.1], None, "2 entries and scores has 1"),
        ([], [], None, "is empty"),
        ([0, np.nan, 1], [1, 2, 3], None, "y_true has missing"),
        ([0, 1], [0.1, np.nan], None, "scores has missing"),
        ([0, 1], [0.1, np.inf], None, "infinite"),
        ([0, 0], [0.1, 0.2], None, "only the class 0"),
        ([0, 1], np.eye(2), None, r"\[:, 1\]"),
        ([0, 1], ["no", "yes"], None, "must be numbers"),
        (["ok", "fraud"], [0.1, 0.2], None, "pos_label='fraud'"),
        ([1, 2], [0.1, 0.2], None, "Say which is the positive class"),
        (["ok", "fraud"], [0.1, 0.2], "Fraud", "no class 'Fraud'"),
        ([0.1, 0.2], [0, 1], None, "true labels come first"),
    ],
)
def test_bad_input_is_explained(y, scores, pos_label, cause):
    with pytest.raises(ValueError, match=cause):
        it.Sweep(y, scores, pos_label)

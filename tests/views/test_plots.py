import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn import metrics

import imbteach as it

DATA = it.load("fraud", n_samples=3000, prevalence=0.05)
SWEEP = it.Sweep(DATA.y, DATA.risk)


@pytest.mark.parametrize(
    "plot, area",
    [(it.plot_roc, metrics.roc_auc_score), (it.plot_pr, metrics.average_precision_score)],
)
def test_the_drawn_curve_encloses_its_area(plot, area):
    _, (ax, other) = plt.subplots(2)
    assert plot(SWEEP, ax=ax) is ax and not other.lines
    x, y = ax.lines[-1].get_data()
    assert np.trapezoid(y, x) == pytest.approx(area(DATA.y, DATA.risk))


def test_the_reliability_diagram_by_hand():
    ax = it.plot_reliability([0, 0, 0, 1, 0, 1], [0.1] * 4 + [0.8, 0.9])
    np.testing.assert_allclose(ax.lines[-1].get_xydata(), [[0.1, 0.25], [0.85, 0.5]])


def test_the_report_agrees_with_scikit_learn():
    measures = it.Report(DATA.y, DATA.risk, threshold=0.1, cost_fp=1, cost_fn=9).measures
    flagged = DATA.risk >= 0.1
    assert measures["value"].to_dict() == pytest.approx(
        {
            "cost per example": np.where(DATA.y, 9 * ~flagged, flagged).mean(),
            "recall": metrics.recall_score(DATA.y, flagged),
            "precision": metrics.precision_score(DATA.y, flagged),
            "average precision": metrics.average_precision_score(DATA.y, DATA.risk),
            "ROC AUC": metrics.roc_auc_score(DATA.y, DATA.risk),
            "Brier score": metrics.brier_score_loss(DATA.y, DATA.risk),
        }
    )
    assert measures["value"].between(measures["low"], measures["high"]).all()
    assert measures.loc["cost per example", "baseline"] == pytest.approx(9 * DATA.y.mean())


def test_a_saved_report_keeps_its_title_as_text_and_replaces_nothing(tmp_path):
    report = it.Report(DATA.y, DATA.risk, threshold=0.5, cost_fp=1, cost_fn=1, title="<i>")
    report.save(tmp_path / "r.html")
    assert b"<i>" not in (tmp_path / "r.html").read_bytes()
    with pytest.raises(ValueError, match="exists already"):
        report.save(tmp_path / "r.html")


@pytest.mark.parametrize(("threshold", "warned"), [(0.5, True), (0.85, False)])
def test_a_report_with_no_miss_warns_that_its_bootstrap_is_too_sure(threshold, warned):
    risks = [0.1, 0.2, 0.8, 0.9]
    report = it.Report([0, 0, 1, 1], risks, threshold=threshold, cost_fp=1, cost_fn=1)
    assert ("too narrow" in repr(report)) == warned

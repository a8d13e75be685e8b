import json

import pandas as pd
import pytest

import imbteach as it


def test_the_diagram_of_figure_4b():
    table = it.paper_table(4).xs("geometric", level="score")
    ax = it.plot_critical_difference(table)
    assert [text.get_text() for text in ax.texts][::6] == ["hellinger 1.4", "6.1 IR"]
    bars = [line.get_xdata() for line in ax.lines if line.get_label() == "not told apart"]
    assert [(round(low + 0.06, 1), round(high - 0.06, 1)) for low, high in bars] == [
        (1.4, 3.8),
        (3.0, 6.1),
    ]


def test_degree_explorer_takes_counts_of_any_kind_and_sends_plain_numbers():
    explorer = it.DegreeExplorer(it.class_counts(["$a", "b", "b", "c"]))
    heard = []
    explorer.observe(lambda change: heard.append(change.new), "counts")
    explorer.counts = pd.Series([3.0, 0.0, 1.0])
    assert json.dumps(heard) == "[[3, 0, 1]]"
    assert "image/png" in explorer._repr_mimebundle_()[0]


@pytest.mark.parametrize(
    ("trait", "value", "message"),
    [
        ("counts", [1, 2], "has 3 classes"),
        ("counts", [0.5, 0.3, 0.2], "whole counts"),
        ("counts", [0, 0, 0], "Every count is 0"),
        ("distance", "cosine", "'hellinger'"),
    ],
)
def test_degree_explorer_refuses(trait, value, message):
    with pytest.raises(ValueError, match=message):
        setattr(it.DegreeExplorer(), trait, value)


def test_limits_of_the_explorers():
    with pytest.raises(ValueError, match="At most 12 classes"):
        it.DegreeExplorer([1] * 13)
    with pytest.raises(ValueError, match="Pass a Study"):
        it.CorrelationExplorer(it.paper_table(4))
    with pytest.raises(ValueError, match="'naive_bayes'"):
        it.CorrelationExplorer(it.Study.load()).learner = "forest"

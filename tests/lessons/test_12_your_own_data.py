import nbclient
import numpy as np
import pytest

import imbteach as it
from tests.lessons.running import execute, printed, read
from tests.lessons.standard import Experiments

NAME = "12_your_own_data"


class TestLesson(Experiments):
    name = NAME
    other_seeds = (1, 2)

    def conclusions(self, n):
        cost = n.report.measures.loc["cost per example"]
        assert cost.high < cost.baseline
        assert n.options.cost["best by search"] == n.options.cost.min()
        expected, found = n.risk[n.between].sum(), n.y_train[n.between].sum()
        assert abs(expected - found) <= 3 * np.sqrt(max(expected, found))
        assert (n.final.predict(n.X_test) == (n.test_risk >= n.threshold)).all()

    def claims(self, run, n):
        ill = np.flatnonzero(n.y)
        run.says("filed the ill patients first", when=ill.max() == len(ill) - 1)
        run.says("We removed them", when=not n.table.duplicated().any())
        run.says("lands next to the formula", when=abs(n.searched - n.threshold) < 0.01)


def with_settings(path, target, positive):
    notebook = read(NAME)
    (cell,) = (cell for cell in notebook.cells if cell.source.startswith("PATH = "))
    cell.source += f"\nPATH, TARGET, POSITIVE = {str(path)!r}, {target!r}, {positive!r}"
    return notebook


@pytest.mark.slow
def test_another_table_needs_only_the_settings(tmp_path):
    yeast = it.load("yeast")
    table = yeast.X.mask(np.random.default_rng(0).random(yeast.X.shape) < 0.05)
    table = table.assign(batch=["old", "new"] * 742, site=yeast.y).reset_index()
    table.to_csv(tmp_path / "yeast.csv", sep=";", decimal=",", index=False)
    notebook = execute(with_settings(tmp_path / "yeast.csv", "site", "ME3"))
    said = "".join(map(printed, notebook.cells))
    assert "has 10 classes" in said and "'index' looks like an identifier" in said
    assert "that beats the baseline" in said and "Warning" not in said


@pytest.mark.slow
def test_a_wrong_setting_stops_with_a_sentence():
    with pytest.raises(nbclient.exceptions.CellExecutionError) as raised:
        execute(with_settings("data/thyroid_clinic.csv", "diagnosis", "ill"))
    assert "never holds 'ill'" in str(raised.value) and "Traceback" not in str(raised.value)

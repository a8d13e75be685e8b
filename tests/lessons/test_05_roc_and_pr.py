import numpy as np
import pytest

from tests.lessons.standard import Experiments


def found(sweep, share):
    alarms = sweep.tp + sweep.fp
    return sweep.tp[np.searchsorted(alarms, share * alarms[-1])]


class TestLesson(Experiments):
    name = "05_roc_and_pr"

    def conclusions(self, n):
        assert n.guess.roc_auc() == pytest.approx(0.5, abs=0.04)
        assert n.guess.average_precision() == pytest.approx(n.payments.y.mean(), abs=0.004)
        assert n.lucky > 0.07

        assert np.ptp([s.roc_auc() for s in n.by_prevalence.values()]) < 0.02
        assert np.diff([s.average_precision() for s in n.by_prevalence.values()]).max() < -0.15

        thermometer, gauges = n.sweeps["thermometer"], n.sweeps["gauges"]
        assert thermometer.roc_auc() < gauges.roc_auc()
        assert thermometer.average_precision() > gauges.average_precision()
        assert found(thermometer, 0.01) > found(gauges, 0.01)
        assert found(thermometer, 0.4) < found(gauges, 0.4)

        every, few = (n.at_recalls(name) for name in ("all", "gauges"))
        assert (every.false_positive_rate < few.false_positive_rate).all()
        assert (every.precision > few.precision).all()
        assert (n.on_roc == n.on_pr).all() and 0 < n.on_roc.mean() < 1

        assert n.mixed.precision.iloc[[0, -1]].mean() == pytest.approx(0.5, abs=0.05)
        assert n.mixed.precision[n.shares.index(0.5)] < 0.05
        assert n.auc(n.recalls, n.precisions) > n.fraud.average_precision()

    def claims(self, run, n):
        half = np.searchsorted(n.fraud.recall, 0.5)
        run.says("most alarms are already false", when=n.fraud.precision[half] < 0.5)
        run.says("hardly left the wall", when=n.fraud.false_positive_rate[half] < 0.03)
        run.says("of which 1% are fraud", n.payments.y.mean())
        run.says("with 1% of them fraud", n.payments.y.mean())
        times = n.fraud.average_precision() / n.guess.average_precision()
        run.says("dozens of times what guessing earns", when=times > 24)
        run.says("About 7% of the alarms", n.your_precision)
        run.says("2% of parts are faulty", n.future.y.mean())
        run.given("flag 1% of the parts for inspection, and then 40%")

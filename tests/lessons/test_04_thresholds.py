import numpy as np

from tests.lessons.standard import Experiments


class TestLesson(Experiments):
    name = "04_thresholds"

    def conclusions(self, n):
        assert n.same.all()
        steps = np.diff([n.validation.at(cut).outcomes() for cut in (0.5, 0, -0.5, -1)], axis=0)
        price = steps[:, 1] / steps[:, 3]
        assert price[0] < 1 and price[2] > 5
        default, chosen = n.test.at(0).outcomes(), n.test.at(n.chosen).outcomes()
        assert chosen.fn < default.fn and chosen.fp > default.fp
        assert n.tuned.best_threshold_ < 0
        promised, delivered = n.trials.mean()
        assert promised > delivered + 0.01

    def claims(self, run, n):
        run.given("no more than 5 misses", "at a threshold of −0.2")
        run.says("can fall", when=(np.diff(n.validation.precision[1:]) > 0).any())
        run.says("only 45 ill patients", n.y_test.sum())
        misses = n.results["chosen"]["misses"] / n.results["default"]["misses"]
        run.says("The misses fall sharply", when=misses < 0.5)
        run.says("retest 5% of the patients", (n.scores >= n.budget_threshold).mean())
        hill = n.tuned.cv_results_
        top = hill["thresholds"][hill["scores"] > n.tuned.best_score_ - 0.02]
        run.says("The top of the hill is broad", when=np.ptp(top) > 0.3 and top.max() < 0)

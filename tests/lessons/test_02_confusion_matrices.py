from sklearn import metrics

from tests.lessons.standard import Lesson


class TestLesson(Lesson):
    name = "02_confusion_matrices"

    def claims(self, run, n):
        c = n.thyroid
        run.says("15 misses and 4 false alarms", n.fn, n.fp)
        run.says(
            "0.4% of the healthy, and 12% of the alarms", n.false_positive_rate, 1 - n.precision
        )
        run.says("On the high street most alarms are false", when=n.street.precision() < 0.5)
        run.says("finding 88% of the ill, when it finds 67%", n.precision, n.recall)
        lazy = n.models["flag everybody"]
        run.says("more than one half", when=lazy.recall() + lazy.precision() > 1)
        cheats = [m.f_score() for name, m in n.models.items() if name != "our model"]
        run.says("F1 is not fooled by any of the cheats", when=max(cheats) < 0.1)
        f2 = metrics.fbeta_score(n.y_test, n.y_pred, beta=2)
        run.says("It lies below F1", when=abs(n.f2 - f2) < 1e-9 and f2 < c.f_score())
        same = abs(n.street.balanced_accuracy() - c.balanced_accuracy()) < 1e-9
        run.says("would not notice the move", when=same)
        run.says("Set FN to 0 and TP to 45", 0, n.tp + n.fn)
        run.says("Set FP to 100. Precision collapses", 100, when=n.tp / (n.tp + 100) < 0.3)

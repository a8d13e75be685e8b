import numpy as np

from tests.lessons.standard import Lesson


class TestLesson(Lesson):
    name = "03_multiclass_metrics"

    def claims(self, run, n):
        c, tree, fair = n.blocks, n.small_tree, n.reweighted
        run.says("Most mistakes are rare blocks", when=c.counts[1:, 0].sum() > n.fn.sum() / 2)
        run.says("only 10 of the 46 pictures", n.tp[2], n.support[2])
        run.says("The 11 graphics", n.support[4])
        run.says(
            "nine tenths of the votes", when=round(n.support[0] / n.support.sum(), 1) == 0.9
        )
        run.says("It was in the macro average", when=n.p > n.r)
        weighted = c.recall(average="weighted")
        run.says("as the weighted recall", when=np.isclose(weighted, c.accuracy()))
        run.says(
            "rests on 11 blocks, so one more hit would move it by 9", 11, 100 / n.support[4]
        )
        run.given("set their row to 0, 0, 10")
        run.says("Two columns are empty", when=not tree.counts[:, [2, 4]].any())
        run.says("a macro recall of 0.60", c.balanced_accuracy())
        gap = (n.scores["logistic"] - n.scores["small tree"]).abs()
        run.says("can hardly tell the models apart", when=gap.iloc[:2].max() < 0.05)
        run.says("It is 0.42", n.geometric_mean)
        run.says("the new model is far better", when=fair.balanced_accuracy() > 0.85)
        worse = fair.accuracy() < c.accuracy() and fair.precision(average="macro") < n.p
        run.says("By accuracy and by macro precision it is worse", when=worse)

import math

import numpy as np

import imbteach as it
from imbteach.concepts.ranks import rank
from tests.lessons.standard import Experiments

SCORES = ["arithmetic", "geometric", "minimum"]


def better_than_ir(table, score):
    pairs = rank(table.xs(score, level="score")).differing()
    return {better for better, worse in pairs if worse == "IR"}


class TestLesson(Experiments):
    name = "11_does_imbalance_predict_difficulty"

    def conclusions(self, n):
        lowest = n.small["minimum recall"]
        live = n.small.corrwith(lowest)
        assert live["hellinger"] < live["IR"] < 0
        assert lowest["contraceptive"] < 0.45 < 0.55 < lowest["page_blocks"]
        assert lowest["ecoli"] == 0
        assert n.lead.quantile(0.025) < 0
        assert 0.85 < (n.lead > 0).mean() < 0.95
        assert n.interval.max() < -15
        assert 0.6 < (n.redrawn["hellinger"] < n.redrawn["log IR"]).mean() < 0.72
        assert n.by_chance.min() > 1
        assert 4 <= np.ceil(n.by_chance).median() <= 6
        assert (n.by_chance % 1).max() < 0.2

    def claims(self, run, n):
        run.says("five learners and 15 data sets", len(n.study.scores))
        run.says("make 15 such columns", n.study.scores.shape[1])
        for table in (n.printed, n.ours):
            order = list(table.mean().sort_values().index)
            run.says("IR lies furthest to the right", when=order[-1] == "IR")
            best = {"hellinger", "total_variation"}
            run.says("furthest to the left", when=set(order[:2]) == best)
            for score in SCORES:
                last = rank(table.xs(score, level="score")).mean_ranks.index[-1]
                run.says("IR is last each time", when=last == "IR")
                run.says("exactly two summaries", when=better_than_ir(table, score) == best)
        largest = (n.ours - n.printed).abs().stack().idxmax()
        run.says("The largest change is for IR", when=largest == ("tree", "geometric", "IR"))
        shuttle = n.study.scores.loc["shuttle", ("tree", "geometric")]
        run.says("mean from 0 to 0.75", 0, shuttle)
        run.says("All five learners put IR last", when=(n.ranks["IR"] == 7).all())
        run.says("and is tiny", when=n.friedmanchisquare(*n.ranks.T.to_numpy()).pvalue < 0.001)
        run.says("make 21 pairs, and so 21 chances", math.comb(7, 2), math.comb(7, 2))
        run.given("false alarm stays at 5%")

        left = n.links["with SMOTE"] / n.links["without SMOTE"]
        run.says("every summary predicts less well", when=left.between(0, 0.7).all())
        leaders = left[["hellinger", "total_variation"]]
        run.says("keep about two thirds", when=leaders.between(0.6, 0.72).all())
        run.says("IR next to none", when=n.links["with SMOTE"]["IR"] > -5)
        gain = n.gain.mean(axis="columns").sort_values()
        by_far = gain.index[-1] == "svm" and gain.iloc[-1] > 2 * gain.iloc[-2]
        run.says(
            "The SVM gains most by far, and the tree least",
            when=by_far and gain.index[0] == "tree",
        )

        pearson, spearman = (n.mean_correlation(n.summaries, method) for method in n.methods)
        fewer = n.mean_correlation(n.summaries.drop("shuttle"))
        run.says("the 15 pairs", n.scores.shape[1])
        run.says("It is -43", -fewer["IR"], when=fewer["IR"] < 2 * pearson["IR"])
        run.says("Hellinger's hardly moves", when=abs(fewer - pearson)["hellinger"] < 3)
        run.says("IR scores -20 and Hellinger -56", -pearson["IR"], -pearson["hellinger"])
        kept = (pearson["log IR"] - pearson["hellinger"]) / (
            pearson["IR"] - pearson["hellinger"]
        )
        run.says("its lead nearly vanishes", when=0 < kept < 0.15)
        run.says("by rank IR is ahead", when=spearman["IR"] < spearman["hellinger"])
        run.says("another 15 data sets", len(n.summaries))
        run.says(
            "It is -36", -n.whole_correlation, when=n.whole_correlation > pearson["log IR"]
        )

        smallest = n.study.recalls.query("count > 0").groupby("dataset")["count"].min()
        together = n.summaries["IR"].corr(smallest, method="spearman")
        run.says("also have the tiniest classes", when=together < -0.8)
        yeast = it.class_counts(it.load("yeast").y)
        run.says(
            "Yeast has 1,484 proteins in 10 classes, the smallest with 5. Its IR is 93. "
            "Six classes are minority classes, and its Hellinger degree is 5.60",
            *[yeast.sum(), len(yeast), yeast.min()],
            *[it.imbalance_ratio(yeast), it.imbalance_degree(yeast)],
        )

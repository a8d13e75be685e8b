import numpy as np

import imbteach as it
from tests.lessons.standard import Experiments


class TestLesson(Experiments):
    name = "09_honest_evaluation"
    other_seeds = (1, 2)

    def conclusions(self, n):
        assert n.high - n.low > 0.1
        assert n.ap.plain.corr(n.ap.downsampled) > 0.5
        assert np.ptp(n.ap.plain) > 3 * abs(n.difference.mean())

        plain, others = n.means.loc["plain"], n.means.drop("plain")
        assert (others > plain + 0.1).all(axis=None) and np.ptp(others, axis=0).max() < 0.04
        assert n.tally.loc["against plain", "better"] > 30
        assert n.tally.loc["against tuned threshold", "unclear"] >= 44
        assert n.tally.loc["ranking (AP) against plain", "better"] <= 4

    def claims(self, run, n):
        interval = it.share_interval(8, 10)
        run.given("we find 8", "gets 8 of 10", "width is under 0.1", "prevalence of 1%")
        run.says("Even a model that finds only half", when=interval.low < 0.5)
        run.says(
            "often scores 0.6, and often scores a perfect 1",
            0.6,
            1,
            when=n.shares[[0.6, 1.0]].min() > 0.05,
        )
        run.says("a true recall of three quarters", when=it.share_interval(10, 10).low < 0.75)
        run.says("It is 0.79. A measured recall of 0.91", n.lower_end, n.found / n.ill)
        run.says("the same 151 ill patients", n.clinic.y.sum())
        run.says("make 48 comparisons", len(n.contests))
        run.says("Among 48 comparisons", len(n.contests))

        spread = n.by_fold.balanced.drop(columns="plain").groupby(["model", "data"]).std()
        run.says(
            "widest for yeast", when=spread.loc["logistic"].mean(axis=1).idxmax() == "yeast"
        )
        thyroid = n.by_fold.balanced.xs("hypothyroid", level="data").groupby("model").mean()
        trees, logistic = thyroid.loc["boosted trees"], thyroid.loc["logistic"]
        run.says("even the threshold matters little", when=np.ptp(trees) < 0.06)
        run.says(
            "with the tuned threshold, it beats", when=trees["tuned threshold"] > logistic.max()
        )
        blocks = n.by_fold.AP.xs("page_blocks", level="data").loc["logistic"].mean()
        run.says(
            "gains more than any remedy",
            when=n.model_gain.value > blocks.max() - blocks["plain"],
        )

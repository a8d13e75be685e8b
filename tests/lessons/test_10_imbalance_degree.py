import numpy as np
import pytest

import imbteach as it
from tests.lessons.standard import Lesson


class TestLesson(Lesson):
    name = "10_imbalance_degree"

    def claims(self, run, n):
        run.says("about 93 proteins", n.yeast.max() / n.yeast.min())
        run.says("Six of the yeast classes", when=it.minority_count(n.yeast) == 6)
        run.says("There are 96 of them", n.same_ratio)
        run.says("Twenty examples must move in both", when=all(
            n.total_variation(counts) == pytest.approx(20 / 90)
            for counts in ([40, 40, 10], [50, 20, 20])
        ))  # fmt: skip
        run.says("Predict: 90 examples", sum([40, 40, 10]))
        run.says("The distance is 0.38", n.total_variation(n.tickets))
        run.says("the degree is 1.76", it.imbalance_degree(n.tickets, "total_variation"))
        run.says("fills 44% of the grey bar", n.hellinger(n.autos) / n.limits[2])
        assert [round(n.hellinger(n.autos), 2), round(n.limits[2], 2)] == [0.25, 0.58]

        def moved(*change):
            return abs(n.hellinger(np.add([100, 40, 5], change)) - n.hellinger([100, 40, 5]))

        run.says("move the distance more", when=moved(0, 0, -3) > moved(0, -3, 0))
        before, after = n.curves.loc[[52, 53], "hellinger"]
        run.says("its degree is about 1.5", before)
        run.says("one example can halve the degree", when=after < before / 2)
        steps = n.curves.diff()
        run.says("drops at 53", *set(steps.idxmin()), when=(steps.loc[6:52] < 0).all(axis=None))
        run.says(
            "changes little after that", when=np.ptp(n.curves.loc[53:], axis=0).max() < 0.2
        )
        run.says("all had an IR of 20", *{it.imbalance_ratio([100, k, 5]) for k in n.middles})
        near_balance = [it.imbalance_degree(c) for c in ([101, 101, 98], [102, 99, 99])]
        run.says("near 0 or just above 1", *near_balance, when=near_balance[1] > 1)

        assert n.agree.all() and n.agree.size == 105
        run.says("class counts of 15 data sets", len(n.printed))
        empty = n.printed["counts"].map(min) == 0
        run.says("Two of the data sets have empty classes", when=empty.sum() == 2)
        penbased, pageblocks = n.table.loc["penbased"], n.table.loc["pageblocks"]
        run.says(
            "its degree of 4.02 is above that of `pageblocks`, whose IR is 164",
            penbased["hellinger"],
            pageblocks["IR"],
            when=penbased["hellinger"] > pageblocks["hellinger"],
        )
        run.says("five minority classes", when=np.ceil(penbased["hellinger"]) == 5)
        without = it.imbalance_degree(n.glass.value_counts())
        run.says("It is 4.53, against 3.40", n.glass_degree, without)
        run.says("a class of 5 and a class of 5,000", n.yeast.min(), 1000 * n.yeast.min())

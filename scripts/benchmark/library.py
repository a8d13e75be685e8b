"""Time ``import imbteach``, and `Sweep` beside scikit-learn's ``roc_curve``."""

import subprocess
import sys
from statistics import median
from timeit import repeat

import numpy as np
from sklearn.metrics import roc_curve

import imbteach as it


def seconds(call) -> float:
    """Return the median of seven runs."""
    return median(repeat(call, number=1, repeat=7))


def main() -> None:
    """Print the figures."""
    start = seconds(
        lambda: subprocess.run([sys.executable, "-c", "import imbteach"], check=True)
    )
    print(f"start Python and import imbteach: {start:.3f} s")
    rng = np.random.default_rng(0)
    y = (rng.random(1_000_000) < 0.02).astype(int)
    scores = rng.normal(y)
    ours, theirs = seconds(lambda: it.Sweep(y, scores)), seconds(lambda: roc_curve(y, scores))
    print(
        f"a million scores: Sweep {ours:.3f} s, roc_curve {theirs:.3f} s ({ours / theirs:.2f})"
    )

"""Distances between two class distributions, as in Table 2 of the imbalance-degree paper."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Shares: TypeAlias = NDArray[np.float64]
Distance: TypeAlias = Callable[[Shares, Shares], float]


def euclidean(shares: Shares, equal: Shares) -> float:
    """Return the length of the straight line between the two."""
    return np.sqrt(np.sum((shares - equal) ** 2))


def chebyshev(shares: Shares, equal: Shares) -> float:
    """Return the largest gap in any one class."""
    return np.max(np.abs(shares - equal))


def kl(shares: Shares, equal: Shares) -> float:
    """Return the Kullback-Leibler divergence, to which an empty class adds nothing."""
    present = shares > 0
    return np.sum(shares[present] * np.log(shares[present] / equal[present]))


def hellinger(shares: Shares, equal: Shares) -> float:
    """Return the Euclidean distance between the square roots, scaled to at most 1."""
    return euclidean(np.sqrt(shares), np.sqrt(equal)) / np.sqrt(2)


def manhattan(shares: Shares, equal: Shares) -> float:
    """Return the sum of the gaps."""
    return np.sum(np.abs(shares - equal))


def total_variation(shares: Shares, equal: Shares) -> float:
    """Return the share of examples that would have to change class."""
    return manhattan(shares, equal) / 2


def chi_square(shares: Shares, equal: Shares) -> float:
    """Return Pearson's chi-square divergence."""
    return np.sum((shares - equal) ** 2 / equal)


DISTANCES: dict[str, Distance] = {
    distance.__name__: distance
    for distance in (
        euclidean,
        chebyshev,
        kl,
        hellinger,
        total_variation,
        chi_square,
        manhattan,
    )
}
# The paper's six. Manhattan is twice total variation, so it gives the same degree.
PAPER_DISTANCES = tuple(name for name in DISTANCES if name != "manhattan")

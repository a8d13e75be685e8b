"""The critical-difference diagram."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from imbteach.concepts.ranks import rank


def plot_critical_difference(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw the mean rank of each column, and join those that a test cannot tell apart.

    The test is Friedman's, followed by Shaffer's static correction at the 5% level.

    Parameters
    ----------
    table : DataFrame
        One column per method and one row per trial. The lowest value in a row gets rank 1, so
        negate a score for which higher is better. Rows with a NaN are left out.
    ax : Axes, optional
        Where to draw.

    Examples
    --------
    >>> from imbteach import paper_table
    >>> plot_critical_difference(paper_table(4).loc[:, "minimum", :]).get_xlabel()
    'mean rank (1 is best)'
    >>> plt.close()
    """
    ranking = rank(table)
    ranks, groups = ranking.mean_ranks, ranking.groups()
    if ax is None:
        _, ax = plt.subplots(figsize=(8, 3.2), layout="constrained")
    n_methods, n_left = len(ranks), (len(ranks) + 1) // 2
    top = 0.45 * len(groups) + 0.9
    for place, (name, mean_rank) in enumerate(ranks.items()):
        left = place < n_left
        depth = top + (place if left else n_methods - 1 - place)
        edge = 0.8 if left else n_methods + 0.2
        ax.plot(
            [mean_rank, mean_rank, edge], [0, depth, depth], "-", color="0.2", linewidth=1.2
        )
        ax.annotate(
            f"{name} {mean_rank:.1f}" if left else f"{mean_rank:.1f} {name}",
            (edge, depth),
            xytext=(-4 if left else 4, 0),
            textcoords="offset points",
            ha="right" if left else "left",
            va="center",
            parse_math=False,
        )
    for row, group in enumerate(groups, start=1):
        ends = [ranks[group[0]] - 0.06, ranks[group[-1]] + 0.06]
        ax.plot(ends, [0.45 * row] * 2, "-", color="0.55", linewidth=5, label="not told apart")
    ax.set(xlim=(0.8, n_methods + 0.2), ylim=(top + n_left - 0.5, 0), yticks=[])
    ax.set(xticks=range(1, n_methods + 1), xlabel="mean rank (1 is best)")
    ax.xaxis.set(ticks_position="top", label_position="top")
    ax.spines[:].set_visible(False)
    ax.spines["top"].set_visible(True)
    ax.grid(False)
    return ax

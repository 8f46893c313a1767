"""Pictures that suit any table of ratings, whatever its items and scale."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import NullFormatter, PercentFormatter, StrMethodFormatter

from collab_course.lessons.plots.style import BLUE, ORANGE

MOST_BARS = 25


def profile(ratings: pd.DataFrame) -> None:
    """The spread of the ratings, and how many of them each user and item has."""
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.2))
    shares = ratings["rating"].value_counts(normalize=True).sort_index()
    if len(shares) > MOST_BARS:
        low, high = shares.index[[0, -1]]
        has_long_tail = low > 0 and high > 30 * ratings["rating"].median()
        edges = (np.geomspace if has_long_tail else np.linspace)(low, high, MOST_BARS + 1)
        left.hist(shares.index, edges.tolist(), weights=shares, color=BLUE, rwidth=0.9)
        left.set_xscale("log" if has_long_tail else "linear")
    else:
        step = np.diff(shares.index).min() if len(shares) > 1 else 1
        left.bar(shares.index, shares, width=0.8 * step, color=BLUE)
        left.set_xlim(shares.index[0] - step, shares.index[-1] + step)
    left.set(
        title=f"The commonest rating is {shares.idxmax():g}",
        xlabel="rating",
        ylabel="share of ratings",
    )
    medians = {}
    for role, colour, style in [("user", BLUE, "-"), ("item", ORANGE, "--")]:
        counts = ratings[role].value_counts()
        medians[role] = counts.median()
        at_least = counts.value_counts(normalize=True).sort_index(ascending=False).cumsum()
        at_least[1] = 1.0
        at_least = pd.concat([pd.Series({counts.max(): 0.0}), at_least])
        right.step(at_least.index, at_least, style, where="post", color=colour, label=f"{role}s")
    right.set(
        title=f"Typical count: {medians['user']:g} for a user, {medians['item']:g} for an item",
        xlabel="number of ratings (log scale)",
        ylabel="share with at least that many",
        xscale="log",
        ylim=(0, 1.03),
    )
    right.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    right.xaxis.set_minor_formatter(NullFormatter())
    right.legend()
    for axes in (left, right):
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    plt.show()

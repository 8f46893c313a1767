"""Pictures of the three stages of a large recommender."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from collab_course.lessons.plots.style import BLUE, GREEN, GREY, MARKERS, ORANGE, PURPLE

STAGES = {
    "Retrieve": ("two towers,\nneighbours", BLUE),
    "Rank": ("a model with\nmany features", ORANGE),
    "Re-rank": ("variety,\nand any rules", GREEN),
}
LEFT = "a million\nitems", "a hundred\ncandidates", "the same,\nin order", "a list\nof ten"


def funnel() -> None:
    _, axes = plt.subplots(figsize=(7.5, 2.3))
    heights = 1, 0.55, 0.55, 0.35
    for step, (stage, (how, colour)) in enumerate(STAGES.items()):
        ends, reach = [step + 0.22, step + 0.78], np.array(heights[step : step + 2])
        axes.fill_between(ends, -reach, reach, color=colour, alpha=0.25, linewidth=0)
        axes.text(step + 0.5, 0.05, stage, ha="center", va="bottom", weight="bold")
        axes.text(step + 0.5, 0, how, ha="center", va="top", size=9)
    for step, left in enumerate(LEFT):
        axes.text(step, 0, left, ha="center", va="center")
    axes.set(title="Each stage spends more on fewer items", xlim=(-0.25, 3.2))
    axes.set_axis_off()
    plt.show()


def timeline() -> None:
    _, axes = plt.subplots(figsize=(7.5, 1.5))
    parts = {
        "early: trains the retrievers": (13, BLUE),
        "late: trains\nthe ranker": (5, ORANGE),
        "validation": (5, GREEN),
        "test": (5, PURPLE),
    }
    start = 0
    for name, (count, colour) in parts.items():
        axes.scatter(range(start, start + count), [0] * count, s=130, color=colour, marker="s")
        axes.text(start + (count - 1) / 2, -0.4, name, ha="center", va="top")
        start += count + 1
    axes.set(title="One user's films, oldest first", ylim=(-1.6, 0.5))
    axes.set_axis_off()
    plt.show()


def calibration(chances: Mapping[str, np.ndarray], labels: np.ndarray) -> None:
    _, axes = plt.subplots(figsize=(6.5, 3.8))
    for (name, given), marker in zip(chances.items(), MARKERS, strict=False):
        rows = pd.DataFrame({"given": given, "label": labels})
        tenths = rows.groupby(rows["given"].rank(method="first") * 10 // (len(rows) + 1)).mean()
        axes.plot(tenths["given"], tenths["label"], marker=marker, label=name)
    axes.axline((0, 0), slope=1, color=GREY, linestyle="--", label="perfect calibration")
    axes.set(title="Candidates in ten groups, by their chance")
    axes.set(xlabel="the mean chance that the ranker gave", ylabel="the share that was liked")
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(PercentFormatter(1, decimals=1))
    axes.legend()
    plt.show()


def variety(trade: pd.DataFrame) -> None:
    """`trade` has a `variety` and an `nDCG` for each weight."""
    _, axes = plt.subplots(figsize=(6.5, 3.4))
    axes.plot(trade["variety"], trade["nDCG"], marker="o")
    for weight, point in zip(trade.index, trade[["variety", "nDCG"]].to_numpy(), strict=True):
        offset = {"xytext": (0, 8), "textcoords": "offset points"}
        axes.annotate(f"weight {weight:g}", tuple(point), ha="center", **offset)  # type: ignore[arg-type]
    axes.set(title="What variety costs", ylim=(0, 1.2 * trade["nDCG"].max()))
    axes.set(xlabel="different genres in a list of ten", ylabel="validation nDCG@10")
    axes.margins(x=0.1)
    plt.show()

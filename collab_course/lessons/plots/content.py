"""Pictures of the scores on new films."""

import matplotlib.pyplot as plt
import numpy as np

from collab_course.lessons.plots.style import BLUE, GREY, ORANGE
from collab_course.scoring.ranking_board import RankingBoard

LABEL = "validation nDCG@10 among new films"


def likeness_and_ridge(board: RankingBoard) -> None:
    """For entries that are called "FEATURES, likeness" and "FEATURES, ridge"."""
    features = [name.removesuffix(", ridge") for name in board.entries if name.endswith(", ridge")]
    _, axes = plt.subplots(figsize=(7.5, 3.4))
    for shift, way, colour, hatch in (-0.2, "likeness", ORANGE, "//"), (0.2, "ridge", BLUE, ""):
        names = [f"{each}, {way}" for each in features]
        heights = [board.ndcg(name) if name in board.entries else np.nan for name in names]
        places = np.arange(len(names)) + shift
        bars = axes.bar(places, heights, 0.38, color=colour, hatch=hatch, ec="white", label=way)
        axes.bar_label(bars, fmt="%.3f")
    axes.axhline(board.ndcg("Random order"), color=GREY, linestyle="--", label="random order")
    axes.set_xticks(range(len(features)), features)
    axes.set(title="Likeness, and learning from the ratings", ylabel=LABEL)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    axes.margins(y=0.1)
    plt.show()


def scores(board: RankingBoard, title: str) -> None:
    names = list(board.entries)
    _, axes = plt.subplots(figsize=(7, 0.9 + 0.4 * len(names)))
    bars = axes.barh(names, [board.ndcg(name) for name in names], color=BLUE)
    axes.bar_label(bars, fmt="%.3f", padding=3)
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.set(title=title, xlabel=LABEL)
    plt.show()

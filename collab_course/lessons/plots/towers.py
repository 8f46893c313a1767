"""Pictures of two-tower models and of what their features add."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from collab_course.lessons.plots.diagrams import Point, arrow, box
from collab_course.lessons.plots.style import (
    BACKING,
    BLUE,
    COLOURS,
    GREEN,
    GREY,
    INK,
    MARKERS,
    ORANGE,
    plain,
)

LAYER_NAMES = {
    "Embedding": "table",
    "Linear": "linear",
    "ReLU": "ReLU",
    "Conv1d": "filters\nmax",
    "Noise": "noise",
    "Tanh": "tanh",
}
TOWER_WIDTH, TOWER_GAP = 4.6, 0.8
# The height of each storey of the drawing, from the inputs up.
INPUTS, PARTS, JOINED, FUSION, COSINE = 0.0, 1.25, 2.75, 3.7, 4.8


def layers_of(module: torch.nn.Module) -> list[str]:
    kinds = (type(layer).__name__ for layer in module.modules())
    return [LAYER_NAMES[kind] for kind in kinds if kind in LAYER_NAMES]


@torch.no_grad()
def draw_tower(axes: Axes, tower: Any, left: float, name: str) -> tuple[Point, Any]:
    """Draw one tower, and return where its output leaves from."""
    row = torch.zeros(1, dtype=torch.long, device=next(tower.parameters()).device)
    widths = {label: part(row).shape[1] for label, part in tower.parts.items()}
    edge, middle = left, left + TOWER_WIDTH / 2
    for place, (label, part) in enumerate(tower.parts.items()):
        x = left + TOWER_WIDTH * (place + 0.5) / len(widths)
        colour = BLUE if label == "id" else ORANGE if name == "user" else GREEN
        axes.text(x, INPUTS, plain(label), ha="center", va="center", weight="bold")
        layers = box(axes, (x, PARTS), "\n".join(layers_of(part)), colour)
        arrow(axes, (x, INPUTS + 0.15), (x, PARTS), target=layers)
        span = TOWER_WIDTH * widths[label] / sum(widths.values())
        axes.add_patch(
            Rectangle((edge, JOINED - 0.18), span, 0.36, fc=to_rgba(colour, 0.45), ec="white", lw=2)
        )
        axes.text(edge + span / 2, JOINED, str(widths[label]), ha="center", va="center", size=9)
        arrow(axes, (x, PARTS), (edge + span / 2, JOINED - 0.18), source=layers)
        edge += span
    axes.text(middle, INPUTS - 0.5, f"{name} tower", ha="center", va="center", color=GREY)
    if not len(tower.fusion):
        return (middle, JOINED + 0.18), None
    label = f"fusion: {', '.join(layers_of(tower.fusion))} → {tower(row).shape[1]}"
    fusion = box(axes, (middle, FUSION), label, INK)
    arrow(axes, (middle, JOINED + 0.18), (middle, FUSION), target=fusion)
    return (middle, FUSION), fusion


def network(model: Any, title: str) -> None:
    """A `TwoTowers`, drawn from its own layers. The strips show how wide each part's output is."""
    height = COSINE if len(model.user_tower.fusion) else FUSION
    _, axes = plt.subplots(figsize=(7.5, 0.72 * height + 1.1))
    low, high = model.low, model.high
    top = TOWER_WIDTH + TOWER_GAP / 2, height
    cosine = box(axes, top, f"cosine → {low:g} to {high:g} stars".replace("-", "−"), INK)
    towers = [(model.user_tower, 0.0, "user"), (model.film_tower, TOWER_WIDTH + TOWER_GAP, "film")]
    for tower, left, name in towers:
        start, source = draw_tower(axes, tower, left, name)
        arrow(axes, start, top, source, cosine)
    axes.text(top[0], JOINED, "joined", ha="center", va="center", color=GREY, size=9)
    axes.set(title=title, xlim=(-0.1, 2 * top[0] + 0.1), ylim=(-0.75, height + 0.45))
    axes.set_axis_off()
    plt.show()


def sliding_filter(words: Sequence[str]) -> None:
    """One filter's stops along a title, and the pooling of its matches."""
    _, axes = plt.subplots(figsize=(7.5, 2.8))
    middle, chosen = (len(words) - 1) / 2, len(words) - 2
    pooled = box(axes, (middle, 2), "the strongest match", INK)
    vectors = [box(axes, (x, 0), plain(word), GREEN) for x, word in enumerate(words)]
    for x in range(len(words)):
        match = box(axes, (x, 1), f"match {x + 1}", ORANGE if x == chosen else GREY)
        arrow(axes, (x, 1), (middle, 2), match, pooled)
        if x == chosen:
            for under in (x - 1, x, x + 1):
                arrow(axes, (under, 0), (x, 1), vectors[under], match)
    axes.add_patch(Rectangle((chosen - 1.4, -0.27), 2.8, 0.54, fill=False, ec=ORANGE, lw=2))
    for y, label in enumerate(["word vectors", "one filter, at each stop", "max pooling"]):
        axes.text(-0.6, y, label, ha="right", va="center", color=GREY)
    axes.set(
        title="A filter reads three words at a time, and its best match is kept",
        xlim=(-2.3, len(words) - 0.5),
        ylim=(-0.4, 2.4),
    )
    axes.set_axis_off()
    plt.show()


def genre_stars(ratings: pd.DataFrame, movies: pd.DataFrame, users: pd.DataFrame | None) -> None:
    """The mean rating of each genre, for each gender if `users` says."""
    multi_hot = movies["genres"].str.get_dummies("|")
    who = ratings["user"].map(users["gender"]) if users is not None else np.zeros(len(ratings))
    means = {}
    for gender, theirs in ratings.groupby(who):
        films = theirs.groupby("item")["rating"].agg(["sum", "size"])
        totals = multi_hot.loc[films.index].T @ films
        means[gender] = totals["sum"] / totals["size"]
    table = pd.DataFrame(means)
    table = table.loc[table.mean(axis=1).sort_values().index]
    _, axes = plt.subplots(figsize=(7.5, 3.4))
    for (gender, stars), marker in zip(table.items(), "osD^", strict=False):
        label = {"F": "women", "M": "men"}.get(gender, plain(gender))
        axes.plot(stars.index.map(plain), stars, marker, label=label)
    plt.setp(axes.get_xticklabels(), rotation=45, ha="right", rotation_mode="anchor")
    axes.grid(axis="x", alpha=0.25)
    axes.set(title="Some genres are better liked than others", xlabel="genre", ylabel="mean stars")
    if users is not None:
        axes.legend()
    plt.show()


def ranges(y_ranges: Mapping[str, Point], scale: Point) -> None:
    """Stars against the cosine for each range, over the band of real ratings."""
    _, axes = plt.subplots(figsize=(7.5, 3))
    axes.axhspan(*scale, color=GREY, alpha=0.15, linewidth=0, label="real ratings")
    for (name, y_range), marker in zip(y_ranges.items(), MARKERS, strict=False):
        axes.plot([-1, 1], y_range, marker=marker, label=name)
    axes.set(title="The port wastes much of the cosine's range", xlabel="cosine", ylabel="stars")
    axes.legend(loc="lower right")
    plt.show()


def changes(gaps: Mapping[str, Mapping[str, tuple[float, float, float]]], title: str) -> None:
    """A panel for each group of rows, with each trial's (gap, low, high) from the ids alone."""
    trials = list(next(iter(gaps.values())))
    figure, panels = plt.subplots(
        1, len(gaps), figsize=(8.5, 1.4 + 0.45 * len(trials)), sharex=True, sharey=True
    )
    for axes, (group, found), colour in zip(panels, gaps.items(), COLOURS, strict=False):
        axes.axvline(0, color=GREY, linestyle=":")
        for place, trial in enumerate(trials):
            gap, low, high = found[trial]
            shade = GREY if low <= 0 <= high else colour
            axes.errorbar(gap, place, xerr=[[gap - low], [high - gap]], fmt="o", ms=4, color=shade)
            label = f"{gap:+z.3f}".replace("-", "−")
            axes.text(gap, place - 0.2, label, ha="center", size=8, bbox=BACKING)
        axes.set_title(group, weight="normal", loc="center")
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.margins(x=0.12)
    panels[0].set_yticks(range(len(trials)), map(plain, trials))
    panels[0].set_ylim(len(trials) - 0.5, -0.8)
    figure.suptitle(title)
    figure.supxlabel(
        "change in validation RMSE from ids only, with 95% interval "
        "(left is better; grey is a tie)",
        size=10,
    )
    plt.show()


def forecasts(stars: pd.DataFrame, title: str) -> None:
    """How the predictions for each film (a column) spread over the users."""
    _, axes = plt.subplots(figsize=(7.5, 3))
    bins = np.histogram_bin_edges(stars, 40).tolist()
    for film in stars:
        axes.hist(stars[film], bins, alpha=0.6, label=plain(film))
    axes.set(title=title, xlabel="predicted stars", ylabel="users")
    axes.margins(y=0.3)
    axes.legend(loc="upper left")
    plt.show()

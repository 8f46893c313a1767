"""Pictures for the contest between the MLP and the dot product."""

import itertools
from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from torch import Tensor

from collab_course.lessons.plots.diagrams import Point
from collab_course.lessons.plots.style import BLUE, GREEN, GREY, INK, ORANGE


def bends(x: Tensor, parts: list[Tensor], target: Tensor) -> None:
    figure, (left, right) = plt.subplots(1, 2, figsize=(7.5, 2.7))
    for part in parts:
        left.plot(x, part)
    right.plot(x, target, color=GREY, linestyle="--", label="$x^2$")
    right.plot(x, sum(parts), color=INK, label="their sum")
    left.set(xlabel="x", ylabel="each ReLU")
    right.set(xlabel="x")
    right.legend()
    figure.suptitle("A few bends, added up, trace a curve")
    plt.show()


def dot_and_mlp() -> None:
    """Both models, drawn with three factors."""
    figure, (dot, mlp) = plt.subplots(1, 2, figsize=(7.5, 3.3))
    user, film = [(0, y) for y in (6, 5, 4)], [(0, y) for y in (2, 1, 0)]
    products, hidden = [(1, y) for y in (4.5, 3, 1.5)], [(1, y) for y in (5, 3.67, 2.33, 1)]
    output = (2, 3)
    draw_model(dot, user, film, products, "×", [*zip(user + film, products * 2, strict=True)])
    draw_model(mlp, user, film, hidden, "", list(itertools.product(user + film, hidden)))
    for axes, title, middle in [(dot, "Dot product", "products"), (mlp, "MLP", "hidden units")]:
        axes.text(1, -0.2, middle, ha="center")
        axes.text(output[0], output[1] - 1, "rating", ha="center")
        axes.set(title=title, xlim=(-0.7, 2.3), ylim=(-0.6, 6.6))
        axes.set_axis_off()
    figure.suptitle(
        "The dot product pairs factors by a fixed rule; the MLP learns a weight per line"
    )
    plt.show()


def draw_model(
    axes: Axes,
    user: list,
    film: list,
    middle: list,
    symbol: str,
    wires: list[tuple[Point, Point]],
) -> None:
    output = (2.0, 3.0)
    for start, end in wires + [(unit, output) for unit in middle]:
        axes.plot(*zip(start, end, strict=True), color=GREY, linewidth=0.8, zorder=0)
    layers = [(user, BLUE, ""), (film, ORANGE, ""), (middle, GREEN, symbol), ([output], INK, "+")]
    for units, colour, mark in layers:
        for x, y in units:
            axes.scatter(x, y, s=260, color=colour)
            axes.text(x, y, mark, color="white", ha="center", va="center", weight="bold")
    axes.text(-0.2, user[1][1], "user\n$p_u$", ha="right", va="center")
    axes.text(-0.2, film[1][1], "film\n$q_i$", ha="right", va="center")


def taste_grids(grids: Mapping[str, np.ndarray]) -> None:
    figure, panels = plt.subplots(1, len(grids), figsize=(7.5, 3.6), sharey=True)
    for axes, (name, grid) in zip(panels, grids.items(), strict=True):
        image = axes.imshow(grid, cmap="RdBu", vmin=-0.8, vmax=0.8, interpolation="nearest")
        axes.set(title=f"{name}: typically ±{grid.std():.2f}", xlabel="popular films")
    panels[0].set_ylabel("busy users")
    figure.colorbar(image, ax=panels, label="stars beyond the biases", shrink=0.8)
    figure.suptitle("With the biases taken away, the MLP has less left to say")
    plt.show()


def missed_product(shares: pd.DataFrame) -> None:
    """Bars for each number of factors (the index) and of hidden units (the columns)."""
    _, axes = plt.subplots(figsize=(7.5, 3))
    shares.rename(columns="{} hidden units".format).plot.bar(ax=axes, rot=0, width=0.75)
    for bars in axes.containers:
        axes.bar_label(bars, fmt="{:.0%}", size=9)  # type: ignore[arg-type]
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.margins(y=0.1)
    axes.set(
        title="A longer dot product needs a wider network",
        xlabel="factors in each vector",
        ylabel="variance left unexplained",
    )
    plt.show()

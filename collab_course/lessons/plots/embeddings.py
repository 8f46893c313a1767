"""Pictures of what a factorization learned."""

import textwrap

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.transforms import Bbox

from collab_course.lessons.plots.style import BLUE, GREY, INK, ORANGE, SKY, plain


def bias_against_mean(films: pd.DataFrame) -> None:
    films = films.sort_values("ratings")
    figure, axes = plt.subplots()
    dots = axes.scatter(
        films["mean rating"],
        films["bias"],
        c=films["ratings"],
        s=7,
        cmap="cividis_r",
        norm=LogNorm(),
    )
    figure.colorbar(dots, label="number of ratings")
    axes.set(
        title="The more ratings a film has, the more its bias follows its mean",
        xlabel="mean rating",
        ylabel="bias",
    )
    plt.show()


def audience_effect(films: pd.DataFrame) -> None:
    _, axes = plt.subplots()
    axes.scatter(films["audience"], films["surplus"], s=9, color=SKY)
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.margins(0.12)
    axes.set(
        title="Films with a harsh audience get more bias than their mean suggests",
        xlabel="mean bias of the film's raters (harsh ← → generous)",
        ylabel="bias beyond what the mean suggests",
    )
    extremes = pd.concat([films.nlargest(3, "surplus"), films.nsmallest(3, "surplus")])
    label_points(axes, extremes[["audience", "surplus"]], extremes["title"])
    plt.show()


def turned_axes(points: pd.DataFrame, directions: np.ndarray, places: pd.DataFrame) -> None:
    """Points in two dimensions with their principal directions, and the same on those axes."""
    figure, (before, after) = plt.subplots(1, 2, figsize=(7.5, 3.6), sharex=True, sharey=True)
    for axes, frame in (before, points), (after, places):
        axes.scatter(frame.iloc[:, 0], frame.iloc[:, 1], s=9, color=SKY)
        axes.set(aspect="equal")
    for number, (direction, spread) in enumerate(zip(directions, places.std(), strict=True), 1):
        tip = 2 * spread * direction
        before.annotate("", tip, (0, 0), arrowprops={"arrowstyle": "-|>", "color": INK, "lw": 2})
        label = f"axis {number}"
        before.annotate(label, tip, (6, -12), textcoords="offset points", weight="bold")
    before.set(xlabel=points.columns[0], ylabel=points.columns[1])
    after.set(xlabel="PCA axis 1", ylabel="PCA axis 2")
    figure.suptitle("PCA turns the cloud so that its longest direction comes first")
    plt.show()


def film_map(places: pd.DataFrame, films: pd.DataFrame) -> None:
    """The first two columns of `places`, with as many well-known films named as will fit."""
    shares = places.var() / places.var().sum()
    flat = places.iloc[:, :2]
    _, axes = plt.subplots(figsize=(9, 7.5))
    axes.scatter(flat.iloc[:, 0], flat.iloc[:, 1], s=9, color=SKY, alpha=0.5, linewidths=0)
    axes.margins(0.08)
    axes.set(
        title="Films that the same people like lie together",
        xlabel=f"PCA axis 1 ({shares.iloc[0]:.0%} of the spread)",
        ylabel=f"PCA axis 2 ({shares.iloc[1]:.0%} of the spread)",
    )
    # Famous films far from the centre say most about the axes, so they get first pick of the room.
    interest = films["ratings"] * np.linalg.norm(flat, axis=1)
    label_points(axes, flat.loc[interest.nlargest(90).index], films["title"])
    plt.show()


def label_points(axes: Axes, points: pd.DataFrame, labels: pd.Series) -> None:
    """Name the points in order, passing over any whose name would hit another or the frame."""
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    frame = axes.get_window_extent()
    taken: list[Bbox] = []
    for item, (x, y) in points.iterrows():
        name = plain(textwrap.shorten(labels[item], 36, placeholder="…"))
        text = axes.annotate(name, (x, y), (0, 4), textcoords="offset points", ha="center", size=8)
        box = text.get_window_extent().padded(3).translated(0, -2)
        if box.count_overlaps(taken) or box.x0 < frame.x0 or box.x1 > frame.x1:
            text.remove()
        else:
            taken.append(box)
            axes.plot(x, y, "o", color=BLUE, markersize=3.5)


def waterfall(running: pd.Series, subject: str) -> None:
    """How a prediction moves as each part is added. `running` holds the stars so far."""
    steps = running.diff().iloc[1:]
    _, axes = plt.subplots(figsize=(7.5, 2.8))
    axes.use_sticky_edges = False
    axes.plot(running.iloc[0], 0, "o", color=INK)
    colours = np.where(steps > 0, BLUE, ORANGE)
    axes.barh(range(1, len(running)), steps, left=running.iloc[:-1], color=colours, height=0.6)
    axes.plot(running.iloc[-1], len(running), "o", color=INK)
    axes.vlines(running, range(len(running)), range(1, len(running) + 1), GREY, linewidth=0.8)
    names = [
        f"{running.index[0]}: {running.iloc[0]:.2f}",
        *(f"{part}: {step:+.2f}" for part, step in steps.items()),
        f"prediction: {running.iloc[-1]:.2f}",
    ]
    axes.set_yticks(range(len(names)), names)
    axes.invert_yaxis()
    axes.set(title=plain(f"{subject}: how the prediction is made"), xlabel="stars")
    plt.show()


def twins(ours: pd.Series, theirs: pd.Series, turned: pd.Series) -> None:
    figure, panels = plt.subplots(1, 2, figsize=(7.5, 3.4), sharex=True, sharey=True)
    for axes, other, name in zip(panels, (theirs, turned), ("As trained", "Turned"), strict=True):
        axes.scatter(ours, other, s=7)
        axes.set(title=name, xlabel="a film's first factor in our model")
    panels[0].set_ylabel("the same in the twin")
    figure.suptitle("The twin's factors match ours only once its axes are turned")
    plt.show()


def probes(scores: pd.DataFrame) -> None:
    scores = scores.sort_values(scores.columns[0])
    _, axes = plt.subplots(figsize=(7.5, 4.2))
    axes.barh(scores.index, scores.iloc[:, 0], label=scores.columns[0])
    axes.plot(scores.iloc[:, 1], scores.index, "x", color=ORANGE, label=scores.columns[1])
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set(
        title="The factors hold a little of genre and year, and most is missing",
        xlabel="$R^2$ on held-out films (1 is perfect)",
        xlim=(None, 1),
    )
    axes.legend(loc="lower right")
    plt.show()


def starved(kept: pd.Series, chance: float) -> None:
    _, axes = plt.subplots(figsize=(7.5, 3))
    axes.bar_label(axes.bar(kept.index.astype(str), kept), fmt="%.1f")
    axes.axhline(chance, color=ORANGE, linestyle="--", label="chance")
    axes.set(
        title="With few ratings, a film loses its neighbours",
        xlabel="ratings left to the film",
        ylabel="neighbours kept, of ten",
        ylim=(0, 10),
    )
    axes.legend(loc="upper left")
    plt.show()

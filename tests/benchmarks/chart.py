"""The README's chart: test error against training time."""

from itertools import pairwise, product
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Annotation, Text
from matplotlib.ticker import FuncFormatter, NullFormatter
from matplotlib.transforms import Bbox

from tests.benchmarks.jobs import OUR_LADDERS

Row = dict[str, Any]
Point = tuple[float, float]

OURS: Row = {"marker": "o", "linewidth": 2.2, "markersize": 6.5, "zorder": 3}
PEER: Row = {"marker": "s", "linewidth": 1.1, "markersize": 4.5, "markerfacecolor": "white"}
GREY = "#555555"

# After Okabe and Ito, darkened to read as text. Markers and labels carry the meaning without them.
OUR_COLOURS = {"als": "#00855F", "bayes": "#002F5F"}
OUR_BLUE = "#0072B2"
LIBRARY_COLOURS = {"cmfrec": "#C85200", "surprise": "#A87400", "myfm": "#B0558A"}

GAPS = [8, 24, 44]
WAYS = [(1, 0), (0, -1), (-1, 0), (0, 1), (-1, -1), (1, 1), (1, -1), (-1, 1)]
THREAD: Row = {"arrowstyle": "-", "linewidth": 0.6, "linestyle": ":", "shrinkB": 4}

LABELS = {
    "surprise": "Surprise SVD",
    "cmfrec": "cmfrec",
    "cmfrec-rich": "cmfrec + who-rated-what",
    "fastai-large": "fastai, large batch",
    "fastbook": "fastai, fastbook's recipe",
    "myfm": "myFM",
    "myfm-rich": "myFM + dates, who-rated-what",
    "myfm-ordinal": "myFM, ordinal",
}


def frontier(rungs: list[Row]) -> list[Point]:
    """The (seconds, error) of each rung that no quicker rung beats."""
    points: list[Point] = []
    for point in sorted((row["seconds"], row["test"]) for row in rungs):
        if not points or point[1] < points[-1][1]:
            points.append(point)
    return points


def colour(name: str) -> str:
    if name in OUR_LADDERS:
        return OUR_COLOURS.get(name, OUR_BLUE)
    return LIBRARY_COLOURS.get(name.partition("-")[0], GREY)


def label(axes: Axes, name: str, point: Point, gap: int, way: tuple[int, int]) -> Annotation:
    """A name `gap` typographic points from `point`. One that is far away gets a thread to it."""
    right, up = way
    ours = name in OUR_LADDERS
    return axes.annotate(
        LABELS.get(name, name),
        point,
        tuple(gap * np.array(way) / np.hypot(right, up)),
        textcoords="offset points",
        ha=["right", "center", "left"][right + 1],
        va=["top", "center", "bottom"][up + 1],
        color=colour(name),
        weight="bold" if ours else "normal",
        size=12 if ours else 9.5,
        arrowprops=None
        if gap == GAPS[0]
        else THREAD | {"color": colour(name), "relpos": ((1 - right) / 2, (1 - up) / 2)},
    )


def label_lines(figure: Figure, axes: Axes, lines: dict[str, list[Point]]) -> None:
    """Put each name by an end of its line, at the nearest place where it covers least."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = [axes.transData.transform(points) for points in lines.values()]
    strokes = [np.linspace(start, end, 40) for line in pixels for start, end in pairwise(line)]
    ink = np.vstack([*pixels, *strokes])
    taken: list[Bbox] = []
    for name, points in lines.items():
        tried = []
        for place in product(GAPS, [points[-1], points[0]], WAYS):
            gap, point, way = place
            text = label(axes, name, point, gap, way)
            text.update_positions(canvas.get_renderer())
            box = Text.get_window_extent(text).padded(7)  # the words, without their thread
            text.remove()
            clashes = box.count_overlaps(taken) + (axes.bbox.count_contains(box.corners()) < 4)
            thread = np.linspace(axes.transData.transform(point), box.get_points().mean(axis=0))
            clashes += sum(other.count_contains(thread) > 0 for other in taken)
            tried.append((box.count_contains(ink) + 50 * clashes, place, box))
        _, (gap, point, way), box = min(tried, key=lambda attempt: attempt[0])
        label(axes, name, point, gap, way)
        taken.append(box)


def draw(ladders: dict[str, list[Row]], caption: str, path: Path) -> None:
    figure = Figure(figsize=(9, 5.4), dpi=150, layout="constrained", facecolor="white")
    axes = figure.subplots()
    lines = {name: frontier(rungs) for name, rungs in ladders.items()}
    for name, points in lines.items():
        style = OURS if name in OUR_LADDERS else PEER
        axes.plot(*zip(*points, strict=True), color=colour(name), **style)
    axes.set(xscale="log", xlabel="Seconds to train (log scale)", ylabel="Test RMSE")
    axes.margins(x=0.1, y=0.08)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#EBEBEB")
    axes.set_axisbelow(True)
    axes.set_title(
        "Error against training time: lower and further left is better",
        loc="left",
        weight="bold",
        pad=24,
    )
    axes.annotate(
        caption,
        (0, 1),
        (0, 8),
        xycoords="axes fraction",
        textcoords="offset points",
        color=GREY,
        size=9.5,
    )
    keys = axes.plot([], [], color=OUR_BLUE, **OURS) + axes.plot([], [], color=GREY, **PEER)
    axes.legend(keys, ["This course's models", "Libraries"], loc="upper right", frameon=False)
    label_lines(figure, axes, lines)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, metadata={"Software": None})

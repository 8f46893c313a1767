"""Boxes and arrows, for the drawings of models."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from collab_course.lessons.plots.style import GREY, INK

Point = tuple[float, float]


def box(axes: Axes, at: Point, text: str, colour: str) -> Any:
    outline = {"boxstyle": "round,pad=0.4", "fc": to_rgba(colour, 0.15), "ec": colour}
    return axes.text(*at, text, ha="center", va="center", size=9, color=INK, bbox=outline)


def arrow(axes: Axes, start: Point, end: Point, source: Any = None, target: Any = None) -> None:
    """An arrow that stops at the edges of the `source` and `target` boxes."""
    style = {"arrowstyle": "-|>", "color": GREY, "shrinkA": 1, "shrinkB": 1}
    for end_name, text in [("patchA", source), ("patchB", target)]:
        if text is not None:
            style[end_name] = text.get_bbox_patch()
    axes.annotate("", end, start, arrowprops=style, zorder=4)

"""Pictures of order: a transformer at work, and how far apart ratings are."""

from collections.abc import Sequence
from itertools import pairwise
from textwrap import shorten

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter
from torch import Tensor

from collab_course.lessons.plots.diagrams import arrow, box
from collab_course.lessons.plots.style import BLUE, GREY, INK, ORANGE, plain

GAPS = {"the same\nsecond": 0, "up to a\nminute": 60, "up to an\nhour": 3600}
GAPS |= {"up to a\nday": 86_400, "longer": 10**12}


def block() -> None:
    """A transformer's block, as a line that two side roads add to."""
    _, axes = plt.subplots(figsize=(7.5, 2.3))
    stops = {(0.0, 0.0): "x", (4.0, 0.0): "+", (8.0, 0.0): "+", (9.2, 0.0): "new x"}
    line = [(at, box(axes, at, text, INK)) for at, text in stops.items()]
    roads = [line]
    steps = (
        ("attention:\ngathers from\nearlier films", BLUE),
        ("MLP:\nworks on each\nfilm alone", ORANGE),
    )
    for number, (name, colour) in enumerate(steps):
        norm, step = (4 * number + 1.0, 1.0), (4 * number + 2.8, 1.0)
        detour = [
            (norm, box(axes, norm, "layer\nnorm", GREY)),
            (step, box(axes, step, name, colour)),
        ]
        roads.append([line[number], *detour, line[number + 1]])
        axes.text(4 * number + 2, -0.1, "residual connection", ha="center", va="top", size=9)
    for road in roads:
        for (start, source), (end, target) in pairwise(road):
            arrow(axes, start, end, source, target)
    axes.set(title="Each step of a block adds to x", xlim=(-0.4, 9.8), ylim=(-0.4, 1.5))
    axes.set_axis_off()
    plt.show()


def losses(by_batch: Sequence[float], n_films: int) -> None:
    _, axes = plt.subplots(figsize=(7.5, 3))
    axes.plot(by_batch, color=BLUE, linewidth=1, label="the transformer")
    axes.axhline(np.log(n_films), color=GREY, linestyle=":", label="every film equally likely")
    axes.set(title="The loss on each training batch", xlabel="batch", ylabel="cross-entropy")
    axes.legend(loc="center right")
    plt.show()


def attention(weights: Tensor, films: Sequence[str]) -> None:
    """`weights` is (heads, films, films)."""
    figure, panels = plt.subplots(1, len(weights), figsize=(9, 3.6), sharey=True, squeeze=False)
    numbers = range(1, len(films) + 1)
    labels = [f"{plain(shorten(film, 34))}  {n}" for film, n in zip(films, numbers, strict=True)]
    for head, axes in enumerate(panels[0]):
        allowed = np.where(np.tri(len(films)), weights[head].numpy(), np.nan)
        image = axes.imshow(allowed, cmap="Blues", vmin=0, vmax=1)
        axes.set(title=f"Head {head + 1}", xlabel="the film that it looks at")
        axes.set_xticks(range(len(films)), map(str, numbers))
        axes.set_yticks(range(len(films)), labels)
    figure.colorbar(image, ax=panels[0], label="weight", shrink=0.8)
    plt.show()


def gaps(seconds: pd.Series) -> None:
    bands = pd.cut(seconds, [-1, *GAPS.values()], labels=list(GAPS))
    shares = bands.value_counts(normalize=True, sort=False)
    _, axes = plt.subplots(figsize=(6.5, 3))
    axes.bar_label(axes.bar(list(GAPS), shares, color=BLUE), [f"{share:.0%}" for share in shares])
    title = f"{shares.iloc[:2].sum():.0%} of ratings come within a minute of the one before"
    axes.set(title=title, xlabel="gap since the previous rating", ylabel="share of ratings")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.margins(y=0.12)
    plt.show()


def windows(users: Tensor, batches: list[tuple[Tensor, Tensor]], people: int = 6) -> None:
    """The first few histories in a stream, and the windows that one epoch cuts from them."""
    counts = users.cpu().unique_consecutive(return_counts=True)[1][:people].numpy()
    ends = counts.cumsum()
    spans = sorted(
        (int(row[0]), int(row[-1]) + 1)
        for places, _ in batches
        for row in places[places[:, 0] < ends[-1]]
    )
    _, axes = plt.subplots(figsize=(8, 2.6))
    axes.barh(0, counts, left=ends - counts, color="0.8", edgecolor="white", label="a history")
    taken: dict[int, int] = {}  # where the latest window on each line ends
    lines = []
    for start, stop in spans:
        lines.append(next(n for n in range(1, len(spans) + 1) if taken.get(n, 0) <= start))
        taken[lines[-1]] = stop
    starts, stops = np.array(spans).T
    axes.barh(lines, stops - starts, left=starts, color=BLUE, edgecolor="white", label="a window")
    axes.set(title="Windows may overlap, but never cross from one person to the next", yticks=[])
    axes.set(xlabel="place in the stream", ylim=(max(lines) + 1.5, -0.6))
    axes.legend(loc="lower right", ncols=2)
    axes.grid(False)
    plt.show()

"""The map of the course."""

import matplotlib.pyplot as plt

from collab_course.lessons.plots.style import BLUE, GREEN, INK, ORANGE

PER_ROW = 4
PARTS = {
    "Part 1\nFrom the spreadsheet\nto the fused model": [
        "00  Data and\nbaselines",
        "01  In a\nspreadsheet",
        "02  With\nfastai ★",
        "03  By hand\nin PyTorch ★",
        "04  A neural\nnetwork",
        "05  The\noptimisers ★",
        "06  What the\nfactors mean",
        "07  The fused\nmodel ★",
    ],
    "Part 2\nBetter scores, and\nlists that you can use": [
        "08  Least squares\nto Bayes ★",
        "09  A good\ntop ten ★",
        "10  Films\nfor you ★",
        "11  Your own\ndata",
    ],
    "Part 3\nHow large\nservices do it": [
        "12  What\nnext ★",
        "13  New\nfilms ★",
        "14  Retrieve\nand rank",
        "15  Did it\nhelp?",
    ],
}


def course_map() -> None:
    _, axes = plt.subplots(figsize=(8, 3.6))
    row = 0
    for (part, lessons), colour in zip(PARTS.items(), (BLUE, ORANGE, GREEN), strict=True):
        axes.text(-1.85, row, part, va="center", weight="bold")
        box = {"boxstyle": "round,pad=0.5", "fc": "white", "ec": colour, "linewidth": 2}
        for first in range(0, len(lessons), PER_ROW):
            axes.plot([0, PER_ROW - 1], [row, row], color=colour, linewidth=2)
            for column, lesson in enumerate(lessons[first : first + PER_ROW]):
                axes.text(column, row, lesson, ha="center", va="center", color=INK, bbox=box)
            row += 1
    axes.set(title="Sixteen lessons in three parts", xlim=(-1.85, 3.5), ylim=(row - 0.5, -0.6))
    axes.set_axis_off()
    plt.show()

"""The map of the course."""

import matplotlib.pyplot as plt

from collab_course.lessons.plots.style import BLUE, GREEN, INK, ORANGE, PURPLE

STAGES = {
    "Learn taste": [
        "00  Data and\nbaselines",
        "01  In a\nspreadsheet",
        "02  With\nfastai",
        "03  By hand\nin PyTorch",
    ],
    "Look inside": ["04  A neural\nnetwork", "05  The\noptimisers", "06  What the\nfactors mean"],
    "Do better": ["07  The fused\nmodel", "08  Least squares\nto Bayes", "09  A good\ntop ten"],
    "Use it": ["10  Films\nfor you", "11  Your own\ndata", "12  What\nnext"],
}


def course_map() -> None:
    _, axes = plt.subplots(figsize=(7.5, 3.6))
    colours = BLUE, ORANGE, GREEN, PURPLE
    for row, ((stage, lessons), colour) in enumerate(zip(STAGES.items(), colours, strict=True)):
        axes.text(-0.55, row, stage, ha="right", va="center", weight="bold")
        axes.plot([0, len(lessons) - 1], [row, row], color=colour, linewidth=2)
        box = {"boxstyle": "round,pad=0.5", "fc": "white", "ec": colour, "linewidth": 2}
        for column, lesson in enumerate(lessons):
            axes.text(column, row, lesson, ha="center", va="center", color=INK, bbox=box)
    axes.set(title="Thirteen lessons in four stages", xlim=(-1.35, 3.5), ylim=(3.5, -0.6))
    axes.set_axis_off()
    plt.show()

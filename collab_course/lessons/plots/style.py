"""One look for every picture."""

import matplotlib as mpl
from cycler import cycler
from matplotlib.axes import Axes

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, GREY, INK = "#CC79A7", "#56B4E9", "#8A8A8A", "#222222"
COLOURS = [BLUE, ORANGE, GREEN, RED, PURPLE, SKY]
# So that no line is known by its colour alone.
MARKERS = "os^DvP"
# Behind a label that a line may cross.
BACKING = {"fc": "white", "ec": "none", "pad": 0.5}


def use_course_style() -> None:
    mpl.rcParams.update(
        {
            "figure.figsize": (7.5, 3.8),
            "figure.dpi": 96,
            "figure.hooks": ["collab_course.lessons.plots.in_words:attach"],
            "figure.constrained_layout.use": True,
            "figure.constrained_layout.h_pad": 0.08,
            # An opaque background keeps the labels readable in a dark theme.
            "figure.facecolor": "white",
            "axes.facecolor": "white",
            "axes.prop_cycle": cycler(color=COLOURS),
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlelocation": "left",
            "axes.titlesize": 11,
            "axes.titleweight": "bold",
            "axes.axisbelow": True,
            "axes.formatter.min_exponent": 6,
            "figure.titlesize": 11,
            "figure.titleweight": "bold",
            "font.size": 10,
            "legend.frameon": False,
        }
    )


def legend_beside(axes: Axes) -> None:
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def plain(text: object) -> str:
    """Text from the data, such as a title, escaped so that "$x$" is not set as mathematics."""
    return str(text).replace("$", r"\$")

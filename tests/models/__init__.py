import numpy as np
import pandas as pd

from collab_course.models.fitting import fit
from collab_course.models.kinds import kind_names, scorer_class

ORDERED = [kind for kind in kind_names() if scorer_class(kind).keeps_repeats]
UNORDERED = [kind for kind in kind_names() if kind not in ORDERED]


def timed(ratings):
    """With times in a random order, for the kinds that need some."""
    return ratings.assign(timestamp=np.random.default_rng(0).permutation(len(ratings)) + 10**9)


def fit_any(kind, ratings, **options):
    """`fit`, with a table of items for the kind that cannot do without one."""
    if kind == "content":
        items = np.sort(ratings["item"].unique())
        options["movies"] = pd.DataFrame({"shelf": np.where(items % 3, "high", "low")}, items)
    return fit(kind, ratings, **options)

import numpy as np

from collab_course.models.kinds import kind_names, scorer_class

ORDERED = [kind for kind in kind_names() if scorer_class(kind).keeps_repeats]
UNORDERED = [kind for kind in kind_names() if kind not in ORDERED]


def timed(ratings):
    """With times in a random order, for the kinds that need some."""
    return ratings.assign(timestamp=np.random.default_rng(0).permutation(len(ratings)) + 10**9)

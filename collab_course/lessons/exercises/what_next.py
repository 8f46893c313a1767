"""Checks for lesson 12."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from collab_course.lessons.exercises import Exercise
from collab_course.lessons.exercises.probing import normal


def blend(follows: np.ndarray, histories: np.ndarray, decay: float) -> np.ndarray:
    return sum(decay**k * follows[films] for k, films in enumerate(histories.T[::-1]))  # type: ignore[return-value]


check_blended = Exercise(
    lambda random: (
        random.integers(0, 9, (6, 6)).astype("float32"),
        random.integers(0, 6, (3, 4)),
        random.uniform(0.3, 0.9),
    ),
    blend,
    {
        "the oldest film counts most. The latest is the last column.": lambda f, h, decay: blend(
            f, h[:, ::-1], decay
        ),
        "the last film should count in full, not times `decay`.": lambda f, h, decay: (
            decay * blend(f, h, decay)
        ),
        "that counts what came before each film. Use its row.": lambda f, h, decay: blend(
            f.T, h, decay
        ),
        "that uses only the last film.": lambda f, h, decay: f[h[:, -1]],
    },
)


def banded(length: int, least: int, most: int) -> Tensor:
    distance = torch.arange(length)[:, None] - torch.arange(length)
    return torch.where((least <= distance) & (distance <= most), 0, -torch.inf)


check_window_mask = Exercise(
    lambda random: (int(random.integers(5, 9)), int(random.integers(1, 4))),
    lambda length, reach: banded(length, 0, reach),
    {
        "each place sees one too few.": lambda length, reach: banded(length, 0, reach - 1),
        "each place must see itself.": lambda length, reach: banded(length, 1, reach),
        "that looks forward. A row sees the columns to its left.": lambda length, reach: banded(
            length, -reach, 0
        ),
        "that sees later places too.": lambda length, reach: banded(length, -reach, reach),
    },
)

check_my_cross_entropy = Exercise(
    lambda random: (normal(random, 5, 7), torch.tensor(random.integers(0, 7, 5))),
    cross_entropy,
    {
        "that is the sum. Take the mean.": lambda s, t: cross_entropy(s, t, reduction="sum"),
        "the sign is wrong. A loss is minus the logarithm.": lambda s, t: -cross_entropy(s, t),
        "the softmax should run along each row.": lambda s, t: (
            -s.log_softmax(0)[range(5), t].mean()
        ),
        "take the logarithm of each chance.": lambda s, t: -s.softmax(1)[range(5), t].mean(),
    },
)

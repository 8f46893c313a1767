"""What the kinds that know order share."""

import numpy as np
from torch import Tensor

from collab_course.models.task import Task

# With fewer repeats than this they are probably second thoughts about a rating, not new visits.
LEAST_REPEATED_SHARE = 0.02


def in_order(task: Task) -> tuple[Tensor, Tensor, Tensor, np.ndarray]:
    """Each rating's user, item, stars and time, by user and then time."""
    if task.times is None or np.isnan(task.times).all():
        raise ValueError(
            "This kind learns from the order of each user's rows, so it needs a `timestamp` "
            "column. If the rows are in order already, use ratings.assign(timestamp=0)."
        )
    users, items, stars = (column[task.in_order] for column in task.rows)
    return users, items, stars, task.times[task.in_order.cpu().numpy()]


def has_repeats(task: Task, said: bool | None) -> bool:
    """Whether people come back to items, so that a list may offer one again."""
    if said is not None:
        return bool(said)
    return bool(1 - task.seen.nnz / len(task.ratings) >= LEAST_REPEATED_SHARE)

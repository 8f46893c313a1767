"""Rankers that hold a weight for each pair of items, and score by adding up a user's rows.

They can afford only the most rated few thousand items. The others get no more than a head start.
"""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from collab_course.device import float64_device
from collab_course.models.folding_in import Opinion, Others
from collab_course.models.scorer import Scorer
from collab_course.models.settings import whole_number
from collab_course.models.task import Task
from collab_course.models.warning import warn
from collab_course.progress import progress
from collab_course.taught.watch_and_like import HEAD_START, MIN_RATINGS, damping, evidence

# Weights for 4,000 items take 64 MB and about a second; for 10,000, 400 MB and 15 times as long.
CHEAP_ITEMS = 4_000
MOST_ITEMS = 10_000
ITEMS_PER_BLOCK = 512


class ItemToItemScorer(Scorer):
    predicts_ratings = False

    kept: Tensor  # the item rows that have weights; an item's "place" is its position here
    weights: Tensor  # from the place of a rated item to the place of a scored one
    head_start: Tensor  # each item row's score before any rating
    # User u's ratings are entries starts[u] to starts[u + 1] of `places` and `strengths`.
    starts: Tensor
    places: Tensor
    strengths: Tensor

    def __init__(self, n_users: int, n_items: int, n_kept: int, n_ratings: int, **own: Any) -> None:
        super().__init__(
            n_users=n_users, n_items=n_items, n_kept=n_kept, n_ratings=n_ratings, **own
        )
        self.register_buffer("kept", torch.zeros(n_kept, dtype=torch.long))
        self.register_buffer("weights", torch.zeros(n_kept, n_kept))
        self.register_buffer("head_start", torch.zeros(n_items))
        self.register_buffer("starts", torch.zeros(n_users + 1, dtype=torch.long))
        self.register_buffer("places", torch.zeros(n_ratings, dtype=torch.int32))
        self.register_buffer("strengths", torch.zeros(n_ratings))

    @classmethod
    def from_gram(
        cls, task: Task, weights_for: Callable[[Tensor, Tensor], Tensor], max_items: int | None
    ) -> Self:
        """`weights_for` gets the Gram matrix and counts of the items that `most_rated` keeps."""
        users, items, stars = (column.cpu() for column in task.rows)
        counts = items.bincount(minlength=task.n_items)
        kept = most_rated(counts, max_items)
        strengths = evidence(stars, task.scale.neutral).numpy()
        entries = strengths, (users.int().numpy(), items.int().numpy())
        table = sparse.csr_array(entries, (task.n_users, task.n_items))[:, kept.numpy()]
        # Apple's GPUs cannot invert by Cholesky's method, so they leave this to the CPU.
        gram = damped_gram(table).to(float64_device(task.device))
        state = {
            "kept": kept,
            "weights": weights_for(gram, counts[kept].to(gram.device)),
            "head_start": HEAD_START * counts / counts.max(),
            "starts": table.indptr,
            "places": table.indices,
            "strengths": table.data,
        }
        scorer = cls(task.n_users, task.n_items, len(kept), table.nnz)
        scorer.load_state_dict({name: torch.as_tensor(value) for name, value in state.items()})
        return scorer.to(task.device)

    def catalogue(self, users: Tensor) -> Tensor:
        counts = self.starts[users + 1] - self.starts[users]
        offsets, owners = counts.cumsum(0) - counts, torch.repeat_interleave(counts)
        entries = torch.arange(len(owners), device=users.device)
        entries += (self.starts[users] - offsets)[owners]
        return self.scores_of(self.places[entries].long(), self.strengths[entries], offsets, owners)

    def scores_of(
        self, places: Tensor, strengths: Tensor, offsets: Tensor, owners: Tensor
    ) -> Tensor:
        """For people whose ratings begin at `offsets`. `owners` says whose each rating is."""
        if places.device.type == "cpu":
            # Adding up only the rated items' rows skips the zeros, which are nearly all the table.
            scores = nn.functional.embedding_bag(
                places, self.weights, offsets, mode="sum", per_sample_weights=strengths
            )
        else:
            table = strengths.new_zeros(len(offsets), len(self.kept))
            scores = table.index_put_((owners, places), strengths, accumulate=True) @ self.weights
        wide = scores.new_zeros(len(scores), self.config["n_items"])
        wide[:, self.kept] = scores
        return wide.add_(self.head_start)

    def strengths_of(self, stars: Tensor, others: Others) -> Tensor:
        """How much each of a newcomer's ratings counts."""
        return evidence(stars, others.neutral)

    def newcomer(self, items: Tensor, stars: Tensor, others: Others) -> Opinion:
        place = self.kept.new_full((self.config["n_items"],), -1)
        place[self.kept] = torch.arange(len(self.kept), device=items.device)
        has_weights, place = place >= 0, place.clamp(min=0)
        strengths = has_weights[items] * self.strengths_of(stars, others)
        mine = has_weights[items]
        owners = items.new_zeros(int(mine.sum()))
        scores = self.scores_of(place[items][mine], strengths[mine], items.new_zeros(1), owners)

        def credits(chosen: Tensor) -> Tensor:
            shares = self.weights[place[items, None], place[chosen]]
            return shares * strengths[:, None] * has_weights[chosen]

        return Opinion(scores[0], credits)


def most_rated(counts: Tensor, max_items: int | None) -> Tensor:
    """The item rows that get weights, with a warning if the limit leaves out some that matter.

    By default, those with enough ratings to be recommended, up to `MOST_ITEMS`, and then rarer
    ones for as long as they are cheap.
    """
    rated = int(counts.count_nonzero())
    if max_items is None:
        needed = int((counts >= MIN_RATINGS).sum())
        wanted = min(max(needed, CHEAP_ITEMS), MOST_ITEMS)
    else:
        needed, wanted = rated, whole_number("max_items", max_items, least=2)
    kept = counts.argsort(descending=True, stable=True)[: min(wanted, rated)]
    if needed > wanted:
        warn(
            f"This model needs a weight for every pair of items, so it uses the {len(kept):,} most "
            f"rated of {rated:,}, which hold {counts[kept].sum() / counts.sum():.0%} of the "
            "ratings. max_items changes the number, and memory grows with its square."
        )
    return kept


def damped_gram(table: sparse.csr_array) -> Tensor:
    """XᵀX with busy users damped, in blocks, so that no sparse copy of it all is ever held."""
    damped = sparse.diags_array(damping(torch.as_tensor(np.diff(table.indptr))).numpy()) @ table
    by_item, size = damped.T.tocsr(), table.shape[1]
    gram = torch.empty(size, size)
    for start in progress(range(0, size, ITEMS_PER_BLOCK), "Counting pairs"):
        stop = start + ITEMS_PER_BLOCK
        # The result is symmetric, so each block stops at the diagonal and is used twice.
        block = torch.as_tensor((by_item[start:stop] @ damped[:, :stop]).toarray())
        gram[start:stop, :stop], gram[:stop, start:stop] = block, block.T
    return gram

"""`fit("recent")`: lesson 12's ridge regression, from the last few items to the next."""

from typing import Any, Self

import torch
from torch import Tensor

from collab_course.device import float64_device
from collab_course.models.folding_in import Others
from collab_course.models.histories import has_repeats, in_order
from collab_course.models.item_to_item import ItemToItemScorer, most_rated
from collab_course.models.task import Task
from collab_course.taught.fast_transformer import RECENT_DEFAULTS, fading, recent_ridge

# For the most rated item. Scores are chances, so it settles only the cases with no evidence.
HEAD_START = 1e-4


class RecentScorer(ItemToItemScorer):
    defaults = RECENT_DEFAULTS
    keeps_repeats = True

    @classmethod
    def learn(
        cls,
        task: Task,
        length: int,
        fade: float,
        max_items: int | None,
        repeats: bool | None,
        **ridge: Any,
    ) -> Self:
        if ridge["penalty"] == 0:
            raise ValueError("penalty must be above 0, or the weights have no one solution.")
        # Apple's GPUs cannot solve by Cholesky's method, so they leave this to the CPU.
        users, items = (each.to(float64_device(task.device)) for each in in_order(task)[:2])
        counts = items.bincount(minlength=task.n_items)
        kept = most_rated(counts, max_items)
        place = torch.full_like(counts, -1)
        place[kept] = torch.arange(len(kept), device=kept.device)
        places, w = place[items], fading(length, fade)
        ends = users.bincount(minlength=task.n_users).cumsum(0)
        back = ends[users] - 1 - torch.arange(len(users), device=users.device)
        used = (back < length) & (places >= 0)
        starts = users[used].bincount(minlength=task.n_users).cumsum(0)
        state = {
            "kept": kept,
            "weights": recent_ridge(users, places, len(kept), w, **ridge),
            "head_start": HEAD_START * counts / counts.max(),
            "starts": torch.cat([starts.new_zeros(1), starts]),
            "places": places[used],
            "strengths": w[back[used].cpu()],
        }
        own = {"length": length, "fade": fade, "repeats": has_repeats(task, repeats)}
        scorer = cls(task.n_users, task.n_items, len(kept), int(used.sum()), **own)
        scorer.load_state_dict(state)
        return scorer

    def strengths_of(self, stars: Tensor, others: Others) -> Tensor:
        weights = fading(len(stars), self.config["fade"]).to(stars.device)
        weights[self.config["length"] :] = 0
        return weights.flip(0)

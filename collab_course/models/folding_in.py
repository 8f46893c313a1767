"""The deep dive's folding in: how a kind serves a newcomer unless it has a way of its own."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import torch
from torch import Tensor

from collab_course.taught.folding_in import (
    crowd_belief,
    fold_in,
    give_or_take,
    own_noise,
    tangent,
)

TYPICAL_ITEMS = 256
ON_THE_WAY = (1 / 6, 1 / 2, 5 / 6)
STAND_IN_USERS, STAND_IN_FACTORS = 256, 48


@dataclass(frozen=True, eq=False)
class Others:
    """What is known of the people whom training did see."""

    users: Tensor  # the user and item rows of a fixed random sample of the training ratings
    items: Tensor
    counts: Tensor  # of each item row's ratings
    neutral: float  # the standardised rating below which one is a dislike


class Opinion(NamedTuple):
    """What a model makes of a newcomer. The details are worked out for the chosen items only."""

    scores: Tensor  # one for each item row
    # Item rows -> a (ratings, items) table of how much each rating raised each item.
    credits: Callable[[Tensor], Tensor]
    # Item rows -> the likely miss for each.
    misses: Callable[[Tensor], Tensor] = lambda chosen: torch.full(chosen.shape, torch.nan)


class Folding:
    """`model` has `user_vectors`, and `model(vectors, items)` gives ratings."""

    def __init__(self, model: Any, others: Others) -> None:
        self.model, self.others = model, others
        self.prior, self.noise = crowd_belief(model, others.users, others.items)

    def opinion(self, items: Tensor, stars: Tensor) -> Opinion:
        model, prior, counts = self.model, self.prior, self.others.counts
        belief, pulls, noise = prior, prior.mean.new_zeros(0, len(prior.mean)), self.noise
        if len(items):  # before torch 2.10, a product of empty matrices crashes Apple's GPUs
            belief, pulls = fold_in(model, prior, noise, items, stars)
            noise = own_noise(model, belief, noise, items, stars)

        def credits(chosen: Tensor) -> Tensor:
            # A curved model may be flat where it ends up, so take its slopes along the way there.
            both = torch.cat([chosen, self.others.items[:TYPICAL_ITEMS]])
            path = [tangent(model, prior.mean.lerp(belief.mean, at), both)[1] for at in ON_THE_WAY]
            slopes = torch.stack(path).mean(dim=0)
            # A generous rating raises every item alike, which is no reason to pick this one.
            return pulls @ (slopes[: len(chosen)] - slopes[len(chosen) :].mean(dim=0)).T

        def misses(chosen: Tensor) -> Tensor:
            slopes = tangent(model, belief.mean, chosen)[1]
            return give_or_take(belief, noise, slopes, counts[chosen])

        everything = torch.arange(len(counts), device=counts.device)
        return Opinion(model(belief.mean.expand(len(counts), -1), everything), credits, misses)


class StandIn:
    """The factorization nearest to a table of predictions, whose row 0 is for a stranger."""

    def __init__(self, table: Tensor) -> None:
        self.strangers = table[0]
        gaps = (table - table[0]).cpu()
        left = torch.linalg.eigh(gaps @ gaps.T).eigenvectors[:, -STAND_IN_FACTORS:]
        self.user_vectors = left.to(table.device)
        self.item_vectors = (gaps.T @ left).to(table.device)

    def __call__(self, vectors: Tensor, items: Tensor) -> Tensor:
        return self.strangers[items] + (vectors * self.item_vectors[items]).sum(dim=1)


def stand_in_for(catalogue: Callable[[Tensor], Tensor], others: Others) -> Folding:
    users, items = others.users[:STAND_IN_USERS], others.items[:STAND_IN_USERS]
    table = catalogue(torch.cat([users.new_zeros(1), users]))
    places = torch.arange(1, len(table), device=users.device)
    return Folding(StandIn(table), replace(others, users=places, items=items))

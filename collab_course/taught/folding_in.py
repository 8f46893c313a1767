"""Exported from notebooks/deeper/folding_in.ipynb by `make export`. Do not edit."""

import torch
from typing import Any, NamedTuple
from torch import Tensor


class Belief(NamedTuple):
    mean: Tensor
    covariance: Tensor


def crowd_belief(
    scorer: Any, users: Tensor, items: Tensor
) -> tuple[Belief, float]:
    """The prior and the noise, from the rows of some training ratings."""
    vectors = scorer.user_vectors[users]
    covariance = torch.atleast_2d(vectors.T.cov(correction=0))
    explained = scorer(vectors, items).var(correction=0).item()
    return Belief(scorer.user_vectors[0], covariance), max(1 - explained, 0.05)


@torch.enable_grad()
def tangent(
    scorer: Any, vector: Tensor, items: Tensor
) -> tuple[Tensor, Tensor]:
    """What `vector` predicts for `items`, and a row of slopes for each."""
    copies = vector.repeat(len(items), 1).requires_grad_()
    predicted = scorer(copies, items)
    return predicted.detach(), torch.autograd.grad(predicted.sum(), copies)[0]


def update(
    prior: Belief, slopes: Tensor, surprises: Tensor, noise: float
) -> Belief:
    identity = torch.eye(len(prior.mean), device=slopes.device)
    narrowing = identity + prior.covariance @ (slopes.T @ slopes) / noise
    covariance = torch.linalg.inv(narrowing) @ prior.covariance
    return Belief(
        prior.mean + covariance @ (slopes.T @ surprises) / noise, covariance
    )


def fold_in(
    scorer: Any,
    prior: Belief,
    noise: float,
    items: Tensor,
    stars: Tensor,
    rounds: int = 5,
) -> tuple[Belief, Tensor]:
    """The belief after these ratings, and each one's pull on its mean."""
    pulls = stars.new_zeros(len(items), len(prior.mean))
    for done in range(rounds):
        move = pulls.sum(dim=0)
        predicted, slopes = tangent(scorer, prior.mean + move, items)
        expected = predicted - slopes @ move
        surprises = stars - expected
        covariance = update(prior, slopes, surprises, noise).covariance
        new_pulls = surprises[:, None] * slopes @ covariance / noise
        pulls = pulls + 2 / (done + 2) * (new_pulls - pulls)
    return Belief(prior.mean + pulls.sum(dim=0), covariance), pulls


def doubt(belief: Belief, slopes: Tensor) -> Tensor:
    return (slopes @ belief.covariance * slopes).sum(dim=1)


def own_noise(
    scorer: Any, belief: Belief, noise: float, items: Tensor, stars: Tensor
) -> float:
    predicted, slopes = tangent(scorer, belief.mean, items)
    misses = (stars - predicted) ** 2 + doubt(belief, slopes)
    return (misses.sum().item() + 10 * noise) / (len(items) + 10)


def give_or_take(
    belief: Belief, noise: float, slopes: Tensor, counts: Tensor
) -> Tensor:
    return (doubt(belief, slopes) + noise + noise / (counts + 3)).sqrt()

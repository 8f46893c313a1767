"""Exported from notebooks/deeper/record_sampler.ipynb by `make export`. Do not edit."""

import math
import numpy as np
import pandas as pd
import torch
from collections.abc import Iterator
from typing import NamedTuple
from collab_course.taught.batched_least_squares import Prior, Side, regressions, solve
from collab_course.taught.fused_model import in_bands
from collab_course.progress import progress
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from torch import Tensor
from torch.distributions import Gamma
from torch.linalg import cholesky


class Crowd:
    """Learns a side's prior from its vectors."""

    def __init__(self, facts: Tensor, size: int) -> None:
        self.facts, self.gram = facts, facts.T @ facts
        self.penalties = torch.full_like(facts[0], 10.0)
        self.identity = torch.eye(size, device=facts.device)
        self.covariance = self.identity / 10

    def prior(self, vectors: Tensor) -> Prior:
        # 1. Draw W, by a ridge regression from the facts to the vectors.
        size, L = vectors.shape[1], cholesky(self.gram + self.penalties.diag())
        z = torch.randn(len(L), size, device=L.device)
        jitter = L @ z @ cholesky(self.covariance).T
        W = torch.cholesky_solve(self.facts.T @ vectors + jitter, L)
        mean = self.facts @ W
        # 2. Measure the spread that is left. The identity keeps it above zero.
        scaled = W * self.penalties.sqrt()[:, None]
        gaps = vectors - mean, scaled, self.identity
        squares = torch.stack([each.T @ each for each in gaps])
        self.covariance = squares.sum(dim=0) / sum(map(len, gaps))
        precision = torch.linalg.inv(self.covariance)
        # 3. Penalise each fact by one over its mean squared weight, steadied.
        self.penalties = (size + 2) / ((W @ precision * W).sum(dim=1) + 0.2)
        return Prior(mean, precision)


def draw_trust(side: Side, fixed: Side, steadiness: float) -> Tensor:
    misses = torch.zeros_like(side.trust)
    for rows, X, y in regressions(side, fixed):
        errors = y - side.vectors[rows, None] @ X.mT
        misses[rows] = errors.square().sum(dim=(1, 2))
    # The floor is for a perfect fit, which would give 1 / 0.
    level = (misses.sum() / side.counts.sum()).clamp(min=0.05)
    shape, rate = steadiness + side.counts, steadiness * level + misses
    return Gamma(shape / 2, rate / 2).sample()


class Draw(NamedTuple):
    best: Tensor
    jitter: Tensor
    trust: Tensor


def quick_gibbs(
    users: Side,
    films: Side,
    facts: list[Tensor],
    sweeps: int,
    steadiness: float = 1e6,
    overshoot: float = 0.0,
) -> Iterator[list[Draw]]:
    """A draw for the users and one for the films, after each sweep."""
    crowds = [Crowd(table, users.vectors.shape[1]) for table in facts]
    turns = list(zip((users, films), (films, users), crowds, strict=True))
    for sweep in progress(range(sweeps), "Sweeps"):
        # From a random start it would swing wildly, so it comes in by degrees.
        draws, alpha = [], overshoot * min(1, sweep / 8)
        for side, fixed, crowd in turns:
            prior = crowd.prior(side.vectors)
            best, jitter = solve(side, fixed, prior, side.trust, noisy=True)
            swung = best.lerp(
                side.vectors, -alpha
            )  # past `best`, by this share
            side.vectors = swung.add_(jitter, alpha=math.sqrt(1 - alpha**2))
            side.trust = draw_trust(side, fixed, steadiness)
            draws.append(Draw(best, jitter, side.trust))
        # A rating counts by the product of two trusts, so one can stay near 1.
        level = films.trust.mean()
        users.trust, films.trust = users.trust * level, films.trust / level
        yield draws


def turn_to_match(vectors: Tensor, target: Tensor, counts: Tensor) -> Tensor:
    """The matrix that best turns the factors onto the target's, and leaves the bias alone."""
    left, _, right = torch.linalg.svd(
        vectors[:, :-1].T @ (target[:, :-1] * counts[:, None])
    )
    return torch.block_diag(left @ right, left.new_ones(1, 1))


class Average:
    def __init__(self, users: Side, films: Side) -> None:
        self.sides, self.count = (users, films), 0
        self.vectors = [torch.zeros_like(side.vectors) for side in self.sides]
        self.variances = [
            side.vectors.new_zeros(len(side.vectors), 2) for side in self.sides
        ]

    def add(self, draws: list[Draw]) -> None:
        self.count += 1
        turn = turn_to_match(
            draws[1].best, self.vectors[1], self.sides[1].counts
        )
        for place, (draw, other) in enumerate(
            zip(draws, self.sides[::-1], strict=True)
        ):
            x = torch.column_stack(
                [other.vectors[:, :-1], torch.ones_like(other.trust)]
            )
            typical = x.T @ (x * other.counts[:, None]) / other.counts.sum()
            doubt = (draw.jitter @ typical).mul_(draw.jitter).sum(dim=1)
            share = 1 / self.count
            self.vectors[place].addmm_(
                draw.best, turn, beta=1 - share, alpha=share
            )
            self.variances[place].lerp_(
                torch.column_stack([doubt, 1 / draw.trust]), share
            )


def who_rated(
    own: Tensor, other: Tensor, sizes: tuple[int, int], directions: int
) -> np.ndarray:
    """A few numbers for each row, to sum up whom or what it has ratings with."""
    mine, theirs = own.cpu().numpy(), other.cpu().numpy()
    counts = np.bincount(mine, minlength=sizes[0])
    weights = counts[mine] ** -0.5 * np.bincount(theirs)[theirs] ** -0.25
    table = sparse.csr_array((weights.astype("float32"), (mine, theirs)), sizes)
    leanings = leading_directions(table, directions)
    how_busy = np.log1p(counts) * leanings.std() * 3
    return np.column_stack([leanings, how_busy])[1:]


def leading_directions(table: sparse.csr_array, directions: int) -> np.ndarray:
    is_tall = table.shape[0] >= table.shape[1]
    tall = table if is_tall else table.T
    size = tall.shape[1], min(directions + 10, tall.shape[1])
    V = np.random.default_rng(0).standard_normal(size, dtype="float32")
    for _ in range(3):
        V = torch.linalg.qr(torch.from_numpy(tall.T @ (tall @ V))).Q.numpy()
    long = torch.from_numpy(tall @ V)
    turn, squares, _ = torch.linalg.svd(long.T @ long)
    rows = long if is_tall else torch.from_numpy(V)
    turn = turn if is_tall else turn * squares.sqrt()
    return (rows @ turn[:, :directions]).numpy()


def add_facts(facts: Tensor, new: np.ndarray) -> Tensor:
    centred = facts.new_tensor(new - new.mean(axis=0))
    centred /= centred.square().sum(dim=1).mean().sqrt().clamp(min=1e-6)
    return torch.column_stack([facts, torch.vstack([centred[:1] * 0, centred])])


def multi_hot(column: pd.Series) -> np.ndarray:
    if pd.api.types.is_numeric_dtype(column):
        column = in_bands(column)
    return column.astype("string").str.get_dummies("|").to_numpy("float32")


def word_facts(texts: pd.Series, directions: int = 16) -> np.ndarray:
    weights = TfidfVectorizer(token_pattern=r"\w+", min_df=5, dtype=np.float32)
    return leading_directions(
        weights.fit_transform(texts.fillna("")), directions
    )


def likely_miss(user_variances: Tensor, film_variances: Tensor) -> Tensor:
    (user_doubt, user_noise), (film_doubt, film_noise) = (
        user_variances.T,
        film_variances.T,
    )
    return (user_doubt + film_doubt + user_noise * film_noise).sqrt()


BAYES_DEFAULTS = {
    "factors": 47,
    "sweeps": 60,
    "directions": 256,
    "steadiness": 50.0,
}
OVERSHOOT = 0.9
BURN_IN_SHARE = 0.2

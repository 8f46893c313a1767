"""Exported from notebooks/deeper/batched_least_squares.ipynb by `make export`. Do not edit."""

import math
import torch
from collections.abc import Iterator
from typing import NamedTuple
from collab_course.taught.pytorch_factorization import Rows
from collab_course.progress import progress
from torch import Tensor
from torch.linalg import cholesky, solve_triangular
from torch.nn.functional import embedding


class RowBlock(NamedTuple):
    rows: Tensor  # (n,): whose regressions these are
    others: Tensor  # (n, width): whom or what each rating was with
    stars: Tensor  # (n, width)


def blocks_of(
    own: Tensor, other: Tensor, stars: Tensor, counts: Tensor, columns: int
) -> Iterator[RowBlock]:
    order = own.int().argsort(stable=True)
    other, stars = other.index_select(0, order), stars.index_select(0, order)
    starts = counts.cumsum(0) - counts
    ratio, room = (1.25, 2**20) if own.is_cpu else (4, 2**26)
    bands = (counts.clamp(min=1).log() / math.log(ratio)).long()
    for band in bands.unique():
        members = (bands == band).nonzero()[:, 0]
        width = max(1, int(counts[members].max()))
        places = torch.arange(width, device=own.device)
        for rows in members.split(max(1, room // columns // max(width, 4))):
            real = places < counts[rows, None]
            picks = (starts[rows, None] + places) * real
            yield RowBlock(rows, other.take(picks) * real, stars.take(picks))


class Side:
    def __init__(
        self, own: Tensor, other: Tensor, stars: Tensor, size: int, factors: int
    ) -> None:
        self.counts = own.bincount(minlength=size)
        blocks = blocks_of(own, other, stars, self.counts, factors + 1)
        self.blocks = list(blocks)
        self.vectors = 0.2 * torch.randn(size, factors + 1, device=own.device)
        self.trust = torch.ones(size, device=own.device)


def sides(
    rows: Rows, sizes: tuple[int, int], factors: int
) -> tuple[Side, Side]:
    users = Side(rows.users, rows.items, rows.stars, sizes[0], factors)
    films = Side(rows.items, rows.users, rows.stars, sizes[1], factors)
    return users, films


def regressions(
    side: Side, fixed: Side
) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    """Each block's rows, with a stack of X, (n, width, size), and of y, (n, 1, width)."""
    biases, features = fixed.vectors[:, -1].contiguous(), fixed.vectors.clone()
    features[:, -1] = 1
    features *= fixed.trust.sqrt()[:, None]
    features[0] = 0  # the padding
    for rows, others, stars in side.blocks:
        X = embedding(others, features)
        yield rows, X, ((stars - biases.take(others)) * X[..., -1])[:, None]


class Prior(NamedTuple):
    mean: Tensor  # m, a row for each user or film
    precision: Tensor  # Λ


def solve_long(
    X: Tensor, y: Tensor, t: Tensor, m: Tensor, precision: Tensor, noisy: bool
) -> Iterator[Tensor]:
    L = cholesky(precision.addcmul(t, X.mT @ X))
    right_side = (m @ precision + t * (y @ X)).mT
    halfway = solve_triangular(L, right_side, upper=False)
    yield solve_triangular(L.mT, halfway, upper=True).mT
    if noisy:
        yield solve_triangular(L.mT, torch.randn_like(halfway), upper=True).mT


def solve_short(
    X: Tensor, y: Tensor, t: Tensor, m: Tensor, root: Tensor, noisy: bool
) -> Iterator[Tensor]:
    """`root.T @ root` is Σ."""
    XS = X @ (root.T @ root)
    K = XS @ X.mT + torch.eye(X.shape[1], device=X.device) / t
    if noisy:
        m = torch.hstack([m, torch.randn_like(m) @ root])
        y = torch.hstack([y, torch.randn_like(y) / t.sqrt()])
    steps = torch.linalg.solve(K, (y - m @ X.mT).mT)
    yield from (m + steps.mT @ XS).split(1, dim=1)


def solve(
    side: Side, fixed: Side, prior: Prior, trust: Tensor, noisy: bool = False
) -> tuple[Tensor, Tensor]:
    """Each row's best vector and, if `noisy`, a draw of its distance from it."""
    best, jitter = (torch.zeros_like(side.vectors) for _ in range(2))
    root = torch.linalg.inv(cholesky(prior.precision))
    for rows, X, y in regressions(side, fixed):
        t, m = trust[rows, None, None], embedding(rows[:, None], prior.mean)
        if 2 * X.shape[1] <= X.shape[2]:
            found = solve_short(X, y, t, m, root, noisy)
        else:
            found = solve_long(X, y, t, m, prior.precision, noisy)
        for table, part in zip((best, jitter), found, strict=False):
            table.index_copy_(0, rows, part[:, 0])
    return best, jitter


ALS_DEFAULTS = {
    "factors": 23,  # with the bias, 24 numbers: a size that processors like
    "sweeps": 8,
    "penalty": 8.0,
    "per_rating": 0.03,
    "bias_penalty": 3.0,
}
LEAST_HUMAN_MISS = 0.55


def typical_miss(users: Side, films: Side) -> Tensor:
    rows, others, stars = max(users.blocks, key=lambda b: b.others.numel())
    p, q = users.vectors[rows, None], embedding(others, films.vectors)
    match = (q[..., :-1] @ p[..., :-1].mT)[..., 0]
    misses = stars - match - p[..., -1] - q[..., -1]
    return misses[others > 0].square().mean().sqrt().nan_to_num(1)


def quick_als(
    users: Side,
    films: Side,
    sweeps: int,
    penalty: float,
    per_rating: float,
    bias_penalty: float,
    overshoot: float = 0.4,
) -> Iterator[tuple[Tensor, Tensor]]:
    """The users' and the films' vectors after each sweep."""
    penalties = torch.full_like(users.vectors[0], penalty)
    penalties[-1] = bias_penalty
    for sweep in progress(range(sweeps), "Sweeps"):
        share = (typical_miss(users, films) / LEAST_HUMAN_MISS).clamp(0.05, 1)
        for side, fixed in (users, films), (films, users):
            zeros = torch.zeros_like(side.vectors)
            prior = Prior(zeros, share * penalties.diag())
            trust = penalty / (penalty + per_rating * side.counts)
            best, _ = solve(side, fixed, prior, trust)
            step = overshoot * (best - side.vectors) if sweep else 0
            side.vectors = best + step
        yield users.vectors, films.vectors


def from_vectors(P: Tensor, Q: Tensor, users: Tensor, items: Tensor) -> Tensor:
    p, q = P[users], Q[items]
    return (p[:, :-1] * q[:, :-1]).sum(dim=1) + p[:, -1] + q[:, -1]

"""Exported from notebooks/deeper/fast_transformer.ipynb by `make export`. Do not edit."""

import numpy as np
import pandas as pd
import torch
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from collab_course.taught.what_next import Transformer
from collab_course.device import float64_device
from collab_course.progress import progress
from collab_course.taught.fast_training import replayed
from scipy import sparse
from torch import Tensor, nn
from torch.nn.functional import linear, normalize, softplus


STAR_BANDS, GAP_BANDS = 10, 32


def clue_codes(z: Tensor, gaps: Tensor) -> Tensor:
    """From standardised ratings, and seconds or NaN."""
    stars = (2 * z).round().clamp(-4, 4) + 5
    bands = (1.5 * gaps.log1p()).ceil().clamp(max=GAP_BANDS - 2) + 1
    return (bands.nan_to_num(0) * STAR_BANDS + stars).long()


def rows_of_table(table: Tensor, rows: Tensor) -> Tensor:
    """The same as `table[rows]`, but with a quicker gradient on a CPU."""
    return table.index_select(0, rows.flatten()).unflatten(0, rows.shape)


class WithClues(Transformer):
    def __init__(self, n_items: int, width: int, heads: int, depth: int):
        super().__init__(n_items, width, heads, depth)
        self.stars = nn.Parameter(torch.zeros(STAR_BANDS, width))
        self.gaps = nn.Parameter(torch.zeros(GAP_BANDS, 1, width))

    def forward(self, films: Tensor, clues: Tensor) -> Tensor:
        pairs = (self.gaps + self.stars).flatten(0, 1)
        embedded = rows_of_table(self.films.weight, films)
        return self.read(embedded + rows_of_table(pairs, clues))


class Stream(NamedTuple):
    """Every rating, in order of user and then time."""

    users: Tensor
    films: Tensor
    clues: Tensor
    moments: Tensor  # rows of one user at one time share a number


def stream_of(
    users: Tensor, films: Tensor, z: Tensor, times: np.ndarray
) -> Stream:
    gaps = pd.Series(times).groupby(users.cpu().numpy()).diff()
    seconds = torch.tensor(gaps.to_numpy("float32"), device=users.device)
    moments = (seconds != 0).cumsum(0)
    return Stream(users, films, clue_codes(z, seconds), moments)


def windows(
    stream: Stream, length: int, batch_size: int
) -> list[tuple[Tensor, Tensor]]:
    counts = stream.users.cpu().bincount()
    firsts, steps = counts.cumsum(0) - counts, (counts - 1).clamp(min=0)
    sizes = steps.clamp(max=length)
    how_many = steps / sizes.clamp(min=1) + torch.rand(len(steps))
    owners = torch.repeat_interleave(how_many.long())
    owners = owners[(torch.rand(len(owners)) - sizes[owners]).argsort()]
    steps, sizes = steps[owners], sizes[owners]
    starts = torch.rand(len(owners)) * (steps + length / 2) - 0.75 * length
    starts = firsts[owners] + starts.long().clamp(min=0).minimum(steps - sizes)
    found, done = [], 0
    while done < len(owners):
        along = torch.arange(int(sizes[done]))
        some = slice(done, done := done + max(1, batch_size // len(along)))
        last = sizes[some, None] - 1
        found.append((starts[some, None] + along.minimum(last), along <= last))
    return [found[number] for number in torch.randperm(len(found))]


class Negatives:
    def __init__(self, stream: Stream, n_items: int, count: int, repeats: bool):
        counts = stream.films.bincount(minlength=n_items)
        weights = counts.to(float64_device(counts.device)).double() ** 0.75
        self.count, self.n_items, self.repeats = count, n_items, repeats
        expected = count * weights / weights.sum()
        self.running = expected.cumsum(0)
        self.log_q = (
            expected.clamp(min=1e-9).log().float().to(stream.films.device)
        )
        pairs = stream.users * n_items + stream.films
        self.pairs, self.places = pairs.sort(stable=True)

    def draw(self) -> Tensor:
        shifts = torch.rand(self.count, device=self.running.device).double()
        spots = torch.arange(self.count, device=shifts.device) + shifts
        drawn = torch.searchsorted(self.running, spots)
        return drawn.clamp(max=self.n_items - 1).to(self.pairs.device)

    def barred(self, stream: Stream, places: Tensor, drawn: Tensor) -> Tensor:
        """(people, length, negatives): true for those that are no rivals."""
        if self.repeats:
            return stream.films[places + 1, None] == drawn
        wanted = stream.users[places[:, :1]] * self.n_items + drawn
        at = torch.searchsorted(self.pairs, wanted).clamp(
            max=len(self.pairs) - 1
        )
        met = torch.where(self.pairs[at] == wanted, self.places[at], 2**30)
        return met.int()[:, None] <= places.int()[:, :, None] + 1


class LogSumExp(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, scores: Tensor) -> Tensor:
        context.shares = scores.softmax(dim=1)
        return scores.amax(dim=1) - context.shares.amax(dim=1).log()

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        return context.shares.mul_(gradient[:, None])


def sampled_losses(
    model: WithClues,
    vectors: Tensor,
    stream: Stream,
    places: Tensor,
    negatives: Negatives,
) -> Tensor:
    """The loss at each place, flattened."""
    table, vectors = model.films.weight, vectors.flatten(0, 1)
    drawn, targets = negatives.draw(), stream.films[places.flatten() + 1]
    biases = rows_of_table(model.bias, drawn) - negatives.log_q[drawn]
    rivals = linear(vectors, rows_of_table(table, drawn), biases)
    # A barred score gets no share and so no gradient. Autograd need not know.
    barred = negatives.barred(stream, places, drawn)
    rivals.detach().masked_fill_(barred.flatten(0, 1), -80)
    right = (vectors * rows_of_table(table, targets)).sum(dim=1)
    right = right + rows_of_table(model.bias, targets)
    return softplus(LogSumExp.apply(rivals) - right)


def warm_start(model: WithClues, stream: Stream) -> None:
    users, films = stream.users.cpu().numpy(), stream.films.cpu().int().numpy()
    n_items, width = model.films.weight.shape
    near = sparse.csr_array((n_items, n_items), dtype="float32")
    for k in range(1, 5):
        same = (users[k:] == users[:-k]).astype("float32")
        near += sparse.csr_array((same, (films[k:], films[:-k])), near.shape)
    near = (near + near.T).tocoo()
    totals = near.sum(axis=1) + 1
    by_chance = totals[near.row] * totals[near.col] / totals.sum()
    trust = np.sqrt(near.data / (near.data + 3))
    near.data = np.log1p(near.data / by_chance / 5) * trust
    near, V = near.tocsr(), torch.randn(n_items, width + 1)
    for _ in range(5):
        V = torch.linalg.qr(torch.tensor(near @ V.numpy())).Q
    V = V * torch.tensor(near @ V.numpy()).norm(dim=0).sqrt()
    V = normalize(V[:, 1:], dim=1)  # the first direction is only popularity
    with torch.no_grad():
        model.films.weight[:, : V.shape[1]] = 0.1 * width**0.5 * V
        model.bias[:] = stream.films.bincount(minlength=n_items).log1p()


def evened(step: Tensor) -> Tensor:
    if step.shape[0] > step.shape[1]:
        return evened(step.T).T * (step.shape[0] / step.shape[1]) ** 0.5
    step = step / (step.norm() + 1e-7)
    for _ in range(5):
        A = step @ step.T
        polynomial = torch.addmm(A, A, A, beta=-4.775, alpha=2.0315)
        step = torch.addmm(step, polynomial, step, beta=3.4445)
    return step


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: list[Any], lr: float, weight_decay: float):
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for W in group["params"]:
            m = self.state[W].setdefault("m", torch.zeros_like(W))
            step = evened(W.grad.lerp(m.lerp_(W.grad, 0.05), 0.95))
            W.mul_(1 - group["lr"] * group["weight_decay"])
            W.sub_(group["lr"] * step)


def optimizers_for(model: WithClues, lr: float, decay: float) -> list[Any]:
    matrices = [W for W in model.blocks.parameters() if W.dim() == 2]
    tables = [model.films.weight, model.stars, model.gaps]
    rest = [w for w in model.parameters() if w.dim() == 1]
    groups: list[Any] = [
        {"params": tables},
        {"params": rest, "weight_decay": 0},
    ]
    adam = torch.optim.AdamW(
        groups, lr, (0.9, 0.98), weight_decay=decay, fused=True
    )
    return [adam, Muon(matrices, 3 * lr, decay)]


def with_ties_shuffled(stream: Stream) -> Stream:
    moments = stream.moments.cpu()
    order = (moments + torch.rand(len(moments), dtype=torch.double)).argsort()
    order, stars = order.to(stream.films.device), stream.clues % STAR_BANDS
    clues = stream.clues - stars + stars[order]
    return stream._replace(films=stream.films[order], clues=clues)


def step_for(
    model: WithClues,
    stream: Stream,
    sampler: Negatives,
    optimizers: list[Any],
    batch_size: int,
) -> Callable:
    def step(places: Tensor, real: Tensor) -> None:
        clues = stream.clues[places]
        hide = torch.rand(len(places), 1, device=places.device) < 0.05
        clues = torch.where(hide, clues % STAR_BANDS, clues)
        vectors = model(stream.films[places], clues)
        losses = sampled_losses(model, vectors, stream, places, sampler)
        model.zero_grad()
        ((losses * real.flatten()).sum() / batch_size).backward()
        for optimizer in optimizers:
            optimizer.step()

    return replayed(step, optimizers, stream.films.device)


def train_on_stream(
    model: WithClues,
    stream: Stream,
    optimizers: list[Any],
    epochs: int,
    length: int,
    batch_size: int,
    negatives: int,
    repeats: bool = False,
    shuffle_ties: bool = False,
) -> Iterator[None]:
    """It yields after each epoch."""
    groups = [(g, g["lr"]) for each in optimizers for g in each.param_groups]
    for epoch in progress(range(epochs), "Epochs"):
        stream = with_ties_shuffled(stream) if shuffle_ties else stream
        sampler = Negatives(stream, len(model.bias), negatives, repeats)
        step = step_for(model, stream, sampler, optimizers, batch_size)
        batches = windows(stream, length, batch_size)
        for number, batch in enumerate(progress(batches, "Batches")):
            done = (epoch + number / len(batches)) / epochs
            for group, peak in groups:
                group["lr"] = peak * min(0.02 + done / 0.1, (1 - done) / 0.9)
            step(*(each.to(stream.films.device) for each in batch))
        yield


@torch.no_grad()
def latest_vectors(
    model: WithClues, stream: Stream, n_users: int, length: int
) -> Tensor:
    """Each user's vector after their last `length` films."""
    counts = stream.users.bincount(minlength=n_users)
    ends, sizes = counts.cumsum(0), counts.clamp(1, length)
    vectors = model.bias.new_zeros(n_users, model.films.embedding_dim)
    for some in sizes.argsort().split(256):
        along = torch.arange(int(sizes[some[-1]]), device=some.device)
        places = (ends[some] - sizes[some])[:, None] + along
        places = places.clamp(0, len(stream.films) - 1)
        read = model(stream.films[places], stream.clues[places])
        vectors[some] = read[range(len(some)), sizes[some] - 1]
    return vectors


SEQUENCE_DEFAULTS = {
    "width": 64,
    "heads": 2,
    "depth": 2,
    "length": 40,
    "epochs": 10,
    "lr": 0.005,
    "penalty": 0.05,
    "negatives": 512,
    "batch_size": None,
    "clues": True,
    "repeats": None,
    "shuffle_ties": False,
    "blend": 1,
}


def stream_batch_size(n_rows: int, n_items: int) -> int:
    return max(min(n_rows // 100, 2048), n_items // 5, 64)


def joined_table(tables: list[Tensor]) -> Tensor:
    return torch.hstack(tables) / len(tables)


def pairs_apart(
    users: Tensor, films: Tensor, n: int, weights: Tensor
) -> Tensor:
    """Entry (a, b) gains `weights[d - 1]` each time b comes d steps after a."""
    table = torch.zeros(n * n, device=films.device)
    for d, weight in enumerate(weights.tolist(), start=1):
        counted = (
            (users[d:] == users[:-d]) & (films[d:] >= 0) & (films[:-d] >= 0)
        )
        cells = (films[:-d] * n + films[d:]).clamp(min=0)
        table.index_add_(0, cells, counted * weight)
    return table.view(n, n)


def fading(length: int, fade: float) -> Tensor:
    return torch.arange(1.0, length + 1) ** -fade


def recent_ridge(
    users: Tensor,
    films: Tensor,
    n: int,
    w: Tensor,
    penalty: float,
    backward: float,
) -> Tensor:
    """A film of -1 is left out. `backward` lets a pair count in reverse too."""
    overlaps = torch.tensor([w[d:] @ w[: len(w) - d] for d in range(len(w))])
    A = pairs_apart(users, films, n, overlaps[1:])
    A = A + A.T
    counts = films[films >= 0].bincount(minlength=n)
    A.diagonal().add_(overlaps[0].item() * counts + penalty)
    follows = pairs_apart(users, films, n, w)
    return torch.cholesky_solve(
        follows + backward * follows.T, torch.linalg.cholesky(A)
    )


RECENT_DEFAULTS = {
    "length": 20,
    "fade": 0.75,
    "penalty": 200.0,
    "backward": 0.3,
    "max_items": None,
    "repeats": None,
}

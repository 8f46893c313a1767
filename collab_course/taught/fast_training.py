"""Exported from notebooks/deeper/fast_training.ipynb by `make export`. Do not edit."""

import math
import torch
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any
from collab_course.taught.pytorch_factorization import Rows, sigmoid_range
from collab_course.progress import progress
from collab_course.taught.fused_model import two_speed_adam
from torch import Tensor, nn
from torch.nn.functional import mse_loss
from torch.optim import Adam, Optimizer
from torch.optim.lr_scheduler import LRScheduler, OneCycleLR


class Table(nn.Module):
    def __init__(self, *shape: int, spread: float = 0.01) -> None:
        super().__init__()
        start = torch.randn(shape) * spread
        start[0] = 0
        self.weight = nn.Parameter(start)

    def forward(self, rows: Tensor) -> Tensor:
        return self.weight.index_select(0, rows)


def in_pieces(*columns: Tensor) -> Iterator[tuple[Tensor, ...]]:
    size = 2**14 if columns[0].is_cpu else 2**30
    return zip(*(column.split(size) for column in columns), strict=True)


class DotProducts(torch.autograd.Function):
    """`(P[users] * Q[items]).sum(dim=1)`."""

    @staticmethod
    def forward(context: Any, *inputs: Tensor) -> Tensor:
        P, Q, users, items = inputs
        context.save_for_backward(*inputs)
        dots = [
            P.index_select(0, u).mul_(Q.index_select(0, i)).sum(dim=1)
            for u, i in in_pieces(users, items)
        ]
        return torch.cat(dots)

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple:
        P, Q, users, items = context.saved_tensors
        of_P, of_Q = torch.zeros_like(P), torch.zeros_like(Q)
        for u, i, slope in in_pieces(users, items, slopes[:, None]):
            of_P.index_add_(0, u, Q.index_select(0, i).mul_(slope))
            of_Q.index_add_(0, i, P.index_select(0, u).mul_(slope))
        return of_P, of_Q, None, None


class Factorization(nn.Module):
    def __init__(
        self,
        n_users: int,
        n_items: int,
        factors: int,
        y_range: tuple[float, float],
        mean: float,
    ) -> None:
        super().__init__()
        self.user_factors = Table(n_users, factors)
        self.item_factors = Table(n_items, factors)
        self.user_bias = Table(n_users, spread=0.0)
        self.item_bias = Table(n_items, spread=0.0)
        low, high = self.y_range = y_range
        at_the_mean = math.log((mean - low) / (high - mean))
        self.offset = nn.Parameter(torch.tensor(at_the_mean))

    def forward(self, users: Tensor, items: Tensor) -> Tensor:
        biases = self.user_bias(users) + self.item_bias(items) + self.offset
        P, Q = self.user_factors.weight, self.item_factors.weight
        match = DotProducts.apply(P, Q, users, items)
        return sigmoid_range(match + biases, *self.y_range)


def penalised_adam(
    model: nn.Module,
    n_ratings: int,
    lr: float,
    penalty: float,
    **special: float,
) -> Adam:
    by_penalty = defaultdict(list)
    for name, weight in model.named_parameters():
        own = (value for part, value in special.items() if part in name)
        by_penalty[next(own, penalty)].append(weight)
    groups = [
        {"params": weights, "weight_decay": 2 * each / n_ratings}
        for each, weights in by_penalty.items()
    ]
    return Adam(groups, lr=lr, fused=True)


def quick_batches(rows: Rows, size: int) -> list[Rows]:
    order = torch.randperm(len(rows.stars), device=rows.stars.device)
    columns = (column.index_select(0, order).split(size) for column in rows)
    return [Rows(*batch) for batch in zip(*columns, strict=True)]


def squared_error(model: nn.Module, batch: Rows) -> Tensor:
    return mse_loss(model(batch.users, batch.items), batch.stars)


def one_cycle(optimizer: Optimizer, steps: int) -> LRScheduler:
    peaks = [group["lr"] for group in optimizer.param_groups]
    return OneCycleLR(optimizer, peaks, total_steps=steps, cycle_momentum=False)


def recording(
    step: Callable, inputs: tuple, groups: list[dict], **where: Any
) -> Callable:
    graph, slots = torch.cuda.CUDAGraph(), [each.clone() for each in inputs]
    rates = [torch.zeros((), device=inputs[0].device) for _ in groups]
    usual = [group.copy() for group in groups]
    for group, rate in zip(groups, rates, strict=True):
        group.update(lr=rate, capturable=True)
    # Under `with device`, any tensor that the step makes is made on the GPU.
    with torch.cuda.graph(graph, **where), inputs[0].device:
        step(*slots)
    for group, settings in zip(groups, usual, strict=True):
        group.update(settings)

    def replay(*inputs: Tensor) -> None:
        for slot, each in zip(slots, inputs, strict=True):
            slot.copy_(each)
        for rate, group in zip(rates, groups, strict=True):
            rate.fill_(group["lr"])
        graph.replay()

    return replay


side_stream = cache(torch.cuda.Stream)


def replayed(
    step: Callable, optimizers: list, device: torch.device
) -> Callable:
    """`step`, made quicker on CUDA. It must take tensors and return nothing."""
    if device.type != "cuda":
        return step
    groups = [group for each in optimizers for group in each.param_groups]
    main, side = torch.cuda.current_stream(device), side_stream(device)
    where = {"stream": side, "pool": torch.cuda.graph_pool_handle()}
    recordings: dict[torch.Size, Any] = {}

    def run(*inputs: Tensor) -> None:
        shape = inputs[0].shape
        if shape in recordings:
            if recordings[shape] is None:
                recordings[shape] = recording(step, inputs, groups, **where)
            recordings[shape](*inputs)
        else:
            recordings[shape] = None
            side.wait_stream(main)
            with torch.cuda.stream(side):
                step(*inputs)
            main.wait_stream(side)

    return run


def train_quickly(
    model: nn.Module,
    rows: Rows,
    optimizer: Optimizer,
    epochs: int,
    batch_size: int | None = None,
    after_epoch: Callable[[], object] = lambda: None,
    loss: Callable[[Any, Rows], Tensor] = squared_error,
    schedule: Callable[[Optimizer, int], LRScheduler] = one_cycle,
    replay: bool = False,
) -> None:
    def step(*columns: Tensor) -> None:
        optimizer.zero_grad()
        loss(model, Rows(*columns)).backward()
        optimizer.step()

    run = replayed(step, [optimizer], rows.stars.device) if replay else step
    size = batch_size or math.ceil(len(rows.stars) / 50)
    scheduler = schedule(optimizer, epochs * math.ceil(len(rows.stars) / size))
    for _ in progress(range(epochs), "Epochs"):
        model.train()
        for batch in quick_batches(rows, size):
            run(*batch)
            scheduler.step()
        after_epoch()


@contextmanager
def charging(table: Any, rows: Tensor, per_rating: float) -> Iterator[None]:
    counts = torch.bincount(rows, minlength=len(table.weight))
    decay = 2 * per_rating * counts[:, None] / len(rows)
    weight = table.weight.detach()
    with table.weight.register_hook(lambda grad: grad.addcmul(decay, weight)):
        yield


def train_factorization(
    model: nn.Module,
    rows: Rows,
    lr: float,
    penalty: float,
    per_rating: float,
    bias_penalty: float,
    **loop: Any,
) -> None:
    special = {"_bias": bias_penalty, "offset": 0.0, "layers": 1.0}
    optimizer = penalised_adam(model, len(rows.stars), lr, penalty, **special)
    with (
        charging(model.user_factors, rows.users, per_rating),
        charging(model.item_factors, rows.items, per_rating),
    ):
        train_quickly(model, rows, optimizer, **loop)


class QuickDropout(nn.Dropout):
    def forward(self, x: Tensor) -> Tensor:
        if not (self.training and x.is_cpu and 0 < self.p < 1):
            return super().forward(x)
        draws = torch.empty(math.ceil(x.numel() / 4), dtype=torch.int64)
        small = draws.random_(-(2**63), None).view(torch.int16)[: x.numel()]
        keep = small.view_as(x) >= math.floor((self.p - 0.5) * 2**16)
        return x * keep.view(torch.uint8).to(x.dtype).div_(1 - self.p)


def train_module(
    model: nn.Module, rows: Rows, lr: float, penalty: float, **loop: Any
) -> None:
    decay = 2 * penalty / len(rows.stars)
    optimizer = two_speed_adam(model, lr, weight_decay=decay, fused=True)
    train_quickly(model, rows, optimizer, **loop)


SPARE = 1.0
MF_DEFAULTS = {
    "factors": 48,
    "epochs": 10,
    "lr": 0.0125,
    "penalty": 9.0,
    "per_rating": 0.03,
    "bias_penalty": 6.0,
    "batch_size": None,
}
MLP_DEFAULTS = {
    "factors": 32,
    "hidden": 64,
    "dropout": 0.2,
    "epochs": 10,
    "lr": 0.01,
    "penalty": 64.0,
    "per_rating": 0.01,
    "bias_penalty": 6.0,
    "batch_size": None,
}
MODULE_DEFAULTS = {"epochs": 20, "lr": 0.1, "penalty": 12.0, "batch_size": None}

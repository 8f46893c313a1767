"""`fit("fused")`: the two towers of lesson 07."""

from collections.abc import Callable
from typing import Any, Self

import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn.functional import mse_loss

from collab_course.models.factors import FactorScorer
from collab_course.models.features import Feature, usual_length
from collab_course.models.task import Task
from collab_course.taught.fast_training import train_module
from collab_course.taught.fused_model import (
    FUSED_DEFAULTS,
    FUSED_MARGIN,
    Category,
    Labels,
    Text,
    Tower,
    TwoTowers,
    guarded_tower,
    in_bands,
)
from collab_course.taught.pytorch_factorization import Rows

ROWS_PER_CHUNK = 2**14
PARTS: dict[str, Callable[[pd.Series], nn.Module]] = {
    "category": Category,
    "labels": Labels,
    "number": lambda values: Category(in_bands(values)),
    "text": lambda values: Text(values, usual_length(values)),
}


class FusedScorer(FactorScorer):
    """Keeps only the towers' outputs, as factors and biases around the average user and item."""

    defaults = FUSED_DEFAULTS
    scores_unrated = True

    @classmethod
    def learn(cls, task: Task, factors: int, noise: float, hide: float, **recipe: Any) -> Self:
        if factors < 2:
            raise ValueError(f"A cosine needs at least 2 factors, not {factors}.")
        if hide >= 1:
            raise ValueError(f"hide is a share, and must be below 1, not {hide}.")
        rows, design = task.rows, (factors, noise, hide)
        model = TwoTowers(
            guarded_tower(parts_for(task.user_features), task.n_users, rows.users, *design),
            guarded_tower(parts_for(task.item_features), task.n_items, rows.items, *design),
            *task.y_range(FUSED_MARGIN),
        ).to(task.device)

        def so_far() -> Any:
            return cls.from_towers(model, rows, task.n_users, task.n_items)

        if task.device.type == "cuda":
            loss = whole_towers_error(task.n_users, task.n_items, task.device)
            recipe |= {"loss": loss, "replay": True}
        train_module(model, rows, **recipe, after_epoch=lambda: task.report(so_far))
        return so_far()

    @classmethod
    def from_towers(cls, model: TwoTowers, rows: Rows, n_users: int, n_items: int) -> Self:
        reach = (model.high - model.low) / 2
        mean_p, p = centred_outputs(model.user_tower, n_users, rows.users)
        mean_q, q = centred_outputs(model.film_tower, n_items, rows.items)
        # (mean_p + p) · (mean_q + q) multiplies out to a dot product, two biases and an offset.
        offset = model.low + reach * (1 + (mean_p @ mean_q).item())
        root = reach**0.5
        return cls.of(root * p, root * q, reach * p @ mean_q, reach * q @ mean_p, offset)


def whole_towers_error(n_users: int, n_items: int, device: torch.device) -> Callable:
    """The squared error, with each tower run on every id, since `unique` cannot be replayed."""
    users, items = (torch.arange(n, device=device) for n in (n_users, n_items))

    def error(model: TwoTowers, batch: Rows) -> Tensor:
        p = model.user_tower(users).index_select(0, batch.users)
        q = model.film_tower(items).index_select(0, batch.items)
        stars = model.low + (model.high - model.low) * (1 + (p * q).sum(dim=1)) / 2
        return mse_loss(stars, batch.stars)

    return error


def parts_for(features: list[Feature]) -> dict[str, nn.Module]:
    # By number, since PyTorch refuses a part with a name such as "type" or "size.cm".
    return {str(at): PARTS[each.type](each.values) for at, each in enumerate(features)}


@torch.no_grad()
def centred_outputs(tower: Tower, size: int, rated: Tensor) -> tuple[Tensor, Tensor]:
    """The mean output over rated ids, and each row's gap from it. Row 0 is that average."""
    chunks = torch.arange(size, device=rated.device).split(ROWS_PER_CHUNK)
    outputs = torch.cat([tower.eval()(rows) for rows in chunks])
    outputs[0] = mean = outputs[rated.unique()].mean(dim=0)
    return mean, outputs - mean

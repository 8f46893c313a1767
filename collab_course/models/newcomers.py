"""`recommend_for`: the best items for someone whom training never saw, with no retraining."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from collab_course.models.ids import rows_of
from collab_course.models.lists import Request, choose, describe_picks
from collab_course.models.trained import Trained
from collab_course.models.warning import warn
from collab_course.taught.watch_and_like import evidence

MOST_CAUSES = 3
# A rating is named as a cause only if it did at least this share of what the strongest did.
LEAST_SHARE = 0.25
ROUNDING = 1e-5


@torch.no_grad()
def list_for_newcomer(
    model: Trained, ratings: Mapping[Any, float], request: Request
) -> pd.DataFrame:
    rows, stars = known_ratings(model, ratings)
    device = model.device
    items = rows.to(device)
    z = torch.as_tensor(model.scale.standardise(stars), dtype=torch.float32, device=device)
    opinion = model.scorer.newcomer(items, z, model.others)
    merit = opinion.scores.clone()
    if not model.scorer.offers_repeats:
        merit[items] = -torch.inf
    if request.by_appeal:
        pulls = model.appeal.pulls(items, evidence(z, model.scale.neutral))
        merit += model.appeal.fame + model.appeal.suits @ pulls.sum(dim=0)
    values, best = choose(model, request, 1, lambda _, handicap: (merit + handicap)[None])
    chosen = best[values.isfinite()].to(device)

    picks = describe_picks(model, chosen, opinion.scores[chosen])
    # Apple's GPUs can crash on empty matrices, so none is multiplied.
    misses, credits = torch.full(chosen.shape, torch.nan), torch.zeros(len(items), len(chosen))
    if len(chosen) and model.scorer.predicts_ratings:
        misses = opinion.misses(chosen)
    if credits.numel():
        credits = opinion.credits(chosen)
        if request.by_appeal:
            credits = credits + pulls @ model.appeal.suits[chosen].T
    picks["give_or_take"] = model.scale.restore_miss(
        misses.cpu().numpy(), picks["score"].to_numpy()
    )
    picks["ratings"] = model.item_counts[chosen.cpu().numpy()]
    causes = [strongest(column) for column in credits.T.cpu().numpy()]
    ids, names = model.items[rows.numpy() - 1].tolist(), names_of(model, rows.numpy())
    picks["because"] = ["; ".join(f"{names[j]}: {stars[j]:g}" for j in some) for some in causes]
    picks["because_of"] = pd.Series([tuple(ids[j] for j in some) for some in causes], dtype=object)
    return picks


def known_ratings(model: Trained, ratings: Mapping[Any, float]) -> tuple[Tensor, np.ndarray]:
    """The item rows and the ratings, checked, without the items that the model does not know."""
    if not isinstance(ratings, Mapping | pd.Series):
        raise TypeError(
            f"Give the ratings as {{item: rating}}, not a {type(ratings).__name__}. "
            "From read_my_ratings, pass its `.ratings`."
        )
    # A Series can hold an item twice.
    given = list(ratings.items() if model.scorer.keeps_repeats else dict(ratings.items()).items())
    low, high = model.scale.low, model.scale.high
    for item, rating in given:
        if not isinstance(rating, Real) or not low <= float(rating) <= high:
            raise ValueError(
                f"Item {item!r} is rated {rating!r}, but this model's ratings are numbers "
                f"from {low:g} to {high:g}. Convert yours to that scale."
            )
    rows = rows_of(model.items, [item for item, _ in given])
    known = rows.numpy() > 0
    if not known.all():
        warn(
            f"{(~known).sum():,} of the {len(given):,} rated items, such as "
            f"{given[known.argmin()][0]!r}, are unknown to the model and were left out."
        )
    return rows[rows > 0], np.array([rating for _, rating in given], dtype=float)[known]


def strongest(credits: np.ndarray) -> list[int]:
    places = np.argsort(-credits, kind="stable")[:MOST_CAUSES]
    least = max(LEAST_SHARE * credits.max(initial=0), ROUNDING)
    return places[credits[places] >= least].tolist()


def names_of(model: Trained, rows: np.ndarray) -> list[Any]:
    ids = model.items[rows - 1].tolist()
    if model.titles is None:
        return ids
    titles = model.titles.iloc[rows - 1].tolist()
    return [item if pd.isna(title) else title for item, title in zip(ids, titles, strict=True)]

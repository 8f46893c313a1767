"""Choosing the best items, in one way for the users that training saw and for newcomers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from collab_course.models.ids import as_index, rows_of
from collab_course.models.item_filters import Years, passes_filters
from collab_course.models.settings import whole_number
from collab_course.models.top_k import top_k
from collab_course.models.trained import Trained
from collab_course.progress import progress
from collab_course.taught.watch_and_like import MIN_RATINGS

SCORES_PER_CHUNK = 2**21
# Added to the merit of an item that is off the list. Within a matrix product, -inf could give NaN.
BARRED = -1e30

Order = Literal["appeal", "rating"]
# From the places of some lists, and what to add to each item row, to a table of merit.
Merit = Callable[[Tensor, Tensor], Tensor]


@dataclass(frozen=True)
class Request:
    """`recommend`'s and `recommend_for`'s options, checked."""

    k: int
    allowed: np.ndarray  # for each item row
    rare: np.ndarray
    by_appeal: bool

    @classmethod
    def of(
        cls,
        model: Trained,
        k: int,
        min_ratings: int | None,
        genre: str | Iterable[str] | None,
        years: Years | None,
        among: Iterable[Any] | None,
        by: Order,
    ) -> "Request":
        if by not in ("appeal", "rating"):
            raise ValueError(f"by must be 'appeal' or 'rating', not {by!r}.")
        by_appeal = by == "appeal" and model.scorer.predicts_ratings
        if min_ratings is None:
            by_stars_alone = model.scorer.predicts_ratings and not by_appeal
            min_ratings = 0 if model.knows_new_items and not by_stars_alone else MIN_RATINGS
        passes = passes_filters(model.items, model.movies, genre, years, among)
        rare = model.item_counts < whole_number("min_ratings", min_ratings, least=0)
        return cls(
            min(whole_number("k", k), len(passes)), np.append(False, passes), rare, by_appeal
        )


def chunk_size(model: Trained) -> int:
    return max(1, SCORES_PER_CHUNK // model.seen.shape[1])


def choose(model: Trained, request: Request, n_lists: int, merit: Merit) -> tuple[Tensor, Tensor]:
    """The merit and the item row at each place, on the CPU. An unfilled place has -inf."""

    def best(lists: Tensor, among: np.ndarray) -> tuple[Tensor, Tensor]:
        handicap = torch.as_tensor(
            np.where(among, 0, BARRED).astype("float32"), device=model.device
        )
        values = torch.empty(len(lists), request.k)
        items = torch.empty(len(lists), request.k, dtype=torch.long)
        size = chunk_size(model)
        for start in progress(range(0, len(lists), size), "Recommending"):
            chunk = slice(start, start + size)
            table = merit(lists[chunk], handicap)
            values[chunk], items[chunk] = top_k(table, request.k, model.precedence)
        return values.masked_fill_(values < BARRED / 2, -torch.inf), items

    values, items = best(torch.arange(n_lists), request.allowed & ~request.rare)
    if len(short := values[:, -1].isinf().nonzero()[:, 0]):
        spare_values, spare_items = best(short, request.allowed & request.rare)
        both = torch.cat([values[short], spare_values], dim=1)
        kept = both.isinf().byte().argsort(dim=1, stable=True)[:, : request.k]
        kept = kept.gather(1, both.gather(1, kept).argsort(dim=1, descending=True, stable=True))
        values[short] = both.gather(1, kept)
        items[short] = torch.cat([items[short], spare_items], dim=1).gather(1, kept)
    return values, items


def describe_picks(model: Trained, item_rows: Tensor, scores: Tensor) -> pd.DataFrame:
    """Item rows and a scorer's scores, as `item`, `score` and any `title`."""
    places, values = item_rows.cpu().numpy() - 1, scores.cpu().numpy()
    picks = pd.DataFrame({"item": model.items[places]})
    picks["score"] = model.scale.restore(values) if model.scorer.predicts_ratings else values
    if (titles := model.titles) is not None:
        picks["title"] = titles.array.take(places)
    return picks


@torch.no_grad()
def lists_for_users(model: Trained, users: Any, request: Request) -> pd.DataFrame:
    users, device = as_index(users), model.device
    rows = rows_of(model.users, users)

    # One table serves every chunk, since fresh memory costs as much as filling it.
    room = torch.empty(min(len(rows), chunk_size(model)), len(request.allowed), device=device)

    def merit(lists: Tensor, handicap: Tensor) -> Tensor:
        theirs, table = rows[lists].to(device), room[: len(lists)]
        left, right = handicap.new_ones(len(lists), 1), handicap[:, None]
        if request.by_appeal:
            left = torch.hstack([left, model.appeal.leanings[theirs]])
            right = torch.column_stack([handicap + model.appeal.fame, model.appeal.suits])
        model.scorer.write_catalogue(theirs, left, right, table)
        if model.scorer.offers_repeats:
            return table
        rated = model.seen[rows[lists].numpy()].tocoo()
        places = rated.row.astype("int64") * len(handicap) + rated.col
        table.view(-1).index_fill_(0, torch.as_tensor(places, device=device), -torch.inf)
        return table

    values, items = choose(model, request, len(rows), merit)
    found = values.isfinite()
    lengths, scores, items = found.sum(dim=1), values[found], items[found]
    if request.by_appeal:
        pairs = rows.repeat_interleave(lengths).to(device), items.to(device)
        scores = model.scorer.predict_in_chunks(*pairs)
    picks = describe_picks(model, items, scores)
    picks.insert(0, "user", users.repeat(lengths.numpy()))
    return picks

"""The two scores, kept apart from the taught metrics so that one neutral judge scores everyone."""

import numpy as np
import pandas as pd

LIKED = 4  # a held-out rating of this or more is a hit
TOP = 10


def rmse(predicted: np.ndarray, train: pd.DataFrame, held_out: pd.DataFrame) -> float:
    """Every contender's predictions are clipped to the scale of the training rows."""
    predicted = np.asarray(predicted, dtype=float)
    if predicted.shape != (len(held_out),) or not np.isfinite(predicted).all():
        raise ValueError(f"Expected {len(held_out)} finite predictions, one per held-out row.")
    clipped = predicted.clip(train["rating"].min(), train["rating"].max())
    return float(np.sqrt(np.mean((clipped - held_out["rating"].to_numpy()) ** 2)))


def ndcg(
    top: pd.DataFrame, train: pd.DataFrame, held_out: pd.DataFrame, like: float = LIKED
) -> float:
    """nDCG@10 of `top` (`user`, `item`, best first), over the users who have a hit to find."""
    pair = ["user", "item"]
    if len(top[pair].merge(train[pair])) or top.duplicated(pair).any():
        raise ValueError(
            "A top ten repeats a film, or holds one that its user rated in the training rows."
        )
    discounts = 1 / np.log2(np.arange(TOP) + 2)
    liked = held_out.loc[held_out["rating"] >= like, pair]
    ranked = top[pair].assign(place=top.groupby("user").cumcount())
    hits = ranked[ranked["place"] < TOP].merge(liked)
    gained = pd.Series(discounts[hits["place"]]).groupby(hits["user"]).sum()
    to_find = liked.groupby("user").size()
    ideal = discounts.cumsum()[np.minimum(to_find, TOP) - 1]
    return float((gained.reindex(to_find.index, fill_value=0) / ideal).mean())

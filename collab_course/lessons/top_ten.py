"""One person's list, as lesson 10, its widget and its workbook all show it."""

from typing import Any, Protocol

import pandas as pd

from collab_course.data.movielens.films import Films
from collab_course.data.movielens.labels import film_labels
from collab_course.models.recommender import Recommender


class Mine(Protocol):
    """What `read_my_ratings` returns, or a `MyFilms`."""

    data: Films

    @property
    def ratings(self) -> dict[int, float]: ...

    @property
    def seen(self) -> set[int]: ...


def top_ten(model: Recommender, mine: Mine, k: int = 10, **filters: Any) -> pd.DataFrame:
    """The picks, less every film that was rated, watched or probably meant.

    `filters` are those of `recommend_for`, such as `genre` and `years`.
    """
    # A release lists a few films that nobody rated, and those tell the model nothing.
    ratings = {item: stars for item, stars in mine.ratings.items() if item in model.items}
    among = pd.Index(filters.pop("among", model.items)).difference(list(mine.seen))
    picks = model.recommend_for(ratings, k, among=among, **filters)
    causes = [item for some in picks["because_of"] for item in some]
    short = film_labels(mine.data.movies.loc[list(set(causes)), ["title"]])
    columns = {
        "film": mine.data.labels[picks["item"]].to_numpy(),
        "stars" if model.scorer.predicts_ratings else "score": picks["score"].round(1).to_numpy(),
        "give or take": picks["give_or_take"].round(1).to_numpy(),
        "rated by": picks["ratings"].to_numpy(),
        "because you rated": [
            "; ".join(f"{short[item]} {ratings[item]:g}★" for item in some[:2])
            for some in picks["because_of"]
        ],
    }
    return pd.DataFrame(columns, pd.RangeIndex(1, len(picks) + 1))

"""The calls that a learner waits for, other than training."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from collab_course.folders import spreadsheets
from lesson_utils import (
    film_labels,
    fit,
    load_model,
    load_movielens,
    read_my_ratings,
    read_ratings,
    workbooks,
)
from tests.benchmarks.contenders import described

PACKAGES = ["torch"]


def calls(name: str, folder: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    data = load_movielens(name)
    as_text = data.ratings.assign(
        user="user " + data.ratings["user"].astype(str),
        item="film " + data.ratings["item"].astype(str),
        timestamp=pd.to_datetime(data.ratings["timestamp"], unit="s"),
    )
    for form, rows in ("numbers", data.ratings), ("text ids and dates", as_text):
        rows.to_csv(path := folder / "ratings.csv", index=False)
        yield f"`read_ratings`, {len(rows):,} rows of {form}", partial(read_ratings, path)
        yield "`pd.read_csv`, the same file", partial(pd.read_csv, path)

    stars = data.ratings.groupby("item")["rating"].last().sample(2000, random_state=0)
    stars.rename(film_labels(data.movies)).rename_axis("title").to_csv(folder / "mine.csv")
    yield "`read_my_ratings`, 2,000 titles", partial(read_my_ratings, folder / "mine.csv", data)

    readers = {
        "matrix_factorization.xlsx": workbooks.factorization.reading.read_scores,
        "optimizers.xlsx": workbooks.optimizers.runs.read,
        "my_ratings.xlsx": partial(read_my_ratings, data=data),
    }
    for workbook, read in readers.items():
        yield f"Reading back `{workbook}`", partial(read, spreadsheets() / workbook)

    kinds = {"als": {}, "bayes": {"sweeps": 2}, "ease": {}, "recent": {}, "sequence": {"epochs": 1}}
    for kind, settings in kinds.items():
        model = fit(kind, data.ratings, movies=data.movies, device="cpu", **settings)
        for count in 20, 2000:
            ask = partial(model.recommend_for, stars.head(count).to_dict())
            yield f"`recommend_for`, `{kind}`, {count:,} ratings", ask
        yield f"`save`, `{kind}`", partial(model.save, folder / kind)
        yield f"`load_model`, `{kind}`", partial(load_model, folder / kind)

    films = described.films(name)
    old, new = films.iloc[:-1], films.iloc[-1:]
    ratings = data.ratings[data.ratings["item"].isin(old.index)]
    content = fit("content", ratings, movies=old, device="cpu")
    yield (
        "`with_items`, one described film, and its score for every user",
        lambda: content.with_items(new).recommend(content.users, k=1, among=new.index),
    )

"""The process of one contender. A job comes in as JSON, and each result goes out as a line."""

import gc
import importlib
import importlib.metadata
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from tests.benchmarks import scores
from tests.benchmarks.machine import peak_gigabytes
from tests.benchmarks.split import MarkedRatings

Row = dict[str, Any]

WARM_UP_ROWS = 20_000
# A call that is quicker than this is repeated, since one reading of it is mostly noise.
QUICK_SECONDS = 1.5
LITTLE_KNOWN = 20  # ratings
REQUESTS = 300


def timed(call: Callable[[], Any], repeats: int = 3) -> tuple[Any, Row]:
    """The call's result, with its median wall time and the number of cores that it kept busy."""
    readings: list[tuple[float, float]] = []
    while not readings or (len(readings) < repeats and readings[0][0] < QUICK_SECONDS):
        gc.collect()
        wall, processor = time.perf_counter(), time.process_time()
        result = call()
        readings.append((time.perf_counter() - wall, time.process_time() - processor))
    seconds, busy = sorted(readings)[len(readings) // 2]
    return result, {"seconds": float(f"{seconds:.4g}"), "cores_used": round(busy / seconds, 1)}


def warm_up(contender: ModuleType, split: MarkedRatings, settings: Row) -> None:
    """Pay for lazy imports and thread pools on a few rows, off the clock."""
    train, _ = split.stage("validation")
    contender.train(train.head(WARM_UP_ROWS), **settings | contender.WARM_UP)


def score(model: Any, metric: str, train: pd.DataFrame, held_out: pd.DataFrame) -> float:
    if metric == "rmse":
        return round(
            scores.rmse(model.predict(held_out["user"], held_out["item"]), train, held_out), 5
        )
    among = {"among": held_out["item"].unique()} if metric == "new" else {}
    top = model.recommend(train["user"].unique(), k=scores.TOP, **among)
    # The next film is a hit whatever its rating.
    return round(
        scores.ndcg(top, train, held_out, -np.inf if metric == "next" else scores.LIKED), 5
    )


def validate(
    contender: ModuleType, split: MarkedRatings, runs: list[Row], metric: str = "rmse"
) -> Iterator[Row]:
    """Score each setting on the validation rows. The test rows take no part."""
    train, validation = split.stage("validation")
    for settings in runs:
        model = contender.train(train, **settings)
        yield {"settings": settings, "validation": score(model, metric, train, validation)}


def race(
    contender: ModuleType,
    split: MarkedRatings,
    runs: list[Row],
    metric: str = "rmse",
    with_validation: bool = False,
    with_training: bool = False,
) -> Iterator[Row]:
    """Time each setting from the frame to the trained model, then score it on the test rows."""
    warm_up(contender, split, runs[0])
    train, test = split.stage("test")
    for settings in runs:
        model, clock = timed(partial(contender.train, train, **settings))
        row = {"settings": settings, "test": score(model, metric, train, test), **clock}
        if with_validation:
            row |= next(validate(contender, split, [settings], metric))
        if with_training:
            row["training"] = score(model, metric, train, train)
        yield row


def chain(contender: ModuleType, split: MarkedRatings, runs: list[Row]) -> Iterator[Row]:
    """`race` for myFM, whose runs differ only in `sweeps` and so can share one chain."""
    train, test = split.stage("test")
    shared = {name: value for name, value in runs[0].items() if name != "sweeps"}
    contender.run_chain(train.head(WARM_UP_ROWS), test.head(10), stops=[1], **shared)
    reached = contender.run_chain(
        train, test, stops=[settings["sweeps"] for settings in runs], **shared
    )
    for settings, (seconds, predicted) in zip(runs, reached, strict=True):
        rmse = round(scores.rmse(predicted, train, test), 5)
        yield {
            "settings": settings,
            "test": rmse,
            "seconds": float(f"{seconds:.4g}"),
            "cores_used": 1.0,
        }


def climb(
    contender: ModuleType, split: MarkedRatings, runs: list[Row], stage: str, metric: str
) -> Iterator[Row]:
    """Score a peer as it trains, until each run's `limit` in seconds."""
    train, held_out = split.stage(stage)
    for settings in runs:
        for seconds, epochs, model in contender.climb(train, **settings):
            reached = score(model, metric, train, held_out)
            yield {
                "settings": settings,
                stage: reached,
                "epochs": epochs,
                "seconds": round(seconds),
            }


def lists(contender: ModuleType, split: MarkedRatings, runs: list[Row]) -> Iterator[Row]:
    """Score the top tens, and find the largest share of them that one little-known film is in."""
    train, test = split.stage("test")
    users, counts = train["user"].unique(), train["item"].value_counts()
    for settings in runs:
        top = contender.train(train, **settings).recommend(users, k=scores.TOP)
        obscure = top.loc[top["item"].map(counts).fillna(0) < LITTLE_KNOWN, "item"]
        yield {
            "settings": settings,
            "test": round(scores.ndcg(top, train, test), 5),
            "obscure": round(max(obscure.value_counts(), default=0) / len(users), 4),
        }


def top_ten(contender: ModuleType, split: MarkedRatings, runs: list[Row]) -> Iterator[Row]:
    """Time `recommend` for every user, from a trained model to a frame of the original ids."""
    train, _ = split.stage("test")
    users = train["user"].unique()
    for settings in runs:
        recommend = partial(contender.train(train, **settings).recommend, users, k=scores.TOP)
        recommend()
        top, clock = timed(recommend, repeats=9)
        if len(top) != len(users) * scores.TOP:
            raise ValueError(f"Got {len(top)} rows, not {scores.TOP} for each user.")
        yield {"settings": settings, **clock}


def load(contender: ModuleType, data: str) -> Iterator[Row]:
    """Time the first load of a data set in a process."""
    loaded, clock = timed(partial(contender.load, data), repeats=1)
    yield {"ratings": len(loaded.ratings), **clock, "peak_gb": round(peak_gigabytes(), 2)}


def grow(contender: ModuleType, settings: Row) -> Iterator[Row]:
    """Time one fit to a whole data set. The peak memory includes loading it."""
    ratings = contender.load(settings["data"]).ratings
    contender.train(ratings.head(WARM_UP_ROWS), **settings | contender.WARM_UP)
    model, clock = timed(partial(contender.train, ratings, **settings), repeats=1)
    if not np.isfinite(model.recommend(ratings["user"].unique()[:10])["score"]).all():
        raise ValueError("The model's scores are not finite.")
    yield {
        "settings": settings,
        "ratings": len(ratings),
        **clock,
        "peak_gb": round(peak_gigabytes(), 2),
    }


def search(contender: ModuleType, data: str, items: int, trails: list[int]) -> Iterator[Row]:
    """Time one request at a time for the top 100, exactly and through the index."""
    vectors, wishes = contender.vectors(data, items, REQUESTS)
    find, built = timed(partial(contender.build, vectors), repeats=1)

    def each_wish(call: Callable[..., np.ndarray], **options: int) -> tuple[Any, float]:
        found, clock = timed(lambda: [call(wish, 100, **options) for wish in wishes])
        return found, float(f"{clock['seconds'] / len(wishes):.3g}")

    truth, seconds = each_wish(partial(contender.exact, vectors))
    yield {"trails": None, "found": 1.0, "seconds": seconds}
    for count in trails:
        found, seconds = each_wish(find, trails=count)
        share = round(float(np.mean(list(map(np.isin, truth, found)))), 4)
        yield {"trails": count, "found": share, "seconds": seconds, "build": built["seconds"]}


def waits(contender: ModuleType, data: str) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for what, call in contender.calls(data, Path(folder)):
            yield {"call": what, **timed(call)[1]}


TASKS: list[Callable[..., Iterator[Row]]] = [
    validate,
    race,
    chain,
    climb,
    lists,
    top_ten,
    load,
    grow,
    search,
    waits,
]


def main(job: Row) -> None:
    # Libraries print, some from C, so results get the real stdout and all else goes to stderr.
    results = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    contender = importlib.import_module(f"tests.benchmarks.contenders.{job.pop('module')}")
    versions = {
        name: importlib.metadata.version(name) for name in [*contender.PACKAGES, "numpy", "pandas"]
    }
    print(json.dumps(versions), file=results)
    if "split" in job:
        job["split"] = MarkedRatings.load(Path(job["split"]))
    task = {task.__name__: task for task in TASKS}[job.pop("task")]
    for row in task(contender, **job):
        print(json.dumps(row), file=results)


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))

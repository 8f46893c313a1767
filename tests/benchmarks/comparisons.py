"""Sets the course's stored results beside the peers'."""

from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from tests.benchmarks import store
from tests.benchmarks.jobs import SPLITS

Row = dict[str, Any]

TIE = 0.001  # scores this close count as the same


def seconds(value: float, digits: int = 3) -> str:
    return f"{value:.0f} s" if value >= 10 ** (digits - 1) else f"{value:.{digits}g} s"


def ladder(results: Path, part: str, name: str) -> list[Row]:
    """A contender's rungs. A tuned peer's validation scores come from its tuning."""
    tuning = store.rows(results, "tune", name)
    return [
        next((tried for tried in tuning if tried["settings"] == row["settings"]), {}) | row
        for row in store.rows(results, part, name)
    ]


def quickest_to(rungs: list[Row], bar: float) -> Row | None:
    return min(
        (row for row in rungs if row["validation"] <= bar),
        key=lambda row: row["seconds"],
        default=None,
    )


def first_near_its_best(moments: list[Row]) -> Row:
    bar = max(row["test"] for row in moments) - TIE
    return next(row for row in moments if row["test"] >= bar)


def best_matched(ours: list[Row], theirs: list[Row]) -> tuple[float, float] | None:
    """The ratio of times, and the peer's test RMSE, at its best rung that ours does match."""
    for peer in sorted(theirs, key=lambda row: row["validation"]):
        rung = quickest_to(ours, peer["validation"] - TIE)
        if rung and rung["test"] <= peer["test"] + TIE:
            return peer["seconds"] / rung["seconds"], peer["test"]
    return None


def time_to_score(ours: list[Row], theirs: list[Row]) -> str:
    """Both rungs are chosen on validation rows. The test rows must agree that ours is as good."""
    if not ours or not theirs:
        return "not measured"
    # An untuned peer has only a test score: a harder bar, as it comes from training on more rows.
    theirs = [{"validation": row["test"]} | row for row in theirs]
    peer = quickest_to(theirs, min(row["validation"] for row in theirs) + TIE)
    assert peer is not None
    rung = quickest_to(ours, peer["validation"] - TIE)
    chosen = rung or min(ours, key=lambda row: row["validation"])
    ratio = peer["seconds"] / chosen["seconds"]
    detail = ", against ".join(
        f"{row['test']:.4f} in {seconds(row['seconds'])}" for row in (chosen, peer)
    )
    reached = rung is not None and chosen["test"] <= peer["test"] + TIE
    if reached:
        measured = f"{ratio:.1f}x: {detail}"
    elif rung is None:
        measured = (
            f"short by {chosen['validation'] - peer['validation'] + TIE:.4f} on validation rows: "
            f"{detail}"
        )
    else:
        measured = f"short by {chosen['test'] - peer['test']:.4f} on test rows: {detail}"
    if not reached and (matched := best_matched(ours, theirs)):
        measured += f". To a smaller budget's test RMSE, {matched[1]:.4f}: {matched[0]:.1f}x"
    return measured


class Headline(NamedTuple):
    name: str
    settings: Row
    scores: list[float]  # on the test rows of each split
    seconds: float  # on the main split

    @property
    def mean(self) -> float:
        return mean(self.scores)


def over_splits(results: Path, part: str, name: str) -> list[Headline]:
    """Each of a contender's budgets that was run on every split."""
    found = []
    for row in store.rows(results, part, name):
        others = [store.rows(results, "splits", f"{name}/{split}") for split in SPLITS[1:]]
        same = [each for rows in others for each in rows if each["settings"] == row["settings"]]
        if len(same) == len(others):
            scores = [each["test"] for each in (row, *same)]
            found.append(Headline(name, row["settings"], scores, row["seconds"]))
    return found


def headline(results: Path, part: str, *names: str) -> Headline | None:
    """The quickest budget, of any of `names`, whose mean score ties with the best of them all."""
    tried = [each for name in names for each in over_splits(results, part, name)]
    sign = 1 if part == "race" else -1
    best = min((sign * each.mean for each in tried), default=0)
    tied = [each for each in tried if sign * each.mean <= best + TIE]
    return min(tied, key=lambda each: each.seconds, default=None)

import numpy as np

from collab_course.lessons.exercises import your_own_data as checks
from tests.lessons.exercises import assert_sorts


def test_heat():
    def by_column(rows, half_life):
        rows = rows.assign(
            weight=np.exp2((rows["timestamp"] - rows["timestamp"].max()) / half_life)
        )
        return rows.groupby("item")["weight"].sum()

    right = [by_column, lambda *given: by_column(*given).sort_values(ascending=False)]
    assert_sorts(checks, "heat", right, [(lambda rows, _: by_column(rows, 100), "random inputs")])


def test_core():
    def recursive(ratings, least):
        kept = ratings.groupby("item").filter(lambda rows: len(rows) >= least)
        kept = kept.groupby("user").filter(lambda rows: len(rows) >= least)
        return kept if len(kept) in (0, len(ratings)) else recursive(kept, least)

    right = [recursive, lambda *given: recursive(*given).sample(frac=1).reset_index(drop=True)]
    wrong = [(lambda ratings, least: ratings, "shape"), (lambda r, _: recursive(r, 2), "shape")]
    assert_sorts(checks, "core", right, wrong)


def test_simplest_good():
    def by_interval(board, names):
        best = board.table()["validation RMSE"][names].idxmin()
        return next(name for name in names if board.compare(name, best).low <= 0)

    def by_losses(board, names):
        best = sorted(names, key=board.rmse)[0]
        return next(name for name in names if board.compare(best, name).winner is None)

    wrong = [
        (lambda *given: [by_losses(*given)], "a single value is wanted"),
        (lambda board, names: by_losses(board, names[::-1]), "random inputs"),
    ]
    assert_sorts(checks, "simplest_good", [by_interval, by_losses], wrong)

"""Cross-validating and tuning any kind of model, with scikit-learn's search."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from collab_course.data.frames import latest_per_pair, require_ratings
from collab_course.models.fitting import fit
from collab_course.models.kinds import Kind, name_of, scorer_class
from collab_course.models.marks import Metric, mark, usual_metric
from collab_course.models.settings import checked_settings, whole_number
from collab_course.progress import progress


class Tuning(NamedTuple):
    best: dict[str, Any]  # the settings to give `fit`
    trials: pd.DataFrame  # best first


def tune(
    kind: Kind,
    ratings: pd.DataFrame,
    choices: Mapping[str, Sequence[Any] | Any],
    *,
    valid: pd.DataFrame | None = None,
    folds: int = 3,
    tries: int | None = None,
    metric: Metric | None = None,
    like: float | None = None,
    seed: int = 0,
    **fixed: Any,
) -> Tuning:
    """Score every mix of `choices`, or `tries` random ones. `fixed` goes to each `fit`.

    Each is scored on `valid` or, without that, on each of `folds` parts of `ratings` in turn.
    Give it no test rows.
    """
    # Imported here, since scikit-learn takes a second to load and most lessons never tune.
    from sklearn import model_selection as search
    from sklearn.base import BaseEstimator

    learner = scorer_class(kind)
    metric = metric or usual_metric(learner.predicts_ratings)
    if metric not in ("RMSE", "nDCG"):
        raise ValueError(f"metric must be 'RMSE' or 'nDCG', not {metric!r}.")
    sign = -1 if metric == "RMSE" else 1
    grid = dict(choices)
    mixes = list(
        search.ParameterGrid(grid)
        if tries is None
        else search.ParameterSampler(grid, whole_number("tries", tries), random_state=seed)
    )
    for mix in mixes:
        checked_settings(name_of(kind), learner.defaults, mix)

    require_ratings(ratings)
    # With repeats, a pair could be on both sides of a fold.
    rows = ratings if valid is not None and learner.keeps_repeats else latest_per_pair(ratings)
    if valid is None:
        splitter = search.KFold(whole_number("folds", folds, 2), shuffle=True, random_state=seed)
    else:
        splitter = search.PredefinedSplit([-1] * len(rows) + [0] * len(valid))
        rows = pd.concat([rows, valid])

    class Candidate(Trial, BaseEstimator):
        pass

    def train(part: pd.DataFrame, settings: dict[str, Any]) -> Any:
        bar.update()
        return fit(kind, part, seed=seed, **fixed | settings)

    def judge(trial: Trial, part: pd.DataFrame) -> float:
        return np.nan if trial.model_ is None else sign * mark(trial.model_, part, metric, like)

    with progress(None, "Tuning", total=len(mixes) * splitter.get_n_splits()) as bar:
        found = search.GridSearchCV(
            Candidate(train),
            {"settings": mixes},
            scoring=judge,
            cv=splitter,
            refit=False,
            error_score="raise",
        ).fit(rows)
    results = found.cv_results_
    trials = pd.DataFrame(mixes, index=range(len(mixes)))
    trials[metric] = sign * results["mean_test_score"]
    if valid is None:
        trials["spread"] = results["std_test_score"]
    trials["seconds"] = results["mean_fit_time"]
    if trials[metric].isna().all():
        raise FloatingPointError("Every trial diverged, or had no held-out like to find.")
    trials = trials.sort_values(metric, ascending=metric == "RMSE", kind="stable")
    return Tuning(mixes[trials.index[0]], trials.reset_index(drop=True))


def cross_validate(kind: Kind, ratings: pd.DataFrame, folds: int = 5, **options: Any) -> pd.Series:
    """The mean score over the folds, its spread, and the seconds for one fit."""
    return tune(kind, ratings, {}, folds=folds, **options).trials.iloc[0].rename(name_of(kind))


class Trial:
    """`fit` in the shape of a scikit-learn estimator."""

    def __init__(self, train: Callable[..., Any], settings: dict[str, Any] | None = None) -> None:
        self.train, self.settings = train, settings

    def fit(self, ratings: pd.DataFrame) -> Self:
        try:
            self.model_ = self.train(ratings, self.settings)
        except FloatingPointError:  # a rate that is too high is a result, not a mistake
            self.model_ = None
        return self

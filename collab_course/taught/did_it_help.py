"""Exported from notebooks/15_did_it_help.ipynb by `make export`. Do not edit."""

import numpy as np
import pandas as pd


def ab_test(a: np.ndarray, b: np.ndarray) -> tuple[float, float]:
    """How much higher b's mean is, and the margin of a 95% interval."""
    # ddof=1 divides by n - 1, which is right for a sample.
    error = np.sqrt(a.var(ddof=1) / len(a) + b.var(ddof=1) / len(b))
    return b.mean() - a.mean(), 1.96 * error


def inverse_propensity(
    log: pd.DataFrame, policy: np.ndarray
) -> tuple[float, float]:
    """The policy's estimated value, and the margin of a 95% interval."""
    matches = log[log["film"] == policy[log["user"]]]
    weights = 1 / matches["propensity"]
    value = np.average(matches["stars"], weights=weights)
    # How far each row pulls the mean. Their variances add, as in ab_test.
    pulls = weights * (matches["stars"] - value) / weights.sum()
    return value, 1.96 * np.sqrt((pulls**2).sum())

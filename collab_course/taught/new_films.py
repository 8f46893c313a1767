"""Exported from notebooks/13_new_films.ipynb by `make export`. Do not edit."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize


def unit_rows(table: np.ndarray | sparse.csr_array) -> np.ndarray:
    """Each row divided by its length. A row of zeros stays as it is."""
    return normalize(table) if table.shape[1] else table


def kernel_ridge(
    K: np.ndarray, old: np.ndarray, Y: np.ndarray, penalty: float
) -> np.ndarray:
    among_old = K[old][:, old]  # (old films, old films)
    alpha = np.linalg.solve(among_old + penalty * np.eye(len(old)), Y.T).T
    return alpha @ K[old]  # (users, old films) @ (old films, all films)

"""Exported from notebooks/deeper/content_at_scale.ipynb by `make export`. Do not edit."""

import re
import numpy as np
import torch
from collections.abc import Iterable
from itertools import pairwise
from collab_course.taught.new_films import unit_rows
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from torch import Tensor


# Chinese, Japanese and Thai use no spaces, so each character counts as a word.
UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# To Python, the vowel signs of India's scripts are not letters.
LETTER = rf"(?:[^\W{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"


def words_and_pairs(text: str) -> list[str]:
    words = re.findall(rf"[{UNSPACED}]|{LETTER}{{2,}}", text.lower())
    return [*words, *map(" ".join, pairwise(words))]


def hashed(token_lists: Iterable[list[str]]) -> sparse.csr_array:
    hasher = FeatureHasher(
        input_type="string", dtype="float32", alternate_sign=False
    )
    counts = sparse.csr_array(hasher.transform(token_lists))
    return counts.sign()  # 1 for any count


def shared_columns(table: sparse.csr_array, most: int = 100_000) -> np.ndarray:
    columns, counts = np.unique(table.indices, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:most]
    return np.sort(columns[commonest[counts[commonest] > 1]])


def band_edges(numbers: np.ndarray) -> np.ndarray:
    return np.nanquantile(numbers, np.linspace(0, 1, 64))


def soft_bands(
    numbers: np.ndarray, edges: np.ndarray, width: float
) -> np.ndarray:
    # Where many edges tie with a number, it goes in the middle of them.
    below = edges.searchsorted(numbers) + edges.searchsorted(numbers, "right")
    gaps = (below / (2 * len(edges)))[:, None] - np.linspace(0, 1, 12)
    return np.exp(-((gaps / width) ** 2)) * ~np.isnan(numbers)[:, None]


NUMBER_WIDTH, LENGTH_WIDTH = 0.1, 0.3


def side_by_side(
    groups: list[tuple[float, sparse.csr_array]],
) -> sparse.csr_array:
    """From each group's share of the dot product, and its columns."""
    ones = np.ones((groups[0][1].shape[0], 1))
    parts = [share**0.5 * unit_rows(columns) for share, columns in groups]
    parts = [sparse.csr_array(part, dtype="float32") for part in (ones, *parts)]
    return sparse.hstack(parts, format="csr")


TEXT_SHARE, FACT_SHARE, VECTOR_SHARE = 1.0, 0.3, 0.3


def tastes_of(
    Y: sparse.csr_array, reach: np.ndarray, factors: int
) -> np.ndarray:
    """A row for each column of Y, strongest direction first."""
    damping = np.diff(Y.indptr).clip(1) ** -0.25  # by the entries in each row
    Y = (Y * damping[:, None] / reach).astype("float32").tocsr()
    V = torch.randn(Y.shape[1], min(factors + 8, *Y.shape))
    for _ in range(3):
        V = torch.linalg.qr(torch.tensor(Y.T @ (Y @ V.numpy()))).Q
    thin = torch.tensor(Y @ V.numpy())
    _, lengths, turn = torch.linalg.svd(thin, full_matrices=False)
    return (V @ turn.T * lengths)[:, :factors].numpy()


def reach_of(counts: np.ndarray) -> np.ndarray:
    # Without the ten, rare films would lead the SVD.
    return np.sqrt(counts + 10, dtype="float32")


def many_ridges(
    X: sparse.csr_array, targets: np.ndarray, penalty: float
) -> np.ndarray:
    """The weights for each column of `targets`, solved side by side."""
    X_T, A = X.T.tocsr(), np.zeros_like(targets)
    misses, direction = targets.copy(), targets.copy()
    size = first_size = (misses**2).sum(axis=0) + 1e-12
    for _ in range(200):
        effect = X @ (X_T @ direction) + penalty * direction
        step = size / ((direction * effect).sum(axis=0) + 1e-12)
        A += step * direction
        misses -= step * effect
        size, before = (misses**2).sum(axis=0) + 1e-12, size
        if (size < 1e-5 * first_size + 1e-9).all():
            break
        direction = misses + size / before * direction
    return X_T @ A


def taste_and_reach(parts: Tensor) -> tuple[Tensor, Tensor]:
    """A guessed reach must not fall below that of a film with no ratings."""
    return parts[:, :-1], parts[:, -1:].clamp(min=10**0.5)


def says_and_suits(parts: Tensor, strengths: Tensor) -> tuple[Tensor, Tensor]:
    taste, reach = taste_and_reach(parts)
    return taste / reach / strengths, taste * reach


def trusting_ratings(
    guessed: np.ndarray, known: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    trust = (counts / (counts + 5))[:, None]
    return (trust * known + (1 - trust) * guessed).astype("float32")


def strengths_of_tastes(known: np.ndarray) -> Tensor:
    squares = torch.tensor((known[:, :-1] ** 2).sum(axis=0))
    return squares + 1e-3 * squares.max() + 1e-9  # a direction may be empty


CONTENT_DEFAULTS = {
    "factors": 64,
    "penalty": 2.0,
    "encoder": None,
    "vectors": None,
}

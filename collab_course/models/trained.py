"""What a trained model is made of, and what follows from that. `Recommender` adds the calls."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from torch import Tensor

from collab_course.models.appeal import Appeal
from collab_course.models.folding_in import Others
from collab_course.models.scale import Scale
from collab_course.models.scorer import Scorer
from collab_course.models.tables import column_for
from collab_course.taught.watch_and_like import Watching, learn_watching

SAMPLED_RATINGS = 4096


@dataclass(repr=False, eq=False)
class Trained:
    kind: str
    scorer: Scorer
    users: pd.Index  # the id at position i has row i + 1
    items: pd.Index
    scale: Scale
    seen: sparse.csr_array  # true at (user row, item row) for each training rating
    movies: pd.DataFrame | None = None  # indexed by `items`
    curve: pd.DataFrame | None = None  # by epoch, if `fit` was given validation rows
    watching: Watching | None = None  # worked out from `seen` for the first list

    @property
    def device(self) -> torch.device:
        return next(iter(self.scorer.state_dict().values())).device

    @property
    def titles(self) -> pd.Series | None:
        return column_for(self.movies, "title")

    @cached_property
    def item_counts(self) -> np.ndarray:
        """How many training ratings each item row has."""
        return np.bincount(self.seen.indices, minlength=self.seen.shape[1])

    @cached_property
    def precedence(self) -> Tensor:
        """Settles equal scores: highest for the most rated item row, and then the lowest id."""
        ranks = np.argsort(-self.item_counts, kind="stable").argsort()
        return torch.as_tensor(-ranks, dtype=torch.float32)

    @property
    def knows_new_items(self) -> bool:
        return self.scorer.scores_unrated and self.movies is not None

    @cached_property
    def appeal(self) -> Appeal:
        if self.watching is None:
            self.watching = learn_watching(self.seen.astype("float32"), self.item_counts)
        appeal = Appeal(self.seen, self.item_counts, self.watching, self.device)
        if self.knows_new_items and (vectors := self.scorer.item_parts()[0]) is not None:
            appeal.lend_to_rare_items(vectors)
        return appeal

    @cached_property
    def others(self) -> Others:
        total = self.seen.nnz
        places = np.random.default_rng(0).choice(total, min(total, SAMPLED_RATINGS), replace=False)
        users = np.searchsorted(self.seen.indptr, places, side="right") - 1
        arrays = users, self.seen.indices[places], self.item_counts
        tensors = (torch.as_tensor(each, dtype=torch.long, device=self.device) for each in arrays)
        return Others(next(tensors), next(tensors), next(tensors), self.scale.neutral)

"""`fit("content")`: lesson 13's ranker, which needs no rating of an item to score it."""

from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from torch import Tensor

from collab_course.models.content_columns import Group, columns_of, groups_for, vectors_for
from collab_course.models.folding_in import Opinion, Others
from collab_course.models.scorer import Scorer
from collab_course.models.task import Task
from collab_course.taught import content_at_scale as taught
from collab_course.taught.watch_and_like import evidence

# Enough to give a stranger the popular items, and too little to sway anyone else's list.
HEAD_START = 1e-4


class ContentScorer(Scorer):
    defaults = taught.CONTENT_DEFAULTS
    predicts_ratings = False
    scores_unrated = True

    parts: Tensor  # each item row's taste, and then its reach
    weights: Tensor  # from the columns of an item to a guess at its parts
    strengths: Tensor
    user_vectors: Tensor

    def __init__(self, n_users: int, n_items: int, shape: list[int], **reading: Any) -> None:
        """`shape` is that of the weights. `reading` holds the groups, and any vectors' width."""
        super().__init__(n_users=n_users, n_items=n_items, shape=shape, **reading)
        self.register_buffer("parts", torch.zeros(n_items, shape[1]))
        self.register_buffer("weights", torch.zeros(shape))
        self.register_buffer("strengths", torch.ones(shape[1] - 1))
        self.register_buffer("user_vectors", torch.zeros(n_users, shape[1] - 1))

    @classmethod
    def learn(cls, task: Task, factors: int, penalty: float, **given: Any) -> Self:
        if task.movies is None:
            raise ValueError("content learns from a table about the items. Pass it as movies=.")
        groups = groups_for(task.movies)
        vectors = vectors_for(task.movies, groups, **given)
        if not groups and vectors is None:
            raise ValueError("The table about the items has no column to learn from.")
        X = columns_of(task.movies, groups, vectors)

        users, items, stars = (column.cpu() for column in task.rows)
        entries = evidence(stars, task.scale.neutral).numpy(), (users.numpy(), items.numpy() - 1)
        Y = sparse.csr_array(entries, (task.n_users, task.n_items - 1))
        counts = np.bincount(Y.indices, minlength=Y.shape[1])
        old = counts.nonzero()[0]
        reach = taught.reach_of(counts[old])
        known = np.column_stack([taught.tastes_of(Y[:, old], reach, factors), reach])
        weights = taught.many_ridges(X[old], known, penalty)
        parts = X @ weights
        parts[old] = taught.trusting_ratings(parts[old], known, counts[old])

        width = None if vectors is None else vectors.shape[1]
        scorer = cls(task.n_users, task.n_items, list(weights.shape), groups=groups, width=width)
        scorer.weights, scorer.strengths = torch.tensor(weights), taught.strengths_of_tastes(known)
        scorer.parts[1:] = torch.tensor(parts)
        says, _ = taught.says_and_suits(scorer.parts[1:], scorer.strengths)
        scorer.user_vectors = torch.tensor(Y @ says.numpy())
        return scorer

    def with_items(self, table: pd.DataFrame, encoder: Any, vectors: pd.DataFrame | None) -> Self:
        groups: list[Group] = self.config["groups"]
        values, width = vectors_for(table, groups, encoder, vectors), self.config["width"]
        if width != (None if values is None else values.shape[1]):
            raise ValueError(
                f"This model reads vectors of {width} numbers. Give the same encoder= or vectors=."
                if width
                else "This model was fitted with no encoder or vectors, so it can use none."
            )
        guessed = columns_of(table, groups, values) @ self.weights.cpu().numpy()
        parts = torch.cat([self.parts, torch.tensor(guessed, device=self.parts.device)])
        config = self.config | {"n_items": len(parts)}
        return self.restore(config, self.state_dict() | {"parts": parts}).to(parts.device)

    def item_parts(self) -> tuple[Tensor, Tensor]:
        _, suits = taught.says_and_suits(self.parts, self.strengths)
        return suits, self.head_start()

    def head_start(self) -> Tensor:
        return HEAD_START * self.parts[:, -1] / self.parts[:, -1].max()

    def user_parts(self) -> tuple[Tensor, None]:
        return self.user_vectors, None

    def predict(self, users: Tensor, items: Tensor) -> Tensor:
        suits, head_start = self.item_parts()
        return torch.linalg.vecdot(self.user_vectors[users], suits[items]) + head_start[items]

    def catalogue(self, users: Tensor) -> Tensor:
        # Scaling the scores by the reach spares a copy of the items' table for each few users.
        taste, reach = taught.taste_and_reach(self.parts)
        return (self.user_vectors[users] @ taste.T).mul_(reach.T).add_(self.head_start())

    def newcomer(self, items: Tensor, stars: Tensor, others: Others) -> Opinion:
        suits, head_start = self.item_parts()
        says, _ = taught.says_and_suits(self.parts[items], self.strengths)
        pulls = evidence(stars, others.neutral)[:, None] * says
        return Opinion(suits @ pulls.sum(dim=0) + head_start, lambda some: pulls @ suits[some].T)

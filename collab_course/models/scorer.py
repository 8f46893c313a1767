"""What a kind of model must offer. docs/changing-lessons.md shows how to write one."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn

from collab_course.models.folding_in import Folding, Opinion, Others, stand_in_for
from collab_course.models.task import Task

PAIRS_PER_CHUNK = 2**16


class Scorer(nn.Module):
    """A trained model, which speaks in row numbers and standardised ratings.

    A kind must have `learn` and `predict`. The rest have defaults that are built on `predict`.
    """

    # The settings that `fit` accepts, all of which it passes to `learn`.
    defaults: ClassVar[Mapping[str, Any]] = {}
    # If not, its scores only put the items in order.
    predicts_ratings: ClassVar[bool] = True
    # Whether ids that appear only in the `movies` and `users` tables get rows of their own.
    scores_unrated: ClassVar[bool] = False
    # Whether it is given every rating of a pair, and not only the latest.
    keeps_repeats: ClassVar[bool] = False

    def __init__(self, **config: Any) -> None:
        """`config` is saved as JSON, and `type(self)(**config)` must build a blank model."""
        super().__init__()
        self.config = config

    @property
    def offers_repeats(self) -> bool:
        """Whether a list may hold an item that its user already has, as in a shop."""
        return self.config.get("repeats", False)

    @classmethod
    def learn(cls, task: Task, *args: Any, **settings: Any) -> Self:
        raise NotImplementedError

    @classmethod
    def restore(cls, config: dict[str, Any], state: dict[str, Tensor]) -> Self:
        scorer = cls(**config)
        scorer.load_state_dict(state)
        return scorer

    def predict(self, users: Tensor, items: Tensor) -> Tensor:
        """The score of each pair of rows."""
        raise NotImplementedError

    def predict_in_chunks(self, users: Tensor, items: Tensor) -> Tensor:
        chunks = zip(users.split(PAIRS_PER_CHUNK), items.split(PAIRS_PER_CHUNK), strict=True)
        return torch.cat([self.predict(*chunk) for chunk in chunks])

    def catalogue(self, users: Tensor) -> Tensor:
        """A new (users, all item rows) table of scores."""
        items = torch.arange(self.config["n_items"], device=users.device)
        pairs = users.repeat_interleave(len(items)), items.repeat(len(users))
        return self.predict_in_chunks(*pairs).view(len(users), len(items))

    def write_catalogue(self, users: Tensor, left: Tensor, right: Tensor, table: Tensor) -> None:
        """Fill `table` with `catalogue(users) + left @ right.T`. A factorization needs one pass."""
        torch.addmm(self.catalogue(users), left, right.T, out=table)

    def newcomer(self, items: Tensor, stars: Tensor, others: Others) -> Opinion:
        """The opinion of someone with these ratings, oldest first. By default, fold them in."""
        if others not in self.foldings:
            self.foldings.clear()
            self.foldings[others] = self.folding(others)
        return self.foldings[others].opinion(items, stars)

    @cached_property
    def foldings(self) -> dict[Others, Folding]:
        return {}

    def folding(self, others: Others) -> Folding:
        """A model with no vector for a user is imitated by a factorization, which has."""
        return stand_in_for(self.catalogue, others)

    def to_stars(self, totals: Tensor) -> Tensor:
        """The rating for a sum of biases and a dot product."""
        return totals

    def give_or_take(self, users: Tensor, items: Tensor) -> Tensor:
        """The likely miss for each pair of rows."""
        raise TypeError("Only a model of kind bayes says how sure it is of a prediction.")

    def with_items(self, table: Any, encoder: Any, vectors: Any) -> Self:
        """A copy that has a further item row for each of the table's."""
        raise TypeError("Only a model of kind content takes in new items. Fit the others again.")

    def item_parts(self) -> tuple[Tensor | None, Tensor | None]:
        """Each item's vector and its bias, or `None` for a part that this kind lacks."""
        return None, None

    def user_parts(self) -> tuple[Tensor | None, Tensor | None]:
        """The same for each user."""
        return None, None


class VectorScorer(Scorer):
    """A model that holds all it knows of a user in one vector, which folding in can then fit."""

    user_vectors: Tensor

    def forward(self, vectors: Tensor, items: Tensor) -> Tensor:
        """The rating that the user with `vectors[i]` would give `items[i]`."""
        raise NotImplementedError

    def predict(self, users: Tensor, items: Tensor) -> Tensor:
        return self(self.user_vectors.index_select(0, users), items)

    def folding(self, others: Others) -> Folding:
        return Folding(self, others)

"""`fit("mlp")`: the neural network of lesson 04."""

from typing import Any, Self

import torch
from torch import Tensor, nn

from collab_course.models.scorer import VectorScorer
from collab_course.models.task import Task
from collab_course.taught.fast_training import (
    MLP_DEFAULTS,
    SPARE,
    QuickDropout,
    train_factorization,
)
from collab_course.taught.neural_collab import MLP, network
from collab_course.taught.pytorch_factorization import sigmoid_range


class MlpScorer(VectorScorer):
    """A user's vector is their factors, followed by their bias."""

    defaults = MLP_DEFAULTS

    def __init__(
        self,
        n_users: int,
        n_items: int,
        factors: int,
        hidden: int,
        dropout: float,
        y_range: tuple[float, float],
    ) -> None:
        shape = {"n_users": n_users, "n_items": n_items, "factors": factors}
        super().__init__(**shape, hidden=hidden, dropout=dropout, y_range=y_range)
        self.network = MLP(**shape)
        layers = (
            QuickDropout(layer.p) if isinstance(layer, nn.Dropout) else layer
            for layer in network(2 * factors, hidden, dropout)
        )
        self.network.layers, self.network.y_range = nn.Sequential(*layers), y_range

    @classmethod
    def learn(cls, task: Task, factors: int, hidden: int, dropout: float, **recipe: Any) -> Self:
        scorer = cls(task.n_users, task.n_items, factors, hidden, dropout, task.y_range(SPARE))
        model = scorer.to(task.device).network
        train_factorization(
            model, task.rows, **recipe, replay=True, after_epoch=lambda: task.report(scorer.eval)
        )
        return scorer

    @property
    def user_vectors(self) -> Tensor:  # type: ignore[override]
        return torch.cat([self.network.user_factors.weight, self.network.user_bias.weight], dim=1)

    def predict(self, users: Tensor, items: Tensor) -> Tensor:
        return self.network(users, items)

    def forward(self, vectors: Tensor, items: Tensor) -> Tensor:
        joined = torch.cat([vectors[:, :-1], self.network.item_factors(items)], dim=1)
        totals = self.network.layers(joined) + vectors[:, -1:] + self.network.item_bias(items)
        return self.to_stars(totals.squeeze(1))

    def catalogue(self, users: Tensor) -> Tensor:
        # A layer over two joined vectors is the sum of its halves, so each half runs only once.
        model = self.network
        first, rest = model.layers[1], model.layers[2:]
        user_half, item_half = first.get_parameter("weight").chunk(2, dim=1)
        from_items = model.item_factors.weight @ item_half.T + first.get_parameter("bias")
        from_users = model.user_factors(users) @ user_half.T
        totals = torch.stack([rest(from_items + user).squeeze(1) for user in from_users])
        return self.to_stars(totals + model.user_bias(users) + model.item_bias.weight.T)

    def to_stars(self, totals: Tensor) -> Tensor:
        return sigmoid_range(totals, *self.network.y_range)

    def item_parts(self) -> tuple[Tensor, Tensor]:
        return self.network.item_factors.weight, self.network.item_bias.weight[:, 0]

    def user_parts(self) -> tuple[Tensor, Tensor]:
        return self.network.user_factors.weight, self.network.user_bias.weight[:, 0]

"""Exported from notebooks/14_retrieve_and_rank.ipynb by `make export`. Do not edit."""

import torch
from torch import Tensor, nn


class FactorizationMachine(nn.Module):
    def __init__(self, n_features: int, factors: int = 8) -> None:
        super().__init__()
        self.linear = nn.Linear(n_features, 1)
        self.v = nn.Parameter(0.01 * torch.randn(n_features, factors))

    def forward(self, x: Tensor) -> Tensor:
        square_of_sum = (x @ self.v) ** 2  # (rows, factors)
        sum_of_squares = x**2 @ self.v**2  # (rows, factors)
        pairs = (square_of_sum - sum_of_squares).sum(dim=1, keepdim=True) / 2
        return self.linear(x) + pairs  # (rows, 1)

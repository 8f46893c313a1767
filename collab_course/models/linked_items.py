"""The record sampler's links between items, as a part of a scorer that can be saved."""

from functools import cached_property
from typing import Self

import torch
from scipy import sparse
from torch import Tensor, nn

from collab_course.models.folding_in import Opinion
from collab_course.taught.record_sampler import passed_on


class SparseTable(nn.Module):
    """A SciPy table, kept in tensors so that it is part of the `state_dict`."""

    values: Tensor
    columns: Tensor
    starts: Tensor

    def __init__(self, shape: tuple[int, int], size: int) -> None:
        super().__init__()
        self.shape = shape
        self.register_buffer("values", torch.zeros(size))
        self.register_buffer("columns", torch.zeros(size, dtype=torch.int32))
        self.register_buffer("starts", torch.zeros(shape[0] + 1, dtype=torch.int32))

    def fill(self, table: sparse.csr_array) -> None:
        parts = {"values": table.data, "columns": table.indices, "starts": table.indptr}
        self.load_state_dict({name: torch.from_numpy(part) for name, part in parts.items()})

    @cached_property
    def table(self) -> sparse.csr_array:
        parts = tuple(part.cpu().numpy() for part in (self.values, self.columns, self.starts))
        table = sparse.csr_array(parts, self.shape)
        table.check_format()
        return table


class LinkedItems(nn.Module):
    """What the misses on a user's rated items add to the scores of the items linked to those."""

    def __init__(self, n_users: int, n_items: int, n_misses: int, n_links: int) -> None:
        super().__init__()
        self.misses = SparseTable((n_users, n_items), n_misses)
        self.links = SparseTable((n_items, n_items), n_links)

    def fill(self, misses: sparse.csr_array, links: sparse.csr_array) -> Self:
        self.misses.fill(misses)
        self.links.fill(links)
        return self

    def of_pairs(self, users: Tensor, items: Tensor) -> Tensor:
        pairs = users.cpu().numpy(), items.cpu().numpy()
        return self.as_tensor(passed_on(self.misses.table, self.links.table, *pairs))

    def of_catalogue(self, users: Tensor) -> Tensor:
        table = self.misses.table[users.cpu().numpy()] @ self.links.table.T
        return self.as_tensor(table.toarray())

    def for_newcomer(self, opinion: Opinion, items: Tensor, stars: Tensor) -> Opinion:
        misses = (stars - opinion.scores[items]).cpu().numpy()
        links = self.links.table[:, items.cpu().numpy()]

        def credits(chosen: Tensor) -> Tensor:
            shares = links[chosen.cpu().numpy()].toarray() * misses
            return opinion.credits(chosen) + self.as_tensor(shares.T)

        scores = opinion.scores + self.as_tensor(links @ misses)
        return opinion._replace(scores=scores, credits=credits)

    def as_tensor(self, numbers: object) -> Tensor:
        return torch.as_tensor(numbers, dtype=torch.float32, device=self.links.values.device)

"""`fit("sequence")`: lesson 12's transformer, trained as in its deep dive."""

from functools import reduce
from typing import Any, Self

import torch
from torch import Tensor, nn

from collab_course.models.folding_in import TYPICAL_ITEMS, Opinion, Others
from collab_course.models.histories import has_repeats, in_order
from collab_course.models.scorer import Scorer
from collab_course.models.task import Task
from collab_course.taught import fast_transformer as taught

# Only so many of a newcomer's latest items are tried as the cause of a pick.
CAUSES_TRIED = 12


class SequenceScorer(Scorer):
    defaults = taught.SEQUENCE_DEFAULTS
    predicts_ratings = False
    keeps_repeats = True

    user_vectors: Tensor  # after each user's latest item

    def __init__(
        self, n_users: int, n_items: int, shape: dict[str, int], blend: int, **use: Any
    ) -> None:
        super().__init__(n_users=n_users, n_items=n_items, shape=shape, blend=blend, **use)
        self.networks: Any = nn.ModuleList(taught.WithClues(n_items, **shape) for _ in range(blend))
        self.register_buffer("user_vectors", torch.zeros(n_users, blend * shape["width"]))

    @classmethod
    def learn(
        cls, task: Task, length: int, clues: bool, repeats: bool | None, blend: int, **recipe: Any
    ) -> Self:
        shape = {name: recipe[name] for name in ("width", "heads", "depth")}
        if shape["width"] % shape["heads"]:
            raise ValueError(f"width must be a multiple of heads, and they are {shape}.")
        stream = taught.stream_of(*in_order(task))
        if stream.users.bincount().max() < 2:
            raise ValueError("No user has two rows, so there is no order to learn from.")
        stream = stream._replace(clues=stream.clues * bool(clues))
        use = {"length": length, "clues": bool(clues), "repeats": has_repeats(task, repeats)}
        scorer = cls(task.n_users, task.n_items, shape, blend, **use).to(task.device)

        def so_far() -> Any:
            vectors = torch.hstack(
                [taught.latest_vectors(n, stream, task.n_users, length) for n in scorer.networks]
            )
            vectors[0] = vectors[1:].mean(dim=0)
            scorer.user_vectors = vectors
            return scorer

        size = recipe["batch_size"] or taught.stream_batch_size(len(stream.films), task.n_items)
        loop = {name: recipe[name] for name in ("epochs", "negatives", "shuffle_ties")}
        loop |= {"length": length, "batch_size": size, "repeats": scorer.offers_repeats}
        runs = []
        for network in scorer.networks:
            taught.warm_start(network, stream)
            optimizers = taught.optimizers_for(network, recipe["lr"], recipe["penalty"])
            runs.append(taught.train_on_stream(network, stream, optimizers, **loop))
        for _ in zip(*runs, strict=True):
            task.report(so_far)
        return so_far()

    def predict(self, users: Tensor, items: Tensor) -> Tensor:
        table, bias = self.item_parts()
        return torch.linalg.vecdot(self.user_vectors[users], table[items]) + bias[items]

    def catalogue(self, users: Tensor) -> Tensor:
        # Network by network, which spares joining the items' tables for each few users.
        pairs = zip(
            self.networks, self.user_vectors[users].chunk(len(self.networks), 1), strict=True
        )
        return reduce(Tensor.add_, (n.scores(each) for n, each in pairs)).div_(len(self.networks))

    def newcomer(self, items: Tensor, stars: Tensor, others: Others) -> Opinion:
        """An item's credit is how far the pick's score falls without it."""
        clues = taught.clue_codes(stars, torch.full_like(stars, torch.nan)) * self.config["clues"]
        places = torch.arange(len(items), device=items.device)[-self.config["length"] :]

        def vectors_after(histories: Tensor) -> Tensor:
            if not histories.numel():
                return self.user_vectors[:1]
            inputs = items[histories], clues[histories]
            return torch.hstack([network(*inputs)[:, -1] for network in self.networks])

        now, (table, bias) = vectors_after(places[None]), self.item_parts()

        def credits(chosen: Tensor) -> Tensor:
            tried = places[-CAUSES_TRIED:]
            others_of = places.expand(len(tried), -1)[places != tried[:, None]]
            falls = now - vectors_after(others_of.view(len(tried), len(places) - 1))
            # Softmax ignores a change that all the scores share.
            typical = table[others.items[:TYPICAL_ITEMS]].mean(dim=0)
            shares = now.new_zeros(len(items), len(chosen))
            shares[tried] = falls @ (table[chosen] - typical).T
            return shares

        return Opinion(table @ now[0] + bias, credits)

    def item_parts(self) -> tuple[Tensor, Tensor]:
        table = taught.joined_table([network.films.weight for network in self.networks])
        bias = torch.stack([network.bias for network in self.networks]).mean(dim=0)
        return table.detach(), bias.detach()

    def user_parts(self) -> tuple[Tensor, None]:
        return self.user_vectors, None

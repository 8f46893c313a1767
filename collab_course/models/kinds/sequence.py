"""`fit("sequence")`: lesson 12's transformer, trained as in its deep dive."""

from typing import Any, Self

import torch
from torch import Tensor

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

    def __init__(self, n_users: int, n_items: int, shape: dict[str, int], **use: Any) -> None:
        super().__init__(n_users=n_users, n_items=n_items, shape=shape, **use)
        self.network = taught.WithClues(n_items, **shape)
        self.register_buffer("user_vectors", torch.zeros(n_users, shape["width"]))

    @classmethod
    def learn(
        cls, task: Task, length: int, clues: bool, repeats: bool | None, **recipe: Any
    ) -> Self:
        shape = {name: recipe[name] for name in ("width", "heads", "depth")}
        if shape["width"] % shape["heads"]:
            raise ValueError(f"width must be a multiple of heads, and they are {shape}.")
        stream = taught.stream_of(*in_order(task))
        if stream.users.bincount().max() < 2:
            raise ValueError("No user has two rows, so there is no order to learn from.")
        stream = stream._replace(clues=stream.clues * bool(clues))
        use = {"length": length, "clues": bool(clues), "repeats": has_repeats(task, repeats)}
        scorer = cls(task.n_users, task.n_items, shape, **use).to(task.device)
        network = scorer.network

        def so_far() -> Any:
            vectors = taught.latest_vectors(network, stream, task.n_users, length)
            vectors[0] = vectors[1:].mean(dim=0)
            scorer.user_vectors = vectors
            return scorer

        taught.warm_start(network, stream)
        optimizers = taught.optimizers_for(network, recipe["lr"], recipe["penalty"])
        size = recipe["batch_size"] or taught.stream_batch_size(len(stream.films), task.n_items)
        loop = {name: recipe[name] for name in ("epochs", "negatives", "shuffle_ties")}
        loop |= {"length": length, "batch_size": size, "repeats": scorer.offers_repeats}
        for _ in taught.train_on_stream(network, stream, optimizers, **loop):
            task.report(so_far)
        return so_far()

    def predict(self, users: Tensor, items: Tensor) -> Tensor:
        match = torch.linalg.vecdot(self.user_vectors[users], self.network.films(items))
        return match + self.network.bias[items]

    def catalogue(self, users: Tensor) -> Tensor:
        return self.network.scores(self.user_vectors[users])

    def newcomer(self, items: Tensor, stars: Tensor, others: Others) -> Opinion:
        """An item's credit is how far the pick's score falls without it."""
        clues = taught.clue_codes(stars, torch.full_like(stars, torch.nan)) * self.config["clues"]
        places = torch.arange(len(items), device=items.device)[-self.config["length"] :]

        def vectors_after(histories: Tensor) -> Tensor:
            if not histories.numel():
                return self.user_vectors[:1]
            return self.network(items[histories], clues[histories])[:, -1]

        now = vectors_after(places[None])

        def credits(chosen: Tensor) -> Tensor:
            tried, table = places[-CAUSES_TRIED:], self.network.films.weight
            others_of = places.expand(len(tried), -1)[places != tried[:, None]]
            falls = now - vectors_after(others_of.view(len(tried), len(places) - 1))
            # Softmax ignores a change that all the scores share.
            typical = table[others.items[:TYPICAL_ITEMS]].mean(dim=0)
            shares = now.new_zeros(len(items), len(chosen))
            shares[tried] = falls @ (table[chosen] - typical).T
            return shares

        return Opinion(self.network.scores(now)[0], credits)

    def item_parts(self) -> tuple[Tensor, Tensor]:
        return self.network.films.weight.detach(), self.network.bias.detach()

    def user_parts(self) -> tuple[Tensor, None]:
        return self.user_vectors, None

"""`fit("bpr")`: the pairwise ranker of lesson 09."""

from typing import Any, Self

import torch
from torch import Tensor

from collab_course.models.factors import FactorScorer
from collab_course.models.folding_in import Opinion, Others
from collab_course.models.task import Task
from collab_course.taught.fast_training import train_module
from collab_course.taught.pytorch_factorization import Rows
from collab_course.taught.ranking import PairRanker, bpr_loss
from collab_course.taught.watch_and_like import BPR_DEFAULTS, MIN_RATINGS, evidence


class BprScorer(FactorScorer):
    defaults = BPR_DEFAULTS
    predicts_ratings = False

    @classmethod
    def learn(cls, task: Task, factors: int, **recipe: Any) -> Self:
        # Rare items make such easy negatives that a long tail of them would teach nothing.
        counts = task.rows.items.bincount(minlength=task.n_items)
        liked = task.rows.stars >= -1e-4
        common = counts >= min(MIN_RATINGS, int(counts[task.rows.items[liked]].max()))
        places = common.cumsum(0) * common  # their rows in the ranker; the rest share row 0
        users, items, stars = (column[liked & common[task.rows.items]] for column in task.rows)
        model = PairRanker(task.n_users, int(places.max()) + 1, factors).to(task.device)

        def so_far() -> Any:
            biases = model.item_bias.weight[:, 0]
            item_biases = torch.where(common, biases[places], biases.min())
            item_factors = model.item_factors.weight[places] * common[:, None]
            no_biases = biases.new_zeros(task.n_users)
            return cls.of(model.user_factors.weight, item_factors, no_biases, item_biases)

        rows = Rows(users, places[items], stars)
        recipe |= {"loss": bpr_loss, "replay": True}
        train_module(model, rows, **recipe, after_epoch=lambda: task.report(so_far))
        return so_far()

    def newcomer(self, items: Tensor, stars: Tensor, others: Others) -> Opinion:
        """Their vector points toward what they liked, and grows to a typical user's length."""
        typical_item = self.item_factors[others.items].mean(dim=0)
        pulls = evidence(stars, others.neutral)[:, None] * (self.item_factors[items] - typical_item)
        length = self.user_vectors[others.users].norm(dim=1).mean() * len(items) / (len(items) + 3)
        pulls = pulls * length / pulls.sum(dim=0).norm().clamp(min=1e-6)
        vector = self.user_vectors[0, :-1] + pulls.sum(dim=0)
        scores = self.item_factors @ vector + self.item_biases
        return Opinion(scores, lambda chosen: pulls @ (self.item_factors[chosen] - typical_item).T)

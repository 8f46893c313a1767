"""`fit("bayes")`: lesson 08's Gibbs sampler, as the deep dive on the record sampler builds it."""

from typing import Any, Self

from scipy import sparse
from torch import Tensor

from collab_course.models.factors import FactorScorer
from collab_course.models.feature_columns import column_groups
from collab_course.models.features import Feature
from collab_course.models.folding_in import Opinion, Others
from collab_course.models.kinds.als import sides_of
from collab_course.models.linked_items import LinkedItems
from collab_course.models.task import Task
from collab_course.taught.batched_least_squares import Side
from collab_course.taught.pytorch_factorization import Rows
from collab_course.taught.record_sampler import (
    BAYES_DEFAULTS,
    BURN_IN_SHARE,
    OVERSHOOT,
    Average,
    VariedCrowd,
    add_facts,
    closest_links,
    likely_miss,
    misses_and_strength,
    near_landmarks,
    quick_gibbs,
    who_rated,
)


class BayesScorer(FactorScorer):
    defaults = BAYES_DEFAULTS

    # A row for each id: the doubt about it, and the variance of its noise.
    user_variances: Tensor
    item_variances: Tensor

    def __init__(
        self, n_users: int, n_items: int, *shape: Any, linked: list[int] | None = None, **named: Any
    ) -> None:
        """`linked` is the numbers of misses and of links, if there are any."""
        super().__init__(n_users, n_items, *shape, **named)
        self.linked = LinkedItems(n_users, n_items, *linked) if linked else None
        self.config["linked"] = linked
        self.register_buffer("user_variances", self.item_biases.new_zeros(n_users, 2))
        self.register_buffer("item_variances", self.item_biases.new_zeros(n_items, 2))

    @classmethod
    def learn(
        cls, task: Task, factors: int, sweeps: int, directions: int, steadiness: float, links: int
    ) -> Self:
        """`directions` is how many numbers sum up who rated what; 0 leaves that out.

        `links` is how many other items may pass a user's misses on to each item.
        """
        if steadiness < 4:
            raise ValueError(f"steadiness must be at least 4, not {steadiness}.")
        users, films = sides_of(task, factors)
        rows, sizes = task.rows, (task.n_users, task.n_items)
        facts = [
            prior_facts(users, rows.users, rows.items, sizes, directions, task.user_features),
            prior_facts(films, rows.items, rows.users, sizes[::-1], directions, task.item_features),
        ]
        average = Average(users, films)
        rows = Rows(*(column.to(users.counts.device) for column in rows))
        closest = closest_links(rows, sizes, links) if links else None

        def so_far() -> Any:
            vectors = average.vectors if average.count else (users.vectors, films.vectors)
            scorer = cls.of_vectors(*vectors)
            scorer.user_variances, scorer.item_variances = average.variances
            if closest is not None:
                scorer.link(rows, closest)
            return scorer

        chain = quick_gibbs(users, films, facts, sweeps, steadiness, OVERSHOOT, VariedCrowd)
        for sweep, draws in enumerate(chain):
            if sweep >= int(BURN_IN_SHARE * sweeps):
                average.add(draws)
            task.report(so_far)
        return so_far()

    def link(self, rows: Rows, links: sparse.csr_array) -> None:
        sizes = self.config["n_users"], self.config["n_items"]
        predicted = self.predict_in_chunks(rows.users, rows.items)
        misses, strength = misses_and_strength(rows, predicted, links, sizes)
        if strength:
            self.config["linked"] = counts = [misses.nnz, links.nnz]
            self.linked = LinkedItems(*sizes, *counts).fill(misses, strength * links)
            self.linked.to(predicted.device)

    def predict(self, users: Tensor, items: Tensor) -> Tensor:
        scores = super().predict(users, items)
        return scores + self.linked.of_pairs(users, items) if self.linked else scores

    def catalogue(self, users: Tensor) -> Tensor:
        scores = super().catalogue(users)
        return scores + self.linked.of_catalogue(users) if self.linked else scores

    def write_catalogue(self, users: Tensor, left: Tensor, right: Tensor, table: Tensor) -> None:
        super().write_catalogue(users, left, right, table)
        if self.linked:
            table += self.linked.of_catalogue(users)

    def newcomer(self, items: Tensor, stars: Tensor, others: Others) -> Opinion:
        opinion = super().newcomer(items, stars, others)
        return self.linked.for_newcomer(opinion, items, stars) if self.linked else opinion

    def give_or_take(self, users: Tensor, items: Tensor) -> Tensor:
        return likely_miss(self.user_variances[users], self.item_variances[items])


def prior_facts(
    side: Side,
    own: Tensor,
    other: Tensor,
    sizes: tuple[int, int],
    directions: int,
    features: list[Feature],
) -> Tensor:
    facts = side.trust.new_ones(sizes[0], 1)
    if directions:
        leanings = who_rated(own, other, sizes, directions)
        facts = add_facts(add_facts(facts, leanings), near_landmarks(leanings))
    for group in column_groups(features):
        facts = add_facts(facts, group)
    return facts

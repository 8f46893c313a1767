"""`fit("mf")`: lesson 03's factorization, as the deep dive on fast training trains it."""

from typing import Any, Self

from collab_course.models.factors import FactorScorer
from collab_course.models.task import Task
from collab_course.taught.fast_training import (
    MF_DEFAULTS,
    SPARE,
    Factorization,
    train_factorization,
)


class MfScorer(FactorScorer):
    defaults = MF_DEFAULTS

    @classmethod
    def learn(cls, task: Task, factors: int, **recipe: Any) -> Self:
        y_range = task.y_range(SPARE)
        model = Factorization(task.n_users, task.n_items, factors, y_range, mean=0.0)

        def so_far() -> Any:
            tables = model.user_factors, model.item_factors, model.user_bias, model.item_bias
            p, q, user_bias, item_bias = (table.weight for table in tables)
            return cls.of(p, q, user_bias, item_bias, model.offset.item(), y_range)

        model.to(task.device)
        train_factorization(
            model, task.rows, **recipe, replay=True, after_epoch=lambda: task.report(so_far)
        )
        return so_far()

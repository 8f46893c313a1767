"""What the peers are tuned over.

A peer has a ladder of budgets (factors, passes) and a grid of settings that cost no time
(penalty, step size). Each pair is scored on the validation rows, and each budget keeps its best.
"""

from dataclasses import dataclass
from itertools import product
from typing import Any

Row = dict[str, Any]


def grid(**choices: list[Any]) -> list[Row]:
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


@dataclass(frozen=True)
class Grid:
    module: str
    budgets: list[Row]
    settings: list[Row]
    metric: str = "rmse"

    def runs(self) -> list[Row]:
        return [budget | settings for budget in self.budgets for settings in self.settings]

    def ladder(self, scored: list[Row]) -> list[Row]:
        """The best of the `scored` runs within each budget."""
        best = min if self.metric == "rmse" else max
        within = [
            [row for row in scored if budget.items() <= row["settings"].items()]
            for budget in self.budgets
        ]
        return [best(rows, key=lambda row: row["validation"]) for rows in within if rows]


def cmfrec_penalties(*penalties: float) -> list[list[float]]:
    """cmfrec takes six: two for the biases, two for the factors and two for side tables."""
    return [[0.01, 0.01, penalty, penalty, 1.0, 1.0] for penalty in penalties]


def budgets(names: tuple[str, str], *pairs: tuple[int, int]) -> list[Row]:
    return [dict(zip(names, pair, strict=True)) for pair in pairs]


# RecTools trains at one rate for as long as it is left to, so its budget is a time.
SMALL = {"n_factors": 64, "n_heads": 2, "batch_size": 64, "session_max_len": 50, "lr": 0.003}
SASREC, HSTU = (SMALL | {"model": name, "dropout_rate": 0.2} for name in ("SASRec", "HSTU"))
# HSTU scores by cosine, which needs a temperature.
COSINE = {
    "similarity_module_kwargs": {"distance": "cosine"},
    "lightning_module_kwargs": {"logits_t": 0.05},
}
RECTOOLS_RUNS = {
    "SASRec": SASREC,
    "SASRec, 100 films": SASREC | {"session_max_len": 100},
    "SASRec, higher rate": SASREC | {"lr": 0.008, "dropout_rate": 0.1},
    "SASRec, cosine": SASREC | COSINE,
    "HSTU": HSTU | COSINE,
    "HSTU, higher rate": HSTU | COSINE | {"lr": 0.008},
    "HSTU, width 128": HSTU | COSINE | {"n_factors": 128, "dropout_rate": 0.3},
}

# An epoch costs in step with the columns of a film, so dropping the rare ones buys more epochs.
LIGHTFM = {"no_components": 32, "learning_rate": 0.05}
LIGHTFM_RUNS = {
    "32 factors": LIGHTFM,
    "16 factors": LIGHTFM | {"no_components": 16},
    "64 factors": LIGHTFM | {"no_components": 64},
    "lower rate": LIGHTFM | {"learning_rate": 0.015},
    "higher rate": LIGHTFM | {"learning_rate": 0.12},
    "with ids": LIGHTFM | {"ids": True},
    "with a penalty": LIGHTFM | {"item_alpha": 1e-6, "user_alpha": 1e-6},
    "common columns": LIGHTFM | {"least": 10},
}

GRIDS = {
    "surprise": Grid(
        "surprise_sgd",
        budgets(("n_factors", "n_epochs"), (20, 10), (50, 20), (100, 20), (100, 40), (200, 40)),
        grid(lr_all=[0.006, 0.012], reg_all=[0.03, 0.045], init_std_dev=[0.02]),
    ),
    "cmfrec": Grid(
        "cmfrec_als",
        budgets(("k", "niter"), (10, 4), (20, 4), (20, 10), (50, 4), (50, 10), (100, 6)),
        grid(lambda_=cmfrec_penalties(0.045, 0.06, 0.075, 0.09), scale_lam=[True]),
    ),
    "cmfrec-rich": Grid(
        "cmfrec_als",
        budgets(("k", "niter"), (20, 5), (50, 10)),
        grid(
            lambda_=cmfrec_penalties(0.06, 0.075),
            w_implicit=[0.5, 1.5],
            scale_lam=[True],
            add_implicit_features=[True],
        ),
    ),
    "fastai-large": Grid(
        "fastai_collab",
        grid(epochs=[3, 5, 10], batch=[8192]),
        [
            {"lr": 0.01, "wd": 0.2},
            {"lr": 0.01, "wd": 0.5},
            {"lr": 0.02, "wd": 0.5},
            {"lr": 0.005, "wd": 0.5},
        ],
    ),
    "implicit": Grid(
        "implicit_als",
        grid(factors=[32, 64, 128], iterations=[10]),
        grid(regularization=[30, 45, 60], alpha=[3.0], unliked=[0.1, 0.25])
        + grid(regularization=[30], unliked=[1.0]),
        metric="ndcg",
    ),
}

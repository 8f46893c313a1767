"""RecTools' SASRec and HSTU, trained a few epochs at a time until their time is up."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import torch
from rectools.dataset import Dataset
from rectools.dataset.context import get_context
from rectools.models import HSTUModel, SASRecModel

PACKAGES = ["rectools", "torch"]
MODELS = {"SASRec": SASRecModel, "HSTU": HSTUModel}
STOPS = 15


class Model:
    def __init__(self, network: Any, dataset: Dataset, log: pd.DataFrame) -> None:
        self.network, self.dataset, self.log = network, dataset, log

    def recommend(self, users: np.ndarray, k: int) -> pd.DataFrame:
        context = None
        if self.network.require_recommend_context:
            # Nobody sees the held-out row's time, so HSTU is given that of the row before.
            context = get_context(self.log.drop_duplicates("user_id", keep="last"))
        top = self.network.recommend(users, self.dataset, k, filter_viewed=True, context=context)
        return top.rename(columns={"user_id": "user", "item_id": "item"})


def climb(
    ratings: pd.DataFrame, *, model: str, limit: float, **settings: Any
) -> Iterator[tuple[float, int, Model]]:
    """The seconds and the epochs so far, and the model. The clock stops while it is scored."""
    torch.manual_seed(0)
    started = time.perf_counter()
    columns = {"user_id": ratings["user"], "item_id": ratings["item"], "weight": 1.0}
    log = pd.DataFrame(columns | {"datetime": pd.to_datetime(ratings["timestamp"], unit="s")})
    dataset, network = Dataset.construct(log), MODELS[model](**settings)
    spent, done, epochs = 0.0, 0, 1
    while epochs:
        network.fit_partial(dataset, epochs, epochs)
        spent, done = spent + time.perf_counter() - started, done + epochs
        yield spent, done, Model(network, dataset, log)
        each = spent / done
        epochs = int(min(max(limit / STOPS, 60, each), limit - spent) / each)
        started = time.perf_counter()

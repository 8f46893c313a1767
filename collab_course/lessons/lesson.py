"""Starting a lesson: its device, seed, data, exercise checks and expected results."""

import os
import random
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch

from collab_course import folders
from collab_course.data.movielens.loading import MovieLens, load_movielens
from collab_course.data.movielens.releases import DataUnavailable
from collab_course.device import choose_device, describe
from collab_course.lessons.exercises import Verdict, judge
from collab_course.lessons.plots.style import use_course_style


@dataclass(frozen=True)
class Lesson:
    name: str
    device: torch.device
    seed: int

    @property
    def spreadsheets(self) -> Path:
        return folders.spreadsheets()

    @property
    def my_work(self) -> Path:
        return folders.my_work()

    @property
    def under_test(self) -> bool:
        """Whether the course's tests are running this. Only then are its results checked."""
        return os.environ.get("COURSE_CHECKS") == "1"

    def load(self, name: str = "embedded") -> MovieLens:
        """The named data set or, with a notice, the embedded one if that cannot be had."""
        try:
            data = load_movielens(name)
        except DataUnavailable as error:
            if name == "embedded":
                raise
            print(f"{error}\nUntil then this lesson runs on the smaller embedded data.\n")
            data = load_movielens()
        print(data)
        return data

    def reseed(self) -> None:
        """Rewind the random numbers, so that a cell gives the same result each time it runs."""
        random.seed(self.seed)
        np.random.seed(self.seed)
        torch.manual_seed(self.seed)

    def check(self, answer: Callable[..., Any]) -> Verdict:
        """Try an answer to one of this lesson's exercises, found by the answer's name.

        It prints the verdict, and the result is true if the answer is right.
        """
        topic = self.name.partition("_")[2]
        checks = import_module(f"collab_course.lessons.exercises.{topic}")
        if not hasattr(checks, f"check_{answer.__name__}"):
            raise ValueError(f"No exercise here is called {answer.__name__}. Keep the stub's name.")
        verdict = judge(getattr(checks, f"check_{answer.__name__}"), answer)
        print(verdict.message)
        return verdict

    def expect(self, what: str, value: float, low: float, high: float) -> None:
        """Under test, stop if a result is out of range. Too good is wrong too: it means a leak."""
        if self.under_test and not low <= value <= high:
            raise AssertionError(
                f"{what} is {value:.4g}, but the lesson as written gives {low:g} to {high:g}."
            )


def start_lesson(name: str) -> Lesson:
    """Choose and print the device, seed the random numbers, and style plots and tables."""
    lesson = Lesson(name, choose_device(), int(os.environ.get("COURSE_SEED", "0")))
    lesson.reseed()
    use_course_style()
    hide_fastai_warnings()
    # A title that holds dollar signs is text, not mathematics.
    pd.set_option("display.html.use_mathjax", False)
    pd.set_option("display.max_colwidth", 70)
    print(f"Device: {describe(lesson.device)}")
    return lesson


def hide_fastai_warnings() -> None:
    """Two notices about fastai's own use of PyTorch, which a learner can do nothing about."""
    warnings.filterwarnings("ignore", "The given NumPy array is not writable", module="fastai")
    warnings.filterwarnings("ignore", "`torch.jit.script` is deprecated")

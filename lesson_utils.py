"""The learner's one import. docs/reference.md describes each name."""

from importlib import import_module
from typing import Any

from collab_course import taught, workbooks
from collab_course.data.encoders import load_encoder
from collab_course.data.events import EventLog
from collab_course.data.movielens.descriptions import load_descriptions, with_descriptions
from collab_course.data.movielens.labels import film_labels
from collab_course.data.movielens.loading import load_movielens
from collab_course.data.movielens.releases import DataUnavailable
from collab_course.data.personal.reading import MADE_UP_RATINGS, read_my_ratings
from collab_course.data.personal.saved_ratings import SavedRatings
from collab_course.data.tables.events_file import read_events
from collab_course.data.tables.items_file import read_items
from collab_course.data.tables.questions import TableError
from collab_course.data.tables.ratings_file import read_ratings
from collab_course.device import float64_device
from collab_course.lessons import plots
from collab_course.lessons.example_file import example_file
from collab_course.lessons.film_model import film_model
from collab_course.lessons.film_search import FilmSearch
from collab_course.lessons.film_words import described_films, encoder_or_stand_in, films_since
from collab_course.lessons.install_check import check_install
from collab_course.lessons.lesson import start_lesson
from collab_course.lessons.my_films import MyFilms
from collab_course.lessons.quiet_fastai import quietly
from collab_course.lessons.rater import Rater
from collab_course.lessons.top_ten import top_ten
from collab_course.models.fitting import fit
from collab_course.models.kinds import default_settings
from collab_course.models.recommender import Recommender, load_model
from collab_course.models.scorer import Scorer
from collab_course.models.storage import ModelFileError
from collab_course.models.task import Task
from collab_course.progress import progress
from collab_course.scoring.new_items import NewItemBoard, table_recommender
from collab_course.scoring.ranking_board import RankingBoard
from collab_course.scoring.scoreboard import Scoreboard, Stopwatch, rmse_difference
from collab_course.scoring.splits import (
    Split,
    benchmark_split,
    split_by_time,
    split_last,
    split_new_items,
    split_ratings,
)
from collab_course.scoring.tuning import cross_validate, tune
from collab_course.taught.ranking import Popularity, ndcg_at_k
from collab_course.taught.start_here import rmse
from collab_course.workbooks.table_files import write_table

__all__ = [
    "MADE_UP_RATINGS",
    "DataUnavailable",
    "EventLog",
    "FilmSearch",
    "ModelFileError",
    "MyFilms",
    "NewItemBoard",
    "Popularity",
    "RankingBoard",
    "Rater",
    "Recommender",
    "SavedRatings",
    "Scoreboard",
    "Scorer",
    "Split",
    "Stopwatch",
    "TableError",
    "Task",
    "benchmark_split",
    "check_install",
    "cross_validate",
    "default_settings",
    "described_films",
    "encoder_or_stand_in",
    "example_file",
    "film_labels",
    "film_model",
    "films_since",
    "fit",
    "float64_device",
    "load_descriptions",
    "load_encoder",
    "load_model",
    "load_movielens",
    "ndcg_at_k",
    "plots",
    "progress",
    "quietly",
    "read_events",
    "read_items",
    "read_my_ratings",
    "read_ratings",
    "rmse",
    "rmse_difference",
    "split_by_time",
    "split_last",
    "split_new_items",
    "split_ratings",
    "start_lesson",
    "table_recommender",
    "top_ten",
    "tune",
    "with_descriptions",
    "workbooks",
    "write_table",
]


def __getattr__(name: str) -> Any:
    """Anything that a notebook exports, loaded when it is first asked for."""
    if name not in taught.homes():
        raise AttributeError(f"lesson_utils has nothing called {name!r}.")
    return getattr(import_module(taught.homes()[name]), name)


def __dir__() -> list[str]:
    return sorted({*__all__, *taught.homes()})

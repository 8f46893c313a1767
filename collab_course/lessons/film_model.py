"""Lesson 10's model. A large release is trained on once, and its ratings are not read again."""

from collab_course.data.movielens.films import Films
from collab_course.folders import my_work
from collab_course.lessons.lesson import Lesson
from collab_course.models.fitting import fit
from collab_course.models.recommender import Recommender, load_model

WORTH_KEEPING = 5_000_000  # ratings


class KeptFilms(Films):
    """From the columns that `film_model` put in the model's table of films."""

    def __init__(self, name: str, model: Recommender) -> None:
        assert model.movies is not None
        self.name, self.scale = name, (model.scale.low, model.scale.high)
        self.movies = model.movies[["title", "year", "genres"]]
        self.tallies = model.movies[["ratings", "variance"]]
        self.imdb_ids = model.movies["imdb"].dropna() if "imdb" in model.movies else None


def film_model(lesson: Lesson, name: str) -> tuple[Films, Recommender]:
    """A release's films, and lesson 08's ALS trained on all of its ratings."""
    path = my_work() / f"{name}_als.safetensors"
    if path.exists():
        model = load_model(path)
        print(f"MovieLens {name}: the model kept in {path.name}, of {len(model.items):,} films")
        return KeptFilms(name, model), model
    data = lesson.load(name)
    if len(data.ratings) < WORTH_KEEPING:
        return data, fit("als", data.ratings, movies=data.movies, seed=lesson.seed)
    print("Training on it takes a few minutes, once.")
    movies = data.movies.join(data.tallies)
    if data.imdb_ids is not None:
        movies["imdb"] = data.imdb_ids.astype("Int64")
    model = fit("als", data.ratings[["user", "item", "rating"]], movies=movies, seed=lesson.seed)
    model.recommend_for({})  # a first list works out who watches what, which is then saved too
    model.save(path)
    return KeptFilms(name, model), model

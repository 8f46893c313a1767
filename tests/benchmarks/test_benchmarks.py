"""The benchmark's own machinery. No peer is needed, and no time is judged."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import ndcg_score

from collab_course.data.movielens.loading import load_movielens
from tests.benchmarks import comparisons, generate, jobs, launch, report, runner, scores, store
from tests.benchmarks.__main__ import main
from tests.benchmarks.grids import GRIDS, Grid


def rung(validation, test, seconds):
    return {"validation": validation, "test": test, "seconds": seconds}


def test_split_follows_the_stated_rule_and_tuning_never_sees_test_rows(embedded):
    ratings, marked = embedded.ratings, runner.mark("embedded", 1)
    order, tenth = np.random.default_rng(1).permutation(len(ratings)), len(ratings) // 10
    expected = {
        "test": (order[tenth:], order[:tenth]),
        "validation": (order[2 * tenth :], order[tenth : 2 * tenth]),
    }
    for stage, places in expected.items():
        for frame, rows in zip(marked.stage(stage), places, strict=True):
            assert frame.equals(ratings.iloc[np.sort(rows)].reset_index(drop=True))


def test_ndcg_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    liked, score = random.random((30, 40)) < random.random((30, 1)) / 2, random.random((30, 40))
    liked[0] = False
    user, item = np.indices(liked.shape).reshape(2, -1)
    held_out = pd.DataFrame({"user": user, "item": item, "rating": np.where(liked.ravel(), 4, 3.5)})
    top = held_out.assign(score=score.ravel()).sort_values("score", ascending=False)
    judged = liked.any(axis=1)
    expected = ndcg_score(liked[judged], score[judged], k=10)
    assert scores.ndcg(top, held_out.head(0), held_out) == pytest.approx(expected)
    with pytest.raises(ValueError, match="training rows"):
        scores.ndcg(top, held_out.head(1), held_out)


def test_rmse_clips_to_the_scale_and_refuses_gaps():
    rows = pd.DataFrame({"rating": [1.0, 5.0]})
    assert scores.rmse(np.array([3.0, 9.0]), rows, rows) == pytest.approx(2**0.5)
    with pytest.raises(ValueError, match="finite"):
        scores.rmse(np.array([3.0, np.nan]), rows, rows)


def test_each_budget_keeps_its_best_setting():
    budgets, settings = [{"k": 1}, {"k": 2}], [{"penalty": 1}, {"penalty": 2}]
    for metric, best in [("rmse", [0.1, 0.3]), ("ndcg", [0.2, 0.4])]:
        peer = Grid("any", budgets, settings, metric)
        tried = zip(peer.runs(), [0.2, 0.1, 0.3, 0.4], strict=True)
        ladder = peer.ladder([{"settings": run, "validation": score} for run, score in tried])
        assert [row["validation"] for row in ladder] == best


@pytest.mark.parametrize("name", GRIDS)
def test_stored_tuning_covers_the_grid(name):
    stored = store.rows(store.RESULTS, "tune", name)
    assert [row["settings"] for row in stored] == GRIDS[name].runs()


def test_rungs_are_chosen_on_validation_rows():
    # The peer's slowest rung only ties, our quickest is good only on the test rows, and our
    # next is not ahead by the margin.
    theirs = [rung(0.87, 0.86, 1), rung(0.8505, 0.845, 6), rung(0.85, 0.84, 60)]
    ours = [rung(0.86, 0.84, 0.1), rung(0.85, 0.845, 1), rung(0.849, 0.845, 2)]
    assert comparisons.time_to_score(ours, theirs).startswith("3.0x")


@pytest.mark.parametrize(
    ("ours", "why"), [(rung(0.852, 0.84, 1), "validation"), (rung(0.848, 0.843, 1), "test")]
)
def test_a_score_that_is_not_reached_is_a_miss_however_quick(ours, why):
    measured = comparisons.time_to_score([ours], [rung(0.85, 0.84, 100)])
    assert measured.startswith(f"short by 0.0030 on {why} rows")


def test_a_headline_is_the_mean_over_splits_at_the_quickest_budget_that_ties(tmp_path):
    budgets = {  # seconds: the score on each split
        ("plain", 1): [0.80, 0.85, 0.87],
        ("plain", 2): [0.70],
        ("rich", 3): [0.82, 0.82, 0.8215],
        ("rich", 9): [0.82, 0.82, 0.82],
    }
    for peer in "plain", "rich":
        for split, place in enumerate([("race", peer), *(("splits", f"{peer}/{s}") for s in "12")]):
            rows = [
                {"settings": {"budget": seconds}, "seconds": seconds, "test": found[split]}
                for (name, seconds), found in budgets.items()
                if name == peer and split < len(found)
            ]
            store.save(tmp_path, *place, {"rows": rows})
    chosen = comparisons.headline(tmp_path, "race", "plain", "rich")
    assert (chosen.name, chosen.seconds, chosen.mean) == ("rich", 3, pytest.approx(0.8205))


def test_no_figure_is_shown_without_results(tmp_path):
    assert report.headlines(tmp_path).count("not measured") == 2 * len(jobs.HEADLINES)


@pytest.mark.parametrize("path", [report.PAGE, report.README], ids=lambda path: path.name)
def test_the_page_matches_the_stored_results(path):
    page = path.read_text(encoding="utf-8")
    assert "not measured" not in page.lower() and "<!-- generated" in page
    assert report.fill(page, store.RESULTS) == page, "Run: python -m tests.benchmarks report"


def test_generated_ratings_load_as_a_release_with_long_tails(tmp_path, monkeypatch):
    generate.write_release(50_000, tmp_path)
    monkeypatch.setenv("MOVIELENS_DIR", str(tmp_path))
    data = load_movielens(generate.LAYOUT)
    assert len(data.ratings) == 50_000
    assert not data.ratings.duplicated(["user", "item"]).any()
    assert data.ratings["item"].isin(data.movies.index).all()
    for side in ("user", "item"):
        counts = data.ratings[side].value_counts()
        assert counts.max() > 5 * counts.median()


def test_a_failed_job_keeps_its_old_result_and_the_next_job_still_runs(tmp_path, monkeypatch):
    monkeypatch.setitem(launch.PYTHONS, "implicit_als", tmp_path / "absent")
    old = {"rows": [{"test": 0.5}]}
    store.save(tmp_path, "ranking", "implicit", old)
    popularity, _, implicit = map(jobs.shrink, jobs.ranking(tmp_path))
    assert runner.run([implicit, popularity], tmp_path) == [implicit]
    assert store.read(tmp_path, "ranking")["implicit"] == old
    assert 0.03 < store.rows(tmp_path, "ranking", "popularity")[0]["test"] < 0.15


def test_slow_peers_run_only_on_request_and_last(capsys):
    main(["--list"])
    assert "myfm" not in capsys.readouterr().out
    main(["--list", "--slow"])
    assert capsys.readouterr().out.endswith("splits myfm-ordinal/2\n")


@pytest.mark.parametrize("arguments", [["rcae"], ["race", "--only", "ease"], ["--untimed"]])
def test_a_mistaken_command_runs_nothing(arguments):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)

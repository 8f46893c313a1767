"""Runs jobs one after the other, and saves each as it ends."""

import datetime
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import pandas as pd

from collab_course.data.movielens.loading import load_movielens
from collab_course.data.movielens.releases import DataUnavailable
from collab_course.scoring.splits import split_last, split_new_items, split_ratings
from tests.benchmarks import generate, machine, store
from tests.benchmarks.contenders import described
from tests.benchmarks.jobs import NEW, NEXT, Job
from tests.benchmarks.launch import WorkerError, launch
from tests.benchmarks.split import MarkedRatings

Row = dict[str, Any]

U1_TEST_ROWS = 20_000  # ml-100k's published fold `u1` holds out the first rows of the file


def mark(data: str, split: int | str) -> MarkedRatings:
    ratings = load_movielens(data).ratings
    rows = ratings.index
    if isinstance(split, str) and split.startswith(NEXT):
        parts = split_last(ratings, int(split.removeprefix(NEXT)))
        ordered = pd.concat(parts).sort_values("user", kind="stable")
        marks = (ordered.index.isin(part.index) for part in (parts.test, parts.valid))
        return MarkedRatings(ordered, *marks)
    if isinstance(split, str) and split.startswith(NEW):
        ratings = ratings[ratings["item"].isin(described.films(data).index)]
        _, valid, test = split_new_items(ratings, int(split.removeprefix(NEW)))
        return MarkedRatings(ratings, *(ratings.index.isin(part.index) for part in (test, valid)))
    if isinstance(split, str):
        return MarkedRatings(ratings, rows.isin(rows[:U1_TEST_ROWS]), rows.isin([]))
    _, valid, test = split_ratings(ratings, split)
    return MarkedRatings(ratings, rows.isin(test.index), rows.isin(valid.index))


def split_file(job: Job, scratch: Path) -> Path:
    assert job.split is not None
    path = scratch / f"{job.data}-{job.split}.npz"
    if not path.exists():
        mark(job.data, job.split).save(path)
    return path


def generated_folder(count: int, scratch: Path) -> Path:
    """Only one size is on disk at a time: the largest takes 0.9 GB."""
    folder = scratch / "generated" / str(count)
    if not folder.exists():
        shutil.rmtree(folder.parent, ignore_errors=True)
        generate.write_release(count, folder)
    return folder


def measure(job: Job, scratch: Path) -> Row:
    """The job's entry in the results."""
    if job.arguments.get("runs") == []:
        raise WorkerError(f"{job.name} has no tuned settings for its budgets. Run with --tune.")
    request = {"task": job.task, "module": job.module, **job.arguments}
    entry: Row = {"data": job.data}
    environment = {} if job.part == "gpu" else {"CUDA_VISIBLE_DEVICES": ""}
    if job.split is not None:
        request["split"], entry["split"] = str(split_file(job, scratch)), job.split
    if job.module == "lightfm_warp":
        environment["ITEM_COLUMNS"] = str(scratch / "columns.npz")
        described.save_columns(job.data, scratch / "columns.npz")
    if job.generated:
        environment["MOVIELENS_DIR"] = str(generated_folder(job.generated, scratch))
        entry["data"] = "generated"
    entry["versions"], rows = launch(request, environment)
    if not job.timed:
        clock = "seconds", "cores_used"
        return entry | {
            "rows": [{key: row[key] for key in row if key not in clock} for row in rows]
        }
    today = datetime.date.today().isoformat()
    return entry | {"machine": machine.describe(), "date": today, "rows": rows}


def run(jobs: list[Job], results: Path) -> list[Job]:
    """Returns the jobs that failed. Their earlier results stay, and the other jobs still run."""
    failed, started = [], time.perf_counter()
    with tempfile.TemporaryDirectory(prefix="collab-course-benchmark-") as scratch:
        for number, job in enumerate(jobs, 1):
            minutes = (time.perf_counter() - started) / 60
            print(f"[{number}/{len(jobs)}, {minutes:.1f} min] {job}", flush=True)
            try:
                store.save(results, job.part, job.name, measure(job, Path(scratch)))
            except (WorkerError, DataUnavailable) as error:
                print(f"{job} failed:\n{error}", file=sys.stderr, flush=True)
                failed.append(job)
    return failed

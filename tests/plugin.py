"""Options and environment for the whole suite, the notebooks' kernels included."""

import os
import tempfile
from pathlib import Path

import pytest
import torch

from tests import gpu_guard


def pytest_addoption(parser):
    parser.addoption(
        "--require-gpu",
        action="store_true",
        help="fail if there is no GPU, or if a notebook trains a model anywhere else",
    )


def pytest_itemcollected(item):
    if "real_data" in getattr(item, "fixturenames", ()):
        item.add_marker("real_data")


def pytest_configure(config):
    scratch = tempfile.TemporaryDirectory(prefix="collab-course-")
    config.add_cleanup(scratch.cleanup)
    os.environ["MOVIELENS_OFFLINE"] = "1"
    os.environ["COURSE_PROGRESS"] = "0"
    os.environ["COURSE_CHECKS"] = "1"
    # A learner's own ratings and workbooks must neither sway the tests nor be touched by them.
    os.environ["COURSE_WORK_DIR"] = scratch.name
    if workers := config.getoption("numprocesses", 0):
        # PyTorch's threads spin while they wait, so workers that share cores crawl.
        os.environ.setdefault("OMP_NUM_THREADS", str(max(1, torch.get_num_threads() // workers)))
    if folder := os.environ.get("MOVIELENS_DIR"):
        # Kernels start in the notebook's folder, where a relative path would miss.
        os.environ["MOVIELENS_DIR"] = str(Path(folder).expanduser().resolve())
    if config.getoption("--require-gpu"):
        from collab_course.device import choose_device

        if choose_device().type == "cpu":
            raise pytest.UsageError("--require-gpu was given, but PyTorch sees no GPU.")
        # IPython runs this file in each kernel before the first cell.
        os.environ["PYTHONSTARTUP"] = gpu_guard.__file__

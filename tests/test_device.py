import os
import subprocess
import sys

import pytest
import torch
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook

from collab_course.device import choose_device, float64_device
from collab_course.models.kinds import kind_names
from tests import gpu_guard
from tests.models import fit_any, timed


@pytest.mark.parametrize(
    ("cuda", "mps", "chosen"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_cuda_then_mps_then_the_cpu(cuda, mps, chosen, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    monkeypatch.setattr("collab_course.device.works", lambda device: True)
    monkeypatch.delenv("COURSE_DEVICE", raising=False)
    assert choose_device().type == chosen
    assert choose_device("cpu").type == "cpu"
    assert float64_device(choose_device()).type == ("cuda" if cuda else "cpu")


@pytest.mark.skipif(torch.backends.mps.is_available(), reason="here MPS may really work")
def test_mps_that_is_reported_but_fails_is_passed_over(monkeypatch):
    monkeypatch.delenv("COURSE_DEVICE", raising=False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert choose_device().type == "cpu"


def test_course_device_overrides_the_choice(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setenv("COURSE_DEVICE", "CPU ")
    assert choose_device().type == "cpu"
    monkeypatch.setenv("COURSE_DEVICE", "gpu")
    with pytest.raises(ValueError, match="COURSE_DEVICE is 'gpu'"):
        choose_device()
    assert choose_device("cpu").type == "cpu"


@pytest.mark.parametrize("kind", kind_names())
def test_fit_uses_the_chosen_device(kind, small_ratings):
    tensors = fit_any(kind, timed(small_ratings)).scorer.state_dict().values()
    assert {tensor.device.type for tensor in tensors} == {choose_device().type}


def test_the_guard_fails_a_notebook_that_trains_on_the_cpu():
    cell = new_code_cell("import torch; torch.ones(1, requires_grad=True).sum().backward()")
    client = NotebookClient(new_notebook(cells=[cell]), kernel_name="python3")
    with pytest.raises(CellExecutionError, match="A GPU was required"):
        client.execute(env={**os.environ, "PYTHONSTARTUP": gpu_guard.__file__})


@pytest.mark.skipif(torch.backends.mps.is_available(), reason="MPS cannot be hidden")
def test_require_gpu_fails_without_one(pytestconfig):
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "--require-gpu", "--collect-only", __file__],
        cwd=pytestconfig.rootpath,
        env={**os.environ, "CUDA_VISIBLE_DEVICES": "-1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode != 0 and "sees no GPU" in run.stderr

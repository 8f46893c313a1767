"""Starts a worker in the right environment and collects what it reports."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from tests.benchmarks.store import ROOT

Row = dict[str, Any]

PEERS_PYTHON = ROOT / ".venv-bench" / "bin" / "python"
# The other modules run in the course's environment.
PEERS = "cmfrec_als", "implicit_als", "lightfm_warp", "myfm_gibbs", "surprise_sgd"
PYTHONS = dict.fromkeys(PEERS, PEERS_PYTHON)
PYTHONS["rectools_transformers"] = ROOT / ".venv-rectools" / "bin" / "python"


class WorkerError(Exception):
    """A contender could not be run."""


def launch(job: Row, environment: dict[str, str]) -> tuple[Row, list[Row]]:
    """Run `job`, showing each result as it comes. Returns the package versions and the results."""
    python = PYTHONS.get(job["module"], Path(sys.executable))
    if not python.exists():
        raise WorkerError(f"{python} is missing. `make bench` installs the peers there.")
    command = [str(python), "-m", "tests.benchmarks.worker", json.dumps(job)]
    environment = os.environ | environment
    reported: list[Row] = []
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        with subprocess.Popen(
            command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, stderr=log, text=True
        ) as worker:
            try:
                for line in worker.stdout or []:
                    if reported:
                        print(f"    {line}", end="", flush=True)
                    reported.append(json.loads(line))
            except BaseException:
                worker.kill()
                raise
        if worker.returncode:
            log.seek(0)
            raise WorkerError(
                f"{log.read()[-2000:]}\nThe worker ended with status {worker.returncode}."
            )
    return reported[0], reported[1:]

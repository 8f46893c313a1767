"""What the figures were measured on."""

import os
import platform
import re
import sys
from pathlib import Path
from typing import Any


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def threads() -> int:
    """Every core, unless OMP_NUM_THREADS holds PyTorch to fewer; then the peers get as few."""
    return int(os.environ.get("OMP_NUM_THREADS") or cores())


def _linux_field(file: str, name: str) -> str | None:
    path = Path(file)
    found = (
        re.search(rf"^{name}\s*:\s*(.+)$", path.read_text(), re.MULTILINE)
        if path.exists()
        else None
    )
    return found[1] if found else None


def peak_gigabytes() -> float:
    """This process's peak memory. Linux's `ru_maxrss` would count the parent's peak too."""
    if peak := _linux_field("/proc/self/status", "VmHWM"):
        return int(peak.split()[0]) * 1024 / 1e9
    import resource  # Windows has none, and its tests import this module

    return (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        * (1 if sys.platform == "darwin" else 1024)
        / 1e9
    )


def describe() -> dict[str, Any]:
    # The peers' environment lacks these.
    import psutil
    import torch

    return {
        "processor": _linux_field("/proc/cpuinfo", "model name") or platform.processor(),
        "system": f"{platform.system()} {platform.machine()}",
        "cores": cores(),
        "threads": threads(),
        "memory_gib": round(psutil.virtual_memory().total / 2**30),
        "python": platform.python_version(),
    } | ({"gpu": torch.cuda.get_device_name()} if torch.cuda.is_available() else {})

"""A trained model as one safetensors file: tensors and JSON, so loading runs no code from it.

docs/your-data.md describes the format.
"""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from scipy import sparse
from torch import Tensor

from collab_course.files import replacing
from collab_course.models.kinds import Kind, kind_names, scorer_class
from collab_course.models.scale import Scale
from collab_course.models.trained import Trained
from collab_course.taught.watch_and_like import Watching

FORMAT = "collab-course-model"
VERSION = 2


class ModelFileError(ValueError):
    """A file that is not a whole saved model in a format that this version reads."""


def save_model(model: Trained, path: str | Path) -> None:
    """Write the model. It may replace an earlier saved model, and nothing else."""
    path = Path(path).expanduser().resolve()
    if path.exists() and not is_saved_model(path):
        raise FileExistsError(f"{path} exists and is not a saved model. Choose another name.")
    tensors = tensors_of(model)
    facts = {"kind": model.kind, "config": model.scorer.config, "scale": asdict(model.scale)}
    if model.curve is not None:
        facts["curve"] = model.curve.to_dict("list")
    # With no way out for odd values: a setting that came back as text would build another model.
    metadata = {"format": FORMAT, "version": str(VERSION), "model": json.dumps(facts)}
    metadata["sha256"] = checksum(metadata["model"], tensors)
    with replacing(path) as draft:
        save_file(tensors, draft, metadata)


def read_model(path: str | Path, kind: Kind | None, device: torch.device) -> Trained:
    path = Path(path).expanduser()
    facts, tensors = read_checked(path)
    if (facts["kind"] in kind_names()) == (kind is not None):
        call = "load_model(path)" if kind else f"load_model(path, {facts['kind']})"
        raise ModelFileError(f"{path} holds a model of kind {facts['kind']}. Use {call}.")
    try:
        return rebuild(kind or facts["kind"], facts, tensors, device)
    except (ValueError, TypeError, KeyError, RuntimeError) as error:
        target = "that class" if kind else "this version's models"
        raise ModelFileError(
            f"{path} does not fit {target} ({error}). Train and save it again."
        ) from error


def is_saved_model(path: Path) -> bool:
    try:
        with safe_open(path, "pt") as file:
            return (file.metadata() or {}).get("format") == FORMAT
    except (SafetensorError, OSError):
        return False


def read_checked(path: Path) -> tuple[dict[str, Any], dict[str, Tensor]]:
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path.absolute()}")
    damaged = f"{path} is damaged, or is not a model saved by this course"
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
            version = metadata.get("version", "")
            if metadata.get("format") != FORMAT or not version.isdecimal() or int(version) < 1:
                raise ModelFileError(f"{damaged}.")
            if int(version) > VERSION:
                raise ModelFileError(
                    f"{path} is in format {version}, which is newer than this course's format "
                    f"{VERSION}. Update the course to load it. If it is up to date, the file is "
                    "damaged."
                )
            names = file.keys()
            # Copies, as Windows cannot replace a file while tensors are mapped from it.
            tensors = {name: file.get_tensor(name).clone() for name in names}
    except (SafetensorError, RuntimeError) as error:
        raise ModelFileError(f"{damaged} ({error}).") from error
    if metadata.get("sha256") != checksum(metadata.get("model", ""), tensors):
        raise ModelFileError(f"{path} is damaged: its contents do not match its checksum.")
    facts = json.loads(metadata["model"])
    return facts, tensors | (missing_from_format_1(facts) if int(version) == 1 else {})


def missing_from_format_1(facts: dict[str, Any]) -> dict[str, Tensor]:
    """Zeros for the tensors that format 2 added, with which a model answers as it did."""
    n_users, n_items = facts["config"]["n_users"], facts["config"]["n_items"]
    added: dict[str, dict[str, tuple[int, ...]]] = {
        "ease": {"head_start": (n_items,)},
        "mlp": {"network.user_bias.weight": (n_users, 1), "network.item_bias.weight": (n_items, 1)},
    }
    shapes = added.get(facts["kind"], {})
    return {f"scorer.{name}": torch.zeros(shape) for name, shape in shapes.items()}


def checksum(facts: str, tensors: dict[str, Tensor]) -> str:
    digest = hashlib.sha256(facts.encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(f"{name} {tensor.dtype} {list(tensor.shape)}".encode())
        if tensor.numel():
            digest.update(tensor.reshape(-1).view(torch.uint8).numpy().data)
    return digest.hexdigest()


def tensors_of(model: Trained) -> dict[str, Tensor]:
    labels = {"users": pack(model.users), "items": pack(model.items), "movies": None}
    if model.movies is not None:
        labels["movies"] = [pack(column) for _, column in model.movies.items()]
    tensors = {
        # safetensors limits its metadata to 100 MB, which the ids of a large table could pass.
        "labels": torch.frombuffer(bytearray(to_json(labels), "ascii"), dtype=torch.uint8),
        "seen.starts": torch.tensor(model.seen.indptr),
        "seen.items": torch.tensor(model.seen.indices),
    }
    if model.watching is not None:
        tensors |= {f"watching.{k}": v.contiguous() for k, v in model.watching._asdict().items()}
    for name, tensor in model.scorer.state_dict().items():
        own_copy = tensor.to("cpu", copy=True, memory_format=torch.contiguous_format)
        tensors[f"scorer.{name}"] = own_copy
    return tensors


def rebuild(
    kind: Kind, facts: dict[str, Any], tensors: dict[str, Tensor], device: torch.device
) -> Trained:
    labels = json.loads(tensors["labels"].numpy().tobytes())
    users, items = (pd.Index(unpack(labels[role])) for role in ("users", "items"))
    movies = None
    if labels["movies"] is not None:
        columns = {column["name"]: unpack(column) for column in labels["movies"]}
        movies = pd.DataFrame(columns, range(len(items))).set_axis(items)
    rated, starts = tensors["seen.items"].numpy(), tensors["seen.starts"].numpy()
    shape = len(users) + 1, len(items) + 1
    seen = sparse.csr_array((np.ones(len(rated), bool), rated, starts), shape)
    seen.check_format()
    weights = {
        name.removeprefix("scorer."): tensor.to(device)
        for name, tensor in tensors.items()
        if name.startswith("scorer.")
    }
    with torch.random.fork_rng([]):  # a blank model draws weights, but not the caller's numbers
        scorer = scorer_class(kind).restore(facts["config"], weights)
    scorer.to(device).eval().requires_grad_(False)
    model = Trained(facts["kind"], scorer, users, items, Scale(**facts["scale"]), seen, movies)
    if "watching.says" in tensors:
        model.watching = Watching(tensors["watching.says"], tensors["watching.suits"])
    if "curve" in facts:
        curve = pd.DataFrame(facts["curve"])
        model.curve = curve.set_axis(pd.RangeIndex(1, len(curve) + 1, name="epoch"))
    return model


def pack(column: pd.Index | pd.Series) -> Any:
    values = column.to_numpy(object, copy=True)
    values[np.asarray(column.isna())] = None
    # Text is left for pandas to type on loading, since versions 2 and 3 name its type differently.
    dtype = None if str(column.dtype) in ("object", "str") else str(column.dtype)
    return {"name": column.name, "dtype": dtype, "values": values.tolist()}


def unpack(packed: dict[str, Any]) -> pd.Series:
    try:
        return pd.Series(packed["values"], dtype=packed["dtype"], name=packed["name"])
    except (TypeError, ValueError, NotImplementedError):
        # pandas cannot rebuild every type from its name, such as pyarrow's lists.
        return pd.Series(packed["values"], name=packed["name"])


def to_json(value: Any) -> str:
    """JSON, with NumPy's values as Python's, and dates and the like as text."""
    return json.dumps(
        value, default=lambda odd: odd.tolist() if hasattr(odd, "tolist") else str(odd)
    )

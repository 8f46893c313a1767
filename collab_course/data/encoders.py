"""Pretrained sentence encoders, loaded by name. The vectors of a whole catalogue are kept."""

import hashlib
import json
from collections.abc import Callable, Iterable

import numpy as np

from collab_course.data.movielens import download
from collab_course.data.movielens.releases import DataUnavailable
from collab_course.device import choose_device
from collab_course.files import replacing
from collab_course.progress import progress

Encoder = Callable[[Iterable[str]], np.ndarray]
WORTH_KEEPING = 500  # texts
TEXTS_PER_CHUNK = 128


def load_encoder(name: str) -> Encoder:
    """From texts to vectors of length 1. `name` is a model on Hugging Face, or a folder."""
    # They take seconds to import.
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    logging.disable_progress_bar()
    try:
        model = SentenceTransformer(
            name, device=str(choose_device()), local_files_only=download.is_offline()
        )
    except OSError as error:
        cause = "MOVIELENS_OFFLINE forbids a download" if download.is_offline() else error
        raise DataUnavailable(
            f"Cannot load the encoder {name}: it is not on disk, and {cause}.\n"
            "Try again later, or give the path of a folder that holds it."
        ) from error

    def encode(texts: list[str]) -> np.ndarray:
        # Texts of one length need no padding.
        order = np.argsort([len(text) for text in texts], kind="stable")
        chunks = np.array_split(order, 1 + len(texts) // TEXTS_PER_CHUNK)
        encoded = [
            model.encode([texts[at] for at in chunk], normalize_embeddings=True)
            for chunk in progress(chunks, "Encoding")
        ]
        return np.concatenate(encoded)[order.argsort()]

    def encode_and_keep(given: Iterable[str]) -> np.ndarray:
        if len(texts := [given] if isinstance(given, str) else list(given)) < WORTH_KEEPING:
            return encode(texts)
        key = hashlib.sha256(json.dumps([name, texts]).encode()).hexdigest()
        path = download.cache_folder() / "vectors" / f"{key}.npy"
        # The first text shows whether the model behind this name has changed.
        if path.exists() and is_same((kept := np.load(path))[0], encode(texts[:1])[0]):
            return kept
        vectors = encode(texts)
        with replacing(path) as draft, draft.open("wb") as file:
            np.save(file, vectors)
        return vectors

    return encode_and_keep


def is_same(first: np.ndarray, second: np.ndarray) -> bool:
    return first.shape == second.shape and np.allclose(first, second, atol=1e-3)

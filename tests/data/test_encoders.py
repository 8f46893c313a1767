import numpy as np
import pytest
import torch

from collab_course.data import encoders
from collab_course.data.movielens import download
from lesson_utils import DataUnavailable, load_encoder

TEXTS = ["a b c a", "c", "b a", "a"]


def save_tiny_encoder(folder, seed):
    from transformers import BertConfig, BertModel, BertTokenizer

    folder.mkdir(exist_ok=True)
    (folder / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\nb\nc\n")
    BertTokenizer.from_pretrained(folder).save_pretrained(folder)
    torch.manual_seed(seed)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertModel(BertConfig(vocab_size=8, intermediate_size=8, **sizes)).save_pretrained(folder)
    return load_encoder(str(folder))


def test_vectors_come_in_order_and_are_kept_until_the_model_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(encoders, "WORTH_KEEPING", len(TEXTS))
    encode = save_tiny_encoder(tmp_path / "model", seed=0)
    vectors = encode(TEXTS)
    assert vectors == pytest.approx(np.vstack([encode(text) for text in TEXTS]), abs=1e-5)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)

    (kept,) = (tmp_path / "vectors").iterdir()
    np.save(kept, vectors * [[1], [0], [0], [0]])
    assert not encode(TEXTS)[1:].any()
    assert save_tiny_encoder(tmp_path / "model", seed=1)(TEXTS)[1:].all()


def test_offline_an_absent_encoder_is_refused():
    with pytest.raises(DataUnavailable, match="MOVIELENS_OFFLINE"):
        load_encoder("nobody/no-such-encoder")

import functools
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
import torch
from pandas.testing import assert_frame_equal, assert_index_equal
from safetensors import safe_open
from safetensors.torch import load, save

from collab_course.device import choose_device
from collab_course.models import storage
from collab_course.models.kinds import kind_names
from collab_course.models.recommender import load_model
from collab_course.models.storage import ModelFileError
from tests.models.storage import MOVIES, RATINGS, answers, assert_same_answers, tiny_model

trained = functools.cache(tiny_model)
FORMAT_1 = Path(__file__).with_name("format_1")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.safetensors"


@pytest.mark.parametrize("kind", kind_names())
def test_everything_comes_back(kind, path):
    model = trained(kind)
    model.save(path)
    loaded = load_model(path, "cpu")
    assert (loaded.kind, loaded.scale) == (kind, model.scale)
    assert_index_equal(loaded.users, model.users)
    assert_index_equal(loaded.items, model.items)
    assert_frame_equal(loaded.movies, model.movies)
    assert (loaded.seen != model.seen).nnz == 0
    assert_same_answers(answers(loaded), answers(model), tolerance=1e-6)


@pytest.mark.parametrize("users", [[2**62 + n for n in range(8)], [n / 2 for n in range(8)]])
def test_numbered_users_and_text_items(path, users):
    ratings = RATINGS.assign(
        user=RATINGS["user"].map(dict(zip(RATINGS["user"].unique(), users, strict=True))),
        item=RATINGS["item"].map("{:04}".format),
    )
    model = tiny_model("mf", ratings, movies=None, users=None)
    model.save(path)
    loaded = load_model(path, "cpu")
    assert loaded.movies is None
    assert_frame_equal(loaded.recommend(users), model.recommend(users))


def test_other_facts_about_items_keep_their_types(path):
    facts = MOVIES.assign(added=pd.Timestamp("2020-01-02", tz="UTC"), new=True, price=0.1)
    model = tiny_model("bias", movies=facts.iloc[2:])
    model.save(path)
    restored = load_model(path).movies
    assert_frame_equal(restored.iloc[2:], model.movies.iloc[2:])
    assert restored.iloc[:2].isna().all(axis=None)


def test_the_same_answers_in_a_new_process(tmp_path):
    paths = [tmp_path / kind for kind in kind_names()]
    for path in paths:
        trained(path.name).save(path)
    code = (
        "import json, sys; from collab_course.models.recommender import load_model; "
        "from tests.models.storage import answers; "
        "print(json.dumps([answers(load_model(path, 'cpu')) for path in sys.argv[1:]]))"
    )
    said = subprocess.check_output([sys.executable, "-c", code, *paths], cwd=FORMAT_1.parents[3])
    for kind, got in zip(kind_names(), json.loads(said), strict=True):
        assert_same_answers(got, answers(trained(kind)), tolerance=1e-5)


@pytest.mark.skipif(choose_device().type == "cpu", reason="there is no GPU")
@pytest.mark.parametrize("kind", kind_names())
def test_the_same_answers_on_another_device(kind, path):
    gpu = choose_device().type
    for source, target in [("cpu", gpu), (gpu, "cpu")]:
        model = tiny_model(kind, device=source)
        model.save(path)
        loaded = load_model(path, target)
        assert loaded.device.type == target
        assert_same_answers(answers(loaded), answers(model), tolerance=1e-2)


SAMPLES = sorted(FORMAT_1.parent.glob("format_*/*.safetensors"))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_format_still_loads_and_can_be_saved_again(sample, path):
    expected = json.loads(sample.with_suffix(".json").read_text(encoding="utf-8"))
    load_model(sample, "cpu").save(path)
    for file in sample, path:
        assert_same_answers(answers(load_model(file, "cpu"), by="rating"), expected)
    assert len(answers(load_model(sample, "cpu"))["items"]) == len(expected["items"])


def test_each_kind_has_a_sample_in_todays_format():
    assert len([path for path in SAMPLES if path.parent == FORMAT_1]) == 7
    today = f"format_{storage.VERSION}"
    assert [path.stem for path in SAMPLES if path.parent.name == today] == kind_names()


def test_a_pyarrow_list_column_comes_back(path):
    tags = pd.array([["a", "b"], None] * 5, pd.ArrowDtype(pa.list_(pa.string())))
    tiny_model("bias", movies=MOVIES.assign(genres=tags)).save(path)
    assert set(load_model(path).recommend(["stranger"], genre="b")["item"]) == {10, 30, 50, 70, 90}


def test_loading_leaves_the_random_numbers_alone(path):
    trained("mlp").save(path)
    before = torch.get_rng_state()
    load_model(path)
    assert torch.equal(torch.get_rng_state(), before)


def test_a_saved_model_may_be_replaced_while_in_use(path):
    trained("bias").save(path)
    first = load_model(path, "cpu")
    trained("mf").save(path)
    assert load_model(path).kind == "mf"
    assert_same_answers(answers(first), answers(trained("bias")))


@pytest.mark.parametrize("content", [b"user,item,rating\n", b"", save({"other": torch.ones(1)})])
def test_no_other_file_is_replaced(path, content):
    path.write_bytes(content)
    with pytest.raises(FileExistsError, match="not a saved model"):
        trained("bias").save(path)
    assert path.read_bytes() == content
    with pytest.raises(ModelFileError, match="not a model saved by this course"):
        load_model(path)


def test_a_failed_save_leaves_the_old_file_whole(path, monkeypatch):
    trained("bias").save(path)
    before = path.read_bytes()

    def fill_the_disk(tensors, draft, metadata):
        draft.write_bytes(save(tensors, metadata)[:100])
        raise OSError("No space left on device")

    monkeypatch.setattr(storage, "save_file", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        trained("mf").save(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_flipped_bit_or_a_lost_end_is_noticed_anywhere(path):
    trained("mf").save(path)
    whole = path.read_bytes()
    for place in range(0, len(whole), 5):
        flipped = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        for content in (flipped, whole[:place]):
            path.write_bytes(content)
            with pytest.raises(ModelFileError, match="damaged"):
                load_model(path)


def test_a_newer_format_is_named(path):
    trained("bias").save(path)
    with safe_open(path, "pt") as file:
        metadata = file.metadata()
    newer = path.with_name("newer")
    newer.write_bytes(save(load(path.read_bytes()), metadata | {"version": "3"}))
    with pytest.raises(ModelFileError, match=r"format 3, which is newer.*Update.*damaged"):
        load_model(newer)

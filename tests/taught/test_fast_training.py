import copy

import pytest
import torch

from collab_course.models.fitting import fit
from collab_course.models.kinds.fused import whole_towers_error
from collab_course.scoring.splits import split_last
from collab_course.taught import fast_training, fast_transformer
from collab_course.taught.fused_model import TwoTowers, guarded_tower
from collab_course.taught.pytorch_factorization import Rows
from collab_course.taught.ranking import ndcg_at_k

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="only CUDA replays")


def random_rows(count, device="cpu"):
    torch.manual_seed(0)
    columns = torch.randint(1, 50, (count,)), torch.randint(1, 30, (count,)), torch.randn(count)
    return Rows(*(column.to(device) for column in columns))


def test_dot_products_in_pieces_have_the_plain_values_and_gradients():
    users, items, slopes = random_rows(40_000)
    tables = P, Q = [torch.randn(n, 3, dtype=torch.double, requires_grad=True) for n in (50, 30)]
    quick = fast_training.DotProducts.apply(P, Q, users, items)
    plain = (P[users] * Q[items]).sum(dim=1)
    torch.testing.assert_close(quick, plain)
    torch.testing.assert_close(*(torch.autograd.grad(d, tables, slopes) for d in (quick, plain)))


@pytest.mark.parametrize("share", [0.0, 0.2, 0.9])
def test_quick_dropout_drops_its_share_and_keeps_the_mean(share):
    torch.manual_seed(0)
    layer, ones = fast_training.QuickDropout(share), torch.ones(40_001, 5)
    dropped = layer(ones)
    assert (dropped == 0).float().mean(dim=0).tolist() == pytest.approx([share] * 5, abs=0.01)
    assert dropped.max() == pytest.approx(1 / (1 - share))
    assert layer.eval()(ones).equal(ones)


def test_whole_towers_give_lesson_07s_error():
    rows = random_rows(100)
    towers = guarded_tower({}, 50, rows.users), guarded_tower({}, 30, rows.items)
    model = TwoTowers(*towers, -2, 3).eval()
    whole = whole_towers_error(50, 30, rows.users.device)(model, rows)
    torch.testing.assert_close(whole, fast_training.squared_error(model, rows))


@needs_cuda
def test_replayed_training_ends_with_the_same_weights():
    rows = random_rows(1030, "cuda")  # so that the last batch has a shape of its own
    plain = fast_training.Factorization(50, 30, 4, (-4, 4), 0.0).cuda()
    replayed = copy.deepcopy(plain)
    for model in plain, replayed:
        torch.manual_seed(1)
        loop = {"epochs": 4, "batch_size": 100, "replay": model is replayed}
        fast_training.train_factorization(model, rows, 0.05, 1.0, 0.03, 1.0, **loop)
    torch.testing.assert_close(replayed.state_dict(), plain.state_dict(), atol=1e-3, rtol=0)


@needs_cuda
def test_each_replay_draws_new_random_numbers():
    total = torch.zeros(4, 4, device="cuda")
    step = fast_training.replayed(
        lambda at: total.index_add_(0, at, total.new(1, 4).normal_()), [], total.device
    )
    for at in torch.arange(4, device="cuda").split(1):
        step(at)
    assert len(total.unique()) == 16


@needs_cuda
def test_a_replayed_transformer_scores_as_a_plain_one(embedded, monkeypatch):
    split = split_last(embedded.ratings)

    def score():
        lists = fit("sequence", split.train, epochs=3).recommend(split.valid["user"])
        return ndcg_at_k(lists, split.valid, like=0).mean()

    quick = score()
    monkeypatch.setattr(fast_transformer, "replayed", lambda step, *rest: step)
    assert quick == pytest.approx(score(), abs=0.012) and quick > 0.04

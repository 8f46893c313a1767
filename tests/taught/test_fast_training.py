import torch

from collab_course.taught import fast_training


def random_rows(count):
    torch.manual_seed(0)
    return torch.randint(1, 50, (count,)), torch.randint(1, 30, (count,)), torch.randn(count)


def test_dot_products_in_pieces_have_the_plain_values_and_gradients():
    users, items, slopes = random_rows(40_000)
    tables = P, Q = [torch.randn(n, 3, dtype=torch.double, requires_grad=True) for n in (50, 30)]
    quick = fast_training.DotProducts.apply(P, Q, users, items)
    plain = (P[users] * Q[items]).sum(dim=1)
    torch.testing.assert_close(quick, plain)
    torch.testing.assert_close(*(torch.autograd.grad(d, tables, slopes) for d in (quick, plain)))

"""Exported from notebooks/12_what_next.ipynb by `make export`. Do not edit."""

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention


def fading_mask(length: int, heads: int) -> Tensor:
    """(heads, length, length), to add to the scores."""
    places = torch.arange(length)
    ahead = places - places[:, None]  # a key two steps back is -2 ahead
    rates = 4 / 256 ** (torch.arange(1, heads + 1) / heads)  # one for each head
    fade = rates[:, None, None] * ahead
    return fade.masked_fill(ahead > 0, -torch.inf)


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.to_qkv = nn.Linear(width, 3 * width, bias=False)
        self.mix = nn.Linear(width, width, bias=False)

    def pieces(self, x: Tensor) -> tuple[Tensor, ...]:
        qkv = self.to_qkv(x)  # (8, 50, 192)
        qkv = qkv.unflatten(2, (3 * self.heads, -1))  # (8, 50, 6, 32)
        qkv = qkv.transpose(1, 2)  # (8, 6, 50, 32)
        return qkv.chunk(3, dim=1)  # three of (8, 2, 50, 32)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        queries, keys, values = self.pieces(x)
        found = scaled_dot_product_attention(queries, keys, values, mask)
        joined = found.transpose(1, 2).flatten(2)  # (8, 50, 64)
        return self.mix(joined)


class Block(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.norm, self.attention = nn.LayerNorm(width), Attention(width, heads)
        self.mlp = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, 2 * width, bias=False),
            nn.ReLU(),
            nn.Linear(2 * width, width, bias=False),
        )

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        x = x + self.attention(self.norm(x), mask)
        return x + self.mlp(x)


class Transformer(nn.Module):
    def __init__(self, n_items: int, width: int, heads: int, depth: int):
        super().__init__()
        self.films, self.heads = nn.Embedding(n_items, width), heads
        nn.init.normal_(self.films.weight, std=0.1)
        self.bias = nn.Parameter(torch.zeros(n_items))
        self.blocks = nn.ModuleList(Block(width, heads) for _ in range(depth))
        self.norm = nn.LayerNorm(width)

    def read(self, x: Tensor) -> Tensor:
        mask = fading_mask(x.shape[1], self.heads)[None].to(x.device)
        for block in self.blocks:
            x = block(x, mask)
        return self.norm(x)

    def scores(self, vectors: Tensor) -> Tensor:
        return vectors @ self.films.weight.T + self.bias

"""What is added to predicted stars to order a list: how likely someone is to watch each item.

The deep dive "Watch and like" explains it.
"""

from functools import cached_property

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import normalize

from collab_course.taught.watch_and_like import MIN_RATINGS, Watching, fame, leaning

LOOK_ALIKES = 10
PAIRS_PER_CHUNK = 2**22


class Appeal:
    def __init__(
        self, seen: sparse.csr_array, counts: np.ndarray, watching: Watching, device: torch.device
    ) -> None:
        self.seen, self.fame = seen, fame(counts).to(device)
        self.says, self.suits = (part.to(device, copy=True) for part in watching)
        self.is_common = torch.as_tensor(counts >= MIN_RATINGS, device=device)

    @cached_property
    def leanings(self) -> Tensor:
        """Of the users that training saw. A newcomer's list has no need of them."""
        sums = torch.as_tensor(self.seen.astype("float32") @ self.says.cpu().numpy())
        return leaning(sums, torch.as_tensor(np.diff(self.seen.indptr))).to(self.says.device)

    def lend_to_rare_items(self, vectors: Tensor) -> None:
        """Expect a new item to be watched as the items most like it are."""
        common, rare = self.is_common.nonzero()[:, 0], (~self.is_common).nonzero()[:, 0]
        if not len(common):
            return
        directions = normalize(vectors[common], dim=1)
        for rows in rare.split(max(1, PAIRS_PER_CHUNK // len(common))):
            alike = common[(vectors[rows] @ directions.T).topk(min(LOOK_ALIKES, len(common)))[1]]
            self.fame[rows] = self.fame[alike].mean(dim=1)
            self.suits[rows] = self.suits[alike].mean(dim=1)

    def pulls(self, items: Tensor, evidence: Tensor) -> Tensor:
        """Each of a newcomer's ratings' share of their leaning."""
        parts = evidence[:, None] * self.says[items]
        total = parts.sum(dim=0, keepdim=True)
        length = leaning(total, total.new_full((1,), len(items))).norm()
        return parts * length / total.norm().clamp(min=1e-12)

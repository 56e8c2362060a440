"""The likeliest tokens of each row of logits."""

from collections.abc import Iterator
from typing import NamedTuple

import torch

_BLOCK = 64
_CACHED_ROWS = {"cpu": 8, "mps": 2048, "cuda": 16384}  # whose exponentials are held at once


def log_totals(logits: torch.Tensor) -> torch.Tensor:
    """Return what turns each row's logits into log probabilities, when it is taken from them."""
    parts = logits.split(_CACHED_ROWS[logits.device.type])
    return torch.cat([part.float().logsumexp(1, keepdim=True) for part in parts])


class Ranking(NamedTuple):
    """`first` has the best few tokens in one `row` of `logits`, with their log probabilities."""

    first: list[tuple[int, float]]
    logits: torch.Tensor
    row: int

    @classmethod
    def of_rows(cls, logits: torch.Tensor, size: int) -> Iterator["Ranking"]:
        best, tokens = _top(logits, min(size, logits.shape[1]))
        gains = (best - log_totals(logits)).tolist()
        for row, own in enumerate(tokens.tolist()):
            yield cls(list(zip(own, gains[row], strict=True)), logits, row)

    def whole(self) -> Iterator[tuple[int, float]]:
        """Yield every token, best first."""
        logits, done = self.logits[self.row : self.row + 1], set[int]()
        while len(done) < logits.shape[1]:
            (longer,) = Ranking.of_rows(logits, 64 + 16 * len(done))
            yield from (pair for pair in longer.first if pair[0] not in done)
            done.update(token for token, _ in longer.first)


def _top(logits: torch.Tensor, size: int) -> tuple[torch.Tensor, torch.Tensor]:
    """As `topk`, but several times faster: the best tokens are in the blocks of highest maximum."""
    count, device = logits.shape[1], logits.device
    peaks = logits.unfold(1, _BLOCK, _BLOCK).amax(2)
    blocks = peaks.topk(min(size, peaks.shape[1])).indices
    tokens = (blocks[:, :, None] * _BLOCK + torch.arange(_BLOCK, device=device)).flatten(1)
    rest = torch.arange(count - count % _BLOCK, count, device=device).expand(len(logits), -1)
    tokens = torch.cat([tokens, rest], 1)
    best, places = logits.gather(1, tokens).topk(size)
    return best, tokens.gather(1, places)

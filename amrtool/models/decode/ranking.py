"""The likeliest tokens of each row of logits."""

from collections.abc import Iterator

import torch

_BLOCK = 64
_CACHED_ROWS = {"cpu": 8, "mps": 2048, "cuda": 16384}  # whose exponentials are held at once


def log_totals(logits: torch.Tensor) -> torch.Tensor:
    """Return what turns each row's logits into log probabilities, when it is taken from them."""
    parts = logits.split(_CACHED_ROWS[logits.device.type])
    return torch.cat([part.float().logsumexp(1, keepdim=True) for part in parts])


class Ranking:
    """Only a row's first few tokens are found at once, since the rest are seldom wanted."""

    def __init__(self, logits: torch.Tensor, size: int) -> None:
        self._logits, self._totals = logits, log_totals(logits)
        best, tokens = _top(logits, min(size, logits.shape[1]))
        self._tokens, self._gains = tokens.tolist(), (best - self._totals).tolist()

    def first(self, row: int) -> Iterator[tuple[int, float]]:
        """Yield tokens and their log probabilities, best first."""
        return zip(self._tokens[row], self._gains[row], strict=True)

    def whole(self, row: int) -> Iterator[tuple[int, float]]:
        gains, tokens = (self._logits[row] - self._totals[row]).sort(descending=True, stable=True)
        return zip(tokens.tolist(), gains.tolist(), strict=True)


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

"""Confidence intervals and paired tests, by resampling sentences."""

from collections.abc import Sequence

import numpy as np


def intervals(
    systems: Sequence[Sequence[float]], samples: int, seed: int, baseline: int = 0
) -> list[tuple[float, float, float, float]]:
    """Return each system's 95% interval of F1, its lead over the baseline, and its p-value.

    A system is its sentences' counts: matched, then predicted plus gold, for each in turn. All
    systems are resampled together. The test is two-sided: p is how often the resampled lead differs
    from the real one by at least the real one's size.
    """
    counts = np.array(systems, dtype=np.float64).reshape(len(systems), -1, 2)
    sentences, random = counts.shape[1], np.random.default_rng(seed)
    draws = (random.integers(sentences, size=sentences) for _ in range(samples))
    totals = np.array(
        [counts.sum(axis=1), *(np.bincount(draw, minlength=sentences) @ counts for draw in draws)]
    )
    scores = 200 * totals[..., 0] / totals[..., 1]
    lows, highs = np.percentile(scores[1:], [2.5, 97.5], axis=0)
    leads = scores - scores[:, [baseline]]
    extreme = (abs(leads[1:] - leads[0]) >= abs(leads[0]) - 1e-9).sum(axis=0)
    columns = lows, highs, leads[0], (extreme + 1) / (samples + 1)
    return list(zip(*(column.tolist() for column in columns), strict=True))

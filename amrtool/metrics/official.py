"""Scores from the smatch package itself, for comparing with published numbers."""

import io
import random
import threading
from typing import Any

import amr
import smatch

from amrtool.metrics.counts import Counts

_lock = threading.Lock()  # the package keeps its state in global variables


class _SeededRandom(random.Random):
    """smatch calls `random.seed()` at every restart, which would make each run differ."""

    def seed(self, a: Any = None, version: int = 2) -> None:
        if a is not None:
            super().seed(a, version)


def official_counts(predicted: str, gold: str, seed: int) -> Counts | None:
    """Score two graphs' texts as `smatch.py` would, or return None where it would crash."""
    lines = [amr.AMR.get_amr_line(io.StringIO(text)) for text in (predicted, gold)]
    with _lock:
        smatch.match_triple_dict.clear()
        saved = smatch.random, amr.ERROR_LOG, smatch.ERROR_LOG
        smatch.random = _SeededRandom(f"{seed} {lines}")
        amr.ERROR_LOG = smatch.ERROR_LOG = io.StringIO()
        try:
            return Counts(*smatch.get_amr_match(*lines))
        except (AttributeError, IndexError, KeyError):
            return None
        finally:
            smatch.random, amr.ERROR_LOG, smatch.ERROR_LOG = saved

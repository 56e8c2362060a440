"""The alignment of two graphs' nodes under which most triples match."""

import threading
from array import array
from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple

from amrtool.metrics.kernel.search import MAPPING, PROVEN, SCORE
from amrtool.metrics.native import compiled_solve
from amrtool.metrics.triples import Label, Triples

# In steps of the inner loops, so that the same pair always stops at the same place.
WORK_LIMIT = 1_000_000_000


class Alignment(NamedTuple):
    """`mapping[n]` is the partner of the first graph's node `n`, or -1."""

    matched: int
    proven: bool
    mapping: list[int]


class _Scratch(threading.local):
    memory = array("q", [0, 2])


_scratch = _Scratch()


class Aligner:
    """Aligns graphs that it has encoded, so that one encoding serves for many pairs."""

    def __init__(self, limit: int = WORK_LIMIT) -> None:
        self.limit = limit
        self.labels: dict[Label, int] = {}

    def encode(self, triples: Triples, weights: Iterable[int] | None = None) -> "array[int]":
        labels, numbers = self.labels, [triples.nodes, len(triples.items)]
        for (source, label, target), weight in zip(
            triples.items, weights or repeat(1), strict=False
        ):
            numbers += (source, labels.setdefault(label, len(labels)), target, weight)
        return array("q", numbers)

    def align(self, first: "array[int]", second: "array[int]") -> Alignment:
        """A matched triple earns its weight in the first graph."""
        result = array("q", bytes(8 * (MAPPING + first[0])))
        graphs = first.buffer_info()[0], second.buffer_info()[0]
        while needed := compiled_solve()(
            *graphs,
            len(self.labels),
            self.limit,
            result.buffer_info()[0],
            _scratch.memory.buffer_info()[0],
        ):
            _scratch.memory = array("q", [needed]) * needed
        return Alignment(result[SCORE], bool(result[PROVEN]), result[MAPPING:].tolist())


def align(first: Triples, second: Triples, limit: int = WORK_LIMIT) -> Alignment:
    aligner = Aligner(limit)
    return aligner.align(aligner.encode(first), aligner.encode(second))

"""The alignment of two graphs' nodes under which most triples match."""

import threading
from array import array
from collections.abc import Hashable, Iterable
from itertools import repeat
from typing import Any, NamedTuple

from amrtool.metrics.kernel.search import BOUND, MAPPING, SCORE
from amrtool.metrics.native import compiled_solve
from amrtool.metrics.pieces import PIECE, Weighted, Whole, improve, piece_to_piece
from amrtool.metrics.triples import Triples

# In steps of the inner loops, so that the same pair always stops at the same place.
WORK_LIMIT = 1_000_000_000
_PIECE_LIMIT = 3_000_000


class Alignment(NamedTuple):
    """`mapping[n]` is the partner of the first graph's node `n`, or -1. None beats `bound`."""

    matched: int
    bound: int
    mapping: list[int]

    @property
    def proven(self) -> bool:
        return self.matched == self.bound


class _Scratch(threading.local):
    memory = array("q", [0, 2])


_scratch = _Scratch()


class Aligner:
    """Aligns graphs that it has encoded, so that one encoding serves for many pairs."""

    def __init__(self, limit: int = WORK_LIMIT) -> None:
        self.limit = limit
        self.labels: dict[Hashable, int] = {}

    def encode(self, triples: Triples, weights: Iterable[int] | None = None) -> "array[int]":
        labels, numbers = self.labels, [triples.nodes, len(triples.items)]
        for (source, label, target), weight in zip(
            triples.items, weights or repeat(1), strict=False
        ):
            numbers += (source, labels.setdefault(label, len(labels)), target, weight)
        return array("q", numbers)

    def align(self, first: "array[int]", second: "array[int]") -> Alignment:
        """A matched triple earns its weight in the first graph."""
        found = self._whole(first, second)
        if found.proven or max(first[0], second[0]) <= PIECE:
            return found
        matched, mapping = improve(Whole(first), Whole(second), found.mapping, _align_piece)
        return Alignment(matched, found.bound, mapping)

    def _whole(self, first: "array[int]", second: "array[int]") -> Alignment:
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
        return Alignment(result[SCORE], result[BOUND], result[MAPPING:].tolist())


def _align_piece(
    rows: int, first: list[Weighted], columns: int, second: list[Weighted]
) -> list[int]:
    aligner = Aligner(_PIECE_LIMIT)

    def encode(nodes: int, items: list[Any]) -> "array[int]":
        return aligner.encode(Triples(nodes, [i[:3] for i in items]), [i[3] for i in items])

    return aligner._whole(encode(rows, first), encode(columns, second)).mapping


def align_by_sentence(first: "array[int]", second: "array[int]") -> list[int]:
    """Map one document to another, forgoing the matches that join different sentences."""
    return piece_to_piece(Whole(first), Whole(second), _align_piece)


def align(first: Triples, second: Triples, limit: int = WORK_LIMIT) -> Alignment:
    aligner = Aligner(limit)
    return aligner.align(aligner.encode(first), aligner.encode(second))

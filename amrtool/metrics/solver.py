"""The alignment of two graphs' nodes under which most triples match."""

import math
import struct
import threading
import time
from array import array
from collections.abc import Callable, Hashable, Iterable
from itertools import repeat, starmap
from typing import Any, NamedTuple, TypeAlias

from amrtool.metrics import native
from amrtool.metrics.kernel.search import BOUND, MAPPING, SCORE, solve
from amrtool.metrics.pieces import PIECE, Weighted, Whole, improve, piece_to_piece
from amrtool.metrics.triples import Triple, Triples

# In steps of the inner loops, so that the same pair always stops at the same place.
WORK_LIMIT = 1_000_000_000
_PIECE_LIMIT = 3_000_000
# Uncompiled, a pair of sentences takes about 4 ms. Loading the compiled kernel takes as long as ten
# pairs, and compiling it as long as two thousand.
_LOADING_SECONDS, _COMPILING_SECONDS = 0.03, 4
_UNCOMPILED_PAIRS, _UNCOMPILED_CELLS, _UNCOMPILED_WORK = 300, PIECE * PIECE, 1_000_000

Numbers: TypeAlias = "array[int]"
EncodedTriple = tuple[int, int, int, int]  # a source, the number of a label, a target and a weight
_ROW = struct.Struct("4q")


class Alignment(NamedTuple):
    """`mapping[n]` is the partner of the first graph's node `n`, or -1. None beats `bound`."""

    matched: int
    bound: int
    mapping: list[int]

    @property
    def proven(self) -> bool:
        return self.matched == self.bound


class _Kernel(threading.local):
    """Runs the kernel as plain Python until that would take longer than getting the compiled one.

    Both give the same results.
    """

    memory = array("q", [0, 2])
    seconds = 0.0  # spent uncompiled

    def solve(self, first: Numbers, second: Numbers, labels: int, limit: int) -> Alignment:
        if self.is_worth_compiling(first[0] * second[0]) and (compiled := native.compiled_solve()):
            return self._run(
                compiled, lambda run: run.buffer_info()[0], first, second, labels, limit
            )
        began = time.process_time()
        own_limit = limit if self.seconds == math.inf else min(limit, _UNCOMPILED_WORK)
        found = self._run(solve, memoryview, first, second, labels, own_limit)
        self.seconds += time.process_time() - began
        if found.proven or own_limit == limit:
            return found
        self.seconds = math.inf
        return self.solve(first, second, labels, limit)

    def is_worth_compiling(self, cells: int) -> bool:
        if cells > _UNCOMPILED_CELLS:
            self.seconds = math.inf
        return self.seconds > _LOADING_SECONDS and (
            self.seconds > _COMPILING_SECONDS or native.cached_code() is not None
        )

    def _run(
        self,
        function: Callable[..., int],
        view: Callable[[Numbers], object],
        first: Numbers,
        second: Numbers,
        labels: int,
        limit: int,
    ) -> Alignment:
        result = array("q", bytes(8 * (MAPPING + first[0])))
        while needed := function(
            view(first), view(second), labels, limit, view(result), view(self.memory)
        ):
            self.memory = array("q", [needed]) * needed
        return Alignment(result[SCORE], result[BOUND], result[MAPPING:].tolist())


_kernel = _Kernel()


def expect_pairs(count: int) -> None:
    """Get the compiled kernel ready before a large job, so that its workers need not."""
    if count > _UNCOMPILED_PAIRS:
        _Kernel.seconds = _kernel.seconds = math.inf
        native.compiled_solve()


def pack(nodes: int, rows: list[EncodedTriple]) -> Numbers:
    """Lay a graph out as the kernel reads it."""
    return array("q", [nodes, len(rows)]) + array("q", b"".join(starmap(_ROW.pack, rows)))


class Aligner:
    """Aligns graphs that it has encoded, so that one encoding serves for many pairs."""

    def __init__(self, limit: int = WORK_LIMIT) -> None:
        self.limit = limit
        self.labels: dict[Hashable, int] = {}

    def numbered(self, triples: Iterable[Triple], weights: Iterable[int]) -> list[EncodedTriple]:
        labels, weighted = self.labels, zip(triples, weights, strict=False)
        return [(s, labels.setdefault(label, len(labels)), t, w) for (s, label, t), w in weighted]

    def encode(self, triples: Triples, weights: Iterable[int] | None = None) -> Numbers:
        return pack(triples.nodes, self.numbered(triples.items, weights or repeat(1)))

    def align(self, first: Numbers, second: Numbers) -> Alignment:
        """A matched triple earns its weight in the first graph."""
        found = self._whole(first, second)
        if found.proven or max(first[0], second[0]) <= PIECE:
            return found
        matched, mapping = improve(Whole(first), Whole(second), found.mapping, _align_piece)
        return Alignment(matched, found.bound, mapping)

    def _whole(self, first: Numbers, second: Numbers) -> Alignment:
        return _kernel.solve(first, second, len(self.labels), self.limit)


def _align_piece(
    rows: int, first: list[Weighted], columns: int, second: list[Weighted]
) -> list[int]:
    aligner = Aligner(_PIECE_LIMIT)

    def encode(nodes: int, items: list[Any]) -> Numbers:
        return aligner.encode(Triples(nodes, [i[:3] for i in items]), [i[3] for i in items])

    return aligner._whole(encode(rows, first), encode(columns, second)).mapping


def align_by_sentence(first: Numbers, second: Numbers) -> list[int]:
    """Map one document to another, forgoing the matches that join different sentences."""
    return piece_to_piece(Whole(first), Whole(second), _align_piece)


def align(first: Triples, second: Triples, limit: int = WORK_LIMIT) -> Alignment:
    aligner = Aligner(limit)
    return aligner.align(aligner.encode(first), aligner.encode(second))

"""Pair one system's records with the reference's: by id, by sentence or by position."""

import operator
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Literal

from amrtool.choices import PairBy
from amrtool.pairing.keys import ABSENT, Keys, Rows

Gap = tuple[Rows, Rows]  # the indices of unpaired records, and of vacant places for them
Fill = Literal["none", "keyless", "reworded"]  # which records may pair by their neighbours


class Matching:
    """`places[i]` is where `rows[i]` has its partner in `reference`, or ABSENT."""

    def __init__(self, keys: Keys, reference: Rows, rows: Rows, way: PairBy, fill: Fill) -> None:
        self.keys, self.reference, self.rows, self.way = keys, reference, rows, way
        self.key = keys.ids if way == "id" else keys.sentences
        self._mine = array("q", map(self.key.__getitem__, rows))
        self._theirs = array("q", map(self.key.__getitem__, reference))
        is_in_step = way == "position" or (self._mine == self._theirs and 0 not in self._mine)
        self.places = array("q", range(len(rows)) if is_in_step else [ABSENT] * len(rows))
        self._taken = bytearray([is_in_step]) * len(reference)
        self._pair_equal(self._leftovers(), lambda mine, theirs: mine == theirs == 1)
        for gap in self._gaps():
            self._pair_equal(gap, operator.eq)
        if fill != "none" and any(self._taken):
            self._fill_gaps(may_reword=fill == "reworded" and way == "sentence")
        self._pair_equal(self._leftovers(), lambda mine, theirs: True)

    def pairs(self) -> Iterator[tuple[int, int]]:
        placed = zip(self.rows, self.places, strict=True)
        return ((row, self.reference[place]) for row, place in placed if place != ABSENT)

    def leftovers(self) -> tuple[Rows, Rows]:
        """Return the records without a partner: the system's, then the reference's."""
        records, places = self._leftovers()
        return [self.rows[r] for r in records], [self.reference[p] for p in places]

    def _fill_gaps(self, may_reword: bool) -> None:
        """Pair by position the records of each gap that has as many places as records.

        Two ids that each occur once name different sentences. So do two differing sentences,
        unless the graphs of some such pair have a word in common.
        """
        gaps = [gap for gap in self._gaps() if len(gap[0]) == len(gap[1])]
        uses = Counter(self._mine) | Counter(self._theirs) if gaps else {}
        reworded = {}
        for record, place in (pair for gap in gaps for pair in zip(*gap, strict=True)):
            clash = self.keys.graphs_clash(self.rows[record], self.reference[place])
            if all(key and uses[key] == 1 for key in (self._mine[record], self._theirs[place])):
                reworded[record, place] = clash
            elif not clash:
                self._pair([(record, place)])
        if may_reword and not all(reworded.values()):
            self._pair(reworded)

    def _pair(self, pairs: Iterable[tuple[int, int]]) -> None:
        for record, place in pairs:
            self.places[record], self._taken[place] = place, True

    def _pair_equal(self, gap: Gap, accepts_uses: Callable[[int, int], bool]) -> None:
        holders = defaultdict[int, tuple[list[int], list[int]]](lambda: ([], []))
        for record in gap[0]:
            holders[self._mine[record]][0].append(record)
        for place in gap[1]:
            holders[self._theirs[place]][1].append(place)
        for key, (records, places) in holders.items():
            if key and accepts_uses(len(records), len(places)):
                self._pair(zip(records, places, strict=False))

    def _leftovers(self) -> Gap:
        records = [record for record, place in enumerate(self.places) if place == ABSENT]
        return records, [place for place, taken in enumerate(self._taken) if not taken]

    def _gaps(self) -> Iterator[Gap]:
        """Yield each run of unpaired records whose neighbours enclose a run of vacant places."""
        unpaired, vacant = map(_consecutive, self._leftovers())
        between = {(run[0] - 1, run[-1] + 1): run for run in vacant}
        neighbours = array("q", [-1]) + self.places + array("q", [len(self.reference)])
        for run in unpaired:
            if places := between.get((neighbours[run[0]], neighbours[run[-1] + 2])):
                yield run, places


def _consecutive(numbers: Rows) -> list[Rows]:
    runs = groupby(enumerate(numbers), lambda item: item[1] - item[0])
    return [[number for _, number in run] for _, run in runs]

"""Object to a pairing that the sentences or the graphs speak against.

The graphs can only stop a pairing that keys or order proposed, so they cannot raise a score.
"""

from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from amrtool.corpus.spool import ABSENT
from amrtool.pairing.evidence import ALIKE, FITS, REWORDED, Evidence, Key, Rows, dice, sample
from amrtool.pairing.matching import Places, paired

_CLEARLY = 0.4  # better in fit
# One record is enough if it fits this well, so near by, where so few fit badly.
_SURE, _NEAR, _FEW = 0.85, 3, 5
_MAX_PAIRS = 20_000  # of more, every few are examined, and those beside any that fit badly
_MAX_COMPARISONS = 1_000_000


class Objection(NamedTuple):
    row: int
    cause: str


class Witness:
    def __init__(self, evidence: Evidence, known: Rows, rows: Rows, places: Places) -> None:
        self.evidence, self.known, self.rows, self.places = evidence, known, rows, places

    def _pairs(self, records: Rows | None = None) -> Iterator[tuple[int, int]]:
        for record in records or range(len(self.rows)):
            if (place := self.places[record]) != ABSENT:
                yield self.rows[record], self.known[place]

    def _vacant(self) -> list[int]:
        if paired(self.places) == len(self.known):
            return []
        return sorted(set(range(len(self.known))).difference(self.places))

    def differing(self, key: Key) -> list[tuple[int, int]]:
        """Return the pairs whose records both have a key, but not the same."""
        return [(a, b) for a, b in self._pairs() if 0 != key(a) != key(b) != 0]

    def displaced(
        self, key: Key, differing: list[tuple[int, int]], by_key_alone: bool = False
    ) -> Objection | None:
        """Find a record that has not its partner's key, but that of a badly filled place."""
        if not differing:
            return None
        others = [*(other for _, other in differing), *(self.known[p] for p in self._vacant())]
        homes = {key(other): other for other in others}
        for row, _ in differing:
            if (home := homes.get(key(row))) is not None and (
                by_key_alone or self.evidence.may_fit(row, home)
            ):
                return Objection(row, f"it has the id or sentence of {self.evidence.place(home)}")
        return None

    def stranded(self) -> Objection | None:
        """Where ids recur, find a record left without the vacant place that has its sentence."""
        opening, id_key = self.evidence.opening_key, self.evidence.id_key
        homes = {opening(self.known[place]) for place in self._vacant()} - {0}
        ids = (list(filter(None, map(id_key, side))) for side in (self.rows, self.known))
        if homes and any(len(set(own)) < len(own) for own in ids):
            for row, place in zip(self.rows, self.places, strict=True):
                if place == ABSENT and opening(row) in homes:
                    return Objection(row, "the ids start over")
        return None

    def out_of_turn(self) -> Objection | None:
        """Find a record that breaks an order which the others keep, and has a foreign graph."""
        records = (record for record, place in enumerate(self.places) if place != ABSENT)
        turns = (pair for pair in pairwise(records) if self.places[pair[0]] > self.places[pair[1]])
        suspects = [] if isinstance(self.places, range) else list(chain(*islice(turns, 3)))
        for row, other in self._pairs(suspects) if 0 < len(suspects) <= 4 else ():
            if self.evidence.clash(row, other):
                return Objection(row, f"it is out of order and unlike {self.evidence.place(other)}")
        return None

    def unrelated(self, differing: list[tuple[int, int]]) -> list[Objection]:
        """Return the pairs in which neither the sentences nor the graphs are alike."""
        evidence = self.evidence
        return [
            Objection(row, f"its sentence and graph are not those of {evidence.place(other)}")
            for row, other in differing[:: 1 + len(differing) // 2000]
            if evidence.resemblance(row, other) < REWORDED and not evidence.may_fit(row, other)
        ]

    def is_borne_out(self) -> bool:
        """Whether most pairs have like sentences or fitting graphs."""
        evidence, pairs = self.evidence, list(self._pairs(sample(range(len(self.rows)))))
        like = sum((evidence.likeness(*p) or 0) >= ALIKE or evidence.may_fit(*p) for p in pairs)
        return 2 * like > len(pairs)

    def better_fit(self) -> Objection | None:
        """Find records that fit their places badly, and other badly filled places clearly better.

        Chance does that now and then, so it takes a neighbour that moves the same way, a swap, a
        third of all records, or a near-perfect fit close by.
        """
        misfits = dict(self._misfits())
        if not misfits:
            return None
        owners = {self.places[record]: record for record in misfits}
        loose = [*owners, *self._vacant()]
        unpaired = [record for record, place in enumerate(self.places) if place == ABSENT]
        probes = sample([*misfits, *unpaired], max(40, _MAX_COMPARISONS // len(loose)))
        moves = self._moves(probes, loose, misfits, owners)
        share = len(moves) / len(probes) * (len(misfits) + len(unpaired)) / len(self.rows)
        for record, (fit, place) in moves.items():
            own, owner = self.places[record], owners.get(place, record + _NEAR + 1)
            beside = (p for p in self.places[max(0, record - 1) : record + 2] if p != ABSENT)
            is_near = (
                min(abs(owner - record), *(abs(place - p) for p in beside), _NEAR + 1) <= _NEAR
            )
            if (
                self._gains(record + 1, place + 1, misfits)
                or self._gains(owner, own, misfits)
                or (share >= 1 / 3 and len(moves) > 1)
                or (is_near and fit >= _SURE and len(misfits) <= _FEW)
            ):
                better = self.evidence.place(self.known[place])
                return Objection(self.rows[record], f"its graph fits that of {better} far better")
        return None

    def _misfits(self) -> Iterator[tuple[int, float]]:
        """Yield each record that neither sentence nor graph ties to its place, with its fit."""
        wording, step = self.evidence.wording_key, 1 + len(self.rows) // _MAX_PAIRS
        is_full = paired(self.places) == len(self.known)
        for start in range(0, len(self.rows), step):
            for record in range(start, min(start + step, len(self.rows))):
                if (place := self.places[record]) != ABSENT:
                    row, other = self.rows[record], self.known[place]
                    if is_full and wording(row) == wording(other) != 0:
                        break
                    if (fit := self.evidence.fit(row, other) or 0) >= FITS:
                        break
                    yield record, fit

    def _moves(
        self, probes: Rows, loose: Rows, misfits: dict[int, float], owners: dict[int, int]
    ) -> dict[int, tuple[float, int]]:
        """Return the fit and place of each probe that has a clearly better one; the nearest."""
        words = {record: self.evidence.words(self.rows[record]) for record in probes}
        best: dict[int, tuple[float, int, int]] = {}
        for place in loose:
            theirs = self.evidence.words(self.known[place])
            for record, ours in words.items():
                if not ours.isdisjoint(theirs) and (record in misfits or place in owners):
                    found = dice(ours, theirs), -abs(place - record), place
                    best[record] = max(found, best.get(record, found))
        return {
            record: (fit, place)
            for record, (fit, _, place) in sorted(best.items())
            if fit >= max(FITS, misfits.get(record, 0) + _CLEARLY)
        }

    def _gains(self, record: int, place: int, misfits: dict[int, float]) -> bool:
        if record not in misfits or not 0 <= place < len(self.known):
            return False
        fit = self.evidence.fit(self.rows[record], self.known[place]) or 0
        return fit >= max(FITS, misfits[record] + _CLEARLY)

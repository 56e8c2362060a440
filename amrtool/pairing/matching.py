"""Propose how a system's records pair with the known sentences: by id, sentence, then position."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise, product

from amrtool.corpus.spool import ABSENT
from amrtool.pairing.evidence import (
    FITS,
    REWORDED,
    REWORDED_ELSEWHERE,
    Evidence,
    Key,
    Rows,
    mostly_has,
    sample,
)

Places = Sequence[int]  # for each record, the known sentence that it belongs to, or ABSENT
Gap = tuple[list[int], list[int]]  # records without a place, and the free places left for them

_MAX_COMPARISONS = 250_000


def paired(places: Places) -> int:
    return len(places) - places.count(ABSENT)


def agree_in_place(known: Rows, rows: Rows, key: Key) -> bool:
    """Whether two inputs are equally long, and most of their keys stand in the same places."""
    some = sample(range(min(len(known), len(rows))))
    agreeing = sum(key(rows[at]) == key(known[at]) != 0 for at in some)
    return len(known) == len(rows) and 2 * agreeing > len(some)


class Matcher:
    """Pairs by one kind of key. What the keys leave over goes by rewording, then by neighbours."""

    def __init__(self, evidence: Evidence, known: Rows, rows: Rows, by_id: bool) -> None:
        self.evidence, self.known, self.rows, self.by_id = evidence, known, rows, by_id
        self.keys = [evidence.id_key] if by_id else [evidence.wording_key, evidence.sentence_key]
        self.places = array("q", [ABSENT]) * len(rows)
        self.taken = bytearray(len(known))
        self.homeless: list[int] = []  # records that have no key, and more than one place or none
        self._is_in_order = True
        self._uses = [Counter(map(self.keys[-1], side)) for side in (rows, known)]

    def match(self, insist: bool) -> Places | None:
        """Return None if the keys pair too few records to go by."""
        if not all(mostly_has(side, self.keys[-1]) for side in (self.known, self.rows)):
            return None
        for key in self.keys:
            self._pair_equal(self._leftovers(), key, only_unique=True)
        found = [place for place in self.places if place != ABSENT]
        self._is_in_order = 10 * sum(a > b for a, b in pairwise(found)) <= len(found)
        for key in self.keys:
            for gap in self._gaps():
                self._pair_equal(gap, key, only_unique=False)
        equal = paired(self.places)
        for gap in self._gaps():
            self._pair_best(gap, self._rewording, REWORDED)
        self._pair_best(self._leftovers(), self._rewording, REWORDED_ELSEWHERE)
        if 2 * paired(self.places) < (1 if insist else min(len(self.known), len(self.rows))):
            return None
        rewords = paired(self.places) - equal > 2
        for gap in self._gaps():
            self._pair_by_neighbours(gap, rewords)
        self._pair_best(self._leftovers(), self._keyless_fit, FITS)
        for records, places in self._gaps():
            self.homeless += (
                self.rows[r] for r in records if any(self._lack_keys(r, p) for p in places[:9])
            )
        return self.places

    def _pair(self, record: int, place: int) -> None:
        self.places[record], self.taken[place] = place, True

    def _leftovers(self) -> Gap:
        records = [record for record, place in enumerate(self.places) if place == ABSENT]
        return records, [place for place, taken in enumerate(self.taken) if not taken]

    def _gaps(self) -> list[Gap]:
        """Return each stretch of unpaired records with the places between its neighbours' places.
        Where the inputs are in different orders, neighbours tell nothing."""
        if not self._is_in_order:
            return [self._leftovers()]
        gaps, places = [], self.places
        for is_unpaired, stretch in groupby(range(len(places)), lambda at: places[at] == ABSENT):
            if is_unpaired:
                records = list(stretch)
                start = places[records[0] - 1] + 1 if records[0] else 0
                stop = places[records[-1] + 1] if records[-1] + 1 < len(places) else len(self.known)
                gaps.append((records, [p for p in range(start, stop) if not self.taken[p]]))
        return gaps

    def _pair_equal(self, gap: Gap, key: Key, only_unique: bool) -> None:
        groups: defaultdict[int, Gap] = defaultdict(lambda: ([], []))
        for side, (rows, numbers) in enumerate(zip((self.rows, self.known), gap, strict=True)):
            for number in numbers:
                groups[key(rows[number])][side].append(number)
        groups.pop(0, None)
        for records, places in groups.values():
            places = [place for place in places if not self.taken[place]]
            if len(records) == len(places) == 1:
                self._pair(records[0], places[0])
            elif not only_unique:
                self._pair_repeats(records, places)

    def _pair_repeats(self, records: list[int], places: list[int]) -> None:
        """Keep their order. If the numbers differ, pass over those whose key is borrowed."""
        if len(records) != len(places) and len(records) * len(places) < 100:
            self._pair_best((records, places), lambda r, p: float(self._may_fit(r, p)), 0)
        else:
            for record, place in zip(records, places, strict=False):
                self._pair(record, place)

    def _pair_best(self, gap: Gap, score: Callable[[int, int], float], least: float) -> None:
        if len(gap[0]) * len(gap[1]) <= _MAX_COMPARISONS:
            scores = {pair: found for pair in product(*gap) if (found := score(*pair)) >= least}
            for record, place in sorted(scores, key=scores.__getitem__, reverse=True):
                if self.places[record] == ABSENT and not self.taken[place]:
                    self._pair(record, place)

    def _pair_by_neighbours(self, gap: Gap, rewords: bool) -> None:
        """A record with no key of its own takes the place that its neighbours leave it. So does
        one whose sentence is past recognition, if its graph fits or its parser `rewords` others."""
        records, places = gap
        if len(records) == len(places) and (len(records) == 1 or self._is_in_order):
            for record, place in zip(records, places, strict=True):
                fit = self.evidence.fit(self.rows[record], self.known[place])
                if all(self._own_keys(record, place)):
                    is_edited = not self.by_id and (rewords or (fit or 0) >= FITS)
                else:
                    is_edited = fit is None or fit >= FITS
                is_foreign = self.evidence.clash(self.rows[record], self.known[place])
                if is_edited or (self._lack_keys(record, place) and not is_foreign):
                    self._pair(record, place)

    def _may_fit(self, record: int, place: int) -> bool:
        return self.evidence.may_fit(self.rows[record], self.known[place])

    def _own_keys(self, record: int, place: int) -> Iterator[bool]:
        """Yield whether each side has a key that it shares with no other record."""
        for uses, row in zip(self._uses, (self.rows[record], self.known[place]), strict=True):
            yield (key := self.keys[-1](row)) != 0 and uses[key] == 1

    def _lack_keys(self, record: int, place: int) -> bool:
        return not (self.keys[-1](self.rows[record]) and self.keys[-1](self.known[place]))

    def _ids_differ(self, record: int, place: int) -> bool:
        return self.by_id and all(self._own_keys(record, place))

    def _rewording(self, record: int, place: int) -> float:
        one, other = self.rows[record], self.known[place]
        is_repeat = not self.by_id and self.keys[-1](one) == self.keys[-1](other)
        if is_repeat or self._ids_differ(record, place):
            return 0
        return self.evidence.resemblance(one, other)

    def _keyless_fit(self, record: int, place: int) -> float:
        one, other = self.rows[record], self.known[place]
        if all(self._own_keys(record, place)) or self.keys[-1](one) == self.keys[-1](other) != 0:
            return 0
        return self.evidence.fit(one, other) or 0

"""Find the records that belong together: the one way that all commands do it."""

import logging
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from amrtool.corpus.files import Source, records_of
from amrtool.corpus.pairing.matching import REMEDY, Match, Rows, match, mostly_has
from amrtool.corpus.pairing.streams import Table, mostly_recur, split_stated, split_stream
from amrtool.corpus.record import Record
from amrtool.corpus.spool import ABSENT, Spool
from amrtool.errors import AmrToolError
from amrtool.words import count_of

_log = logging.getLogger(__name__)


class Group(NamedTuple):
    """One sentence: each system's record, or None where it has none."""

    candidates: list[Record | None]
    gold: Record | None = None

    @property
    def present(self) -> list[Record]:
        return [record for record in self.candidates if record]

    @property
    def sentence(self) -> str | None:
        return next(filter(None, (record.sentence for record in self.present)), None)


class Pairing(Sequence[Group]):
    """The groups of some inputs, in first-seen order, or in the gold's where there is one."""

    def __init__(
        self,
        sources: Sequence[Source],
        gold: Source | None = None,
        pair_by: str | None = None,
        systems: int | None = None,
    ) -> None:
        if pair_by not in (None, "id", "sentence", "position"):
            raise AmrToolError(f"cannot pair by '{pair_by}'; choose id, sentence or position")
        if not sources:
            raise AmrToolError("no input to pair")
        self._spool = Spool()
        self.names: list[str] = []
        try:
            self._gold = None if gold is None else self._store(gold)
            tables = [
                table
                for source in sources
                for table in self._tables(self._store(source), len(sources), pair_by, systems)
            ]
            if systems and len(self.names) != systems:
                raise AmrToolError(f"--systems is {systems}, but {len(self.names)} were found")
            self._join(tables, pair_by)
        except BaseException:
            self._spool.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, index: int) -> Group:  # type: ignore[override]
        row = self._order[index]
        numbers = (system[row] if row < len(system) else ABSENT for system in self._systems)
        return Group(
            [None if number == ABSENT else self._spool[number] for number in numbers],
            None if self._gold is None else self._spool[self._gold[row]],
        )

    def __iter__(self) -> Iterator[Group]:
        return map(self.__getitem__, range(len(self)))

    def _store(self, source: Source) -> range:
        return self._spool.extend(records_of(source))

    def _tables(
        self, rows: range, inputs: int, pair_by: str | None, systems: int | None
    ) -> list[Table]:
        """Split an input into its systems, and name them."""
        spool, gold = self._spool, self._gold or range(0)
        # Sentences that recur are no sign of several systems if they may recur in gold too.
        is_like_gold = len(rows) == len(gold) and (
            not mostly_has(gold, spool.sentence_key) or mostly_recur(gold, spool.sentence_key)
        )
        is_in_step = pair_by == "position" and (inputs > 1 or len(rows) == len(gold))
        if systems and inputs == 1:
            tables = split_stated(spool, rows, systems, gold)
        elif systems == inputs or is_like_gold or is_in_step:
            tables = [[rows]]
        else:
            tables = split_stream(spool, rows, inputs == 1 or bool(gold), pair_by, gold)
        name, count = spool[rows[0]].file, sum(map(len, tables))
        self.names += [name] if count == 1 else [f"{name}#{n + 1}" for n in range(count)]
        return tables

    def _join(self, tables: list[Table], pair_by: str | None) -> None:
        spool = self._spool
        keys = (spool.sentence_key, spool.id_key)
        best = max(tables, key=lambda t: (len(t[0]), *(mostly_has(t[0], key) for key in keys)))
        lead = known = self._gold or best[0]
        self._systems: list[Rows] = []
        matches: list[Match] = []
        unwanted = 0
        for table in tables:
            rows = table[0]
            if rows is lead:
                self._systems += table
                continue
            # Where the lead shares no kind of evidence with these rows, another system may.
            witnesses = [
                known,
                *(s for s in self._systems if len(s) == len(known) and ABSENT not in s),
            ]
            sharing = (
                w for w in witnesses for k in keys if mostly_has(w, k) and mostly_has(rows, k)
            )
            found = match(spool, next(sharing, known), rows, len(rows) == len(lead), pair_by)
            matches.append(found)
            if isinstance(found.places, range):
                self._systems += table
                continue
            places = array("q", found.places)
            new = [index for index, place in enumerate(places) if place == ABSENT]
            if not pair_by:
                self._refuse_copies(rows, [rows[index] for index in new])
                if not self._gold and len(places) - len(new) < len(lead):
                    taken = set(places)
                    self._refuse_copies(lead, [r for at, r in enumerate(lead) if at not in taken])
            if self._gold:
                unwanted += len(new)
            elif new:
                for place, index in enumerate(new, start=len(known)):
                    places[index] = place
                known = array("q", [*known, *(rows[index] for index in new)])
            self._systems += [_rearranged(system, places, len(known)) for system in table]

        self._order: Sequence[int] = range(len(known))
        if not self._gold and any(not isinstance(found.places, range) for found in matches):
            self._order = array("q", sorted(self._order, key=self._first_seen))
        self._report(matches, unwanted, side_by_side=any(len(table) > 1 for table in tables))

    def _refuse_copies(self, rows: Rows, unpaired: list[int]) -> None:
        """A record that found no partner, and repeats another, may be the one that is meant."""
        spool = self._spool

        def identity(row: int) -> tuple[int, int]:
            return spool.id_key(row), spool.sentence_key(row)

        # Without gold or an id, it may just be a repeated sentence that the others lack.
        suspects = {
            identity(r): r
            for r in unpaired
            if spool.id_key(r) or (self._gold and spool.sentence_key(r))
        }
        for row in rows if suspects else ():
            if (copy := suspects.get(identity(row), row)) != row:
                first, second = spool[min(row, copy)], spool[max(row, copy)]
                raise AmrToolError(
                    f"{second.place()}: this record has the id and sentence of the one at "
                    f"{first.place()}, and only one has a partner; remove one, or {REMEDY}"
                )

    def _first_seen(self, row: int) -> int:
        return min(s[row] for s in self._systems if row < len(s) and s[row] != ABSENT)

    def _report(self, matches: list[Match], unwanted: int, side_by_side: bool) -> None:
        ways = ["side by side"] * side_by_side
        ways += [f"by {method}" for method in Counter(found.method for found in matches)]
        held = sum(len(system) - system.count(ABSENT) for system in self._systems)
        notes = [f"{count_of(len(self.names), 'system')} of {count_of(len(self), 'sentence')}"]
        if ways:
            notes[0] += f", paired {' and '.join(ways)}"
        if reworded := sum(found.reworded for found in matches):
            notes.append(f"{count_of(reworded, 'pair')} with the sentence reworded")
        if missing := len(self) * len(self.names) - held:
            notes.append(f"{count_of(missing, 'graph')} missing")
        if unwanted:
            notes.append(f"{count_of(unwanted, 'graph')} with no gold left out")
        _log.info("; ".join(notes))


def _rearranged(system: Rows, places: Sequence[int], size: int) -> Rows:
    rows = array("q", [ABSENT]) * size
    for number, place in zip(system, places, strict=True):
        if place != ABSENT:
            rows[place] = number
    return rows

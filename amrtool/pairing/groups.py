"""The groups of records that belong together, one for each sentence."""

import logging
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, Self, get_args

from amrtool.choices import PairBy
from amrtool.corpus.files import Source, records_of
from amrtool.corpus.record import Record
from amrtool.corpus.spool import ABSENT
from amrtool.errors import AmrToolError
from amrtool.pairing import doubts
from amrtool.pairing.evidence import Evidence, Rows, mostly_has, sample
from amrtool.pairing.rules import Match, match
from amrtool.pairing.runs import Table
from amrtool.pairing.streams import split, split_stated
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
        pair_by: PairBy | None = None,
        systems: int | None = None,
    ) -> None:
        if pair_by not in (None, *get_args(PairBy)):
            raise AmrToolError(f"cannot pair by '{pair_by}'; choose id, sentence or position")
        if not sources:
            raise AmrToolError("no input to pair")
        self._evidence, self._pair_by = Evidence(), pair_by
        self.names: list[str] = []
        self._systems: list[Rows] = []
        self._matches: list[Match] = []
        self._left_out: list[int] = []
        try:
            self._gold = range(0) if gold is None else self._evidence.extend(records_of(gold))
            inputs = [self._evidence.extend(records_of(source)) for source in sources]
            tables = [table for rows in inputs for table in self._split(rows, len(inputs), systems)]
            if systems and len(self.names) != systems:
                raise AmrToolError(f"--systems is {systems}, but {len(self.names)} were found")
            self._join(tables)
            if not (systems or pair_by):
                self._check(tables, is_alone=len(inputs) == 1)
        except BaseException:
            self._evidence.close()
            raise
        _log.info(self._summary(side_by_side=len(tables) < len(self.names)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._evidence.close()

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, index: int) -> Group:  # type: ignore[override]
        place, spool = self._order[index], self._evidence
        rows = (system[place] for system in self._systems)
        gold = spool[self._gold[place]] if self._gold else None
        return Group([None if row == ABSENT else spool[row] for row in rows], gold)

    def __iter__(self) -> Iterator[Group]:
        return map(self.__getitem__, range(len(self)))

    def sample(self, system: int, size: int) -> Iterator[Record]:
        """Yield about so many of a system's records, evenly spread."""
        rows = sample(self._systems[system], size)
        return (self._evidence[row] for row in rows if row != ABSENT)

    def _split(self, rows: Rows, inputs: int, systems: int | None) -> list[Table]:
        """Split an input into its systems, and name them."""
        is_in_step = self._pair_by == "position" and (inputs > 1 or len(rows) == len(self._gold))
        if systems == inputs or is_in_step:
            tables = [[rows]]
        elif systems and inputs == 1:
            tables = split_stated(self._evidence, rows, self._gold, systems)
        else:
            tables = split(self._evidence, rows, self._gold, is_alone=inputs == 1)
        name, count = self._evidence[rows[0]].file, sum(map(len, tables))
        self.names += [name] if count == 1 else [f"{name}#{n + 1}" for n in range(count)]
        return tables

    def _join(self, tables: list[Table]) -> None:
        """Pair each table with gold, or else with the sentences of the longer tables."""
        keys = self._evidence.sentence_key, self._evidence.id_key
        lead = max(tables, key=lambda t: (len(t[0]), *(mostly_has(t[0], key) for key in keys)))
        known = self._gold or lead[0]
        placed: dict[int, Table] = {} if self._gold else {tables.index(lead): lead}
        waiting = [number for number in range(len(tables)) if number not in placed]
        for number in sorted(waiting, key=lambda number: -len(tables[number][0])):
            table = tables[number]
            found = self._match(known, [own[0] for own in placed.values()], table[0])
            self._matches.append(found)
            places = found.places
            if not isinstance(places, range):
                new = [row for row, at in zip(table[0], places, strict=True) if at == ABSENT]
                if self._gold:
                    self._left_out += new
                elif new:
                    known, moved, places = _inserted(known, table[0], places)
                    placed = {n: _placed(own, moved, len(known)) for n, own in placed.items()}
                table = _placed(table, places, len(known))
            placed[number] = table
        self._systems = [system for _, table in sorted(placed.items()) for system in table]
        self._order: Sequence[int] = range(len(known))
        if not self._gold and any(not isinstance(found.places, range) for found in self._matches):
            self._order = array("q", sorted(self._order, key=lambda at: min(self._rows_at(at))))

    def _match(self, known: Rows, others: list[Rows], rows: Rows) -> Match:
        """Where the known records lack the keys that these have, another system may have them."""
        try:
            return match(self._evidence, known, rows, self._pair_by)
        except AmrToolError:
            for other in others:
                if other is not known and ABSENT not in other:
                    with suppress(AmrToolError):
                        return match(self._evidence, other, rows, self._pair_by)
            raise

    def _rows_at(self, place: int) -> list[int]:
        return [system[place] for system in self._systems if system[place] != ABSENT]

    def _check(self, tables: list[Table], is_alone: bool) -> None:
        """Look again at the records that found no partner. With gold, a failed parse scores 0
        wherever it goes, so that is no cause for doubt."""
        evidence, gold = self._evidence, self._gold
        is_whole = len(self._systems) > 1 and not any(ABSENT in s for s in self._systems)
        lacking = [] if is_whole else [at for at in self._order if self._is_lacking(at)]
        if gold:
            lonely = [row for row in self._left_out if evidence.words(row)]
        else:
            lonely = [rows[0] for rows in map(self._rows_at, lacking) if len(rows) == 1]
        for row in (row for found in self._matches for row in found.homeless):
            if not gold or evidence.words(row):
                raise AmrToolError(
                    f"{evidence.place(row)}: neither a key nor its neighbours tell which sentence "
                    "this record belongs to; give it an ::id or ::snt"
                )
        for table in tables:
            doubts.refuse_copies(evidence, table[0], set(lonely).intersection(lonely and table[0]))
        if gold:
            doubts.refuse_hidden_system(evidence, self._left_out, gold)
        elif is_alone:
            firsts = [min(self._rows_at(at)) for at in self._order[: doubts.MAX_SEARCHED]]
            if not evidence.is_one_series(firsts):
                doubts.refuse_hidden_system(evidence, firsts, firsts)
        if gold or len(self._systems) > 1:
            others = [gold[at] if gold else self._rows_at(at)[0] for at in lacking]
            doubts.refuse_parted(evidence, lonely, others)

    def _is_lacking(self, place: int) -> bool:
        """Whether a system lacks a sentence, or the sentence has but one record in all."""
        return len(self._rows_at(place)) < max(len(self._systems), 1 if self._gold else 2)

    def _summary(self, side_by_side: bool) -> str:
        ways = dict.fromkeys(f"by {found.method}" for found in self._matches)
        summary = f"{count_of(len(self.names), 'system')} of {count_of(len(self), 'sentence')}"
        if side_by_side or ways:
            summary += ", paired " + " and ".join(["side by side", *ways] if side_by_side else ways)
        counts = {
            ("pair", "with the sentence reworded"): sum(found.reworded for found in self._matches),
            ("graph", "missing"): sum(system.count(ABSENT) for system in self._systems),
            ("graph", "with no gold left out"): len(self._left_out),
        }
        notes = (f"{count_of(n, noun)} {note}" for (noun, note), n in counts.items() if n)
        return "; ".join([summary, *notes])


def _inserted(known: Rows, rows: Rows, places: Rows) -> tuple[Rows, Rows, Rows]:
    """Put each new sentence after that of the record before it.

    Returns the sentences, and where the known ones and the records now stand among them.
    """
    after, keys = -1, []
    for record, place in enumerate(places):
        after = after if place == ABSENT else place
        keys.append((after, record if place == ABSENT else -1))
    old = [(place, -1) for place in range(len(known))]
    order = {key: at for at, key in enumerate(sorted({*old, *keys}))}
    merged = array("q", (known[place] if new < 0 else rows[new] for place, new in order))
    return merged, [order[key] for key in old], [order[key] for key in keys]


def _placed(table: Table, places: Rows, size: int) -> Table:
    placed = [array("q", [ABSENT]) * size for _ in table]
    for system, rows in zip(placed, table, strict=True):
        for row, place in zip(rows, places, strict=True):
            if place != ABSENT:
                system[place] = row
    return list(placed)

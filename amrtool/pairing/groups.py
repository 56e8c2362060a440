"""The groups of records that belong together, one for each sentence."""

import logging
from array import array
from collections.abc import Iterator, Sequence
from itertools import chain, starmap
from typing import Self, get_args

from amrtool.choices import PairBy
from amrtool.corpus.files import NamedSource, Source
from amrtool.corpus.folders import is_folder
from amrtool.corpus.group import Group
from amrtool.corpus.names import SystemNames
from amrtool.corpus.record import Record
from amrtool.corpus.spool import Spool
from amrtool.errors import AmrToolError
from amrtool.pairing.keys import ABSENT, Keys, Rows, most
from amrtool.pairing.matching import Fill, Matching
from amrtool.pairing.splitting import SystemRows, split, split_evenly
from amrtool.pairing.vetoes import hidden_system, repeated_ids, vetoes
from amrtool.words import count_of

_log = logging.getLogger(__name__)
_ADD_IDS = "give each sentence the same ::id in all inputs"


class Pairing(Sequence[Group]):
    """The groups of some inputs, in first-seen order, or in the gold's where there is one."""

    def __init__(
        self,
        sources: Sequence[Source],
        gold: Source | None = None,
        pair_by: PairBy | None = None,
        systems: int | None = None,
        annotators: bool = False,
    ) -> None:
        if not sources:
            raise AmrToolError("no input to pair")
        self._spool, self._pair_by, self._annotators = Spool(), pair_by, annotators
        self._keys = Keys(self._spool)
        self.names = SystemNames()
        self._ways: dict[str, None] = {}
        self._reworded = 0
        self._left_out: list[int] = []
        try:
            self._gold = range(0) if gold is None else self._keys.store(gold)
            inputs = [(source, self._keys.store(source)) for source in sources]
            tables = [table for own in inputs for table in self._split(*own, len(inputs), systems)]
            if systems and len(self.names) != systems:
                raise AmrToolError(f"the input is not {systems} systems; name each system's file")
            self._join(tables)
            if not (systems or pair_by):
                self._refuse_hidden_systems(tables, is_alone=len(inputs) == 1)
        except BaseException:
            self._spool.close()
            raise
        del self._keys  # frees a third of the memory before workers are forked
        _log.info(self._summary())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, index: int) -> Group:  # type: ignore[override]
        place, spool = self._order[index], self._spool
        rows = (system[place] for system in self._systems)
        gold = spool[self._gold[place]] if self._gold else None
        return Group([None if row == ABSENT else spool[row] for row in rows], gold)

    def left_out(self) -> Iterator[Record]:
        """Yield the records that have no gold."""
        return map(self._spool.__getitem__, self._left_out)

    def sample(self, system: int, size: int) -> Iterator[Record]:
        """Yield about so many of a system's records, evenly spread."""
        rows = self._systems[system]
        step = max(1, len(rows) // size) | 1
        return (self._spool[row] for row in rows[::step] if row != ABSENT)

    def _split(
        self, source: Source, rows: Rows, inputs: int, systems: int | None
    ) -> list[SystemRows]:
        """Split an input into its systems, and name them."""
        keys, gold, tables = self._keys, self._gold, [[rows]]
        if is_folder(source.source if isinstance(source, NamedSource) else source):
            self.names.add(source, self._spool[rows[0]].file, 1)
            return tables
        is_in_step = len(rows) == len(gold) and most(map(keys.may_pair, rows, gold))
        is_whole = is_in_step or (
            self._pair_by == "position" and (inputs > 1 or len(rows) == len(gold))
        )
        if systems != inputs and (systems or not is_whole):
            tables = split(keys, rows, gold, inputs == 1, self._pair_by)
        if systems and inputs == 1 and sum(map(len, tables)) < systems:
            tables = split_evenly(keys, rows, systems) or tables
        self.names.add(source, self._spool[rows[0]].file, count := sum(map(len, tables)))
        if count > len(tables):
            self._ways["side by side"] = None
        return tables

    def _match(self, reference: Rows, rows: Rows) -> Matching:
        """Return the first way of pairing that nothing vetoes, or the one that was asked for."""
        keys, asked, refusals = self._keys, self._pair_by, []
        fill: Fill = "keyless" if self._annotators else "reworded"
        for way in (asked,) if asked else get_args(PairBy):
            if way == "position" and len(rows) != len(reference):
                continue
            matching = Matching(keys, reference, rows, way, "none" if asked else fill)
            has_sentences = (
                way == "sentence" and matching.key[rows[0]] and matching.key[reference[0]]
            )
            if not (any(matching.pairs()) or (self._annotators and has_sentences)):
                continue
            if asked or not (veto := next(vetoes(matching, self._annotators), None)):
                return matching
            refusals.append(
                f"{keys.place(veto[0])}: cannot pair this record by {way}: {veto[1]}; "
                f"{_ADD_IDS}, or choose --pair-by {way}"
                + (" or position" if way != "position" and len(rows) == len(reference) else "")
            )
        raise AmrToolError(
            refusals[0]
            if refusals
            else f"{keys.place(rows[0])}: cannot pair {count_of(len(rows), 'graph')} against "
            f"{len(reference):,} by {asked or 'id, sentence or position'}; {_ADD_IDS}"
        )

    def _join(self, tables: list[SystemRows]) -> None:
        """Pair each table with gold, or else with the sentences of the longer tables."""
        order = sorted(range(len(tables)), key=lambda number: -len(tables[number][0]))
        reference = array("q", self._gold or tables[order[0]][0])
        places: dict[int, Rows] = {} if self._gold else {order[0]: range(len(reference))}
        for number in order[len(places) :]:
            matching = self._match(reference, rows := tables[number][0])
            self._ways[f"by {matching.way}"] = None
            self._reworded += sum(starmap(self._keys.sentences_differ, matching.pairs()))
            places[number] = own = matching.places
            if self._gold:
                self._left_out += matching.leftovers()[0]
                continue
            for record, row in enumerate(rows):
                if own[record] == ABSENT:  # a sentence that the longer tables lack
                    own[record] = len(reference)
                    reference.append(row)
        self._systems = [
            _placed(system, places[number], len(reference))
            for number, table in enumerate(tables)
            for system in table
        ]
        first_seen = None if self._gold else lambda place: min(self._rows_at(place))
        self._order = array("q", sorted(range(len(reference)), key=first_seen))

    def _rows_at(self, place: int) -> list[int]:
        return [system[place] for system in self._systems if system[place] != ABSENT]

    def _refuse_hidden_systems(self, tables: list[SystemRows], is_alone: bool) -> None:
        keys, single, short = self._keys, set(self._left_out), set(self._left_out)
        for rows in () if self._gold else map(self._rows_at, self._order):
            single.update(rows if len(rows) == 1 else ())
            short.update(rows if len(rows) < len(self.names) else ())
        firsts = array("q", chain.from_iterable(table[0] for table in tables))
        for table in tables:
            signs = repeated_ids(keys, table, single | short, self._gold or firsts)
            if is_alone and (single or len(self.names) > 1):
                signs = chain(signs, hidden_system(keys, table[0], single))
            for row, sign in signs:
                raise AmrToolError(
                    f"{keys.place(row)}: cannot tell the systems apart: {sign}; name each "
                    "system's file, or give --systems N"
                )

    def _summary(self) -> str:
        summary = f"{count_of(len(self.names), 'system')} of {count_of(len(self), 'sentence')}"
        if self._ways:
            summary += ", paired " + " and ".join(self._ways)
        counts = {
            ("pair", "with the sentence reworded"): self._reworded,
            ("graph", "missing"): sum(system.count(ABSENT) for system in self._systems),
            ("graph", "with no gold left out"): len(self._left_out),
        }
        notes = (f"{count_of(n, noun)} {note}" for (noun, note), n in counts.items() if n)
        return "; ".join([summary, *notes])


def _placed(rows: Rows, places: Rows, size: int) -> Rows:
    placed = array("q", [ABSENT]) * size
    for row, place in zip(rows, places, strict=True):
        if place != ABSENT:
            placed[place] = row
    return placed

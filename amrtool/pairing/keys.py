"""What records are compared by: their ids, their sentences and the words of their graphs."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from amrtool.corpus.fallback import is_failed_parse
from amrtool.corpus.files import Source, records_of
from amrtool.corpus.graph import lemma
from amrtool.corpus.record import Record
from amrtool.corpus.sentences import sentence_key
from amrtool.corpus.spool import Spool
from amrtool.corpus.syntax import composed

Rows = Sequence[int]  # records, by their numbers in the spool
ABSENT = -1  # the row of a record that is not there

# Two graphs confirm a pair if they share this much of their words (Dice's coefficient). Graphs of
# one sentence share about 0.8. Of neighbouring sentences' graphs, 2 to 5% reach this value.
CONFIRMING_OVERLAP = 0.55
# Every corpus has a few odd records, so some rules go by what more than this share of them show.
MAJORITY = 0.5

_WORD = re.compile(r'(?:/|:op\d+(?=\s*"))\s*"?([^\s()"~]+)')


def most(answers: Iterable[object]) -> bool:
    truths = list(map(bool, answers))
    return sum(truths) > MAJORITY * len(truths)


def _words(record: Record) -> frozenset[str]:
    """Return a graph's lemmas and names, even if its syntax is broken; none for a failed parse."""
    text = "" if is_failed_parse(record) else composed(record.graph_text).lower()
    return frozenset(map(lemma, _WORD.findall(text)))


class Keys:
    """`ids[row]` and `sentences[row]` are hashes, and 0 where the record has none."""

    def __init__(self, spool: Spool) -> None:
        self.spool, self.ids, self.sentences = spool, array("q"), array("q")
        self.words = lru_cache(maxsize=4096)(lambda row: _words(spool[row]))
        self._failures: dict[tuple[str, int, int], int] = {}

    def store(self, source: Source) -> Rows:
        return self.spool.extend(map(self._note, records_of(source)))

    def _note(self, record: Record) -> Record:
        row = len(self.ids)
        self.ids.append(hash(("id", composed(record.id))) if record.id else 0)
        self.sentences.append(hash(sentence_key(record.sentence or "")))
        # AMRBART gives every failure the id and sentence of its last one, so those are no keys.
        if is_failed_parse(record) and not record.is_placeholder:
            if (first := self._failures.setdefault((record.file, *self.of(row)), row)) != row:
                self.ids[row] = self.sentences[row] = self.ids[first] = self.sentences[first] = 0
        return record

    def of(self, row: int) -> tuple[int, int]:
        return self.ids[row], self.sentences[row]

    def same_sentence(self, one: int, other: int) -> bool:
        return self.sentences[one] == self.sentences[other] != 0

    def sentences_differ(self, one: int, other: int) -> bool:
        return 0 != self.sentences[one] != self.sentences[other] != 0

    def are_parsed(self, *rows: int) -> bool:
        return all(map(self.words, rows))

    def graphs_confirm(self, one: int, other: int) -> bool:
        words, others = self.words(one), self.words(other)
        return 2 * len(words & others) / (len(words) + len(others) or 1) >= CONFIRMING_OVERLAP

    def graphs_clash(self, one: int, other: int) -> bool:
        return self.words(one).isdisjoint(self.words(other)) and self.are_parsed(one, other)

    def may_pair(self, one: int, other: int) -> bool:
        """Whether a pair is confirmed, or has a failed parse and nothing against it."""
        if self.same_sentence(one, other) or self.graphs_confirm(one, other):
            return True
        return not (self.sentences_differ(one, other) or self.are_parsed(one, other))

    def lookalikes(self, rows: Rows, others: Rows) -> Iterator[tuple[int, int]]:
        """Yield pairs whose graphs confirm them, trying each word's first and last holder only."""
        holders: dict[str, list[int]] = {}
        for other in others if rows else ():
            for word in self.words(other):
                holders.setdefault(word, [other, other])[1] = other
        for row in rows if others else ():
            tried = {other for word in self.words(row) for other in holders.get(word, ())} - {row}
            yield from ((row, other) for other in sorted(tried) if self.graphs_confirm(row, other))

    def place(self, row: int) -> str:
        return f"{self.spool[row].file}:{self.spool[row].line}"

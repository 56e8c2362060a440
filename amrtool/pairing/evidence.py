"""What two records have in common: their keys, their sentences' letters and their graphs' words."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise

from amrtool.corpus.graph import lemma
from amrtool.corpus.spool import Spool, plain_sentence
from amrtool.corpus.syntax import composed

Rows = Sequence[int]  # records, by their numbers in the spool
Key = Callable[[int], int]

# Even the weakest parsers' graphs of one sentence share about 0.8 of their words, and graphs of
# neighbouring sentences under 0.2.
FITS = 0.55
ALIKE = 0.55  # the likeness of a sentence and its rewording
REWORDED, REWORDED_ELSEWHERE = 0.9, 1.3  # resemblance in the place left, and in any other
_NUMBERED = re.compile(r"(.*?)([0-9]{0,18})$")
_ESCAPE = re.compile(r"&\w+;|-[LR][RSC]B-")  # what tokenizers write for punctuation
_WORD = re.compile(r'(?:/|:op\d+(?=\s*"))\s*"?([^\s()"~]+)')
_FAILURES = ({"amr-empty"}, {"dog", "bark"})
_LONG_START = 25  # letters from which a sentence that begins another is that one, cut short


def sample(rows: Rows, size: int = 200) -> Rows:
    return rows[:: max(1, len(rows) // size) | 1]


def mostly_has(rows: Rows, key: Key) -> bool:
    some = sample(rows)
    return 2 * sum(1 for row in some if key(row)) >= len(some)


def dice(one: frozenset[str], other: frozenset[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)


class Evidence(Spool):
    def __init__(self) -> None:
        super().__init__()
        self.words = lru_cache(maxsize=4096)(self._words)
        self._letters = lru_cache(maxsize=2048)(self._read_letters)

    def _words(self, row: int) -> frozenset[str]:
        """Return a graph's lemmas and names, without parsing it; none for a failed parse."""
        record = self[row]
        words = frozenset(map(lemma, _WORD.findall(composed(record.text[record.start :]).lower())))
        return frozenset() if words in _FAILURES else words

    def _read_letters(self, row: int) -> tuple[str, frozenset[str]]:
        text = plain_sentence(_ESCAPE.sub("", composed(self[row].sentence or "")))[:300]
        return text, frozenset(text[at : at + 3] for at in range(max(1, len(text) - 2)))

    def opening_key(self, row: int) -> int:
        """Hash the start of a sentence, which survives its being cut short."""
        return self.sentence_key(row) and hash(self._letters(row)[0][:_LONG_START])

    def fit(self, one: int, other: int) -> float | None:
        """Return how much two graphs share, from 0 to 1, or None if either is a failed parse."""
        words, others = self.words(one), self.words(other)
        return dice(words, others) if words and others else None

    def may_fit(self, one: int, other: int) -> bool:
        return (fit := self.fit(one, other)) is None or fit >= FITS

    def clash(self, one: int, other: int) -> bool:
        """Whether two graphs of several words each have none in common."""
        words, others = self.words(one), self.words(other)
        return min(len(words), len(others)) > 1 and words.isdisjoint(others)

    def likeness(self, one: int, other: int) -> float | None:
        """Return how much two sentences share, from 0 to 1, or None if either is absent."""
        if not (self.sentence_key(one) and self.sentence_key(other)):
            return None
        (text, trigrams), (other_text, others) = self._letters(one), self._letters(other)
        short, long = sorted((text, other_text), key=len)
        return 1 if len(short) >= _LONG_START and long.startswith(short) else dice(trigrams, others)

    def resemblance(self, one: int, other: int) -> float:
        """Add up likeness and fit, for sentences that are at all alike. From 0.9, two records
        that stand in one place are one sentence, reworded."""
        likeness = self.likeness(one, other) or 0
        if likeness < ALIKE / 2:
            return 0
        fit = self.fit(one, other)
        return likeness + (0.4 if fit is None else fit)

    def recurs(self, one: int, other: int) -> bool:
        """Whether two records are of one sentence: by that, or else by their graphs and more."""
        if self.sentence_key(one) == self.sentence_key(other) != 0:
            return True
        fit = self.fit(one, other)
        if self.id_key(one) == self.id_key(other) != 0:
            return self.likeness(one, other) is None if fit is None else fit >= FITS
        if self.is_bare(one) or self.is_bare(other):
            return fit == 1
        return self.resemblance(one, other) >= REWORDED_ELSEWHERE

    def id_step(self, one: int, other: int) -> int | None:
        """Return 1 if two ids count on, as `doc.7` and `doc.9` do; 0 if they are the same and -1
        if they count back; None if they are of different series. No ids at all count as 0."""
        if self.id_key(one) == self.id_key(other):
            return 0
        (stem, number), (other_stem, following) = (
            _NUMBERED.findall(self[row].id or " ")[0] for row in (one, other)
        )
        if stem != other_stem or not (number and following):
            return None
        return (int(following) > int(number)) - (int(following) < int(number))

    def is_one_series(self, rows: Rows) -> bool:
        """Whether the ids count up throughout, as one system's do."""
        return all(self.id_step(*pair) == 1 for pair in pairwise(sample(rows, 1000)))

    def is_bare(self, row: int) -> bool:
        return not (self.id_key(row) or self.sentence_key(row))

    def graph_key(self, row: int) -> int:
        return hash(words) if (words := self.words(row)) else 0

    def place(self, row: int) -> str:
        return f"{self[row].file}:{self[row].line}"

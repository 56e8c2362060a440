"""Records kept on disk, with the evidence for pairing them, so that memory stays flat."""

import marshal
import re
import tempfile
from array import array
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from functools import lru_cache

from amrtool.corpus.record import Record, sentence_of
from amrtool.errors import AmrToolError

# The hash of a record's id or sentence, from its number in the spool; 0 where it has none.
Key = Callable[[int], int]

ABSENT = -1  # the number of a record that is not there
_OFFSET, _SIZE, _ID, _SENTENCE, _FIELDS = range(5)
_PAGE = 256  # index entries read at a time
_PUNCTUATION = re.compile(r"\W+")


def plain_sentence(sentence: str) -> str:
    """Reduce a sentence to what survives tokenizing."""
    return _PUNCTUATION.sub("", sentence).casefold() or sentence


class Spool:
    """The temporary files have no names, so nothing is left behind, however the process ends."""

    def __init__(self) -> None:
        self._texts, self._index = tempfile.TemporaryFile(), tempfile.TemporaryFile()  # noqa: SIM115
        self._count = 0
        self._page = lru_cache(maxsize=64)(self._read_page)

    def close(self) -> None:
        self._texts.close()
        self._index.close()

    def extend(self, records: Iterable[Record]) -> range:
        """Store records, and return their numbers."""
        first, offset = self._count, self._texts.seek(0, 2)
        self._index.seek(0, 2)
        for record in records:
            metadata, data = record.metadata, marshal.dumps(tuple(record))
            record_id, sentence = metadata.get("id"), sentence_of(metadata)
            keys = hash(record_id or ""), hash(plain_sentence(sentence or ""))
            try:
                self._index.write(array("q", (offset, len(data), *keys)))
                offset += self._texts.write(data)
            except OSError as error:
                raise AmrToolError(
                    f"{tempfile.gettempdir()}: {error.strerror}; set TMPDIR to a folder with room "
                    "for a copy of the input"
                ) from None
            self._count += 1
        self._page.cache_clear()
        return range(first, self._count)

    def _read_page(self, page: int) -> "array[int]":
        self._index.seek(page * _PAGE * _FIELDS * 8)
        return array("q", self._index.read(_PAGE * _FIELDS * 8))

    def _field(self, number: int, field: int) -> int:
        if number == ABSENT:
            return 0
        return self._page(number // _PAGE)[number % _PAGE * _FIELDS + field]

    def id_key(self, number: int) -> int:
        return self._field(number, _ID)

    def sentence_key(self, number: int) -> int:
        return self._field(number, _SENTENCE)

    def __getitem__(self, number: int) -> Record:
        self._texts.seek(self._field(number, _OFFSET))
        return Record(*marshal.loads(self._texts.read(self._field(number, _SIZE))))

    def likeness(self, first: int, second: int) -> float:
        """How much of two records' sentences is the same, from 0 to 1."""
        one, other = (plain_sentence(self[n].sentence or "")[:200] for n in (first, second))
        return SequenceMatcher(None, one, other, autojunk=False).ratio() if one and other else 0

"""Records kept on disk with their keys, so that memory stays flat."""

import marshal
import re
import tempfile
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache

from amrtool.corpus.record import Record, sentence_of
from amrtool.corpus.syntax import composed
from amrtool.errors import AmrToolError

ABSENT = -1  # the number of a record that is not there
_OFFSET, _SIZE, _ID, _SENTENCE, _WORDING, _FIELDS = range(6)
_PAGE = 256  # index entries read at a time
_PUNCTUATION = re.compile(r"\W+")


def plain_sentence(sentence: str) -> str:
    """Reduce a sentence to what survives tokenizing."""
    return _PUNCTUATION.sub("", sentence).casefold() or sentence.replace(" ", "")


@contextmanager
def _naming_the_folder() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.filename:  # it came from reading an input
            raise
        raise AmrToolError(
            f"{tempfile.gettempdir()}: {error.strerror}; set TMPDIR to a folder with room for a "
            "copy of the input"
        ) from None


class Spool:
    """The temporary files have no names, so nothing is left behind, however the process ends.

    A key is the hash of a record's id, of its sentence without case, spaces and punctuation, or of
    its wording, which keeps the punctuation. It is 0 where the record has none.
    """

    def __init__(self) -> None:
        self._texts, self._index = tempfile.TemporaryFile(), tempfile.TemporaryFile()  # noqa: SIM115
        self._count = 0
        self._page = lru_cache(maxsize=64)(self._read_page)

    def close(self) -> None:
        for file in (self._texts, self._index):
            with suppress(OSError):  # what could not be written is not wanted any more
                file.close()

    def extend(self, records: Iterable[Record]) -> range:
        """Store records, and return their numbers."""
        first, offset = self._count, self._texts.seek(0, 2)
        self._index.seek(0, 2)
        with _naming_the_folder():
            for record in records:
                metadata, data = record.metadata, marshal.dumps(tuple(record))
                sentence = sentence_of(metadata) or ""
                wording = composed(sentence).replace(" ", "").casefold()
                keys = (
                    hash(composed(metadata.get("id", ""))),
                    hash(plain_sentence(wording)),
                    hash(wording),
                )
                self._index.write(array("q", (offset, len(data), *keys)))
                offset += self._texts.write(data)
                self._count += 1
            self._texts.flush()
            self._index.flush()
        self._page.cache_clear()
        return range(first, self._count)

    def _read_page(self, page: int) -> "array[int]":
        self._index.seek(page * _PAGE * _FIELDS * 8)
        return array("q", self._index.read(_PAGE * _FIELDS * 8))

    def _field(self, number: int, field: int) -> int:
        return self._page(number // _PAGE)[number % _PAGE * _FIELDS + field]

    def id_key(self, number: int) -> int:
        return self._field(number, _ID)

    def sentence_key(self, number: int) -> int:
        return self._field(number, _SENTENCE)

    def wording_key(self, number: int) -> int:
        return self._field(number, _WORDING)

    def __getitem__(self, number: int) -> Record:
        self._texts.seek(self._field(number, _OFFSET))
        return Record(*marshal.loads(self._texts.read(self._field(number, _SIZE))))

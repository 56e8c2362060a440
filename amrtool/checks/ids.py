"""Find the ids that one file uses twice, in flat memory."""

import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from amrtool.checks.checker import Finding
from amrtool.checks.rule import WARNING
from amrtool.corpus.record import Record
from amrtool.errors import AmrToolError

if TYPE_CHECKING:
    import sqlite3

_HELD = 2000  # rows kept in memory
_SUMMARY = (
    "SELECT COUNT(*), SUM(uses > 1) FROM (SELECT COUNT(*) AS uses FROM ids WHERE {0} GROUP BY {1})"
)
_REPEATS = """SELECT id, line, col, record, first FROM ids JOIN
    (SELECT id, MIN(line) AS first, MIN(record) AS lead FROM ids GROUP BY id HAVING COUNT(*) > 1)
    USING (id) WHERE record > lead ORDER BY record"""


IdUse = tuple[str, int, int, int, int]  # an id, a hash of its sentence, its line, column and record


def id_use(record: Record) -> IdUse:
    name = record.id or ""
    offset = record.text.find(name, record.text.find("::id") + len("::id"))
    sentence = zlib.crc32((record.sentence or "").encode())  # the same in every process
    return name, sentence, *record.position(offset), record.number


class IdRegister:
    def __init__(self, file: str) -> None:
        self._rows: list[IdUse] = []
        self._database: sqlite3.Connection | None = None
        self._file = file

    def add(self, uses: list[IdUse], records_before: int) -> None:
        self._rows += [(a, b, c, d, record + records_before) for a, b, c, d, record in uses]
        if len(self._rows) >= _HELD:
            self._store()

    def _store(self) -> "sqlite3.Connection":
        import sqlite3

        try:
            if self._database is None:
                self._database = sqlite3.connect("")  # a temporary file that deletes itself
                self._database.execute("CREATE TABLE ids (id, sentence, line, col, record)")
            self._database.executemany("INSERT INTO ids VALUES (?, ?, ?, ?, ?)", self._rows)
        except sqlite3.OperationalError as error:
            raise AmrToolError(
                f"cannot store the ids: {error}; set TMPDIR to a folder with more space"
            ) from None
        self._rows.clear()
        return self._database

    def close(self) -> Iterator[Finding]:
        """Yield the repeats, unless so much recurs that the file is a stream of candidates."""
        if self._database is None and len({row[0] for row in self._rows}) == len(self._rows):
            return
        database, self._database = self._store(), None
        ids, repeated = database.execute(_SUMMARY.format("true", "id")).fetchone()
        if repeated:
            sentences, again = database.execute(_SUMMARY.format("sentence", "sentence")).fetchone()
            is_stream = 2 * again >= sentences if sentences else 2 * repeated >= ids
            for name, line, column, record, first in (
                () if is_stream else database.execute(_REPEATS)
            ):
                message = f"{name} is also the id of the record on line {first}"
                where = (self._file, line, column, record, name)
                yield Finding(*where, "repeated-id", WARNING, message, len(name), name)
        database.close()

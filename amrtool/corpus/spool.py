"""Records kept on disk, so that memory does not grow with their text."""

import marshal
import tempfile
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from amrtool.corpus.record import Record
from amrtool.errors import AmrToolError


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
    """The temporary file has no name, so nothing is left behind, however the process ends."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._offsets = array("q", [0])

    def close(self) -> None:
        with suppress(OSError):  # what could not be written is not wanted any more
            self._file.close()

    def extend(self, records: Iterable[Record]) -> range:
        """Store records, and return their numbers."""
        first = len(self._offsets) - 1
        self._file.seek(0, 2)
        with _naming_the_folder():
            for record in records:
                size = self._file.write(marshal.dumps(record.__reduce__()[1]))
                self._offsets.append(self._offsets[-1] + size)
            self._file.flush()
        return range(first, len(self._offsets) - 1)

    def __getitem__(self, number: int) -> Record:
        start, stop = self._offsets[number : number + 2]
        self._file.seek(start)
        return Record(*marshal.loads(self._file.read(stop - start)))

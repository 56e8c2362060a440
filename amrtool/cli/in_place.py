"""`--in-place`: rewrite each file that changes, once the whole of it is ready."""

import io
import os
from collections.abc import Sequence

from amrtool.checks.audit import Verdict
from amrtool.corpus.writing import atomic_text
from amrtool.errors import AmrToolError
from amrtool.render.findings import RecordWriter


def rewritable(files: Sequence[str], output: str | None) -> list[str]:
    """Return each file once, however many names it has."""
    if output:
        raise AmrToolError("-o cannot be used with --in-place or --check")
    for file in files:
        if file == "-" or (os.path.exists(file) and not os.path.isfile(file)):
            raise AmrToolError(f"{file}: only files and folders can be rewritten")
    first_names: dict[str, str] = {}
    for file in files:
        first_names.setdefault(os.path.realpath(file), file)
    return list(first_names.values())


def rewrite(path: str, text: str) -> None:
    with atomic_text(path) as out:
        out.write(text)


class FixedFiles:
    """Takes the verdicts of `check --fix`, file after file."""

    def __init__(self) -> None:
        self._file, self._text, self._is_changed = "", io.StringIO(), False
        self._writer = RecordWriter(self._text, verbatim=True)

    def add(self, verdict: Verdict) -> None:
        if verdict.record.file != self._file:
            self.finish_file()
            self._file, self._text, self._is_changed = verdict.record.file, io.StringIO(), False
            self._writer = RecordWriter(self._text, verbatim=True)
        self._writer.write(verdict.record)
        self._is_changed |= bool(verdict.changes)

    def finish_file(self) -> None:
        if self._is_changed:
            rewrite(self._file, self._text.getvalue())

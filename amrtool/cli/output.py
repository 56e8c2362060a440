"""The one rule for output files.

An output is never an input, unless the command rewrites that one file in the same format. A report
never replaces graphs, as it would when its name is left out before a wildcard.
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import IO

from amrtool.cli.files import name_and_path
from amrtool.corpus.files import STDIN
from amrtool.corpus.folders import files_in
from amrtool.errors import AmrToolError

# Metadata or a graph, also inside a table's cell or a JSON string.
_GRAPH = (
    rb"(?m)^\W{0,4}#+ *::\w|\([^\s()]+ / [^\s()]+\)|\(\s*[^\s()]+\s*/\s*[^\s()]+(\s|\\[nrt])+:\w"
)
# Our own reports quote graphs: those with a signature, SARIF, and the explanations of rules.
_OUR_REPORT = rb'smatch\|triples:|\A\{"\$schema"|\A### '


def open_output(
    path: str | None,
    files: list[str] | None,
    *other_inputs: str | None,
    is_report: bool = False,
    is_rewrite: bool = False,
) -> AbstractContextManager[IO[str]]:
    """Open standard output, or a file that is replaced only once the work is done."""
    inputs = files or [STDIN]
    if is_rewrite and path and len(inputs) == 1:
        inputs = []
    require_safe(path, [*inputs, *other_inputs], is_report)
    if path is None or path in (STDIN, "/dev/stdout"):
        if sys.stdout is None:
            raise AmrToolError("standard output is closed; name a file with -o")
        return nullcontext(sys.stdout)
    from amrtool.corpus.writing import atomic_text

    return atomic_text(path)


def require_safe(path: str | None, inputs: Iterable[str | None], is_report: bool) -> None:
    target, name = _identity(path or STDIN, 1), path or "standard output"
    if target and any(_identity(own, 0) == target for own in _files(inputs)):
        raise AmrToolError(
            f"{name}: this is also an input, so give the output another name; only `check --fix` "
            "and `format` can rewrite one PENMAN file with -o"
        )
    if is_report and path and _holds_graphs(path):
        raise AmrToolError(f"{name}: a report would replace these graphs; give it another name")


def _files(inputs: Iterable[str | None]) -> Iterator[str]:
    for name in filter(None, inputs):
        with suppress(AmrToolError):  # a folder may hold frames, and no graphs
            yield from files_in(name_and_path(name)[1])


def _identity(path: str, standard: int) -> object:
    """Return what two names of one file have in common; None for a pipe or a device."""
    name = standard if path == STDIN else path
    with suppress(OSError):
        found = os.stat(name)
        return (found.st_dev, found.st_ino) if os.path.isfile(name) else None
    return None if path == STDIN else os.path.realpath(path)


def _holds_graphs(path: str) -> bool:
    import gzip

    from amrtool.corpus.writing import is_stream

    with suppress(OSError, EOFError):
        if not is_stream(path):
            with gzip.open(path) if path.endswith(".gz") else open(path, "rb") as file:
                head = file.read(1 << 20).replace(b"\0", b"")  # so that UTF-16 reads as ASCII
            return bool(re.search(_GRAPH, head)) and not re.search(_OUR_REPORT, head)
    return False

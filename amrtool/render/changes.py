"""Added, removed and edited records, for `score --diff --all`."""

from collections.abc import Iterable
from typing import IO

from amrtool.metrics.changes import Change
from amrtool.render.terminal import printable


def write_changes(out: IO[str], changes: Iterable[Change]) -> None:
    for kind, old, new in changes:
        out.write(f"\n{'sentence' if kind == 'edited' else 'record'} {kind}\n")
        for sign, record in (("-", old), ("+", new)):
            if record:
                text = record.sentence or " ".join(record.graph_text.split())
                out.write(printable(f"  {sign} {record.place()}: {text}") + "\n")

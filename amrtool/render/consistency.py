"""The report of `check --consistency`."""

import json
from dataclasses import asdict
from itertools import combinations
from typing import IO

from amrtool.checks.consistency import Concordance, Conflict, ConflictKind
from amrtool.render.terminal import printable
from amrtool.words import count_of

_TITLES: dict[ConflictKind, tuple[str, str]] = {
    "sentence": ("sentence", "with different graphs"),
    "type": ("name", "with different types"),
    "wiki": ("name", "with different :wiki"),
    "repeat": ("record", "repeated"),
    "duplicate": ("sentence", "used more than once"),
    "id": ("id", "with different sentences"),
}
_FEW_INPUTS = 5  # up to so many, pairs that share nothing are listed too


def write_consistency(out: IO[str], concordance: Concordance, as_json: bool) -> str:
    """Write the conflicts, and return a summary."""
    totals = []
    _write_shared(out, concordance, as_json)
    for kind, (noun, how) in _TITLES.items():
        conflicts = list(concordance.conflicts(kind))
        for conflict in conflicts:
            out.write(_json(conflict) if as_json else _text(conflict, f"{noun} {how}"))
        totals.append(f"{count_of(len(conflicts), noun)} {how}")
    out.flush()
    return f"{count_of(concordance.graphs, 'graph')}: {', '.join(totals)}"


def _write_shared(out: IO[str], concordance: Concordance, as_json: bool) -> None:
    shared = concordance.shared_sentences()
    if len(concordance.inputs) <= _FEW_INPUTS:
        shared.update(dict.fromkeys(combinations(concordance.inputs, 2), 0))
    for (one, other), count in shared.most_common():
        if as_json:
            out.write(json.dumps({"kind": "shared", "inputs": [one, other], "count": count}) + "\n")
        else:
            out.write(printable(f"{one} and {other} share {count_of(count, 'sentence')}") + "\n")


def _json(conflict: Conflict) -> str:
    readings = list(map(asdict, conflict.readings))
    return json.dumps(conflict._asdict() | {"readings": readings}) + "\n"


def _text(conflict: Conflict, title: str) -> str:
    lines = [f"{title}: {conflict.subject}"]
    for reading in conflict.readings:
        places = ", ".join(reading.places) + (
            ", ..." if reading.count > len(reading.places) else ""
        )
        lines.append("  ".join(filter(None, [f"{reading.count:6,}", reading.label, places])))
    return "".join(printable(line) + "\n" for line in lines)

"""Small changes to a graph's text that leave the rest of it as it was."""

from dataclasses import replace
from typing import NamedTuple

from amrtool.corpus.record import Record
from amrtool.corpus.syntax import without_comments

ROLE, VARIABLE, LABEL, VALUE, DROP = "role", "variable", "label", "value", "drop"


class Edit(NamedTuple):
    """Change a branch; -1 is the root.

    ROLE replaces its role, VARIABLE that of its node, and LABEL its constant or its node's
    concept. VALUE replaces its whole target and
    DROP removes it, neither of which may be a node with branches of its own.
    """

    branch: int
    part: str
    text: str = ""


def apply_edits(record: Record, edits: list[Edit]) -> Record:
    """Apply edits, of which no two may concern the same branch."""
    text, at = record.text, record.positions()
    spans = {ROLE: at.role, VARIABLE: at.variable, LABEL: at.label}
    bare = without_comments(text, record.start)
    pieces, done = [], 0
    for branch, part, replacement in sorted(edits):
        begin, end = spans.get(part, at.target)(branch)
        if part == DROP:
            space = begin = at.role(branch)[0]
            while bare[space - 1].isspace():
                space -= 1
            if text[space:begin].isspace():  # else a comment stands between, and needs its line end
                begin = space
            replacement = "" if bare[end] == ")" or bare[end].isspace() else " "
        elif part == VALUE:  # the old label's alignment mark goes to the new first label
            head, role, rest = (
                replacement.partition(" :") if replacement[0] == "(" else (replacement, "", "")
            )
            gap = "" if bare[begin - 1].isspace() else " "
            replacement = gap + head + at.alignment(at.label(branch)) + role + rest
        pieces += [text[done:begin], replacement]
        done = end
    return replace(record, text="".join(pieces) + text[done:])

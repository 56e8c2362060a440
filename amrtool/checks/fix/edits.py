"""Small changes to a graph's text that leave the rest of it as it was."""

from typing import NamedTuple

from amrtool.corpus.record import Record
from amrtool.corpus.syntax import steps, without_comments

ROLE, VARIABLE, LABEL, VALUE, DROP = "role", "variable", "label", "value", "drop"
_GROUPS = {ROLE: 1, VARIABLE: 2, LABEL: 3}  # of a step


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
    text, parts = record.text, steps(record.text, record.start)
    bare = without_comments(text, record.start)
    pieces, done = [], 0
    for branch, part, replacement in sorted(edits):
        step = parts[branch + 1]
        if part in _GROUPS:
            begin, end = step.span(_GROUPS[part])
        else:
            end = bare.index(")", step.start(4)) + 1 if step[2] else step.start(4)
            begin = bare.rindex("(", 0, step.start(2)) if step[2] else step.start(3)
        if part == DROP:
            begin = step.start()
            space = begin
            while bare[space - 1].isspace():
                space -= 1
            if text[space:begin].isspace():  # else a comment stands between, and needs its line end
                begin = space
            replacement = "" if bare[end] == ")" or bare[end].isspace() else " "
        elif part == VALUE:
            alignment = text[step.end(3) : step.start(4)]  # it goes to the new first label
            head, role, rest = (
                replacement.partition(" :") if replacement[0] == "(" else (replacement, "", "")
            )
            replacement = " " * (not bare[begin - 1].isspace()) + head + alignment + role + rest
        pieces += [text[done:begin], replacement]
        done = end
    return record._replace(text="".join(pieces) + text[done:])

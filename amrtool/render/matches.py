"""A record that `grep` found, for a terminal or as one line."""

from amrtool.corpus.pattern import Match
from amrtool.corpus.record import Record
from amrtool.render.terminal import printable


def highlighted(record: Record, match: Match | None) -> str:
    """Return a record for a terminal: its control characters spelled out, and the match in red."""

    def safe(text: str) -> str:
        return "\n".join(map(printable, text.expandtabs(4).split("\n")))

    spans = []
    if match:
        at, branches = record.positions(), record.graph().branches
        spans += [*map(at.concept, match.nodes), *map(at.role, match.edges)]
        spans += (at.label(edge) for edge in match.edges if isinstance(branches[edge][2], str))
    text, done = "", 0
    for begin, end in sorted(spans):
        text += f"{safe(record.text[done:begin])}\033[1;31m{safe(record.text[begin:end])}\033[0m"
        done = end
    return (text + safe(record.text[done:])).lstrip("\n").rstrip() + "\n\n"


def located(record: Record, match: Match | None) -> str:
    """Return `FILE:LINE:TEXT` for the line where the match, or else the graph, begins."""
    offset = record.start
    if match:
        at = record.positions()
        offset = min([*map(at.concept, match.nodes), *map(at.role, match.edges)])[0]
    line = record.position(offset)[0]
    text = record.text.split("\n")[line - record.line]
    return printable(f"{record.file}:{line}:{text.expandtabs(4)}") + "\n"

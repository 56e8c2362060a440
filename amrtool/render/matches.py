"""A record that `grep` found, for a terminal."""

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

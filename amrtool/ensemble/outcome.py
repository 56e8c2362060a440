"""What an ensembler makes of one sentence."""

from typing import NamedTuple

from amrtool.corpus.record import Record


class Outcome(NamedTuple):
    """`record` is None where a filter left the sentence out.

    `problems` are located messages about its inputs, and `events` things worth counting.
    """

    record: Record | None
    problems: list[str]
    events: list[str]


def show_agreement(agreement: float | None) -> str:
    return "n/a" if agreement is None else f"{agreement:.2f}"

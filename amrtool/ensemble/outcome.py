"""What an ensembler makes of one sentence."""

from typing import TYPE_CHECKING, NamedTuple

from amrtool.corpus.record import Record

if TYPE_CHECKING:
    from amrtool.ensemble.pool import CandidatePool

BELOW_AGREEMENT = "below --min-agreement, left out"
SEEN = "from the voter's own training sentences, which score too high to report"
SEEN_KEY = "voter-trained-on"
DOUBTED = "below --min-confidence, left out"


class Outcome(NamedTuple):
    """`record` is None where a filter left the sentence out.

    `problems` are located messages about its inputs, and `events` things worth counting.
    """

    record: Record | None
    problems: list[str]
    events: list[str]

    @classmethod
    def of(cls, pool: "CandidatePool", record: Record | None, events: list[str]) -> "Outcome":
        fallback = ["fallback graph(s) ignored" for _ in pool.fallback]
        restored = ["candidate(s) with their syntax restored" for _ in pool.restored]
        return cls(record, pool.problems, events + fallback + restored)


def show_agreement(agreement: float | None) -> str:
    return "n/a" if agreement is None else f"{agreement:.2f}"

"""What `select` and `merge` share: writing the outcomes and the summary."""

from collections import Counter
from collections.abc import Iterable
from typing import IO

from amrtool.cli.console import progress, say, say_about_record
from amrtool.ensemble.outcome import Outcome
from amrtool.words import count_of


def write_outcomes(out: IO[str], outcomes: Iterable[Outcome], total: int | None, verb: str) -> None:
    """Write the records, say each problem as it comes, and end with the counts."""
    events: Counter[str] = Counter()
    written = problems = 0
    for outcome in progress(outcomes, verb, total, beside=out):
        for problem in outcome.problems:
            say_about_record(problem)
        problems += len(outcome.problems)
        events.update(outcome.events)
        if outcome.record:
            out.write(str(outcome.record))
            written += 1
    out.flush()
    parts = [f"{count_of(written, 'graph')} {verb}"]
    parts += [f"{count:,} {event}" for event, count in sorted(events.items())]
    if problems:
        parts.append(f"{count_of(problems, 'input record')} could not be used")
    say("; ".join(parts))

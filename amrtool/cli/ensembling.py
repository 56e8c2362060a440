"""What `select` and `merge` share: weights, writing the outcomes, and the summary."""

from collections import Counter
from collections.abc import Iterable
from typing import IO

from amrtool.checks.checker import Checker
from amrtool.cli.console import progress, say
from amrtool.corpus.pairing import Pairing
from amrtool.ensemble.outcome import Outcome
from amrtool.words import count_of


def system_weights(
    given: str, pairing: Pairing, checker: Checker, jobs: int | None
) -> list[float] | None:
    from amrtool.ensemble.reliability import MIN_SAMPLE, resolve_weights

    weights = resolve_weights(given, pairing, checker, jobs)
    if weights:
        say(
            "weights: "
            + ", ".join(f"{n} {w:.2f}" for n, w in zip(pairing.names, weights, strict=True))
        )
    elif given == "auto" and len(pairing.names) > 1:
        say(f"weights: equal, as fewer than {MIN_SAMPLE} sentences say too little")
    return weights


def write_outcomes(out: IO[str], outcomes: Iterable[Outcome], total: int | None, verb: str) -> None:
    """Write the records, say each problem as it comes, and end with the counts."""
    events: Counter[str] = Counter()
    written = problems = 0
    for outcome in progress(outcomes, verb, total, beside=out):
        for problem in outcome.problems:
            say(problem)
        problems += len(outcome.problems)
        events.update(outcome.events)
        if outcome.record:
            out.write(str(outcome.record))
            written += 1
    out.flush()
    parts = [f"{count_of(written, 'graph')} {verb}"]
    parts += [f"{count:,} {event}" for event, count in sorted(events.items())]
    parts += [f"{count_of(problems, 'input record')} could not be used"] * (problems > 0)
    say("; ".join(parts))

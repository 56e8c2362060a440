"""Find the records that contain a pattern."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from amrtool.corpus.files import Source, records_of
from amrtool.corpus.pattern import Match, Pattern
from amrtool.corpus.record import Record
from amrtool.errors import AmrToolError
from amrtool.parallel import ordered_map
from amrtool.pipelines.validation import require_between


@dataclass(kw_only=True)
class GrepOptions:
    pattern: Pattern
    invert: bool = False
    jobs: int | None = None

    def __post_init__(self) -> None:
        require_between("jobs", self.jobs, 1)


class Searched(NamedTuple):
    """A record that cannot be read has a `problem`, and matches nothing."""

    record: Record
    match: Match | None
    problem: str | None = None


def run(sources: Sequence[Source], options: GrepOptions) -> Iterator[Searched]:
    """Yield the records that were searched: with `invert` all, else those that might match."""
    pattern = options.pattern
    records = (record for source in sources for record in records_of(source))
    wanted = records if options.invert else filter(pattern.may_be_in, records)
    return ordered_map(partial(_search, pattern), wanted, options.jobs)


def _search(pattern: Pattern, record: Record) -> Searched:
    if not pattern.may_be_in(record):
        return Searched(record, None)
    if record.error:
        return Searched(record, None, record.problem)
    try:
        return Searched(record, pattern.search(record.graph()))
    except AmrToolError as error:
        raise AmrToolError(f"{record.place()}: {error}") from None

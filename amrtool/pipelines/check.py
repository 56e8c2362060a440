"""Check a corpus, and mend it on request."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice, repeat
from typing import NamedTuple

from amrtool.checks.audit import Auditor, Job, Verdict
from amrtool.checks.baseline import Baseline, BaselineUpdate
from amrtool.checks.checker import Checker, Finding
from amrtool.checks.conventions import SAMPLE, Convention, find_conventions
from amrtool.checks.gate import Gate
from amrtool.choices import Profile
from amrtool.corpus.files import FileName, Source, records_of
from amrtool.corpus.record import Record
from amrtool.errors import AmrToolError
from amrtool.pipelines.options import Options
from amrtool.pipelines.validation import require_choice


@dataclass(kw_only=True)
class CheckOptions(Options):
    """`measure` adds each graph's size to its verdict."""

    profile: Profile = "default"
    select: Sequence[str] = ()
    frames: Sequence[FileName] = ()
    strict: bool = False
    max_invalid: int | str = 0
    baseline: FileName | None = None
    update_baseline: bool = False
    fix: bool = False
    unsafe_fixes: bool = False
    measure: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("profile", self.profile, Profile)
        self.select = [self.select] if isinstance(self.select, str) else self.select
        self.frames = [self.frames] if isinstance(self.frames, str | os.PathLike) else self.frames
        if self.unsafe_fixes and not self.fix:
            raise AmrToolError("--unsafe-fixes goes with --fix")
        if self.fix and self.profile == "paper":
            raise AmrToolError("the paper profile has no fixes; it is for comparing with the paper")
        if self.update_baseline and not self.baseline:
            raise AmrToolError("--update-baseline goes with --baseline FILE")
        if self.update_baseline and self.shard:
            raise AmrToolError("--update-baseline needs the whole corpus, not a --shard")

    def checker(self) -> Checker:
        frames = None
        if self.frames:
            from amrtool.checks.frames import read_frames

            frames = read_frames(self.frames)
        return Checker(self.profile, self.select, self.ignore, frames, self.dialect)

    def gate(self) -> Gate:
        baseline = None
        if self.baseline:
            baseline = (BaselineUpdate if self.update_baseline else Baseline)(self.baseline)
        return Gate(self.strict, str(self.max_invalid), baseline)


class Checking(NamedTuple):
    """Each result comes with those of its findings that the baseline does not excuse. The rest is
    whole once they have all been read."""

    results: Iterator[tuple[Verdict | Finding, list[Finding]]]
    gate: Gate
    conventions: list[tuple[str, Convention]]  # with the file that has each


def run(sources: Sequence[Source], options: CheckOptions) -> Checking:
    gate, checker = options.gate(), options.checker()
    auditor = Auditor(checker, options.fix, options.unsafe_fixes, options.measure)
    conventions: list[tuple[str, Convention]] = []

    def judged(head: list[Record]) -> set[str]:
        found = find_conventions(head, checker)
        conventions.extend((head[0].file, convention) for convention in found)
        return {convention.rule for convention in found}

    def jobs_of(source: Source) -> Iterator[Job]:
        """Only the repair must know a file's conventions before it starts."""
        records, head = records_of(source), list[Record]()
        if options.unsafe_fixes:
            head += islice(records, SAMPLE)
            yield from zip(chain(head, records), repeat(judged(head)))
            return
        for record in islice(records, SAMPLE):
            head.append(record)
            yield record, ()
        judged(head)
        yield from zip(records, repeat(()))

    def results() -> Iterator[tuple[Verdict | Finding, list[Finding]]]:
        jobs = chain.from_iterable(map(jobs_of, sources))
        for result in auditor.audit(_shard(jobs, options) if options.shard else jobs, options.jobs):
            yield result, gate.admit(result)
        if isinstance(gate.baseline, BaselineUpdate):
            gate.baseline.save()

    return Checking(results(), gate, conventions)


def _shard(jobs: Iterable[Job], options: Options) -> Iterator[Job]:
    """A stream has to be spooled to learn its length."""
    from amrtool.corpus.spool import Spool

    spared: dict[str, Collection[str]] = {}

    def records() -> Iterator[Record]:
        for record, rules in jobs:
            spared[record.file] = rules
            yield record

    with closing(Spool()) as spool:
        for record in map(spool.__getitem__, options.rows(len(spool.extend(records())))):
            yield record, spared[record.file]

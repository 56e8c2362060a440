"""Check a corpus, and mend it on request."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

from amrtool.checks.audit import Auditor, Verdict
from amrtool.checks.checker import Checker, Finding
from amrtool.checks.gate import Gate
from amrtool.choices import Profile
from amrtool.corpus.files import FileName, Source, records_of
from amrtool.corpus.record import Record
from amrtool.errors import AmrToolError
from amrtool.pipelines.options import Options, require_choice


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
        return Checker(self.profile, self.select, self.ignore, frames)

    def gate(self) -> Gate:
        known = None
        if path := self.baseline:
            from amrtool.checks.baseline import Baseline

            if not self.update_baseline or (os.path.exists(path) and os.path.getsize(path)):
                known = Baseline.load(path)  # also so that nothing else is ever overwritten
            known = Baseline() if self.update_baseline else known
        return Gate(self.strict, str(self.max_invalid), known, self.update_baseline)


class Checking(NamedTuple):
    """Each result comes with those of its findings that the baseline does not excuse. `gate` has
    the counts once they have all been read."""

    results: Iterator[tuple[Verdict | Finding, list[Finding]]]
    gate: Gate


def run(sources: Sequence[Source], options: CheckOptions) -> Checking:
    gate, checker = options.gate(), options.checker()
    auditor = Auditor(checker, options.fix, options.unsafe_fixes, options.measure)
    records: Iterable[Record] = (record for source in sources for record in records_of(source))

    def results() -> Iterator[tuple[Verdict | Finding, list[Finding]]]:
        wanted = _shard(records, options) if options.shard else records
        for result in auditor.audit(wanted, options.jobs):
            yield result, gate.admit(result)
        if gate.baseline and options.baseline and options.update_baseline:
            gate.baseline.save(options.baseline)

    return Checking(results(), gate)


def _shard(records: Iterable[Record], options: Options) -> Iterator[Record]:
    """A stream has to be spooled to learn its length."""
    from amrtool.corpus.spool import Spool

    with closing(Spool()) as spool:
        yield from map(spool.__getitem__, options.rows(len(spool.extend(records))))

"""Check a corpus, and fix it on request."""

import os
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, islice, tee
from typing import NamedTuple

from amrtool.checks.audit import Auditor, RecordBatch, Verdict
from amrtool.checks.baseline import Baseline, BaselineUpdate
from amrtool.checks.checker import Checker, Finding
from amrtool.checks.conventions import MIN_GRAPHS, SAMPLE, Convention, find_conventions
from amrtool.checks.gate import Gate
from amrtool.checks.ids import IdRegister
from amrtool.choices import Profile
from amrtool.corpus.chunks import Chunk
from amrtool.corpus.files import (
    FileName,
    Source,
    display_name,
    penman_chunks,
    read_blocks,
    records_of,
)
from amrtool.corpus.folders import files_in, is_folder
from amrtool.corpus.record import Record
from amrtool.errors import AmrToolError
from amrtool.parallel import ordered_map
from amrtool.pipelines.options import Options
from amrtool.pipelines.validation import require_choice

_BATCH, _HEAD_BATCHES = 64, 32  # records in a batch that is no chunk; batches that hold a SAMPLE


@dataclass(kw_only=True)
class CheckOptions(Options):
    """`keep_all` gives clean records a verdict too, and `measure` adds each graph's size."""

    profile: Profile = "default"
    select: Sequence[str] = ()
    frames: Sequence[FileName] = ()
    strict: bool = False
    max_invalid: int | str = 0
    baseline: FileName | None = None
    update_baseline: bool = False
    fix: bool = False
    unsafe_fixes: bool = False
    keep_all: bool = False
    measure: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("profile", self.profile, Profile)
        self.select = [self.select] if isinstance(self.select, str) else self.select
        self.frames = [self.frames] if isinstance(self.frames, str | os.PathLike) else self.frames
        if self.unsafe_fixes and not self.fix:
            raise AmrToolError("--unsafe-fixes needs --fix")
        if self.fix and self.profile == "paper":
            raise AmrToolError("the paper profile has no fixes; it is for comparing with the paper")
        if self.update_baseline and not self.baseline:
            raise AmrToolError("--update-baseline needs --baseline FILE")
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
    """Each result comes with those of its findings that are not in the baseline. The rest is
    complete once they have all been read."""

    results: Iterator[tuple[Verdict | Finding, list[Finding]]]
    gate: Gate
    conventions: list[tuple[str, Convention]]  # with the file that has each


@dataclass(eq=False)
class _File:
    """`head` gathers its first batches, which show its conventions."""

    name: str
    batches: Iterator[Iterable[Record]]
    conventions: Collection[str] = ()
    head: list[Iterable[Record]] = field(default_factory=list)


def run(sources: Sequence[Source], options: CheckOptions) -> Checking:
    gate, checker = options.gate(), options.checker()
    keep_all = options.keep_all or options.measure or options.update_baseline
    auditor = Auditor(checker, options.fix, options.unsafe_fixes, options.measure, keep_all)
    conventions: list[tuple[str, Convention]] = []
    in_work: deque[_File] = deque()  # the file of each batch

    def batches() -> Iterator[RecordBatch]:
        repair_checker = checker if options.unsafe_fixes else None
        files = (_open(source, repair_checker) for source in _each_file(sources))
        for file in _shard(files, options) if options.shard else files:
            for records in file.batches:
                if len(file.head) < _HEAD_BATCHES:
                    file.head.append(records)
                in_work.append(file)
                yield RecordBatch(records, file.conventions)

    def results() -> Iterator[tuple[Verdict | Finding, list[Finding]]]:
        audits = ordered_map(auditor, batches(), options.jobs)
        for file, own in groupby(audits, lambda _: in_work.popleft()):
            ids, graphs, before = IdRegister(file.name), 0, gate.rules.copy()
            for audit in own:
                offset = graphs if isinstance(file.head[0], Chunk) else 0
                ids.add(audit.ids, offset)
                for verdict in audit.verdicts:
                    yield verdict, gate.admit(verdict.moved_on(offset))
                graphs += audit.graphs
            if not graphs:
                raise AmrToolError(f"{file.name}: no graphs")
            gate.graphs += graphs
            yield from ((finding, gate.admit(finding)) for finding in ids.close())
            if often := {rule for rule, n in (gate.rules - before).items() if n >= MIN_GRAPHS}:
                found = _conventions(file.head, checker.without(checker.graph_rules - often))
                conventions.extend((file.name, convention) for convention in found)
        if isinstance(gate.baseline, BaselineUpdate):
            gate.baseline.save()

    return Checking(results(), gate, conventions)


def _each_file(sources: Iterable[Source]) -> Iterator[Source]:
    for source in sources:
        yield from files_in(str(source)) if is_folder(source) else [source]


def _conventions(batches: Iterable[Iterable[Record]], checker: Checker) -> list[Convention]:
    return find_conventions(islice(chain.from_iterable(batches), SAMPLE), checker)


def _open(source: Source, repair_checker: Checker | None) -> _File:
    """Only the repair must know a file's conventions before it starts."""
    if isinstance(source, str | os.PathLike):
        file = _File(name := display_name(source), penman_chunks(read_blocks(source), name))
    else:
        first = next(records := records_of(source))
        file = _File(first.file, _batched(chain([first], records)))
    if repair_checker:
        file.batches, ahead = tee(file.batches)
        file.conventions = {found.rule for found in _conventions(ahead, repair_checker)}
    return file


def _batched(records: Iterator[Record]) -> Iterator[list[Record]]:
    """A bare graph stays beside a record with metadata, of which it may be a stray part."""
    batch: list[Record] = []
    for record in records:
        if len(batch) >= _BATCH and (record.metadata or not batch[-1].metadata):
            yield batch
            batch = []
        batch.append(record)
    yield batch


def _shard(files: Iterable[_File], options: Options) -> Iterator[_File]:
    """A stream has to be spooled to learn its length."""
    from amrtool.corpus.spool import Spool

    with closing(Spool()) as spool:
        stored = [(file, spool.extend(_numbered(file))) for file in files]
        wanted = options.rows(stored[-1][1].stop)
        for file, rows in stored:
            if own := range(max(rows.start, wanted.start), min(rows.stop, wanted.stop)):
                yield _File(file.name, _batched(map(spool.__getitem__, own)), file.conventions)


def _numbered(file: _File) -> Iterator[Record]:
    number = 0
    for number, record in enumerate(chain.from_iterable(file.batches), start=1):
        yield replace(record, number=number)
    if not number:
        raise AmrToolError(f"{file.name}: no graphs")

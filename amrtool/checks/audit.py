"""Check a corpus record by record, mending on request."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from amrtool.checks.checker import WAIVER, Checker, Finding, finding_at
from amrtool.checks.ids import IdRegister
from amrtool.checks.rule import ERROR
from amrtool.corpus.graph import Graph
from amrtool.corpus.record import Record
from amrtool.parallel import ordered_map

Job = tuple[Record, Collection[str]]  # with the rules that its corpus breaks by convention


class Shape(NamedTuple):
    nodes: int
    edges: int  # attributes included
    depth: int
    reentrancies: int  # mentions of a node beyond its definition

    @classmethod
    def of(cls, graph: Graph) -> "Shape":
        nodes, links = len(graph.concepts), sum(isinstance(t, int) for _, _, t in graph.edges)
        return cls(nodes, len(graph.edges), max(graph.depths()), links - nodes + 1)


class Verdict(NamedTuple):
    """A record as mended, what is still wrong with it, and what was changed."""

    record: Record
    metadata: dict[str, str]
    findings: list[Finding]
    changes: list[Finding]
    shape: Shape | None

    @property
    def valid(self) -> bool:
        return not fails(self.findings)


def fails(findings: Iterable[Finding], strict: bool = False) -> bool:
    return any(strict or finding.severity == ERROR for finding in findings)


@dataclass(frozen=True)
class Auditor:
    checker: Checker
    fixes: bool = False
    unsafe: bool = False
    measure: bool = False

    def __call__(self, job: Job) -> Verdict:
        record, spared = job
        findings = self.checker.check(record)
        changes: list[Finding] = []
        if self.fixes and findings:
            from amrtool.checks.fix.mend import fix_record, repair_record

            if self.unsafe:
                record, changes = repair_record(record, self.checker, spared)
            else:
                record, changes = fix_record(record, self.checker)
            if changes:
                findings = self.checker.check(record)
        shape = Shape.of(record.graph()) if self.measure and not record.error else None
        return Verdict(record, record.metadata, findings, changes, shape)

    def audit(self, records: Iterable[Job], jobs: int | None = None) -> Iterator[Verdict | Finding]:
        """Yield a verdict on each record and, after each file, any findings on the whole of it."""
        watch_ids = "repeated-id" in self.checker.rules
        ids, last = IdRegister(), dict[str, str]()
        for verdict in ordered_map(self, records, jobs):
            record, metadata = verdict.record, verdict.metadata
            if record.number == 1:
                yield from ids.close()
            elif not metadata and "second-graph" in self.checker.rules:
                verdict.findings.extend(_second_graph(record, last))
            last = metadata
            if (
                watch_ids
                and metadata.get("id")
                and "repeated-id" not in self.checker.waived(record)
            ):
                ids.add(record, metadata["id"], record.sentence)
            yield verdict
        yield from ids.close()


def _second_graph(record: Record, last: dict[str, str]) -> Iterator[Finding]:
    owner = last.get("id") or last.get("snt") or last.get("tok")
    is_waived = "second-graph" in last.get(WAIVER, "")
    if owner and not is_waived and record.text.startswith("(", record.start):
        message = f"this graph has no metadata; is it a second one for '{owner[:40]}'?"
        yield finding_at(record, record.start, "second-graph", message)

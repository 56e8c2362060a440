"""Check a batch of records, and fix them on request. This is a worker's part of `check`."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from amrtool.checks.checker import Checker, Finding, finding_at
from amrtool.checks.ids import IdUse, id_use
from amrtool.checks.rule import ERROR
from amrtool.corpus.graph import Graph
from amrtool.corpus.record import Record


class RecordBatch(NamedTuple):
    """`conventions` are the rules that the file breaks on purpose, which no repair may touch."""

    records: Iterable[Record]
    conventions: Collection[str] = ()


class GraphSize(NamedTuple):
    nodes: int
    edges: int  # attributes included
    depth: int
    reentrancies: int  # mentions of a node beyond its definition

    @classmethod
    def of(cls, graph: Graph) -> "GraphSize":
        nodes, links = len(graph.concepts), sum(isinstance(t, int) for _, _, t in graph.edges)
        return cls(nodes, len(graph.edges), max(graph.depths()), links - nodes + 1)


class Verdict(NamedTuple):
    """A record as fixed, what is still wrong with it, and what was changed."""

    record: Record
    findings: list[Finding]
    changes: list[Finding]
    size: GraphSize | None = None

    def moved_on(self, records: int) -> "Verdict":
        """Count the record as coming after so many more."""
        self.record.number += records
        for own in (self.findings, self.changes):
            own[:] = [each._replace(record=self.record.number) for each in own]
        return self


class Audit(NamedTuple):
    """What was found in a batch. Records with nothing to report have a verdict only on request."""

    verdicts: list[Verdict]
    graphs: int
    ids: list[IdUse]


def fails(findings: Iterable[Finding], strict: bool = False) -> bool:
    return any(strict or finding.severity == ERROR for finding in findings)


@dataclass(frozen=True)
class Auditor:
    checker: Checker
    fixes: bool = False
    unsafe: bool = False
    measure: bool = False
    keep_all: bool = False

    def __call__(self, batch: RecordBatch) -> Audit:
        verdicts, ids, graphs, last = [], [], 0, None
        watch_ids = "repeated-id" in self.checker.rules
        for record in batch.records:
            verdict = self._judge(record, batch.conventions)
            if last and not record.metadata and "second-graph" in self.checker.rules:
                verdict.findings.extend(self._second_graph(verdict.record, last))
            if verdict.findings or verdict.changes or self.keep_all:
                verdicts.append(verdict)
            if record.id and watch_ids and "repeated-id" not in self.checker.waived(record):
                ids.append(id_use(record))
            graphs, last = graphs + 1, record
        return Audit(verdicts, graphs, ids)

    def _judge(self, record: Record, conventions: Collection[str]) -> Verdict:
        findings, changes = self.checker.check(record), list[Finding]()
        if self.fixes and findings:
            from amrtool.checks.fix.records import fix_record, repair_record

            if self.unsafe:
                record, changes = repair_record(record, self.checker, conventions)
            else:
                record, changes = fix_record(record, self.checker)
            findings = self.checker.check(record) if changes else findings
        size = GraphSize.of(record.graph()) if self.measure and not record.error else None
        return Verdict(record, findings, changes, size)

    def _second_graph(self, record: Record, last: Record) -> Iterator[Finding]:
        owner = last.id or last.sentence
        if (
            owner
            and record.graph_text[:1] == "("
            and "second-graph" not in self.checker.waived(last)
        ):
            message = f"this graph has no metadata; is it a second one for '{owner[:40]}'?"
            yield finding_at(record, record.start, "second-graph", message)

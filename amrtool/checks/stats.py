"""Figures for auditing a corpus, by file or by a metadata key."""

from collections import Counter
from itertools import filterfalse

from amrtool.checks.audit import Verdict, fails
from amrtool.checks.checker import Finding
from amrtool.checks.rule import WARNING
from amrtool.corpus.graph import Graph, is_predicate

UNSTATED = "(none)"


class GroupStats:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.rules: Counter[str] = Counter()  # graphs that break each

    def add(self, verdict: Verdict) -> None:
        counts = self.counts
        counts["graphs"] += 1
        counts["invalid"] += fails(verdict.findings)
        counts["warned"] += any(finding.severity == WARNING for finding in verdict.findings)
        self.rules.update({finding.rule for finding in verdict.findings})
        if size := verdict.size:
            counts.update(size._asdict(), readable=1, reentrant=size.reentrancies > 0)
            counts["max_nodes"] = max(counts["max_nodes"], size.nodes)
            counts["max_depth"] = max(counts["max_depth"], size.depth)

    def figures(self) -> dict[str, float]:
        """Means are over the readable graphs."""
        counts, readable = self.counts, self.counts["readable"] or 1
        return {
            "graphs": counts["graphs"],
            "invalid": counts["invalid"],
            "with_warnings": counts["warned"],
            "unreadable": counts["graphs"] - counts["readable"],
            "mean_nodes": counts["nodes"] / readable,
            "max_nodes": counts["max_nodes"],
            "mean_edges": counts["edges"] / readable,
            "mean_depth": counts["depth"] / readable,
            "max_depth": counts["max_depth"],
            "mean_reentrancies": counts["reentrancies"] / readable,
            "with_reentrancy": counts["reentrant"],
        }


class Contents:
    """How often each label occurs. A role and its inverse count as one."""

    def __init__(self) -> None:
        kinds = "concepts", "frames", "roles", "entity types"
        self.counts = {kind: Counter[str]() for kind in kinds}

    def add(self, graph: Graph) -> None:
        self.counts["concepts"].update(filterfalse(is_predicate, graph.concepts))
        self.counts["frames"].update(filter(is_predicate, graph.concepts))
        self.counts["roles"].update(role for _, role, _ in graph.edges)
        named = (source for source, role, _ in graph.edges if role == ":name")
        self.counts["entity types"].update(graph.concepts[node] for node in named)


class Stats:
    def __init__(self, key: str | None = None) -> None:
        self.key = key
        self.groups: dict[str, GroupStats] = {}
        self.total, self.contents = GroupStats(), Contents()

    def add(self, result: Verdict | Finding) -> None:
        if isinstance(result, Finding):  # about a whole file, so of no one annotator or such
            self._group(UNSTATED if self.key else result.file).rules[result.rule] += 1
            self.total.rules[result.rule] += 1
            return
        record = result.record
        name = (record.metadata.get(self.key) or UNSTATED) if self.key else record.file
        self._group(name).add(result)
        self.total.add(result)
        if graph := record.usable_graph:
            self.contents.add(graph)

    def _group(self, name: str) -> GroupStats:
        if name not in self.groups:
            self.groups[name] = GroupStats()
        return self.groups[name]

"""Figures for auditing a corpus, by file or by a metadata key."""

from collections import Counter

from amrtool.checks.audit import Verdict, fails
from amrtool.checks.checker import Finding
from amrtool.checks.rule import WARNING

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


class Stats:
    def __init__(self, key: str | None = None) -> None:
        self.key = key
        self.groups: dict[str, GroupStats] = {}

    def add(self, result: Verdict | Finding) -> None:
        if isinstance(result, Finding):  # about a whole file, so of no one annotator or such
            self._group(UNSTATED if self.key else result.file).rules[result.rule] += 1
        elif self.key:
            self._group(result.record.metadata.get(self.key) or UNSTATED).add(result)
        else:
            self._group(result.record.file).add(result)

    def _group(self, name: str) -> GroupStats:
        if name not in self.groups:
            self.groups[name] = GroupStats()
        return self.groups[name]

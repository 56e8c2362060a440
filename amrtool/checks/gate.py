"""Count a corpus's findings, and decide whether it passes."""

import re
from collections import Counter
from typing import TYPE_CHECKING

from amrtool.checks.audit import Verdict, fails
from amrtool.checks.checker import Finding
from amrtool.checks.rules import RULES
from amrtool.errors import AmrToolError

if TYPE_CHECKING:
    from amrtool.checks.baseline import Baseline, BaselineUpdate


class Gate:
    """`max_invalid` is a number of graphs or a percentage."""

    def __init__(
        self,
        strict: bool = False,
        max_invalid: str = "0",
        baseline: "Baseline | BaselineUpdate | None" = None,
    ) -> None:
        if not re.fullmatch(r"[0-9]+|[0-9]*\.?[0-9]+%", max_invalid):
            raise AmrToolError(f"--max-invalid {max_invalid}: give a count, or a share such as 2%")
        self.strict, self.max_invalid, self.baseline = strict, max_invalid, baseline
        self.graphs = self.invalid = self.baselined = self.changes = 0
        self.rules: Counter[str] = Counter()  # the new findings of each

    def admit(self, result: Verdict | Finding) -> list[Finding]:
        """Count a result, and return those of its findings that are new."""
        findings = result.findings if isinstance(result, Verdict) else [result]
        self.changes += len(result.changes) if isinstance(result, Verdict) else 0
        new = findings
        if self.baseline and isinstance(result, Verdict):
            record = result.record
            new = self.baseline.new_findings(record.file, record.id or record.sentence or "", new)
        elif self.baseline:
            new = self.baseline.new_findings(new[0].file, new[0].id or "", new)
        self.baselined += len(findings) - len(new)
        self.invalid += fails(new, self.strict)
        for finding in new:
            self.rules[finding.rule] += 1
        return new

    def count(self, severity: str) -> int:
        return sum(n for rule, n in self.rules.items() if RULES[rule].severity == severity)

    @property
    def passed(self) -> bool:
        if self.max_invalid.endswith("%"):
            return 100 * self.invalid <= float(self.max_invalid[:-1]) * self.graphs + 1e-9
        return self.invalid <= int(self.max_invalid)

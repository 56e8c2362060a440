"""Count a corpus's findings, and decide whether it passes."""

import re
from collections import Counter
from typing import TYPE_CHECKING

from amrtool.checks.audit import Verdict, fails
from amrtool.checks.checker import Finding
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
        self.severities: Counter[str] = Counter()

    def admit(self, result: Verdict | Finding) -> list[Finding]:
        """Count a result, and return those of its findings that are new."""
        if isinstance(result, Verdict):
            self.graphs += 1
            self.changes += len(result.changes)
            findings, file = result.findings, result.record.file
            record = result.record.id or result.record.sentence
        else:
            findings, file, record = [result], result.file, result.id
        new = (
            self.baseline.new_findings(file, record or "", findings) if self.baseline else findings
        )
        self.baselined += len(findings) - len(new)
        if new:
            self.invalid += fails(new, self.strict)
            self.severities.update(finding.severity for finding in new)
        return new

    @property
    def passed(self) -> bool:
        if self.max_invalid.endswith("%"):
            return 100 * self.invalid <= float(self.max_invalid[:-1]) * self.graphs + 1e-9
        return self.invalid <= int(self.max_invalid)

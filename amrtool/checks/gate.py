"""Count a corpus's findings, and decide whether it passes."""

import re
from collections import Counter
from typing import TYPE_CHECKING

from amrtool.checks.audit import Verdict, fails
from amrtool.checks.checker import Finding
from amrtool.corpus.record import sentence_of
from amrtool.errors import AmrToolError

if TYPE_CHECKING:
    from amrtool.checks.baseline import Baseline


class Gate:
    """`max_invalid` is a number of graphs or a percentage. With `record_all`, every finding goes
    into the baseline, where otherwise the baseline excuses those it has."""

    def __init__(
        self,
        strict: bool = False,
        max_invalid: str = "0",
        baseline: "Baseline | None" = None,
        record_all: bool = False,
    ) -> None:
        if not re.fullmatch(r"[0-9]+|[0-9]*\.?[0-9]+%", max_invalid):
            raise AmrToolError(f"--max-invalid {max_invalid}: give a count, or a share such as 2%")
        self.strict, self.max_invalid = strict, max_invalid
        self.baseline, self.record_all = baseline, record_all
        self.graphs = self.invalid = self.excused = self.changes = 0
        self.severities: Counter[str] = Counter()

    def admit(self, result: Verdict | Finding) -> list[Finding]:
        """Count a result, and return those of its findings that are new."""
        findings, sentence = [result], None
        if isinstance(result, Verdict):
            self.graphs += 1
            self.changes += len(result.changes)
            if not result.findings:
                return []
            findings, sentence = [*result.findings], sentence_of(result.metadata)
        new = [f for f in findings if isinstance(f, Finding) and not self._excuses(f, sentence)]
        self.excused += len(findings) - len(new)
        self.invalid += fails(new, self.strict)
        self.severities.update(finding.severity for finding in new)
        return new

    def _excuses(self, finding: Finding, sentence: str | None) -> bool:
        if self.baseline and self.record_all:
            self.baseline.add(finding, sentence)
            return True
        return self.baseline is not None and self.baseline.excuses(finding, sentence)

    @property
    def passed(self) -> bool:
        if self.max_invalid.endswith("%"):
            return 100 * self.invalid <= float(self.max_invalid[:-1]) * self.graphs + 1e-9
        return self.invalid <= int(self.max_invalid)

"""The formats in which `check` writes findings and graphs."""

import json
import os
from abc import ABC, abstractmethod
from collections import Counter
from typing import IO, Any

from typer import style

from amrtool import __version__
from amrtool.checks.audit import Verdict
from amrtool.checks.checker import Finding
from amrtool.checks.rule import ERROR, WARNING
from amrtool.checks.rules import RULES
from amrtool.corpus.record import Record
from amrtool.render.terminal import in_colour, is_terminal, printable

_JSON_KEYS = ("file", "line", "column", "record", "id", "rule", "severity", "message")
_CONTEXT = 36  # characters shown on each side of a token


class RecordWriter:
    """Verbatim, the blank lines between a file's records are kept as well."""

    def __init__(self, stream: IO[str], verbatim: bool) -> None:
        self.stream, self.verbatim, self._tail = stream, verbatim, "\n\n"

    def write(self, record: Record) -> None:
        text = record.text if self.verbatim else str(record)
        if record.number == 1 and self._tail != "\n\n":
            self.stream.write("\n")
        text += "" if text.endswith("\n") else "\n"
        self.stream.write(text)
        self._tail = text[-2:]


class FindingWriter(ABC):
    def __init__(self, stream: IO[str]) -> None:
        self.stream = stream

    def write(self, result: Verdict | Finding, findings: list[Finding]) -> None:
        record = None
        if isinstance(result, Verdict):
            record = result.record
            for change in result.changes:
                self.write_change(change)
        for finding in findings:
            self.write_finding(finding, record)

    def write_change(self, change: Finding) -> None:
        self.write_finding(change._replace(severity="fixed"), None)

    @abstractmethod
    def write_finding(self, finding: Finding, record: Record | None) -> None: ...

    def close(self) -> None:
        self.stream.flush()


def _message(finding: Finding) -> str:
    return finding.message + (f" (id {finding.id})" if finding.id else "")


class TextWriter(FindingWriter):
    def __init__(self, stream: IO[str]) -> None:
        super().__init__(stream)
        self._terminal, self._colour = is_terminal(stream), in_colour(stream)
        self._warnings: Counter[str] | None = None

    def count_warnings_on_a_terminal(self) -> None:
        """Sum warnings up by rule, so that the errors stand out."""
        self._warnings = Counter() if self._terminal else None

    def close(self) -> None:
        if self._warnings:
            self.stream.write("warnings, which --all-warnings lists:\n")
            for rule, count in self._warnings.most_common():
                self.stream.write(f"{count:7,}  {rule}\n")
        super().close()

    def _paint(self, text: str, finding: Finding) -> str:
        colour = {ERROR: "red", "fixed": "green"}.get(finding.severity, "yellow")
        return style(text, fg=colour, bold=True) if self._colour else text

    def write_finding(self, finding: Finding, record: Record | None) -> None:
        if self._warnings is not None and finding.severity == WARNING:
            self._warnings[finding.rule] += 1
            return
        place = printable(f"{finding.file}:{finding.line}:{finding.column}")
        tier = "" if finding.severity == ERROR else f"{finding.severity}: "
        rule = self._paint(f"{finding.rule}:", finding)
        self.stream.write(f"{place}: {rule} {tier}{printable(_message(finding))}\n")
        if record and self._terminal:
            self._quote(finding, record)

    def _quote(self, finding: Finding, record: Record) -> None:
        from rich.cells import cell_len

        line = record.text.split("\n")[finding.line - record.line].replace("\t", " ")
        start = finding.column - (record.column if finding.line == record.line else 1)
        end = start + min(finding.length, _CONTEXT)
        before, after = line[:start].lstrip(), line[end:]
        before = printable("..." + before[-_CONTEXT:] if len(before) > _CONTEXT else before)
        after = printable(after[:_CONTEXT] + "..." if len(after) > _CONTEXT else after)
        token = printable(line[start:end])
        marks = self._paint("^" * max(1, cell_len(token)), finding)
        self.stream.write(f"    {before}{token}{after}\n    {' ' * cell_len(before)}{marks}\n")


class JsonLinesWriter(FindingWriter):
    def write_change(self, change: Finding) -> None:
        self.write_finding(change, None, fixed=True)

    def write_finding(self, finding: Finding, record: Record | None, **extra: bool) -> None:
        fields = {key: getattr(finding, key) for key in _JSON_KEYS}
        self.stream.write(json.dumps(fields | extra) + "\n")


class GitHubWriter(FindingWriter):
    """Workflow commands, which GitHub Actions shows as annotations."""

    def write_finding(self, finding: Finding, record: Record | None) -> None:
        def data(text: str) -> str:
            return printable(text).replace("%", "%25")

        file = data(finding.file).replace(":", "%3A").replace(",", "%2C")
        columns = f"col={finding.column},endColumn={finding.column + finding.length}"
        command = "notice" if finding.severity == "fixed" else finding.severity
        properties = f"file={file},line={finding.line},{columns},title={finding.rule}"
        self.stream.write(f"::{command} {properties}::{data(_message(finding))}\n")


class SarifWriter(FindingWriter):
    """SARIF 2.1.0, written as it goes: the results first, and the rules that they name last."""

    def __init__(self, stream: IO[str]) -> None:
        super().__init__(stream)
        self._rules: dict[str, None] = {}
        self._marks: Counter[str] = Counter()
        self._opening = (
            '{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", '
            '"runs": [{"columnKind": "unicodeCodePoints", "results": [\n'
        )

    def write_finding(self, finding: Finding, record: Record | None) -> None:
        from hashlib import sha256
        from pathlib import Path
        from urllib.parse import quote

        path, fixed = Path(finding.file), finding.severity == "fixed"
        uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
        region = {
            "startLine": finding.line,
            "startColumn": finding.column,
            "endLine": finding.line,
            "endColumn": finding.column + finding.length,
        }
        # GitHub follows an alert from commit to commit by this, so it must not hold the line.
        owner = finding.id or (record and record.sentence) or ""
        mark = sha256(
            ascii((finding.file, owner, finding.rule, finding.evidence)).encode()
        ).hexdigest()[:16]
        self._marks[mark] += 1
        # In SARIF's messages, brackets make links and braces make placeholders.
        escapes = {"[": r"\[", "]": r"\]", "{": "{{", "}": "}}"}
        text = _message(finding).translate(str.maketrans(escapes))
        result = {
            "ruleId": finding.rule,
            "level": "note" if fixed else finding.severity,
            "message": {"text": f"fixed: {text}" if fixed else text},
            "locations": [
                {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
            ],
            "partialFingerprints": {"primaryLocationLineHash": f"{mark}:{self._marks[mark]}"},
        }
        self.stream.write((",\n" if self._rules else self._opening) + json.dumps(result))
        self._rules[finding.rule] = None

    def close(self) -> None:
        from amrtool.checks.explain import explain

        rules: list[dict[str, Any]] = [
            {
                "id": name,
                "shortDescription": {"text": RULES[name].explanation.split(". ")[0]},
                "fullDescription": {"text": RULES[name].explanation},
                "help": {"text": explain(RULES[name]), "markdown": explain(RULES[name])},
                "defaultConfiguration": {"level": RULES[name].severity},
            }
            for name in self._rules
        ]
        tool = {"driver": {"name": "amrtool", "version": __version__, "rules": rules}}
        self.stream.write(f'{"" if rules else self._opening}\n], "tool": {json.dumps(tool)}}}]}}\n')


WRITERS: dict[str, type[FindingWriter]] = {
    "text": TextWriter,
    "jsonl": JsonLinesWriter,
    "github": GitHubWriter,
    "sarif": SarifWriter,
}

"""The findings that a corpus is known to have, so that only new ones fail."""

import json
from collections import Counter

from amrtool.checks.checker import Finding
from amrtool.corpus.files import FileName, read_blocks
from amrtool.corpus.syntax import composed
from amrtool.corpus.writing import atomic_text
from amrtool.errors import AmrToolError

FORMAT, VERSION = "amrtool-baseline", 1

# A finding is known by its record's id or sentence, its rule and the labels of the offender.
# No file name, line or variable comes into it, so those may all change.
Fingerprint = tuple[str, str, str]


def _fingerprint(finding: Finding, sentence: str | None) -> Fingerprint:
    return composed(finding.id or sentence or ""), finding.rule, finding.evidence


class Baseline:
    def __init__(self) -> None:
        self.known: Counter[Fingerprint] = Counter()

    @classmethod
    def load(cls, path: FileName) -> "Baseline":
        baseline = cls()
        try:
            stored = json.loads("".join(read_blocks(path)))
            if stored["format"] != FORMAT:
                raise ValueError("it has another format")
            if stored["version"] > VERSION:
                raise AmrToolError(f"{path}: this baseline is from a newer amrtool; upgrade")
            for entry in stored["findings"]:
                key = composed(entry["record"]), entry["rule"], composed(entry["evidence"])
                baseline.known[key] += entry["count"]
        except FileNotFoundError:
            raise AmrToolError(
                f"{path}: no such baseline; make it with --update-baseline"
            ) from None
        except (ValueError, KeyError, TypeError) as error:
            raise AmrToolError(f"{path}: not an amrtool baseline ({error})") from None
        return baseline

    def save(self, path: FileName) -> None:
        """Write a finding on each line, sorted, so that changes make small diffs."""
        keys = ("record", "rule", "evidence", "count")
        entries = (dict(zip(keys, (*key, n), strict=True)) for key, n in sorted(self.known.items()))
        lines = ",".join("\n  " + json.dumps(entry, ensure_ascii=False) for entry in entries)
        with atomic_text(path) as stream:
            stream.write(
                f'{{"format": "{FORMAT}", "version": {VERSION}, "findings": [{lines}\n]}}\n'
            )

    def add(self, finding: Finding, sentence: str | None) -> None:
        self.known[_fingerprint(finding, sentence)] += 1

    def excuses(self, finding: Finding, sentence: str | None) -> bool:
        """Whether a finding is known. Each known finding excuses only one."""
        key = _fingerprint(finding, sentence)
        if is_known := self.known[key] > 0:
            self.known[key] -= 1
        return is_known

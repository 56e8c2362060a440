"""The findings that a corpus is known to have, so that only new ones fail."""

import json
import os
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


def _fingerprint(finding: Finding, record: str) -> Fingerprint:
    return composed(record), finding.rule, finding.evidence


def _read_entries(path: FileName) -> Counter[tuple[Fingerprint, str]]:
    """Count each finding, with the file that it was seen in, or "" where that is not known."""
    entries: Counter[tuple[Fingerprint, str]] = Counter()
    try:
        stored = json.loads("".join(read_blocks(path)))
        if stored["format"] != FORMAT:
            raise ValueError("it has another format")
        if stored["version"] > VERSION:
            raise AmrToolError(f"{path}: this baseline is from a newer amrtool; upgrade")
        for entry in stored["findings"]:
            key = composed(entry["record"]), entry["rule"], composed(entry["evidence"])
            entries[key, entry.get("file", "")] += entry["count"]
    except FileNotFoundError:
        raise AmrToolError(f"{path}: no such baseline; make it with --update-baseline") from None
    except (ValueError, KeyError, TypeError) as error:
        raise AmrToolError(f"{path}: not an amrtool baseline ({error})") from None
    return entries


class Baseline:
    def __init__(self, path: FileName) -> None:
        self._known = Counter(key for key, _ in _read_entries(path).elements())

    def new_findings(self, file: str, record: str, findings: list[Finding]) -> list[Finding]:
        """Return a record's findings that are not known. Each known finding covers only one."""
        new = []
        for finding in findings:
            self._known[key := _fingerprint(finding, record)] -= 1
            if self._known[key] < 0:
                new.append(finding)
        return new


class BaselineUpdate:
    """Takes in every finding of the files that are checked, and keeps those of other files."""

    def __init__(self, path: FileName) -> None:
        self._path, self._folder = path, os.path.dirname(os.path.abspath(path))
        is_new = not (os.path.exists(path) and os.path.getsize(path))
        self._old = Counter() if is_new else _read_entries(path)
        self._new: Counter[tuple[Fingerprint, str]] = Counter()
        self._unseen = {record for (record, _, _), _ in self._old}
        self._files: dict[str, str] = {}

    def new_findings(self, file: str, record: str, findings: list[Finding]) -> list[Finding]:
        if file not in self._files:
            relative = os.path.relpath(file, self._folder) if os.path.isfile(file) else ""
            self._files[file] = relative.replace(os.sep, "/")
        self._unseen.discard(composed(record))
        self._new.update((_fingerprint(f, record), self._files[file]) for f in findings)
        return []

    def _is_replaced(self, record: str, file: str) -> bool:
        """A finding whose file is unknown or gone is replaced if its record was checked."""
        if "" not in self._files.values() and os.path.isfile(os.path.join(self._folder, file)):
            return file in self._files.values()
        return record not in self._unseen

    def save(self) -> None:
        """Write a finding on each line, sorted, so that changes make small diffs."""
        kept = {
            (key, f): n for (key, f), n in self._old.items() if not self._is_replaced(key[0], f)
        }
        names = ("record", "rule", "evidence", "file", "count")
        entries = (
            dict(zip(names, (*key, file, count), strict=True))
            for (key, file), count in sorted((self._new + Counter(kept)).items())
        )
        lines = ",".join("\n  " + json.dumps(entry, ensure_ascii=False) for entry in entries)
        with atomic_text(self._path) as stream:
            stream.write(
                f'{{"format": "{FORMAT}", "version": {VERSION}, "findings": [{lines}\n]}}\n'
            )

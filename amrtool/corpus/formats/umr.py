"""Uniform Meaning Representation files: a record for each sentence-level graph."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from amrtool.corpus.formats.fields import lines_of
from amrtool.corpus.record import Record

_SECTION = re.compile(r"(?i)#+\s*(sentence level graph|alignment|document level annotation)")
_OPENING = re.compile(r"#{10,}\s*$|#\s*(meta-info|::\s*snt)")


def umr_records(blocks: Iterable[str], name: str) -> Iterator[Record]:
    """Alignments and document-level annotation are left out."""
    for number, (line, head, graph) in enumerate(_sentences(blocks), start=1):
        record = Record.of(_metadata(head), graph.strip() or "None")
        first_line = line - record.text.count("\n", 0, record.start)
        yield replace(record, file=name, number=number, line=first_line)


def _sentences(blocks: Iterable[str]) -> Iterator[tuple[int, str, str]]:
    """Yield the line of each sentence's graph, the lines above it, and the graph."""
    head, graph, start, section = "", "", 0, "head"
    for number, line in enumerate(lines_of(blocks), start=1):
        found = _SECTION.match(line)
        is_graph = found is not None and found[1].lower() == "sentence level graph"
        if start and (is_graph or _OPENING.match(line)):
            yield start, head, graph
            head, graph, start, section = "", "", 0, "head"
        if found:
            section, start = ("graph", number + 1) if is_graph else ("other", start)
        elif section == "head":
            head += line
        elif section == "graph":
            graph += line
    if start:
        yield start, head, graph


def _metadata(head: str) -> dict[str, str | None]:
    def field(pattern: str) -> str:
        found = re.search(pattern, head, re.MULTILINE)
        return " ".join(found[1].split()) if found else ""

    return {
        "id": field(r"sent_id\s*=\s*(\S+)") or field(r"^#\s*::\s*(snt\d+)"),
        "snt": field(r"^#\s*::\s*snt\d*[ \t]+(\S.*)") or field(r"^(?:Words|tx):?[ \t]+(.*)"),
    }

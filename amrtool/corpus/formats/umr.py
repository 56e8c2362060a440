"""Uniform Meaning Representation files: a record for each sentence-level graph."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from amrtool.corpus.formats.rows import lines_of
from amrtool.corpus.record import Record, metadata_lines
from amrtool.corpus.syntax import STRING
from amrtool.words import count_of

_log = logging.getLogger(__name__)
_SECTION = re.compile(r"(?i)#+\s*(sentence level graph|alignment|document level annotation)")
_OPENING = re.compile(r"#{10,}\s*$|#\s*(meta-info|::\s*snt)")


def umr_records(blocks: Iterable[str], name: str, id_prefix: str) -> Iterator[Record]:
    """Alignments and document-level annotation are left out."""
    number = unreleased = 0
    for line, head, text in _sentences(blocks):
        if re.search(r"(?m)^#.*not_in_release", head + text):
            unreleased += 1
            continue
        metadata = _metadata(head)
        metadata["id"] = metadata["id"] and f"{id_prefix}{metadata['id']}"
        above = re.split(r"(?m)^(?=[ \t]*[^#\s])", text, maxsplit=1)[0]
        notes = "".join(f"{note.strip()}\n" for note in above.split("\n") if note.strip())
        graph = _quote_hash_concepts(text[len(above) :].strip())
        record = Record.under(metadata_lines(metadata) + notes, graph or "None")
        first_line = line + above.count("\n") - record.text.count("\n", 0, record.start)
        number += 1
        yield replace(record, file=name, number=number, line=first_line)
    if unreleased:
        _log.warning(f"{name}: left out {count_of(unreleased, 'sentence')} marked not_in_release")


def _quote_hash_concepts(graph: str) -> str:
    """Czech UMR has concepts such as `#Forn`, where PENMAN would see a comment."""
    concept = rf'({STRING})|/[ \t]*(#[^\s()"]+)'
    return re.sub(concept, lambda found: found[1] or f'/ "{found[2]}"', graph)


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

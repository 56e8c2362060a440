"""Rows of named fields, from JSON Lines or CSV, as records."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from amrtool.corpus.answers import GRAPH_START, graph_in, without_fences
from amrtool.corpus.formats.detection import delimiter_of
from amrtool.corpus.record import Record, read_fields
from amrtool.corpus.splitter import split_records
from amrtool.errors import AmrToolError

COMMENTS = "comments"  # the field for the lines that are no `::key value`
SENTENCE_KEYS = ("snt", "sentence", "sent", "text")
_FLAGS = ("preferred",)  # columns in which an empty cell means something
_PEEK = 50  # rows that show which field holds the graphs

Row = tuple[int, dict[str, Any]]  # its line, and its fields


class FieldNames(NamedTuple):
    """The names of the fields. Those that are None are detected."""

    graph: str | None = None
    sentence: str | None = None
    id: str | None = None


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    for block in filter(None, blocks):
        yield from (line + "\n" for line in block.removesuffix("\n").split("\n"))


def json_rows(head: str, blocks: Iterable[str], name: str) -> Iterator[Row]:
    """A JSON array is read too, but whole."""
    is_array = head.lstrip().startswith("[")
    for number, text in enumerate(["".join(blocks)] if is_array else lines_of(blocks), start=1):
        try:
            found = json.loads(text.rstrip()) if text.strip() else []
        except (json.JSONDecodeError, RecursionError) as error:
            line, column = getattr(error, "lineno", 1), getattr(error, "colno", 1)
            cause = getattr(error, "msg", "nested too deep")
            raise AmrToolError(f"{name}:{number + line - 1}:{column}: not JSON: {cause}") from None
        for fields in found if isinstance(found, list) else [found]:
            if not isinstance(fields, dict):
                raise AmrToolError(f"{name}:{number}:1: this is no JSON object")
            yield number, dict(_flattened(fields))


def _flattened(fields: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Name what is nested by its path, and a chat's messages by their roles."""
    for key, value in fields.items():
        if value and isinstance(value, list) and all(isinstance(item, dict) for item in value):
            is_chat = all("role" in item and "content" in item for item in value)
            pairs = ((m["role"], m["content"]) for m in value) if is_chat else enumerate(value)
            value = dict(pairs)
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def table_rows(head: str, blocks: Iterable[str], name: str) -> Iterator[Row]:
    """The header is the first full row. Without one, columns are named by number, from 1."""
    reader = csv.reader(lines_of(blocks), delimiter=delimiter_of(head) or ",", strict=True)

    def numbered() -> Iterator[tuple[int, list[str]]]:
        line = 1
        try:
            for cells in reader:
                if any(cell.strip() for cell in cells):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise AmrToolError(f"{name}:{line}:1: this row is not CSV: {error}") from None

    rows = numbered()
    first = list(islice(rows, _PEEK))
    holding = (at for at, (_, cells) in enumerate(first) if any(map(GRAPH_START.search, cells)))
    above = first[: next(holding, len(first))]
    width = max((sum(map(bool, cells)) for _, cells in first), default=0)
    start = next((at + 1 for at, (_, c) in enumerate(above) if sum(map(bool, c)) > width / 2), 0)
    titles = [title.strip() for title in first[start - 1][1]] if start else []
    for line, cells in chain(first[start:], rows):
        if titles and any(cells[len(titles) :]):
            raise AmrToolError(f"{name}:{line}:1: this row has more cells than the header")
        names = (title or str(at + 1) for at, title in enumerate(titles or [""] * len(cells)))
        row = zip(names, cells, strict=False)
        yield line, {key: cell if cell or key in _FLAGS else None for key, cell in row}


def records_from(rows: Iterator[Row], keys: FieldNames, name: str) -> Iterator[Record]:
    first = list(islice(rows, _PEEK))
    names = list(dict.fromkeys(key for _, fields in first for key in fields))
    for option, key in keys._asdict().items():
        if key and first and key not in names:
            raise AmrToolError(f"{name}: --{option}-key {key}: the fields are {', '.join(names)}")
    if not first:
        return
    lowered = {key.lower(): key for key in names}
    graph = keys.graph or _graph_key(first, name)
    known = (lowered[key] for key in SENTENCE_KEYS if lowered.get(key, graph) != graph)
    keys = FieldNames(graph, keys.sentence or next(known, None), keys.id or lowered.get("id"))
    for number, (line, fields) in enumerate(chain(first, rows), start=1):
        yield replace(_record(fields, keys), file=name, number=number, line=line)


def _graph_key(rows: list[Row], name: str) -> str:
    fields = (field for _, row in rows for field in row.items())
    holding = list(
        dict.fromkeys(k for k, v in fields if isinstance(v, str) and GRAPH_START.search(v))
    )
    if len(holding) != 1:
        cause = f"the fields {', '.join(holding)} all hold" if holding else "no field holds"
        raise AmrToolError(f"{name}: {cause} graphs; name one with --graph-key")
    return holding[0]


def _record(fields: dict[str, Any], keys: FieldNames) -> Record:
    """Whatever the fields hold, they make one record, and forge no metadata."""
    answer = _as_text(fields.get(keys.graph or ""))
    graph = _one_graph(answer)
    named = {"id": fields.get(keys.id or ""), "snt": fields.get(keys.sentence or "")}
    others = {key: value for key, value in fields.items() if key not in keys}
    notes = others.pop(COMMENTS) if isinstance(others.get(COMMENTS), list) else []
    if graph is None and answer.strip() not in ("", "None"):
        others["answer"] = answer
    notes = [_on_one_line(str(note)) for note in notes]
    notes = [note if note.startswith("#") else f"# {note}" for note in notes]
    lines = [note for note in notes if not read_fields(note)]
    others = {f"other-{k}" if named.get(k) is not None else k: v for k, v in others.items()}
    for key, value in [*named.items(), *others.items()]:
        text = _on_one_line(_as_text(value))
        if key not in ("snt", "tok", "support"):
            text = re.sub(r"(?<!\S)::", ": :", text)
        if text or (value == "" and key not in named):
            lines.append(f"# ::{'_'.join(key.split()) or '_'} {text}".rstrip())
    lines += filter(read_fields, notes)
    return Record.under("".join(line + "\n" for line in lines), graph or "None")


def _on_one_line(text: str) -> str:
    return re.sub(r"[\r\n]\s*", " ", text.strip())


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _one_graph(answer: str) -> str | None:
    """Return the graph in a field, broken or not, if it reads back as one record."""
    text = without_fences(answer.replace("\r\n", "\n").replace("\r", "\n")).strip()
    graph = graph_in(text) or (text if text.startswith("(") else "")
    return graph if len(list(split_records(graph, ""))) == 1 else None

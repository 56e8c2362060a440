"""Rows of named fields, from JSON or from a table."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from amrtool.corpus.answers import GRAPH_START
from amrtool.corpus.syntax import is_failure
from amrtool.errors import AmrToolError

PEEK = 50  # rows that show which field holds the graphs
EARLIER = ".earlier"  # ends the name of a chat's earlier messages in one role
_FLAGS = ("preferred",)  # columns in which an empty cell means something
_GAP = re.compile(r"[\s,\[\]]*")
# A line of TSV that is quoted as CSV would be: a whole row, or one that stops in a quoted cell.
_CELL = r'(?:"(?:[^"]|"")*+"|(?!")[^\t]*+)'
_QUOTED_ROW = re.compile(rf'(?:{_CELL}\t)*+{_CELL}\n?|(?:(?!\(){_CELL}\t)*+"(?:[^"\t]|"")*+')

Row = tuple[int, dict[str, Any]]  # its line, and its fields


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    for block in filter(None, blocks):
        yield from (line + "\n" for line in block.removesuffix("\n").split("\n"))


def json_rows(head: str, blocks: Iterable[str], name: str, graph_key: str | None) -> Iterator[Row]:
    """JSON Lines is streamed. An array, or an object on several lines, is read whole."""
    is_whole = re.match(r"\s*(\[|.*[{\[,]\s*$)", head, re.MULTILINE)
    head = "".join(blocks) if is_whole else head
    texts = enumerate([head] if is_whole else lines_of(blocks), start=1)
    rows = (row for line, text in texts for row in _objects(text.rstrip(), line, name))
    first = list(islice(rows, 2))
    if len(first) == 1 and _maps_ids_to_graphs(first[0][1], graph_key):
        first = list(_entries(first[0][1], head))
    for line, fields in chain(first, rows):
        yield line, dict(_flattened(fields))


def _objects(text: str, line: int, name: str) -> Iterator[Row]:
    decoder, first_line, start, end = json.JSONDecoder(), line, 0, 0
    try:
        if text.lstrip().startswith("["):
            decoder.decode(text)  # the loop below would overlook a missing bracket
        while (gap := _GAP.match(text, end)) and gap.end() < len(text):
            line, start = line + text.count("\n", start, gap.end()), gap.end()
            fields, end = decoder.raw_decode(text, start)
            if not isinstance(fields, dict):
                raise AmrToolError(f"{name}:{line}:1: this is no JSON object")
            yield line, fields
    except (json.JSONDecodeError, RecursionError) as error:
        line, column = first_line + getattr(error, "lineno", 1) - 1, getattr(error, "colno", 1)
        cause = getattr(error, "msg", "nested too deep")
        raise AmrToolError(f"{name}:{line}:{column}: not JSON: {cause}") from None


def _maps_ids_to_graphs(fields: dict[str, Any], graph_key: str | None) -> bool:
    """A row has an id, or the field that the user named, or few fields with graphs."""
    if "id" in fields or (graph_key and graph_key.split(".")[0] in fields):
        return False
    holding = sum(bool(GRAPH_START.search(str(value))) for value in fields.values())
    return holding > max(2, len(fields) / 2)


def _entries(graphs: dict[str, Any], text: str) -> Iterator[Row]:
    line, at = 1, 0
    for key, value in graphs.items():
        written = (json.dumps(key, ensure_ascii=escaped) + ":" for escaped in (False, True))
        start = next((found for own in written if (found := text.find(own, at)) >= 0), at)
        line, at = line + text.count("\n", at, start), start
        yield line, {"id": key} | (value if isinstance(value, dict) else {"amr": value})


def _flattened(fields: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Name what is nested by its path."""
    for key, value in fields.items():
        if value and isinstance(value, list) and all(isinstance(item, dict) for item in value):
            is_chat = all("role" in item and "content" in item for item in value)
            value = _by_role(value) if is_chat else dict(enumerate(value))
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _by_role(messages: list[dict[str, Any]]) -> dict[str, Any]:
    """A role names its last message."""
    named: dict[str, Any] = {}
    for message in messages:
        role = str(message["role"])
        if role in named:
            named.setdefault(role + EARLIER, []).append(named[role])
        named[role] = message["content"]
    return named


def cells_of(lines: Iterator[str], delimiter: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is not empty, and its line. TSV need not be quoted."""
    csv.field_size_limit(1 << 24)
    number = 1
    for line in lines:
        is_plain = delimiter == "\t" and not _QUOTED_ROW.fullmatch(line)
        reader = csv.reader(
            chain([line], lines),
            delimiter=delimiter,
            quoting=csv.QUOTE_NONE if is_plain else csv.QUOTE_MINIMAL,
            strict=True,
        )
        try:
            cells = next(reader)
        except csv.Error as error:
            raise AmrToolError(f"{name}:{number}:1: this row is not CSV: {error}") from None
        if any(cell.strip() for cell in cells):
            yield number, cells
        number += reader.line_num


def table_rows(blocks: Iterable[str], delimiter: str, name: str) -> Iterator[Row]:
    """Without a header, columns are named by number, from 1."""
    rows = cells_of(lines_of(blocks), delimiter, name)
    first = list(islice(rows, PEEK))
    start = _first_data_row([cells for _, cells in first])
    titles = _distinct(first[start - 1][1]) if start else []
    for line, cells in chain(first[start:], rows):
        if titles and any(cells[len(titles) :]):
            raise AmrToolError(f"{name}:{line}:1: this row has more cells than the header")
        row = zip(titles or _distinct([""] * len(cells)), cells, strict=False)
        yield line, {key: cell if cell or key in _FLAGS else None for key, cell in row}


def _first_data_row(rows: list[list[str]]) -> int:
    """The header is the first full row above the graphs, unless that is a failed parse."""
    holding = (at for at, cells in enumerate(rows) if any(map(GRAPH_START.search, cells)))
    width = max((sum(map(bool, cells)) for cells in rows), default=0)
    for at, cells in enumerate(rows[: next(holding, len(rows))]):
        if sum(map(bool, cells)) > width / 2:
            is_numbered = any(map(str.isdigit, cells[0])) and not all(map(str.isdigit, cells))
            is_data = is_numbered or any(is_failure(c) or c.endswith((".", "!")) for c in cells)
            return at if is_data else at + 1
    return 0


def _distinct(titles: list[str]) -> list[str]:
    """A column with no title, or a repeated one, is named with its number."""
    names: list[str] = []
    for number, title in enumerate(map(str.strip, titles), start=1):
        names.append(f"{title}_{number}" if title in names else title or str(number))
    return names

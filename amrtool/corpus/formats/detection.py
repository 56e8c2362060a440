"""Tell a file's format from its beginning."""

import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from amrtool.choices import InputFormat
from amrtool.corpus.answers import GRAPH_START, without_fences
from amrtool.corpus.formats.rows import cells_of, lines_of
from amrtool.errors import AmrToolError

_HEAD = 1 << 16
_PLAINLY_PENMAN = re.compile(r"\s*+(?:#+[ \t]*::(?:id|snt|tok)[ \t]|\(.*\n\s*\S)")
_PREAMBLE = re.compile(r"\A(?:[ \t]*+(?:(?:#(?![ \t]*::|.*\t|\w*[,;])|//).*)?\n)*+")
_UMR_SECTION = re.compile(r"(?mi)^#+ *(alignment:|document level|meta-info|:: *snt\d)")
_NAMES = {"jsonl": "JSON", "csv": "a table", "umr": "UMR"}


def with_head(blocks: Iterable[str]) -> tuple[str, Iterator[str]]:
    """Return enough of a text to know its format by, and all its blocks."""
    head, rest = "", iter(blocks)
    for block in rest:
        head += block
        if len(head) > _HEAD or _PLAINLY_PENMAN.match(head):
            break
    return head, chain([head], rest)


def without_preamble(head: str) -> str:
    """Blank the code fences, and the comments that exports put above their data."""
    return _PREAMBLE.sub(lambda found: "\n" * found[0].count("\n"), without_fences(head), count=1)


def detect(head: str) -> InputFormat:
    if re.search(r"(?mi)^#+ *sentence level graph", head) and _UMR_SECTION.search(head):
        return "umr"
    head = without_preamble(head)
    if re.match(r'\s*(\[\s*)?\{\s*"', head):
        return "jsonl"
    is_penman = re.match(r"\s*(#+[ \t]*::|\(|$)", head)
    return "csv" if not is_penman and delimiter_of(head) else "penman"


def delimiter_of(head: str) -> str | None:
    """Return what separates the cells, if the text is a table with graphs in it."""
    for delimiter in "\t,;":
        rows: list[list[str]] = []
        with suppress(AmrToolError):  # the rows before a bad one still show the format
            for _, cells in islice(cells_of(lines_of([head]), delimiter, ""), 20):
                rows.append(cells)
        if _is_table(rows):
            return delimiter
    return "," if re.match(r'(\w+\n)?"\(', head) else None


def _is_table(rows: list[list[str]]) -> bool:
    """Graphs stand in cells, in rows that are as wide as a header or as each other."""
    holding = [row for row in rows if any(map(GRAPH_START.search, row))]
    widths = {len(row) for row in holding}
    cells = [cell for row in holding for cell in row if GRAPH_START.search(cell)]
    if 1 in widths or not any(map(_is_balanced, cells)):
        return False
    above = len(rows[rows.index(holding[0]) - 1])
    if all(any(cell.lstrip().startswith("(") for cell in row[1:]) for row in holding):
        return above >= max(widths) or len(holding) == len(rows)
    return widths == {above} and len(rows) > 1


def _is_balanced(cell: str) -> bool:
    return cell.count("(") == cell.count(")")


def refuse_other_format(head: str, name: str) -> None:
    if (found := detect(head)) != "penman":
        file = "" if name.startswith("<") else f" {shlex.quote(name)}"
        raise AmrToolError(
            f"{name}: this is {_NAMES[found]}, not PENMAN; convert it first: "
            f"amrtool format --from {found}{file}"
        )

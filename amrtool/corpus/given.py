"""Records from what a Python caller has: PENMAN text, the penman library's objects, or records."""

import io
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from amrtool.corpus.files import FileName, Source, read_string
from amrtool.corpus.record import Record
from amrtool.errors import AmrToolError

if TYPE_CHECKING:
    import penman

GraphLike: TypeAlias = "str | Record | penman.Graph | penman.Tree"
Corpus: TypeAlias = (
    "FileName | IO[Any] | GraphLike | Iterable[GraphLike | None] | Mapping[Any, GraphLike | None]"
)

_PENMAN = re.compile(r"\A\s*(\(.*(\s/\s|\)\s*\Z)|\Z)|\n")
_FILE_NAME = re.compile(r"[^\s()]+\.(amr|txt|penman|gz)")


def record_of(graph: "GraphLike | None", number: int = 1) -> Record:
    """What is not one graph becomes a record that cannot be read, and so keeps its place."""
    if isinstance(graph, Record):
        return graph
    text = graph if isinstance(graph, str) else _text_of(graph)
    with suppress(AmrToolError, ValueError):
        (record,) = read_string(text)
        return replace(record, number=number)
    return Record(text.encode(errors="replace").decode(), 0, number=number)


def _text_of(graph: object) -> str:
    import penman

    if isinstance(graph, penman.Tree):
        return str(penman.format(graph))
    if isinstance(graph, penman.Graph):
        with suppress(penman.PenmanError):  # a disconnected graph has no text
            return str(penman.encode(graph))
    elif graph is not None:
        raise AmrToolError(f"expected a graph, not {type(graph).__name__}")
    return ""


def source_of(corpus: Corpus) -> Source:
    """A string is PENMAN if it looks so and names no file."""
    if isinstance(corpus, str) and _PENMAN.search(corpus) and not os.path.exists(corpus):
        return read_string(corpus)
    if isinstance(corpus, str | os.PathLike):
        return corpus
    if isinstance(corpus, io.IOBase):
        return read_string(corpus.read(), str(getattr(corpus, "name", "<file>")))
    if isinstance(corpus, Mapping):
        return (_with_id(record_of(corpus[key], n), key) for n, key in enumerate(corpus, start=1))
    if isinstance(corpus, Record) or not isinstance(corpus, Iterable):
        return [record_of(corpus)]
    return (record_of(_not_a_file(graph), n) for n, graph in enumerate(corpus, start=1))


def _with_id(record: Record, key: object) -> Record:
    return record if record.id else record.with_metadata({"id": " ".join(str(key).split())})


def _not_a_file(graph: "GraphLike | None") -> "GraphLike | None":
    if isinstance(graph, os.PathLike) or (
        isinstance(graph, str) and (os.path.isfile(graph) or _FILE_NAME.fullmatch(graph))
    ):
        raise AmrToolError(
            f"{graph}: a list holds graphs, not files; give each file as an argument of its own, "
            "as in amrtool.merge(*names)"
        )
    return graph

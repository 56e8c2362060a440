"""Write a record anew: laid out, on one line, or as JSON."""

import json
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from amrtool.choices import OutputFormat, Strippable
from amrtool.corpus.formats.fields import COMMENTS, SENTENCE_KEYS, FieldNames
from amrtool.corpus.graph import Edge, Graph
from amrtool.corpus.layout import format_graph, name_variables
from amrtool.corpus.record import Record, joined_sentences, read_fields, without_fields
from amrtool.corpus.support import rename_in_support
from amrtool.corpus.syntax import COMMENT, STRING
from amrtool.corpus.wiki import wiki_links, without_attributes

_ALIGNMENT_KEYS = ("alignments", "node", "edge", "root")


class Formatted(NamedTuple):
    text: str
    problem: str | None


@dataclass(frozen=True)
class Formatter:
    """Call it with a record. One that cannot be read is written as it came."""

    to: OutputFormat
    indent: int
    strip: Collection[Strippable]
    rename_variables: bool
    keys: FieldNames

    def __call__(self, record: Record) -> Formatted:
        head, body = joined_sentences(record.text[: record.start]), record.graph_text
        if problem := record.problem:
            text = body.rstrip()
        else:
            graph = record.graph()
            if "#" in body:  # a new layout has no place for these but above the graph
                found = re.findall(f"{STRING}|({COMMENT})", body)
                head = "\n".join([head.rstrip(), *filter(None, found)])
            if self.rename_variables:
                graph, head = _renamed(graph, head)
            indent = self.indent if self.to == "penman" else None
            text = format_graph(self._changed(graph, record), indent)
        comments = self._comments(head)
        if self.to == "jsonl":
            return Formatted(self._json(comments, text), problem)
        is_apart = comments or problem or self.to == "penman"
        return Formatted((comments + text).rstrip() + ("\n\n" if is_apart else "\n"), problem)

    def _comments(self, head: str) -> str:
        if "metadata" in self.strip or not head.strip():
            return ""
        head = head.strip() + "\n"
        return without_fields(head, _ALIGNMENT_KEYS) if "alignments" in self.strip else head

    def _changed(self, graph: Graph, record: Record) -> Graph:
        links = wiki_links(graph) if "wiki" in self.strip else set()
        if "alignments" not in self.strip and record.text.find("~", record.start) > 0:
            graph = _with_alignments(graph, record)
        return without_attributes(graph, links) if links else graph

    def _json(self, comments: str, graph: str) -> str:
        """A line that would not read back the same from fields is kept whole, as a comment."""
        names = {"id": self.keys.id or "id", "snt": self.keys.sentence or "sentence"}
        graph_key = self.keys.graph or "amr"
        reserved = {COMMENTS, graph_key, "id", *SENTENCE_KEYS, *names.values()}
        uses = Counter(key for key, _ in read_fields(comments))

        def is_field(key: str, line: str) -> bool:
            if key in names:
                return names[key] not in fields
            return uses[key] == 1 and key.lower() not in reserved and f"::{key}\t" not in line

        fields: dict[str, object] = {}
        notes = []
        for line in filter(None, map(str.strip, comments.split("\n"))):
            own = {key: value for key, value in read_fields(line) if is_field(key, line)}
            fields |= {names.get(key, key): value for key, value in own.items()}
            if rest := without_fields(line, own):
                notes.append(rest)
        fields |= {COMMENTS: notes, graph_key: graph} if notes else {graph_key: graph}
        return json.dumps(fields, ensure_ascii=False) + "\n"


def _renamed(graph: Graph, comments: str) -> tuple[Graph, str]:
    """Name each variable after its concept, in `::support` too."""
    constants = {target for _, _, target in graph.branches if isinstance(target, str)}
    names = name_variables(graph.concepts, [None] * len(graph.concepts), constants)
    comments = rename_in_support(comments, dict(zip(graph.variables, names, strict=True)))
    return Graph(names, graph.concepts, graph.branches, graph.openers), comments


def _with_alignments(graph: Graph, record: Record) -> Graph:
    """Return a graph for writing only, whose labels carry the record's alignment marks."""
    at = record.positions()
    concepts = [c + at.alignment(at.concept(node)) for node, c in enumerate(graph.concepts)]
    branches: list[Edge] = []
    for index, (parent, role, target) in enumerate(graph.branches):
        if not graph.opens(index):
            name = graph.variables[target] if isinstance(target, int) else target
            target = name + at.alignment(at.label(index))
        branches.append((parent, role + at.alignment(at.role(index)), target))
    return Graph(graph.variables, concepts, branches, graph.openers)

"""Small changes to a graph, or to its text."""

from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from amrtool.corpus.graph import Graph
from amrtool.corpus.layout import lay_out
from amrtool.corpus.record import Record
from amrtool.corpus.syntax import parse, without_comments

ROLE, VARIABLE, LABEL, VALUE, DROP = "role", "variable", "label", "value", "drop"


class Edit(NamedTuple):
    """Change a branch; -1 is the root.

    ROLE replaces its role, VARIABLE its node's variable, and LABEL its constant or concept. VALUE
    replaces its target and DROP removes it; for these two, the target must have no branches.
    """

    branch: int
    part: str
    text: str = ""


def edit_graph(graph: Graph, edits: list[Edit]) -> Graph:
    """Apply edits, of which no two may concern the same branch."""
    variables, concepts = dict(enumerate(graph.variables)), dict(enumerate(graph.concepts))
    # Each branch becomes any number of them, each marked if it defines its target.
    written = {i: [(branch, graph.opens(i))] for i, branch in enumerate(graph.branches)}
    for index, part, text in edits:
        parent, role, target = graph.branches[index] if index >= 0 else (0, "", 0)
        if part in (VARIABLE, LABEL) and (index < 0 or graph.opens(index)):
            (variables if part == VARIABLE else concepts)[int(target)] = text
        elif part == ROLE:
            written[index] = [((parent, text, target), graph.opens(index))]
        elif part == DROP:
            written[index] = []
        elif text[0] == "(":
            node, new = parse(text), len(concepts)
            variables[new], concepts[new] = node.variables[0], node.concepts[0]
            written[index] = [((parent, role, new), True)]
            written[index] += (((new, own, value), False) for _, own, value in node.branches)
        elif part == VALUE or isinstance(target, str):  # a mention follows its node's new name
            written[index] = [((parent, role, text), False)]
    kept = list(chain.from_iterable(written.values()))
    openers = {index for index, (_, opens) in enumerate(kept) if opens}
    return lay_out(0, concepts, [branch for branch, _ in kept], openers, variables)[0]


def edit_text(record: Record, edits: list[Edit]) -> Record:
    """Make the same edits in a record's text, and leave the rest of it as it was."""
    text, at = record.text, record.positions()
    spans = {ROLE: at.role, VARIABLE: at.variable, LABEL: at.label}
    bare = without_comments(text, record.start)
    pieces, done = [], 0
    for branch, part, replacement in sorted(edits):
        begin, end = spans.get(part, at.target)(branch)
        if part == DROP:
            space = begin = at.role(branch)[0]
            while bare[space - 1].isspace():
                space -= 1
            if text[space:begin].isspace():  # else a comment stands between, and needs its line end
                begin = space
            replacement = "" if bare[end] == ")" or bare[end].isspace() else " "
        elif part == VALUE:  # the old label's alignment mark goes to the new first label
            head, role, rest = (
                replacement.partition(" :") if replacement[0] == "(" else (replacement, "", "")
            )
            gap = "" if bare[begin - 1].isspace() else " "
            replacement = gap + head + at.alignment(at.label(branch)) + role + rest
        pieces += [text[done:begin], replacement]
        done = end
    return replace(record, text="".join(pieces) + text[done:])

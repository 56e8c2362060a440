"""`::support`: how much of the vote stands behind each node and edge of a merged graph."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from amrtool.corpus.graph import Graph
from amrtool.corpus.syntax import STRING

INSTANCE_ROLE = ":instance"
_ENTRY = re.compile(rf"(\S+) (/|:\S+) ({STRING}|\S+) ([01]\.[0-9]+)(?:, |$)")


class Support(NamedTuple):
    """A share from 0 to 1 for each of a graph's nodes and edges, in the graph's order."""

    nodes: list[float]
    edges: list[float]


def format_support(graph: Graph, support: Support) -> str:
    """List the parts in the order written: `w / want-01 1.00, w :ARG0 b 0.60, b / boy 0.80`."""

    def node_entry(node: int) -> str:
        return f"{graph.variables[node]} / {graph.concepts[node]} {support.nodes[node]:.2f}"

    entries = [node_entry(0)]
    for index, (parent, role, target) in enumerate(graph.branches):
        end = graph.variables[target] if isinstance(target, int) else target
        entries.append(f"{graph.variables[parent]} {role} {end} {support.edges[index]:.2f}")
        if isinstance(target, int) and graph.opens(index):
            entries.append(node_entry(target))
    return ", ".join(entries)


def rename_in_support(comments: str, names: Mapping[str, str]) -> str:
    def renamed(entry: re.Match[str]) -> str:
        variable, role, end, _ = entry.groups()
        end = end if role == "/" else names.get(end, end)
        rest = entry.string[entry.end(3) : entry.end()]
        return f"{names.get(variable, variable)} {role} {end}{rest}"

    return re.sub(r"(?m)(?<=^# ::support ).*", lambda line: _ENTRY.sub(renamed, line[0]), comments)


def parse_support(text: str) -> dict[tuple[str, str, str], float]:
    return {
        (variable, INSTANCE_ROLE if role == "/" else role, end): float(share)
        for variable, role, end, share in _ENTRY.findall(text)
    }

"""The `paper` profile: the verdict of the checker of "AMRs Assemble!", false alarms included.

These rules read the tree as written, and match role families by prefix.
"""

import re
from collections import Counter
from functools import partial

from amrtool.checks.rule import ERROR, node_rule
from amrtool.checks.view import GraphView

_paper = partial(node_rule, ERROR, profile="paper")
_VALID = "(b / boil-01 :ARG1 (w / water))"


def _is_predicate(concept: str) -> bool:
    return re.search(r"-[0-9]+$", concept) is not None


def _forward(view: GraphView, node: int, *prefixes: str) -> list[str]:
    roles = (view.graph.branches[index][1] for index in view.written_under[node])
    return [role for role in roles if role.startswith(prefixes) and not role.endswith("-of")]


@_paper(paper_class="i", bad="(w / water :ARG1 (b / boil-01))", good=_VALID)
def paper_arg(view: GraphView, node: int) -> str | bool:
    """A non-predicate has a forward `:ARG`, or is defined directly under an inverse one."""
    concept = view.concepts[node]
    above = view.graph.branches[view.graph.openers[node]][1] if node else ""
    has_arg = _forward(view, node, ":ARG") or (above.startswith(":ARG") and above.endswith("-of"))
    return bool(has_arg) and not _is_predicate(concept) and f"{concept} has an :ARG"


@_paper(paper_class="ii", bad="(b / boil-01 :op1 (w / water))", good=_VALID)
def paper_predicate(view: GraphView, node: int) -> str | bool:
    """A predicate has a forward `:op` or `:snt`."""
    concept, roles = view.concepts[node], _forward(view, node, ":op", ":snt")
    return bool(roles) and _is_predicate(concept) and f"{concept} has {roles[0]}"


@_paper(
    paper_class="iii, iv",
    bad="(a / and :snt1 (r / rain-01))",
    good="(a / and :op1 (r / rain-01))",
)
def paper_connector(view: GraphView, node: int) -> str | bool:
    """`multi-sentence` or `date-entity` has a forward `:op`, or a non-predicate other than
    `multi-sentence` has a forward `:snt`."""
    concept = view.concepts[node]
    barred = {"multi-sentence": (":op",), "date-entity": (":op", ":snt")}.get(concept, (":snt",))
    roles = _forward(view, node, *barred)
    return bool(roles) and not _is_predicate(concept) and f"{concept} has {roles[0]}"


@_paper(bad="(b / boil-01 :ARG1 (w / water) :ARG1 (e / egg))", good=_VALID)
def paper_repeated_role(view: GraphView, node: int) -> str | bool:
    """The same forward `:ARG`, `:op`, `:snt`, `:name` or `:wiki` role is written twice under a
    node; on `date-entity`, any forward role."""
    concept = view.concepts[node]
    single = (":",) if concept == "date-entity" else (":ARG", ":op", ":snt", ":name", ":wiki")
    twice = [role for role, count in Counter(_forward(view, node, *single)).items() if count > 1]
    return bool(twice) and f"{concept} has {twice[0]} twice"


@_paper(
    paper_class="iii",
    bad='(c / city :name (n / name :op1 "Bergen"))',
    good='(c / city :wiki - :name (n / name :op1 "Bergen"))',
)
def paper_entity(view: GraphView, node: int) -> str | bool:
    """A node has exactly one of `:name` and `:wiki`. This marks every named entity in a corpus
    without wikification."""
    roles = {":name", ":wiki"}.intersection(_forward(view, node, ":name", ":wiki"))
    return len(roles) == 1 and f"{view.concepts[node]} has only one of :name and :wiki"


@_paper(bad="(w / wash-01 :ARG0 (c / cat) :ARG1 c)", good=_VALID)
def paper_repeated_variable(view: GraphView, node: int) -> str | bool:
    """Two branches of a node lead to one variable. A bare value counts only if it is one
    lower-case letter, alone or followed by a number below 100."""
    graph = view.graph
    seen = set()
    for index in view.written_under[node]:
        target = graph.branches[index][2]
        name = graph.variables[target] if isinstance(target, int) else target
        if graph.opens(index) or re.fullmatch(r"[a-z]([1-9]?[0-9])?", name):
            if name in seen:
                return f"two branches of {view.concepts[node]} lead to {name}"
            seen.add(name)
    return False

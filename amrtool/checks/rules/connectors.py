"""Rules about `:opN`, `:sntN` and the concepts that join things with them."""

from functools import lru_cache

from amrtool.checks.rule import ERROR, WARNING, among, edge_rule, group_rule, node_rule
from amrtool.checks.rules.roles import already_has
from amrtool.checks.view import CONJUNCTIONS, EdgeGroup, GraphView, Grouping, family, role_number
from amrtool.corpus.graph import Edge, is_predicate

_is_connector = among(*CONJUNCTIONS, "multi-sentence")
_TEA_AND_MILK = "(a / and :op1 (t / tea) :op2 (m / milk))"
_TWO_SENTENCES = "(m / multi-sentence :snt1 (r / rain-01) :snt2 (f / flood-01))"


def is_op(role: str) -> bool:
    return family(role) == ":op"


def _is_snt(role: str) -> bool:
    return family(role) == ":snt"


def _is_operand(role: str) -> bool:
    return family(role) in (":op", ":snt")


@edge_rule(
    ERROR,
    is_op,
    paper_class="ii",
    bad="(b / boil-01 :op1 (w / water))",
    good="(b / boil-01 :ARG1 (w / water))",
    is_local=True,
)
def op_on_predicate(view: GraphView, edge: Edge) -> str | bool:
    """The source of an `:opN` is a predicate. Predicates take `:ARGn`."""
    concept = view.concepts[edge[0]]
    return is_predicate(concept) and f"{concept} has {edge[1]} but is a predicate"


@edge_rule(
    ERROR,
    _is_snt,
    paper_class="ii, iv",
    bad="(a / and :snt1 (r / rain-01) :snt2 (f / flood-01))",
    good=_TWO_SENTENCES,
    is_local=True,
)
def snt_outside_multi_sentence(view: GraphView, edge: Edge) -> str | bool:
    """The source of a `:sntN` is not `multi-sentence`, or DocAMR's `document`."""
    concept = view.concepts[edge[0]]
    fits = concept in ("multi-sentence", "document")
    return not fits and f"{concept} has {edge[1]} but is not multi-sentence"


@group_rule(
    ERROR,
    Grouping.RIVALS,
    _is_operand,
    paper_class="iii, iv",
    bad="(a / and :op1 (t / tea) :op1 (m / milk))",
    good=_TEA_AND_MILK,
)
def repeated_op(view: GraphView, edges: EdgeGroup) -> str:
    """One `:opN` or `:sntN` has two different targets."""
    return already_has(view, edges)


@node_rule(
    ERROR,
    _is_connector,
    paper_class="iv",
    bad="(p / pour-01 :ARG1 (a / and))",
    good=f"(p / pour-01 :ARG1 {_TEA_AND_MILK})",
)
def empty_connector(view: GraphView, node: int) -> str | bool:
    """`and`, `or` or `multi-sentence` has no `:opN` and no `:sntN`."""
    empty = view.families(node).isdisjoint((":op", ":snt"))
    return empty and f"{view.concepts[node]} has nothing to join"


@edge_rule(
    ERROR,
    is_op,
    paper_class="iv",
    bad="(m / multi-sentence :op1 (r / rain-01) :op2 (f / flood-01))",
    good=_TWO_SENTENCES,
    is_local=True,
)
def op_on_multi_sentence(view: GraphView, edge: Edge) -> str | bool:
    """`multi-sentence` has an `:opN`. It takes `:sntN`."""
    return view.concepts[edge[0]] == "multi-sentence" and f"multi-sentence has {edge[1]}"


@lru_cache(maxsize=4096)
def _role_before(role: str, first: int) -> str | None:
    return f"{family(role)}{role_number(role) - 1}" if role_number(role) > first else None


def _gap(view: GraphView, edge: Edge, first: int = 1) -> str | bool:
    source, role, _ = edge
    before = _role_before(role, first)
    missing = before is not None and before not in view.roles[source]
    return missing and f"{view.concepts[source]} has {role} but no {before}"


@edge_rule(
    WARNING,
    is_op,
    paper_class="iii, iv",
    bad="(a / and :op1 (t / tea) :op3 (m / milk))",
    good=_TEA_AND_MILK,
)
def op_gap(view: GraphView, edge: Edge) -> str | bool:
    """A node's `:op` numbers do not run from 1 without a gap. `and` and `or` may start at 2,
    for a sentence that begins with "And"."""
    return _gap(view, edge, 2 if view.concepts[edge[0]] in CONJUNCTIONS else 1)


@edge_rule(
    WARNING,
    _is_snt,
    paper_class="iv",
    bad="(m / multi-sentence :snt1 (r / rain-01) :snt3 (f / flood-01))",
    good=_TWO_SENTENCES,
)
def snt_gap(view: GraphView, edge: Edge) -> str | bool:
    """A node's `:snt` numbers do not run from 1 without a gap."""
    return _gap(view, edge)


@node_rule(
    WARNING, _is_connector, paper_class="iv", bad="(a / and :op1 (t / tea))", good=_TEA_AND_MILK
)
def single_operand(view: GraphView, node: int) -> str | bool:
    """`and` or `or` has only `:op1`, or `multi-sentence` only `:snt1`."""
    concept = view.concepts[node]
    first = ":op1" if concept in CONJUNCTIONS else ":snt1"
    operands = [role for role in view.roles[node] if family(role) == family(first)]
    return operands == [first] and f"{concept} has only {first}"

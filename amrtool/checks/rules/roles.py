"""Rules about roles, and the arguments of predicates."""

import re

from amrtool.checks.rule import ERROR, WARNING, among, edge_rule, group_rule, node_rule
from amrtool.checks.view import DATE_ROLES, EdgeGroup, GraphView, Grouping, family
from amrtool.corpus.graph import Edge, is_inverse, is_predicate

_GUIDELINE_ROLES = DATE_ROLES | frozenset(
    ":accompanier :age :beneficiary :concession :condition :consist-of :degree :destination "
    ":direction :domain :duration :example :extent :frequency :instrument :li :location :manner "
    ":medium :mod :mode :name :ord :part :path :polarity :polite :poss :purpose :quant :range "
    ":scale :source :subevent :time :topic :unit :value :wiki".split()
)
_LEGACY_ROLES = frozenset(
    ":compared-to :cause :cost :employed-by :meaning :role :subset :superset".split()
)
_RELATIONAL_FRAMES = frozenset(
    "cause-01 contrast-01 mean-01 include-91 instead-of-91 regardless-91 "
    "rate-entity-91 correlate-91".split()
)


def _is_arg(role: str) -> bool:
    return family(role) == ":ARG"


def _is_malformed(role: str) -> bool:
    misnumbered = re.fullmatch(r"(?i):(arg|op|snt)\d*", role) is not None and not family(role)
    return misnumbered or is_inverse(role)


def is_known(role: str) -> bool:
    """Whether a role, or the role that it inverts, is in the guidelines."""
    return any(own in _GUIDELINE_ROLES or family(own) for own in (role, role.removesuffix("-of")))


def _is_unknown(role: str) -> bool:
    known = role in _GUIDELINE_ROLES or role in _LEGACY_ROLES or family(role)
    return not (known or role.startswith((":prep-", ":conj-")) or _is_malformed(role))


@edge_rule(
    ERROR,
    _is_malformed,
    bad="(b / boil-01 :arg1 (w / water))",
    good="(b / boil-01 :ARG1 (w / water))",
)
def malformed_role(view: GraphView, edge: Edge) -> str | bool:
    """A role looks like `:ARG`, `:op` or `:snt` but is not `:ARG0` to `:ARG9`, `:opN` or `:sntN`
    with N from 1; or a role is inverted twice."""
    if view.dialect.declares_role(edge[1]):
        return False
    if edge[1].lower().endswith("-of"):
        return f"{edge[1]}-of is inverted twice"
    return f"{edge[1]} is not :ARG0 to :ARG9, or :opN or :sntN with N from 1"


@edge_rule(
    ERROR,
    _is_arg,
    paper_class="i",
    bad="(p / premiere :ARG1 (m / movie))",
    good="(p / premiere-01 :ARG1 (m / movie))",
    is_local=True,
)
def arg_on_non_predicate(view: GraphView, edge: Edge) -> str | bool:
    """The source of an `:ARGn` is not a predicate: a concept that ends in a hyphen or a dot
    and two or three digits. Only a frame gives a numbered argument its meaning."""
    concept = view.concepts[edge[0]]
    is_frame = is_predicate(concept) or view.dialect.declares_predicate(concept)
    return not is_frame and f"{concept} has {edge[1]} but is not a predicate"


def _written_forward(view: GraphView, edges: EdgeGroup) -> int:
    source, role, _ = view.edges[edges[0]]
    return len({view.edges[i][2] for i in view.roles[source][role] if view.is_forward(i)})


@group_rule(
    ERROR,
    Grouping.RIVALS,
    _is_arg,
    bad="(p / pour-01 :ARG1 (t / tea) :ARG1 (m / milk))",
    good="(p / pour-01 :ARG1 (a / and :op1 (t / tea) :op2 (m / milk)))",
)
def repeated_arg(view: GraphView, edges: EdgeGroup) -> str | bool:
    """One `:ARGn` has two different targets, both written under the predicate."""
    return _written_forward(view, edges) > 1 and already_has(view, edges)


@group_rule(
    WARNING,
    Grouping.RIVALS,
    _is_arg,
    bad="(t / tea :ARG1-of (p / pour-01 :ARG1 (m / milk)))",
    good="(t / tea :ARG2-of (p / pour-01 :ARG1 (m / milk)))",
)
def repeated_arg_inverse(view: GraphView, edges: EdgeGroup) -> str | bool:
    """One `:ARGn` has several targets, at most one of them written under the predicate. Gold
    corpora sometimes share a predicate this way."""
    return _written_forward(view, edges) <= 1 and already_has(view, edges)


def already_has(view: GraphView, edges: EdgeGroup) -> str:
    source, role, target = view.edges[edges[0]]
    return f"{view.concepts[source]} already has {role} {view.graph.label(target)}"


@edge_rule(
    WARNING,
    among(*_LEGACY_ROLES),
    bad="(f / flood-01 :cause (s / storm))",
    good="(f / flood-01 :ARG1-of (c / cause-01 :ARG0 (s / storm)))",
)
def legacy_role(view: GraphView, edge: Edge) -> str | bool:
    """`:compared-to` was dropped in AMR 3.0. `:cause`, `:cost`, `:employed-by`, `:meaning`,
    `:role`, `:subset` and `:superset` are editor shortcuts that releases expand."""
    is_declared = view.dialect.declares_role(edge[1])
    return not is_declared and f"{edge[1]} is an outdated role or an editor shortcut"


@edge_rule(
    WARNING,
    _is_unknown,
    bad="(b / boil-01 :locaton (p / pot))",
    good="(b / boil-01 :location (p / pot))",
)
def unknown_role(view: GraphView, edge: Edge) -> str | bool:
    """A role is not in the AMR guidelines. Every `:prep-x` and `:conj-x` passes."""
    return not view.dialect.declares_role(edge[1]) and f"{edge[1]} is not a role of the guidelines"


def is_relational(concept: str) -> bool:
    return concept in _RELATIONAL_FRAMES or bool(re.fullmatch(r"(have|be)-.*-91", concept))


@node_rule(
    WARNING,
    is_relational,
    bad="(f / flood-01 :ARG1-of (c / cause-01))",
    good="(f / flood-01 :ARG1-of (c / cause-01 :ARG0 (s / storm)))",
)
def empty_relation(view: GraphView, node: int) -> str | bool:
    """A frame that only expresses a relation (`cause-01`, `contrast-01`, `include-91`,
    `have-…-91`, ...) has no edge, or only the edge from its parent. As the root it may have one
    argument, for a sentence that begins with "But" or "So"."""
    is_empty = len(view.roles[node]) < 2 and view.degrees[node] < (2 if node else 1)
    return is_empty and f"{view.concepts[node]} relates nothing"


@node_rule(WARNING, is_predicate, bad="(s / swim-42)", good="(s / swim-01)", is_local=True)
def unknown_frame(view: GraphView, node: int) -> str | bool:
    """A predicate is not in the frame inventory. Sense `-00` passes. Needs `--frames`."""
    concept = view.concepts[node]
    unknown = view.frames is not None and concept not in view.frames
    return unknown and not concept.endswith("-00") and f"{concept} is not a known frame"


@edge_rule(
    WARNING,
    _is_arg,
    bad="(s / swim-01 :ARG8 (d / duck))",
    good="(s / swim-01 :ARG0 (d / duck))",
    is_local=True,
)
def unknown_frame_arg(view: GraphView, edge: Edge) -> str | bool:
    """An `:ARGn` is not in its predicate's roleset. Needs `--frames`."""
    concept = view.concepts[edge[0]]
    roles = view.frames.get(concept) if view.frames else None
    return roles is not None and edge[1] not in roles and f"{concept} takes no {edge[1]}"

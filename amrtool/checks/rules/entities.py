"""Rules about named entities and dates: class iii of the paper."""

import re

from amrtool.checks.rule import (
    ERROR,
    WARNING,
    Attribute,
    among,
    attribute_rule,
    edge_rule,
    group_rule,
    node_rule,
)
from amrtool.checks.rules.connectors import is_op
from amrtool.checks.rules.roles import already_has
from amrtool.checks.rules.values import is_number
from amrtool.checks.view import CONJUNCTIONS, DATE_ROLES, EdgeGroup, GraphView, Grouping, family
from amrtool.corpus.graph import Edge, Target, is_predicate

_is_name, _is_wiki, _is_date_role = among(":name"), among(":wiki"), among(*DATE_ROLES)

_NAME = ':name (n / name :op1 "Bergen")'
_CITY = f"(c / city {_NAME})"
_LINKED_CITY = f'(c / city :wiki "Bergen" {_NAME})'
_DATE = "(d / date-entity :month 6 :day 30)"
_NUMERIC_FIELDS = (":day", ":month", ":quarter", ":year", ":year2", ":decade", ":century")
_WORD_FIELDS = (":weekday", ":dayperiod", ":season")
_VALUED = ("percentage", "ordinal", "string", "url", "phone-number", "email-address")
_MONTH_LENGTHS = dict(enumerate((31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31), start=1))


def _name_node(view: GraphView, target: Target) -> int | None:
    return target if isinstance(target, int) and view.concepts[target] == "name" else None


@edge_rule(
    ERROR,
    _is_name,
    bad='(c / city :name "Bergen")',
    good=_CITY,
    paper_class="iii",
    blames_value=True,
)
def name_target(view: GraphView, edge: Edge) -> str | bool:
    """The target of `:name` is not a `name` or `amr-unknown` node."""
    label = view.graph.label(edge[2])
    fits = isinstance(edge[2], int) and view.concepts[edge[2]] in ("name", "amr-unknown")
    return not fits and f":name leads to {label}, not to a name node"


@edge_rule(ERROR, _is_name, bad="(c / city :name (n / name))", good=_CITY, paper_class="iii")
def name_without_op(view: GraphView, edge: Edge) -> str | bool:
    """A `name` node that is the target of `:name` has no `:opN`."""
    name = _name_node(view, edge[2])
    empty = name is not None and ":op" not in view.families(name)
    return empty and f"the name of {view.concepts[edge[0]]} has no :op1"


@edge_rule(
    ERROR,
    is_op,
    bad="(c / city :name (n / name :op1 (b / bergen)))",
    good=_CITY,
    paper_class="iii",
    blames_value=True,
    is_local=True,
)
def name_op_value(view: GraphView, edge: Edge) -> str | bool:
    """An `:opN` of a `name` is a node or an empty string."""
    source, role, target = edge
    wrong = view.concepts[source] == "name" and (isinstance(target, int) or target == '""')
    return wrong and f"{role} of a name is {view.graph.label(target)}, not a string with text"


@edge_rule(
    ERROR,
    _is_wiki,
    bad=f"(c / city :wiki Bergen {_NAME})",
    good=_LINKED_CITY,
    paper_class="iii",
    blames_value=True,
    is_local=True,
)
def wiki_value(view: GraphView, edge: Edge) -> str | bool:
    """`:wiki` is neither `-` nor a quoted string with text in it."""
    value = edge[2]
    fits = isinstance(value, str) and (value == "-" or (value[0] == '"' and len(value) > 2))
    return not fits and f":wiki is {view.graph.label(value)}, not - or a quoted title"


@group_rule(
    ERROR,
    Grouping.RIVALS,
    _is_wiki,
    bad=f'(c / city :wiki "Bergen" :wiki - {_NAME})',
    good=_LINKED_CITY,
    paper_class="iii",
)
def repeated_wiki(view: GraphView, edges: EdgeGroup) -> str:
    """One node has two different `:wiki` values."""
    return already_has(view, edges)


@edge_rule(ERROR, is_op, bad=f'(c / city {_NAME} :op1 "Havn")', good=_CITY, paper_class="iii")
def op_on_entity(view: GraphView, edge: Edge) -> str | bool:
    """An `:opN` leaves `date-entity`, or a non-predicate that has a `:name`. `and`, `or` and
    `name` may have both."""
    concept = view.concepts[edge[0]]
    exempt = concept in CONJUNCTIONS or concept == "name" or is_predicate(concept)
    is_entity = concept == "date-entity" or (":name" in view.roles[edge[0]] and not exempt)
    return is_entity and f"the entity {concept} has {edge[1]}"


def _integer(value: Target) -> float | None:
    return float(value) if isinstance(value, str) and re.fullmatch(r"[+-]?[0-9]+", value) else None


@attribute_rule(
    ERROR,
    among(":month", ":quarter", ":day"),
    bad="(d / date-entity :month 6 :day 31)",
    good=_DATE,
    paper_class="iii",
)
def date_range(view: GraphView, edge: Edge) -> str | bool:
    """In a `date-entity` with no `:calendar`, the month is not 1 to 12, the quarter is not 1 to
    4, or the day is not in its month. 29 February passes."""
    node, role, value = edge
    number = _integer(value)
    if number is None or view.concepts[node] != "date-entity" or ":calendar" in view.roles[node]:
        return False
    last = {":month": 12, ":quarter": 4, ":day": 31}[role]
    if role == ":day" and ":month" in view.roles[node]:
        month = _integer(view.edges[view.roles[node][":month"][0]][2])
        last = next((days for index, days in _MONTH_LENGTHS.items() if index == month), last)
    return not 1 <= number <= last and f"{role} {value} is not between 1 and {last}"


@group_rule(
    ERROR,
    Grouping.RIVALS,
    _is_date_role,
    bad="(d / date-entity :month 6 :month 7)",
    good=_DATE,
    paper_class="iii",
)
def repeated_date_field(view: GraphView, edges: EdgeGroup) -> str | bool:
    """A `date-entity` has two values for one date role."""
    return view.concepts[view.edges[edges[0]][0]] == "date-entity" and already_has(view, edges)


@group_rule(
    WARNING,
    Grouping.RIVALS,
    _is_name,
    bad=f'(c / city {_NAME} :name (m / name :op1 "Havn"))',
    good=_CITY,
    paper_class="iii",
)
def repeated_name(view: GraphView, edges: EdgeGroup) -> str:
    """One node has two different names. Gold corpora give aliases this way."""
    return f"{view.concepts[view.edges[edges[0]][0]]} already has a :name"


@group_rule(
    WARNING,
    Grouping.OWNERS,
    bad=f"(c / city {_NAME} :part (p / port :name n))",
    good=_CITY,
    paper_class="iii",
)
def shared_name(view: GraphView, edges: EdgeGroup) -> str | bool:
    """One `name` node is the `:name` of two nodes."""
    owners = " and ".join(view.concepts[view.edges[index][0]] for index in edges)
    is_name = _name_node(view, view.edges[edges[0]][2]) is not None
    return is_name and f"{owners} share one name node"


@edge_rule(
    WARNING,
    _is_name,
    bad='(c / city :name (n / name :op1 "Bergen" :mod (o / old)))',
    good=f"(c / city {_NAME} :mod (o / old))",
    paper_class="iii",
)
def name_extra_role(view: GraphView, edge: Edge) -> str | bool:
    """An entity's `name` node has a role that probably belongs to the entity."""
    name = _name_node(view, edge[2])
    if name is None or not {":op", ""} <= view.families(name):
        return False
    extra = next(role for role in view.roles[name] if not family(role))
    return f"the name of {view.concepts[edge[0]]} has {extra}"


@attribute_rule(
    WARNING,
    is_op,
    bad="(c / city :name (n / name :op1 Bergen))",
    good=_CITY,
    paper_class="iii",
    is_local=True,
)
def unquoted_name_op(view: GraphView, edge: Attribute) -> str | bool:
    """An `:opN` of a `name` is neither quoted nor a number."""
    source, role, value = edge
    bare = view.concepts[source] == "name" and value[0] != '"' and not is_number(value)
    return bare and f"{role} {value} of a name has no quotes"


@edge_rule(WARNING, _is_wiki, bad='(c / city :wiki "Bergen")', good=_LINKED_CITY, paper_class="iii")
def wiki_without_name(view: GraphView, edge: Edge) -> str | bool:
    """A node has `:wiki` and no `:name`."""
    return ":name" not in view.roles[edge[0]] and f"{view.concepts[edge[0]]} has no :name"


@edge_rule(
    WARNING,
    _is_name,
    bad=f'(c / city {_NAME} :part (p / port :wiki - :name (m / name :op1 "Havn")))',
    good=_LINKED_CITY,
    paper_class="iii",
)
def name_without_wiki(view: GraphView, edge: Edge) -> str | bool:
    """A node has `:name` and no `:wiki`, in a graph that uses `:wiki` elsewhere."""
    unlinked = ":wiki" not in view.roles[edge[0]] and view.uses_wiki
    return unlinked and f"{view.concepts[edge[0]]} has no :wiki, unlike other entities here"


@edge_rule(
    WARNING,
    _is_date_role,
    bad="(r / rain-01 :month 6)",
    good=f"(r / rain-01 :time {_DATE})",
    paper_class="iii",
    is_local=True,
)
def date_field_outside_date(view: GraphView, edge: Edge) -> str | bool:
    """A date role leaves a node other than `date-entity`."""
    concept = view.concepts[edge[0]]
    return concept != "date-entity" and f"{concept} has {edge[1]} but is not date-entity"


@attribute_rule(
    WARNING,
    among(*_NUMERIC_FIELDS, *_WORD_FIELDS),
    bad='(d / date-entity :month "June")',
    good=_DATE,
    paper_class="iii",
    is_local=True,
)
def date_value(view: GraphView, edge: Edge) -> str | bool:
    """A day, month, quarter, year, decade or century is a constant but no integer; or a weekday,
    day period or season is a constant, where a node belongs."""
    _, role, value = edge
    if role in _WORD_FIELDS:
        return f"{role} is the constant {value}, not a node"
    return _integer(value) is None and f"{role} is {value}, not an integer"


@node_rule(
    WARNING,
    among("date-entity", *(f"{kind}-entity" for kind in _VALUED)),
    bad="(p / percentage-entity)",
    good="(p / percentage-entity :value 40)",
    paper_class="iii",
)
def empty_entity(view: GraphView, node: int) -> str | bool:
    """A `date-entity` has no role, or a percentage, ordinal, string, URL, phone number or email
    address entity has no `:value`."""
    concept = view.concepts[node]
    if concept == "date-entity":
        return not view.roles[node] and "date-entity is empty"
    return ":value" not in view.roles[node] and f"{concept} has no :value"

"""Unsafe remedies: for each error, the edits that lose the fewest triples."""

import re

from amrtool.checks.fix.edits import DROP, LABEL, ROLE, VALUE, Edit
from amrtool.checks.fix.safe import Remedy, name_node, numbered, rename, renumber
from amrtool.checks.rule import Fault
from amrtool.checks.rules.values import looks_like_variable
from amrtool.checks.view import CONJUNCTIONS, View, family, role_number
from amrtool.corpus.graph import forward_role, is_predicate, lemma, unquote

_NEVER_PREDICATES = r'and|or|name|person|thing|multi-sentence|amr-.*|.*-(entity|quantity)|".*'


def give_up(view: View, fault: Fault) -> list[Edit]:
    """Cure any fault for the price of a triple, keeping every other node connected."""
    if fault.edges:
        # Of rivals, one stays: the first that defines its node, else the first.
        spared = min(fault.edges, key=lambda index: not view.graph.opens(index))
        lost = [index for index in fault.edges if index != spared] or [spared]
        return [Edit(i, ROLE, ":mod") if view.graph.opens(i) else Edit(i, DROP) for i in lost]
    opener = view.graph.openers[fault.node]
    return [Edit(opener, DROP) if _is_leaf(view, fault.node) else Edit(opener, LABEL, "thing")]


def _is_leaf(view: View, node: int) -> bool:
    return node > 0 and view.degrees[node] == 1


def _relabel(view: View, node: int, concept: str) -> list[Edit]:
    return [Edit(view.graph.openers[node], LABEL, concept)]


def _make_predicate(view: View, fault: Fault) -> list[Edit]:
    """One wrong concept costs less than several wrong roles. Sense 00 means "no known frame"."""
    concept, index = view.concepts[fault.node], fault.edges[0]
    could_be = (
        not re.fullmatch(_NEVER_PREDICATES, concept) and ":name" not in view.roles[fault.node]
    )
    if could_be and ":op" not in view.families(fault.node):
        if len(numbered(view, fault.node, ":ARG")) > 1:
            return _relabel(view, fault.node, f"{concept}-00")
    _, role, target = view.edges[index]
    if isinstance(target, int) and is_predicate(view.concepts[target]):
        if role not in view.roles[target] and view.graph.opens(index):  # it points the wrong way
            return [Edit(index, ROLE, role + "-of" * view.is_forward(index))]
    return []


def _drop_sense(view: View, fault: Fault) -> list[Edit]:
    if len(numbered(view, fault.node, ":op")) < 2 or ":ARG" in view.families(fault.node):
        return []
    return _relabel(view, fault.node, lemma(view.concepts[fault.node]) or "and")


def _rejoin_sentences(view: View, fault: Fault) -> list[Edit]:
    snts = numbered(view, fault.node, ":snt")
    if len(snts) > 1 and view.families(fault.node).isdisjoint((":op", ":ARG")):
        return _relabel(view, fault.node, "multi-sentence")
    return _append(view, fault, ":op") if view.concepts[fault.node] in CONJUNCTIONS else []


def _append(view: View, fault: Fault, kind: str) -> list[Edit]:
    """Make the offending edge the node's next operand."""
    operands = numbered(view, fault.node, kind)
    last = role_number(view.edges[operands[-1]][1]) if operands else 0
    return [rename(view, fault.edges[0], f"{kind}{last + 1}")]


def _renumber(view: View, fault: Fault) -> list[Edit]:
    """Move the later rival to a free number, which costs one triple; a name must keep its order."""
    kind = family(view.edges[fault.edges[0]][1])
    if view.concepts[fault.node] == "name":
        return renumber(view, fault.node, kind)
    used = {role_number(role) for role in view.roles[fault.node] if family(role) == kind}
    free = (n for n in range(1, len(used) + len(fault.edges)) if n not in used)
    return [rename(view, i, f"{kind}{n}") for i, n in zip(fault.edges[1:], free, strict=False)]


def _guess_role(view: View, fault: Fault) -> list[Edit]:
    index = fault.edges[0]
    written = view.graph.branches[index][1]
    if written.lower().endswith("-of-of") and forward_role(written[:-3])[1]:
        return [Edit(index, ROLE, written[:-6])] if len(written) > 7 else []
    kind = view.edges[index][1].lower().rstrip("0123456789")
    return _append(view, fault, kind) if kind in (":op", ":snt") else []


def _make_name(view: View, fault: Fault) -> list[Edit]:
    target = view.edges[fault.edges[0]][2]
    if isinstance(target, int):
        return _relabel(view, target, "name") if ":op" in view.families(target) else []
    is_word = target[0] != '"' and "\\" not in target and not looks_like_variable(target)
    return name_node(view, fault.edges[0], [target]) if is_word else []


def _drop_empty_name(view: View, fault: Fault) -> list[Edit]:
    target = view.edges[fault.edges[0]][2]
    is_leaf = isinstance(target, int) and _is_leaf(view, target)
    return [Edit(fault.edges[0], DROP)] if is_leaf else []


def _leaf_to_constant(view: View, fault: Fault) -> list[Edit]:
    target = view.edges[fault.edges[0]][2]
    if not isinstance(target, int) or not _is_leaf(view, target):
        return []
    word = unquote(view.concepts[target]).replace("\\", "").replace('"', "")
    return [Edit(fault.edges[0], VALUE, f'"{word}"')]


def _make_forward(view: View, fault: Fault) -> list[Edit]:
    role = view.edges[fault.edges[0]][1][:-3]
    return [Edit(fault.edges[0], ROLE, role)] if role != ":" and not family(role) else []


def _keep_negation(view: View, fault: Fault) -> list[Edit]:
    word = unquote(view.graph.label(view.edges[fault.edges[0]][2])).lower()
    is_negative = re.fullmatch(r"no|not|never|false|neg(ative)?|-+1?", word)
    return (
        [Edit(fault.edges[0], LABEL, "-")]
        if is_negative and "-" not in view.graph.variables
        else []
    )


REMEDIES: dict[str, Remedy] = {
    "polarity-value": _keep_negation,
    "arg-on-non-predicate": _make_predicate,
    "op-on-predicate": _drop_sense,
    "snt-outside-multi-sentence": _rejoin_sentences,
    "op-on-multi-sentence": lambda view, fault: _append(view, fault, ":snt"),
    "repeated-op": _renumber,
    "malformed-role": _guess_role,
    "name-target": _make_name,
    "name-without-op": _drop_empty_name,
    "name-op-value": _leaf_to_constant,
    "wiki-value": _leaf_to_constant,
    "mode-value": _leaf_to_constant,
    "inverse-to-constant": _make_forward,
}

"""Unsafe repairs: for each error, the edits that lose the fewest triples."""

import re

from amrtool.checks.dialect import NEVER_PREDICATES
from amrtool.checks.fix.edits import DROP, LABEL, ROLE, VALUE, Edit
from amrtool.checks.fix.safe import Fixer, name_of, new_node, numbered, rename, renumber
from amrtool.checks.rule import Fault
from amrtool.checks.rules.values import looks_like_variable
from amrtool.checks.view import CONJUNCTIONS, GraphView, family, role_number
from amrtool.corpus.graph import forward_role, is_predicate, lemma, unquote

_SYNONYMS = {
    ":mode": {
        **dict.fromkeys(("question", "amr-unknown", "?"), "interrogative"),
        **dict.fromkeys(("command", "request"), "imperative"),
        **dict.fromkeys(("exclamative", "exclamatory", "exclamation"), "expressive"),
    },
    ":polite": {"yes": "+", "true": "+", "no": "-", "false": "-"},
}


def give_up(view: GraphView, fault: Fault) -> list[Edit]:
    """Repair any fault for the price of a triple, keeping every other node connected."""
    if fault.edges:
        # Keep one of the conflicting edges: the first that defines its node, else the first.
        kept = min(fault.edges, key=lambda index: not view.graph.opens(index))
        lost = [index for index in fault.edges if index != kept] or [kept]
        return [Edit(i, ROLE, ":mod") if view.graph.opens(i) else Edit(i, DROP) for i in lost]
    opener = view.graph.openers[fault.node]
    return [Edit(opener, DROP) if _is_leaf(view, fault.node) else Edit(opener, LABEL, "thing")]


def _is_leaf(view: GraphView, node: int) -> bool:
    return node > 0 and view.degrees[node] == 1


def _relabel(view: GraphView, node: int, concept: str) -> list[Edit]:
    return [Edit(view.graph.openers[node], LABEL, view.dialect.word_for(concept))]


def _make_predicate(view: GraphView, fault: Fault) -> list[Edit]:
    """One wrong concept costs less than several wrong roles. Sense 00 means "no known frame"."""
    concept, index = view.concepts[fault.node], fault.edges[0]
    if concept == "name" and isinstance(view.edges[index][2], str):
        return _append(view, fault, ":op")
    could_be = (
        not NEVER_PREDICATES.fullmatch(concept)
        and concept not in ("person", "thing")
        and ":name" not in view.roles[fault.node]
    )
    if could_be and ":op" not in view.families(fault.node):
        if len(numbered(view, fault.node, ":ARG")) > 1:
            return _relabel(view, fault.node, f"{concept}-00")
    _, role, target = view.edges[index]
    if isinstance(target, int) and is_predicate(view.concepts[target]):
        if role not in view.roles[target] and view.graph.opens(index):  # it points the wrong way
            return [Edit(index, ROLE, f"{role}-of" if view.is_forward(index) else role)]
    return _keep_value(view, fault)


def _keep_value(view: GraphView, fault: Fault) -> list[Edit]:
    """A string under a wrong role is still a word of the sentence."""
    index = fault.edges[-1]
    value = view.edges[index][2]
    return [Edit(index, ROLE, ":mod")] if isinstance(value, str) and value[0] == '"' else []


def _drop_sense(view: GraphView, fault: Fault) -> list[Edit]:
    word = lemma(view.concepts[fault.node]) or "and"
    takes_ops = word in ("name", *CONJUNCTIONS) or len(numbered(view, fault.node, ":op")) > 1
    if not takes_ops or (":ARG" in view.families(fault.node) and word != "name"):
        return _keep_value(view, fault)
    return _relabel(view, fault.node, word)


def _rejoin_sentences(view: GraphView, fault: Fault) -> list[Edit]:
    snts = numbered(view, fault.node, ":snt")
    if len(snts) > 1 and view.families(fault.node).isdisjoint((":op", ":ARG")):
        return _relabel(view, fault.node, "multi-sentence")
    return _append(view, fault, ":op") if view.concepts[fault.node] in CONJUNCTIONS else []


def _append(view: GraphView, fault: Fault, kind: str) -> list[Edit]:
    """Make the offending edge the node's next operand."""
    operands = numbered(view, fault.node, kind)
    last = role_number(view.edges[operands[-1]][1]) if operands else 0
    return [rename(view, fault.edges[0], f"{kind}{last + 1}")]


def _renumber(view: GraphView, fault: Fault) -> list[Edit]:
    """Move the later rival to a free number, which costs one triple; a name must keep its order."""
    kind = family(view.edges[fault.edges[0]][1])
    if view.concepts[fault.node] == "name":
        return renumber(view, fault.node, kind)
    used = {role_number(role) for role in view.roles[fault.node] if family(role) == kind}
    free = (n for n in range(1, len(used) + len(fault.edges)) if n not in used)
    return [rename(view, i, f"{kind}{n}") for i, n in zip(fault.edges[1:], free, strict=False)]


def _guess_role(view: GraphView, fault: Fault) -> list[Edit]:
    index = fault.edges[0]
    written = view.graph.branches[index][1]
    if written.lower().endswith("-of-of") and forward_role(written[:-3])[1]:
        return [Edit(index, ROLE, written[:-6])] if len(written) > 7 else []
    kind = view.edges[index][1].lower().rstrip("0123456789")
    return _append(view, fault, kind) if kind in (":op", ":snt") else []


def _make_name(view: GraphView, fault: Fault) -> list[Edit]:
    index = fault.edges[0]
    target = view.edges[index][2]
    if isinstance(target, str):
        is_word = target[0] != '"' and "\\" not in target and not looks_like_variable(target)
        return new_node(view, index, name_of(view, [target])) if is_word else []
    if ":op" in view.families(target) or lemma(view.concepts[target]).lower() == "name":
        return _relabel(view, target, "name")
    if not _is_leaf(view, target) or not view.graph.opens(index):
        return []
    name = name_of(view, [_word_of(view, target)])  # the concept is the name
    return [Edit(index, VALUE, f"({view.graph.variables[target]} / {name})")]


def _fill_name(view: GraphView, fault: Fault) -> list[Edit]:
    """The name's words may stand under another role."""
    name = view.edges[fault.edges[0]][2]
    assert isinstance(name, int)
    words = [i for own in view.roles[name].values() for i in own if view.edges[i][1] != ":wiki"]
    words = sorted(i for i in words if str(view.edges[i][2]).startswith('"'))
    if words:
        return [Edit(index, ROLE, f":op{number}") for number, index in enumerate(words, start=1)]
    return [Edit(fault.edges[0], DROP)] if _is_leaf(view, name) else []


def _make_pronoun(view: GraphView, fault: Fault) -> list[Edit]:
    return new_node(view, fault.edges[0], "i") if view.edges[fault.edges[0]][2] == "i" else []


def _word_of(view: GraphView, node: int) -> str:
    return unquote(view.concepts[node]).replace("\\", "").replace('"', "")


def _guess_mode(view: GraphView, fault: Fault) -> list[Edit]:
    _, role, target = view.edges[fault.edges[0]]
    meant = _SYNONYMS[role].get(unquote(view.graph.label(target)).lower())
    if meant and isinstance(target, str) and meant not in view.graph.variables:
        return [Edit(fault.edges[0], LABEL, meant)]
    return _leaf_to_constant(view, fault)


def _leaf_to_constant(view: GraphView, fault: Fault) -> list[Edit]:
    target = view.edges[fault.edges[0]][2]
    if not isinstance(target, int) or not _is_leaf(view, target):
        return []
    return [Edit(fault.edges[0], VALUE, f'"{_word_of(view, target)}"')]


def _make_forward(view: GraphView, fault: Fault) -> list[Edit]:
    role = view.edges[fault.edges[0]][1][:-3]
    return [Edit(fault.edges[0], ROLE, role)] if role != ":" and not family(role) else []


def _keep_negation(view: GraphView, fault: Fault) -> list[Edit]:
    word = unquote(view.graph.label(view.edges[fault.edges[0]][2])).lower()
    if word in ("?", "unknown", "interrogative", "question"):
        return new_node(view, fault.edges[0], "amr-unknown")
    is_negative = re.fullmatch(r"no|not|never|false|neg(ative)?|[-−–—]+1?", word)
    return [Edit(fault.edges[0], LABEL, "-")] if is_negative else []


REPAIRS: dict[str, Fixer] = {
    "polarity-value": _keep_negation,
    "arg-on-non-predicate": _make_predicate,
    "op-on-predicate": _drop_sense,
    "op-on-entity": _keep_value,
    "repeated-arg": _keep_value,
    "undefined-variable": _make_pronoun,
    "snt-outside-multi-sentence": _rejoin_sentences,
    "op-on-multi-sentence": lambda view, fault: _append(view, fault, ":snt"),
    "repeated-op": _renumber,
    "malformed-role": _guess_role,
    "name-target": _make_name,
    "name-without-op": _fill_name,
    "name-op-value": _leaf_to_constant,
    "wiki-value": _leaf_to_constant,
    "mode-value": _guess_mode,
    "inverse-to-constant": _make_forward,
}

"""The grammar of amrtool's linearization.

    graph = pointer label (role value)* ")"
    value = graph | pointer | label

A pointer that is mentioned must open a node, before or after.
"""

from typing import Literal, NamedTuple

from amrtool.models.tokens.grammar import Refusal, Shortlist
from amrtool.models.tokens.labels import AnyLabel, Lexicon, Spelling
from amrtool.models.tokens.linearization import Linearizer
from amrtool.models.tokens.vocabulary import POINTERS


class State(NamedTuple):
    """`last` is what was read last. `spelling` is that role or label, while it may go on."""

    last: Literal["role", "more", "pointer", "value", "end"] = "role"
    depth: int = 0
    spelling: Spelling = ()
    pointer: int = 0
    defined: frozenset[int] = frozenset()
    owed: frozenset[int] = frozenset()  # mentioned, and not yet defined


class PointerGrammar:
    """With a `lexicon`, labels must be from it."""

    start = State()

    def __init__(
        self, linearizer: Linearizer, spelling: AnyLabel, lexicon: Lexicon | None = None
    ) -> None:
        self._names, self._end = linearizer.names, linearizer.end
        self._any, self._labels = spelling, lexicon or spelling

    def after(self, state: State, token: int) -> State | Refusal:
        if state.spelling:
            if (longer := self._spell(state, (*state.spelling, token))) != "syntax":
                return longer
            if self._labels.missing(state.spelling):
                return "syntax" if self._any.missing(state.spelling) else "label"
            state = state._replace(spelling=())
        name = self._names.get(token, "")
        if state.last in ("role", "more"):
            return self._value(state, token, name)
        if state.last == "pointer":
            if not name.startswith((":", ")")):
                return self._open(state, token)
            if state.pointer not in state.defined:
                if not state.depth or state.pointer >= POINTERS:
                    return "syntax"
                state = state._replace(owed=state.owed | {state.pointer})
        return self._next_branch(state, token, name)

    def _spell(self, state: State, spelling: Spelling) -> State | Refusal:
        if self._any.missing(spelling) is None:
            return "syntax"
        if self._labels.missing(spelling) is None:
            return "label"
        return state._replace(spelling=spelling)

    def _value(self, state: State, token: int, name: str) -> State | Refusal:
        before = state.pointer if state.last == "more" else 0
        if name.startswith("#"):
            return state._replace(last="pointer", pointer=before + int(name[1:]))
        if not state.depth or name == ":":
            return "syntax"
        if name == "more":
            return state._replace(last="more", pointer=before + POINTERS)
        return "syntax" if before else self._spell(state._replace(last="value"), (token,))

    def _open(self, state: State, token: int) -> State | Refusal:
        defined, owed = state.defined | {state.pointer}, state.owed - {state.pointer}
        return self._spell(State("value", state.depth + 1, (), 0, defined, owed), (token,))

    def _next_branch(self, state: State, token: int, name: str) -> State | Refusal:
        if not state.depth:
            return State("end") if token == self._end else "syntax"
        if name == ")" and (state.depth > 1 or not state.owed):
            return state._replace(last="value", depth=state.depth - 1)
        if name == ":":
            return self._spell(state._replace(last="role"), (token,))
        return state._replace(last="role") if name.startswith(":") else "syntax"

    def needed(self, state: State) -> int:
        if state.last == "end":
            return 0
        leaf = 2 + self._labels.shortest  # a pointer, a concept and a bracket
        needed = state.depth + 1 + len(state.owed) * (1 + leaf)
        if state.spelling:
            needed += self._labels.missing(state.spelling) or 0
        if state.last == "more" or (state.last == "role" and not state.depth):
            return needed + leaf
        if state.last == "role":
            return needed - 1 if state.owed else needed + 1
        if state.last == "pointer" and state.pointer not in state.defined:
            return needed - 2 if state.pointer in state.owed else needed + leaf - 1
        return needed

    def shortlist(self, state: State) -> Shortlist | None:
        if state.spelling:
            return self._any.following(state.spelling) if state.last == "value" else None
        return self._any.first if state.last in ("role", "pointer") else self._any.no_label

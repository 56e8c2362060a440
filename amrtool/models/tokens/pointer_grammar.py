"""The grammar of amrtool's linearization, and of AMRBART's, which has a "(" before each graph.

    graph = pointer label (role value)* ")"
    value = graph | pointer | label

A pointer that is mentioned must open a node, before or after; else its edge is not written.
"""

from typing import Literal, NamedTuple

from amrtool.models.tokens.amrbart import AmrbartLabels, AmrbartLinearizer
from amrtool.models.tokens.grammar import Refusal
from amrtool.models.tokens.labels import AnyLabel, Lexicon, Spelling
from amrtool.models.tokens.linearization import Linearizer, Tokens
from amrtool.models.tokens.vocabulary import POINTERS


class State(NamedTuple):
    """`last` is what was read last. `spelling` is that role or label, while it may go on.

    "open" is a "(", and "head" the pointer after it.
    """

    last: Literal["role", "more", "open", "head", "pointer", "value", "end"] = "role"
    depth: int = 0
    spelling: Spelling = ()
    pointer: int = 0


class PointerGrammar:
    """With a `lexicon`, labels must be from it."""

    start = State()

    def __init__(
        self,
        linearizer: Linearizer | AmrbartLinearizer,
        spelling: AnyLabel | AmrbartLabels,
        lexicon: Lexicon | None = None,
    ) -> None:
        self._names, self._end = linearizer.names, linearizer.end
        self._close = linearizer.ids[")"]
        self._is_bracketed = "(" in linearizer.ids
        self._any, self._labels = spelling, lexicon or spelling

    def after(self, state: State, token: int) -> State | Refusal:
        if state.spelling:
            if (longer := self._spell(state, (*state.spelling, token))) != "syntax":
                return longer
            if self._labels.missing(state.spelling):
                return "syntax" if self._any.missing(state.spelling) else "label"
            state = state._replace(spelling=())
        name = self._names.get(token, "")
        if state.last in ("role", "more", "open"):
            return self._value(state, token, name)
        if state.last == "head":
            return self._concept(state, token, name)
        if state.depth and token == self._end:
            return State("end")
        if state.depth and name.startswith((":", ")")):
            return self._next_branch(state.depth, token, name)
        if state.last == "pointer" and not self._is_bracketed:
            return self._concept(state, token, name)
        return "syntax"

    def _concept(self, state: State, token: int, name: str) -> State | Refusal:
        return "syntax" if name == ":" else self._spell(State("value", state.depth + 1), (token,))

    def _spell(self, state: State, spelling: Spelling) -> State | Refusal:
        if self._any.missing(spelling) is None:
            return "syntax"
        if self._labels.missing(spelling) is None:
            return "label"
        return state._replace(spelling=spelling)

    def _value(self, state: State, token: int, name: str) -> State | Refusal:
        before = state.pointer if state.last == "more" else 0
        if state.last == "open":
            return State("head", state.depth, (), int(name[1:])) if name[:1] == "#" else "syntax"
        if name == "(":
            return State("open", state.depth)
        if name.startswith("#") and (state.depth or not self._is_bracketed):
            return state._replace(last="pointer", pointer=before + int(name[1:]))
        if not state.depth or name == ":":
            return "syntax"
        if name == "more":
            return state._replace(last="more", pointer=before + POINTERS)
        return "syntax" if before else self._spell(state._replace(last="value"), (token,))

    def _next_branch(self, depth: int, token: int, name: str) -> State | Refusal:
        if name == ")":
            return State("value", max(1, depth - 1))
        return self._spell(State("role", depth), (token,)) if name == ":" else State("role", depth)

    def needed(self, state: State) -> int:
        if state.last == "end":
            return 0
        label = self._labels.missing(state.spelling) if state.spelling else 0
        bracket = self._is_bracketed and state == self.start
        pointer = state.last in ("role", "more", "open")
        needs_concept = not state.depth or state.last in ("open", "head")
        return (label or 0) + bracket + pointer + needs_concept * self._labels.shortest + 1

    def written(self, tokens: Tokens) -> Tokens:
        kept: Tokens = []
        state, opened, mentions, branch = self.start, set(), [], 0
        for token in (*tokens, self._end):
            after = self.after(state, token)
            assert isinstance(after, State)
            if after.depth > state.depth:
                opened.add(state.pointer)
            elif state.last == "pointer":
                mentions.append((state.pointer, slice(branch, len(kept))))
            if after.last == "role" and state.last != "role":
                branch = len(kept)
            is_closing = token in (self._close, self._end) and not after.spelling
            kept += [self._close] * (state.depth - after.depth) if is_closing else [token]
            state = after
        for pointer, edge in reversed(mentions):
            if pointer not in opened:
                del kept[edge]
        return kept

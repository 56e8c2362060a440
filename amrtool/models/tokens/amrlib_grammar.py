"""The grammar of amrlib's text, as an automaton over the characters of each token."""

from functools import cache
from typing import cast

from amrtool.models.tokens.amrlib import AmrlibLinearizer
from amrtool.models.tokens.grammar import Refusal
from amrtool.models.tokens.linearization import Tokens

State = tuple[str, int]  # a phase, and how many brackets are open

# From each phase, where a character leads. "a" stands for any that a symbol may begin with.
_MOVES = {
    "start": {" ": "start", "(": "concept"},
    "concept": {" ": "concept", "a": "word", '"': "string"},
    "word": {"a": "word", "#": "word", " ": "node", ")": "node"},
    "node": {" ": "node", ":": "colon", ")": "node"},
    "colon": {"a": "role"},
    "role": {"a": "role", "#": "role", " ": "value", "(": "concept", '"': "string"},
    "value": {" ": "value", "a": "word", "(": "concept", '"': "string"},
}
# The characters that it takes to get from a phase to where the graph may end.
_DISTANCES = {"start": 2, "concept": 1, "colon": 3, "role": 2, "value": 1, "string": 1, "escape": 2}


class AmrlibGrammar:
    start: State = ("start", 0)

    def __init__(self, linearizer: AmrlibLinearizer) -> None:
        self._linearizer, self._special = linearizer, set(linearizer.tokenizer.all_special_ids)
        self._text = cache(self._read)
        self._close = linearizer.sentence("a )")[-1:]
        if linearizer.lead:
            self.start = ("lead", 0)

    def _read(self, token: int) -> str:
        """Return what a token adds to a text. Alone, it might lose its leading space."""
        tokenizer, before = self._linearizer.tokenizer, self._linearizer.sentence("a")
        if token in self._special or token >= len(tokenizer):
            return ""
        text: str = tokenizer.decode([*before, token], clean_up_tokenization_spaces=False)
        return text.partition("a")[2]

    def after(self, state: State, token: int) -> State | Refusal:
        if state[0] == "lead":
            return ("start", 0) if [token] == self._linearizer.lead else "syntax"
        if token == self._linearizer.end:
            return "syntax" if state[0] in _DISTANCES else ("end", 0)
        if self._is_root_bracket(state, token):
            return state
        moved: State | None = state if self._text(token) else None
        for character in self._text(token):
            moved = moved and _move(*moved, character)
        return moved or "syntax"

    def _is_root_bracket(self, state: State, token: int) -> bool:
        return state in (("word", 1), ("node", 1)) and self._text(token).strip(" ") == ")"

    def written(self, tokens: Tokens) -> Tokens:
        state, kept = self.start, list[int]()
        for token in tokens:
            if not self._is_root_bracket(state, token):
                kept.append(token)
            state = cast(State, self.after(state, token))
        return kept + self._close * state[1]

    def needed(self, state: State) -> int:
        phase = state[0]
        if phase == "lead":
            return 1 + self.needed(("start", 0))
        return 0 if phase == "end" else _DISTANCES.get(phase, 0) + 1


def _move(phase: str, depth: int, character: str) -> State | None:
    if character == "\n":
        return None
    if phase == "string":
        return {'"': "node", "\\": "escape"}.get(character, "string"), depth
    if phase == "escape":
        return "string", depth
    if character == ")" and depth == 1:
        return None
    is_mark = character in '"()/:~#' or character.isspace()
    following = _MOVES[phase].get(character if is_mark else "a")
    return (following, depth + (character == "(") - (character == ")")) if following else None

"""What decoding asks of a grammar: which tokens may come next, and how soon the graph can end."""

from typing import Any, Literal, Protocol

from amrtool.models.tokens.linearization import Tokens

Refusal = Literal["syntax", "label", "length"]


class Grammar(Protocol):
    """From every state, some token lowers `needed`. So any output can be ended in time.

    Models lose count of brackets, and one that is forced to go on when it would end tends to loop.
    So the grammar keeps the count: the root stays open until the end token, which closes all nodes.
    """

    @property
    def start(self) -> Any: ...

    def after(self, state: Any, token: int) -> Any:
        """Return the next state, or the `Refusal` of a token that cannot come here."""

    def needed(self, state: Any) -> int:
        """Return a number of tokens that is enough to finish, the end token included."""

    def written(self, tokens: Tokens) -> Tokens:
        """Return the well-formed graph that allowed tokens stand for, the end token aside."""


class Unconstrained:
    start = None

    def after(self, state: None, token: int) -> None:
        return None

    def needed(self, state: None) -> int:
        return 0

    def written(self, tokens: Tokens) -> Tokens:
        return tokens

"""What decoding asks of a grammar: which tokens may come next, and how soon the graph can end."""

from collections.abc import Iterable
from typing import Any, Literal, Protocol

Refusal = Literal["syntax", "label", "length"]


class Shortlist:
    """A part of the vocabulary."""

    def __init__(self, tokens: Iterable[int]) -> None:
        self.tokens = sorted(tokens)


class Grammar(Protocol):
    """From every state, some token lowers `needed`. So any output can be ended in time."""

    @property
    def start(self) -> Any: ...

    def after(self, state: Any, token: int) -> Any:
        """Return the next state, or the `Refusal` of a token that cannot come here."""

    def needed(self, state: Any) -> int:
        """Return a number of tokens that is enough to finish, the end token included."""

    def shortlist(self, state: Any) -> Shortlist | None:
        """Return tokens among which is every one that the linearization could have next."""


class Unconstrained:
    start = None

    def after(self, state: None, token: int) -> None:
        return None

    def needed(self, state: None) -> int:
        return 0

    def shortlist(self, state: None) -> None:
        return None

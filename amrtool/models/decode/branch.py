"""What a decoder reads."""

from typing import NamedTuple

from amrtool.models.tokens.linearization import Tokens

START = -1


class Branch(NamedTuple):
    """Tokens that go on from `parent`: a row of what was returned last, or `START`."""

    source: int
    parent: int
    tokens: Tokens

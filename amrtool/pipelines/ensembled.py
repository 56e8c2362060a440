"""What `select` and `merge` give."""

from collections.abc import Iterator
from typing import NamedTuple

from amrtool.ensemble.outcome import Outcome


class Ensembled(NamedTuple):
    sentences: int
    outcomes: Iterator[Outcome]

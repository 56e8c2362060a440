"""Counts of triples, which are summed first and divided last."""

from typing import NamedTuple


class Counts(NamedTuple):
    """Scores run from 0 to 100. `matched` is whole, except in soft metrics."""

    matched: float = 0
    predicted: int = 0
    gold: int = 0

    def plus(self, other: "Counts") -> "Counts":
        return Counts(self[0] + other[0], self[1] + other[1], self[2] + other[2])

    @property
    def applies(self) -> bool:
        """Whether either side has anything to count."""
        return self.predicted + self.gold > 0

    @property
    def wrong(self) -> float:
        """How many triples are missing or extra."""
        return self.predicted + self.gold - 2 * self.matched

    @property
    def precision(self) -> float:
        return 100 * self.matched / (self.predicted or 1)

    @property
    def recall(self) -> float:
        return 100 * self.matched / (self.gold or 1)

    @property
    def f1(self) -> float:
        return 200 * self.matched / (self.predicted + self.gold or 1)

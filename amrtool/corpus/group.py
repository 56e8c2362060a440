"""The records of one sentence."""

from typing import NamedTuple

from amrtool.corpus.record import Record


class Group(NamedTuple):
    """One sentence: each system's record, or None where it has none."""

    candidates: list[Record | None]
    gold: Record | None = None

    @property
    def present(self) -> list[Record]:
        return [record for record in self.candidates if record]

    @property
    def sentence(self) -> str | None:
        return next(filter(None, (record.sentence for record in self.present)), None)

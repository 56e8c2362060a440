"""The changes between two versions of a corpus that no triple shows."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from amrtool.corpus.record import Record
from amrtool.pairing import Pairing


class Change(NamedTuple):
    """`old` is gold's record, and `new` a system's."""

    kind: Literal["added", "removed", "edited"]
    old: Record | None
    new: Record | None


def changes_in(pairing: Pairing, rows: range) -> Iterator[Change]:
    """Yield the records that only one side has, and those whose sentence differs."""
    for group in map(pairing.__getitem__, rows):
        old = group.gold
        assert old
        for new in group.candidates:
            if new is None:
                yield Change("removed", old, None)
            elif old.sentence and new.sentence and old.sentence != new.sentence:
                yield Change("edited", old, new)
    if rows.stop == len(pairing):  # only the last shard has these
        yield from (Change("added", None, new) for new in pairing.left_out())

"""Which sentences to show in detail."""

import heapq
from collections.abc import Collection
from typing import Generic, TypeVar

from amrtool.errors import AmrToolError

_Item = TypeVar("_Item")


class Picker(Generic[_Item]):
    """Keeps the sentences with the given `ids`; else the `size` with most wrong triples, or with
    no size, all that have any."""

    def __init__(self, size: int | None, ids: Collection[str] = ()) -> None:
        self._size, self._ids, self._unseen = None if ids else size, ids, set(ids)
        self._kept: list[tuple[float, int, _Item]] = []
        self._seen = 0

    def add(self, name: str | None, wrong: float, item: _Item) -> None:
        self._seen += 1
        self._unseen.discard(name)
        if name in self._ids if self._ids else wrong:
            if self._size is None or len(self._kept) < self._size:
                heapq.heappush(self._kept, (wrong if self._size else 0, -self._seen, item))
            else:
                heapq.heappushpop(self._kept, (wrong, -self._seen, item))

    def items(self) -> list[_Item]:
        """Return the worst first where there is a size, and otherwise the corpus's order."""
        if self._unseen:
            raise AmrToolError(f"no sentence that was scored has the id {min(self._unseen)}")
        return [item for _, _, item in sorted(self._kept, reverse=True)]

"""Which sentences to show in detail."""

import heapq
from collections.abc import Collection
from typing import Generic, TypeVar

from amrtool.errors import AmrToolError

_Item = TypeVar("_Item")


class Picker(Generic[_Item]):
    """Keeps the sentences with the given `ids`. Without ids, it keeps the `size` of largest amount,
    or with no size, all whose amount is positive."""

    def __init__(self, size: int | None, ids: Collection[str] = ()) -> None:
        self._size, self._ids, self._unseen = None if ids else size, ids, set(ids)
        self._kept: list[tuple[bool, float, int, _Item]] = []
        self._seen = 0

    def add(self, name: str | None, amount: float, item: _Item, is_preferred: bool = True) -> None:
        """Preferred items come before all others."""
        self._seen += 1
        self._unseen.discard(name)
        if not (name in self._ids if self._ids else amount > 0):
            return
        if self._size is None:
            self._kept.append((True, 0, -self._seen, item))
        else:
            heapq.heappush(self._kept, (is_preferred, amount, -self._seen, item))
            if len(self._kept) > self._size:
                heapq.heappop(self._kept)

    def items(self) -> list[_Item]:
        """Return the worst first where there is a size, and otherwise the corpus's order."""
        if self._unseen:
            raise AmrToolError(f"no sentence that was scored has the id {min(self._unseen)}")
        return [item for *_, item in sorted(self._kept, reverse=True)]

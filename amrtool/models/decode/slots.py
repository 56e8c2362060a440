"""Where in its source's attention cache each token stands, and which others it sees."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from amrtool.models.decode.branch import Branch

Numbers = NDArray[np.int64]


class Places(NamedTuple):
    """For each token: its number among its source's, its slot, its position, and what it sees."""

    columns: Numbers
    slots: Numbers
    positions: Numbers
    sees: NDArray[np.bool_]


class Slots:
    """A token sees its ancestors' slots. A slot that no branch sees any longer is used again."""

    def __init__(self) -> None:
        self._sees = np.zeros((1, 0), dtype=bool)  # the last row is for `START`

    def place(self, branches: Sequence[Branch]) -> Places:
        sources, parents, lengths = np.array([(s, p, len(tokens)) for s, p, tokens in branches]).T
        _, firsts, groups = np.unique(sources, return_index=True, return_inverse=True)
        owners, begins = np.repeat(np.arange(len(branches)), lengths), lengths.cumsum() - lengths
        tokens = np.arange(len(owners))
        offsets, columns = tokens - begins[owners], tokens - begins[firsts][groups[owners]]

        inherited = np.pad(self._sees[parents], ((0, 0), (0, columns.max() + 1)))
        taken = np.logical_or.reduceat(inherited, firsts)
        slots = np.argsort(taken, axis=1, kind="stable")[groups[owners], columns]
        sees = inherited[owners]
        for back in range(lengths.max()):
            later = tokens[offsets >= back]
            sees[later, slots[later - back]] = True
        sees = sees[:, : np.flatnonzero(sees.any(axis=0))[-1] + 1]
        self._sees = np.pad(sees, ((0, 1), (0, 0)))
        return Places(columns, slots, sees.sum(axis=1) - 1, sees)

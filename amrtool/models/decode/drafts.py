"""Guess how a graph goes on, from the candidates that it mostly copies."""

from collections import Counter
from collections.abc import Sequence

from amrtool.models.tokens.linearization import Linearizer, Tokens
from amrtool.models.tokens.vocabulary import POINTERS

_ANY_POINTER = -1
_CONTEXT = 64  # how far back a match is followed


class Drafter:
    """Continues the candidate whose text matches the longest end of what has been written.

    Pointers count up in order of appearance, so they differ between graphs that are otherwise
    alike. Matching ignores them, and a draft has them renumbered.
    """

    def __init__(self, candidates: Sequence[Tokens], linearizer: Linearizer) -> None:
        self._pointers = [linearizer.ids[f"#{number}"] for number in range(POINTERS)]
        self._numbers = {token: number for number, token in enumerate(self._pointers)}
        self._candidates = [[*candidate, linearizer.end] for candidate in candidates]
        self._shapes = list(map(self._shape, self._candidates))
        self._after: dict[int, list[tuple[int, int]]] = {}
        for which, shape in enumerate(self._shapes):
            for place, token in enumerate(shape[:-1], start=1):
                self._after.setdefault(token, []).append((which, place))

    def _shape(self, tokens: Tokens) -> Tokens:
        return [_ANY_POINTER if token in self._numbers else token for token in tokens]

    def draft(self, written: Tokens, size: int) -> Tokens:
        if not written:
            return self._candidates[0][:size]
        shape = self._shape(written[-_CONTEXT:])

        def merit(spot: tuple[int, int]) -> tuple[int, int]:
            own, place = self._shapes[spot[0]], spot[1]
            length = 1
            while length < min(place, len(shape)) and own[place - length - 1] == shape[-length - 1]:
                length += 1
            return length, -abs(place - len(written)) if length < 4 else 0

        spots = self._after.get(shape[-1])
        if not spots:
            return []
        merits = list(map(merit, spots))
        best = max(merits)
        longest = [spot for spot, found in zip(spots, merits, strict=True) if found == best]
        votes = Counter(self._shapes[which][place] for which, place in longest)
        which, place = max(longest, key=lambda spot: votes[self._shapes[spot[0]][spot[1]]])
        return self._renumbered(self._candidates[which], place, written, size, best[0])

    def _renumbered(
        self, candidate: Tokens, place: int, written: Tokens, size: int, matched: int
    ) -> Tokens:
        seen = {token for token in candidate[:place] if token in self._numbers}
        renamed = dict(zip(candidate[place - matched : place], written[-matched:], strict=True))
        fresh = max((self._numbers.get(token, -1) for token in written), default=-1) + 1
        draft = []
        for token in candidate[place : place + size]:
            if token in self._numbers and token not in seen:
                seen.add(token)
                renamed[token], fresh = self._pointers[fresh % POINTERS], fresh + 1
            draft.append(renamed.get(token, token))
        return draft

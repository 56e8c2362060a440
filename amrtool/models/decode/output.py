"""The output layer. In int8 it is cut, for each row, to the kind of token that can come there."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import torch

from amrtool.models.decode.ranking import Ranking
from amrtool.models.int8 import Int8Linear
from amrtool.models.model import AnyModel
from amrtool.models.tokens.grammar import Shortlist


class OutputLayer:
    """A cut layer's probabilities leave out those of the other tokens, which are near 0."""

    def __init__(self, model: AnyModel) -> None:
        self._network, self._can_cut = model.network, model.hardware.precision == "int8"
        self._cuts: dict[Shortlist, Int8Linear] = {}

    def rank(
        self,
        states: torch.Tensor,
        logits: Callable[[torch.Tensor], torch.Tensor],
        shortlists: Sequence[Shortlist | None],
        size: int,
    ) -> list[Ranking]:
        """Return a ranking for each of a decoder's states, of which `logits` is the whole layer."""
        groups = defaultdict[Shortlist | None, list[int]](list)
        for row, shortlist in enumerate(shortlists):
            groups[shortlist if self._can_cut else None].append(row)
        found: dict[int, Ranking] = {}
        for shortlist, rows in groups.items():
            layer = self._cut(shortlist) if shortlist else logits
            own = states if len(groups) == 1 else states[rows]
            ranked = Ranking.of_rows(layer(own), size, shortlist.tokens if shortlist else None)
            found.update(zip(rows, ranked, strict=True))
        return [found[row] for row in range(len(shortlists))]

    def _cut(self, shortlist: Shortlist) -> Int8Linear:
        if shortlist not in self._cuts:
            tokens, bias = torch.tensor(shortlist.tokens), self._network.final_logits_bias[0]
            self._cuts[shortlist] = self._network.lm_head.cut_to(tokens, bias)
        return self._cuts[shortlist]

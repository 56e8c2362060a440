"""One input's beam search, under a grammar. With one beam it is greedy."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from amrtool.models.decode.branch import START
from amrtool.models.decode.ranking import Ranking
from amrtool.models.tokens.grammar import Grammar
from amrtool.models.tokens.linearization import Tokens


class Hypothesis(NamedTuple):
    """`tokens` lack the end token. `loss` is the mean over all tokens that the model chose.

    `overruled` has the reasons why the grammar rejected the model's first choices.
    """

    tokens: Tokens
    loss: float
    overruled: frozenset[str] = frozenset()

    @property
    def ended(self) -> bool:
        """Whether the model stopped by itself."""
        return "length" not in self.overruled

    @property
    def perplexity(self) -> float:
        return math.exp(min(self.loss, 700))


class Strategy(NamedTuple):
    """Search stops at `wanted` hypotheses that it can `accept`. A beam whose log probability is
    more than `margin` under the best one's is dropped."""

    beams: int = 1
    wanted: int = 1
    accept: Callable[[Hypothesis], bool] = bool
    margin: float = math.inf


class Path(NamedTuple):
    """`row` is that of the logits from which the last token was chosen."""

    loss: float
    tokens: Tokens
    row: int
    state: Any
    overruled: frozenset[str]


class Beam:
    def __init__(self, grammar: Grammar, limit: int, end: int, strategy: Strategy) -> None:
        self._grammar, self._end, self._strategy = grammar, end, strategy
        self.limit = max(limit, grammar.needed(grammar.start))
        self.running = [Path(0, [], START, grammar.start, frozenset())]  # none, once it is done
        self._finished: list[Hypothesis] = []
        self._accepted: list[float] = []  # losses

    def hypotheses(self) -> list[Hypothesis]:
        """They are ranked by their mean token loss, which is to say by perplexity."""
        return sorted(self._finished, key=lambda each: (not each.ended, each.loss))

    def advance(self, rankings: Sequence[Ranking], first_row: int) -> None:
        """Add a token. The running paths' rankings stand in the rows from `first_row` on."""
        beams, wanted, accept, margin = self._strategy
        options = (
            self._options(p, rankings[row], row) for row, p in enumerate(self.running, first_row)
        )
        going, worst = list[Path](), math.inf
        for rank, path in enumerate(heapq.merge(*options)):
            worst = min(worst, path.loss + margin)
            if path.loss > worst:
                break
            if path.tokens[-1] != self._end:
                going.append(path)
            elif rank < beams:
                self._finished.append(found := self._hypothesis(path))
                if found.ended and accept(found):
                    self._accepted.append(found.loss)
            if len(going) == beams or beams == 1:
                break
        self.running = going
        if not going:
            return
        best, hope = going[0], going[0].loss / len(going[0].tokens)
        beaten = sum(hypothesis.loss <= hope for hypothesis in self._finished)
        if beaten >= beams or sum(loss <= hope for loss in self._accepted) >= wanted:
            self.running = []
        elif len(best.tokens) >= self.limit:  # with no grammar to end it
            self._finished.append(Hypothesis(best.tokens, hope, frozenset({"length"})))
            self.running = []

    def _hypothesis(self, path: Path) -> Hypothesis:
        tokens = self._grammar.written(path.tokens[:-1])
        overruled = path.overruled if tokens == path.tokens[:-1] else path.overruled | {"syntax"}
        return Hypothesis(tokens, path.loss / len(path.tokens), overruled)

    def _options(self, path: Path, ranking: Ranking, row: int) -> Iterator[Path]:
        """Yield a path's best continuations. There is always one."""
        is_stuck = True
        for option in self._allowed(path, ranking.first, row):
            is_stuck = False
            yield option
        if is_stuck:
            yield next(self._allowed(path, ranking.whole(), row))

    def _allowed(self, path: Path, ranked: Iterable[tuple[int, float]], row: int) -> Iterator[Path]:
        grammar, overruled, room = self._grammar, path.overruled, self.limit - len(path.tokens) - 1
        for place, (token, gain) in enumerate(ranked):
            state = grammar.after(path.state, token)
            if not isinstance(state, str) and grammar.needed(state) > room:
                state = "length"
            if not isinstance(state, str):
                yield Path(path.loss - gain, [*path.tokens, token], row, state, overruled)
            elif not place:
                overruled = overruled | {state}

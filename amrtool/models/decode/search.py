"""Decode many inputs at once. Each leaves its batch as soon as it is done."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from amrtool.corpus.syntax import MAX_DEPTH
from amrtool.models.decode.beam import Beam, Hypothesis, Strategy
from amrtool.models.decode.branch import Branch
from amrtool.models.decode.decoder import decoder_for, footprint
from amrtool.models.decode.ranking import Ranking
from amrtool.models.model import AnyModel
from amrtool.models.tokens.grammar import Grammar, Unconstrained
from amrtool.models.tokens.linearization import Tokens

MARGIN = 2.0  # a beam 7 times less likely than the best seldom wins
_LONGEST = 3 * MAX_DEPTH  # so that no graph is nested too deep to be read


class Prompt(NamedTuple):
    """`limit` is the most tokens to write."""

    source: Tokens
    limit: int
    grammar: Grammar = Unconstrained()


def generate(
    model: AnyModel, prompts: Sequence[Prompt], strategy: Strategy
) -> list[list[Hypothesis]]:
    """Return each prompt's hypotheses, best first."""

    def size(prompt: Prompt) -> int:
        length = min(prompt.limit, math.ceil(model.usual_growth * len(prompt.source)))
        return footprint(model, len(prompt.source) + length, strategy.beams, strategy.beams)

    work = partial(_search, model, strategy)
    return model.hardware.batcher.map(work, prompts, list(map(size, prompts)))


def _search(model: AnyModel, strategy: Strategy, prompts: list[Prompt]) -> list[list[Hypothesis]]:
    decoder = decoder_for(model, [prompt.source for prompt in prompts])
    longest, end = min(model.target_limit, _LONGEST), model.linearizer.end
    beams = [Beam(prompt.grammar, min(prompt.limit, longest), end, strategy) for prompt in prompts]
    while branches := [
        Branch(source, path.row, path.tokens[-1:] or [model.start])
        for source, beam in enumerate(beams)
        for path in beam.running
    ]:
        logits = decoder.read(branches)
        rankings, row = list(Ranking.of_rows(logits, 2 * strategy.beams + 2)), 0
        for beam in beams:
            if rows := len(beam.running):
                beam.advance(rankings, row)
                row += rows
    return [beam.hypotheses() for beam in beams]

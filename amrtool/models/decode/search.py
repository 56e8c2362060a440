"""Decode many inputs at once. Each leaves its batch as soon as it is done."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from amrtool.corpus.syntax import MAX_DEPTH
from amrtool.models.decode.beam import Beam, Hypothesis, Strategy
from amrtool.models.decode.branch import Branch
from amrtool.models.decode.decoder import decoder_for, footprint, takes_drafts
from amrtool.models.decode.ranking import Ranking
from amrtool.models.model import AnyModel
from amrtool.models.tokens.grammar import Grammar, Unconstrained
from amrtool.models.tokens.linearization import Tokens

MARGIN = 2.0  # a beam 7 times less likely than the best seldom wins
# Tokens verified in one pass. A CPU pays for each; a GPU mostly for the pass.
_DRAFT_SIZES = {"cpu": 12, "mps": 24, "cuda": 32}
_LONGEST = 3 * MAX_DEPTH  # so that no graph is nested too deep to be read


class Prompt(NamedTuple):
    """`limit` is the most tokens to write. `draft` guesses so many more, given those written.

    Drafts save passes, and change no output.
    """

    source: Tokens
    limit: int
    grammar: Grammar = Unconstrained()
    draft: Callable[[Tokens, int], Tokens] | None = None


def generate(
    model: AnyModel, prompts: Sequence[Prompt], strategy: Strategy
) -> list[list[Hypothesis]]:
    """Return each prompt's hypotheses, best first."""
    draft_size = _DRAFT_SIZES[model.hardware.device.type] if takes_drafts(model) else 0

    def size(prompt: Prompt) -> int:
        length = min(prompt.limit, math.ceil(model.usual_growth * len(prompt.source)))
        rows = max(strategy.beams, 1 + draft_size if prompt.draft else 0)
        return footprint(model, len(prompt.source) + length, strategy.beams, rows)

    work = partial(_search, model, strategy, draft_size)
    return model.hardware.batcher.map(work, prompts, list(map(size, prompts)))


def _search(
    model: AnyModel, strategy: Strategy, draft_size: int, prompts: list[Prompt]
) -> list[list[Hypothesis]]:
    decoder, start = decoder_for(model, [prompt.source for prompt in prompts]), model.start
    longest = min(model.target_limit, _LONGEST)
    beams = [
        Beam(p.grammar, min(p.limit, longest), model.linearizer.end, strategy) for p in prompts
    ]

    def draft_for(source: int) -> Tokens:
        guess, (path, *others) = prompts[source].draft, beams[source].running
        room = min(draft_size, beams[source].limit - len(path.tokens) - 1)
        return guess(path.tokens, room) if guess and room and not others else []

    while drafts := {at: draft_for(at) for at, beam in enumerate(beams) if beam.running}:
        branches = [
            Branch(source, path.row, (path.tokens[-1:] or [start]) + draft)
            for source, draft in drafts.items()
            for path in beams[source].running
        ]
        logits = decoder.logits(decoder.read(branches))
        rankings, row = list(Ranking.of_rows(logits, 2 * strategy.beams + 2)), 0
        for source, draft in drafts.items():
            beam, rows = beams[source], len(beams[source].running) + len(draft)
            beam.advance(rankings, row)
            for following, token in enumerate(draft, start=row + 1):
                if [path.tokens[-1] for path in beam.running] != [token]:
                    break
                beam.advance(rankings, following)
            row += rows
    return [beam.hypotheses() for beam in beams]

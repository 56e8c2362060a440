"""An ensembler's input: the sentence, and as many whole candidates as fit."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from amrtool.ensemble.pool import CandidatePool
from amrtool.ensemble.vote.result import vote
from amrtool.models.model import Model
from amrtool.models.tokens.linearization import Tokens


class EnsemblerInput(NamedTuple):
    source: Tokens
    graphs: list[Tokens]  # those in the source
    events: list[str]


def fitting(model: Model, sentence: Tokens, graphs: Sequence[Tokens]) -> list[Tokens]:
    """Leave out whole graphs, the last first, until the rest fit beside a sentence."""
    room = model.source_limit - len(model.linearizer.source(sentence))
    kept = [graph for graph in graphs if len(graph) < room]
    while sum(map(len, kept)) + len(kept) > room:
        kept.pop()
    return kept


def is_disputed(pool: CandidatePool) -> bool:
    """Whether the candidates differ in more than variable names and layout."""
    return any(pool.f1(*pair) < 100 for pair in pairwise(pool.candidates.values()))


def voted(model: Model, pool: CandidatePool) -> list[Tokens]:
    """Return the vote merge, for a model that was trained to be given it first."""
    return [model.linearizer.graph(vote(pool).graph)] if model.manifest.get("with_vote") else []


def ensembler_input(model: Model, pool: CandidatePool) -> EnsemblerInput:
    """Candidates go in best supported first, so the least supported are the ones left out."""
    linearizer = model.linearizer
    sentence = linearizer.sentence(pool.group.sentence)
    graphs = voted(model, pool) + [linearizer.graph(pool.candidates[s].graph) for s in pool.ranking]
    kept = fitting(model, sentence, graphs)
    events = ["candidate(s) too long for the model's input"] * (len(graphs) - len(kept))
    return EnsemblerInput(linearizer.source(sentence, kept or [None]), kept, events)

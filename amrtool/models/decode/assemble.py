"""Assemble!: a trained ensembler writes the merged graph."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations
from statistics import mean

from amrtool.corpus.graph import Graph
from amrtool.corpus.group import Group
from amrtool.ensemble.merge import Merger
from amrtool.ensemble.outcome import Outcome
from amrtool.ensemble.pool import CandidatePool
from amrtool.models.batching import windows
from amrtool.models.decode.beam import Hypothesis, Strategy
from amrtool.models.decode.graphs import OVERRULED, GraphReader
from amrtool.models.decode.search import MARGIN, Prompt, generate
from amrtool.models.ensembler_input import EnsemblerInput, ensembler_input, is_disputed
from amrtool.models.model import Model
from amrtool.models.tokens.labels import AnyLabel, Lexicon
from amrtool.models.tokens.pointer_grammar import PointerGrammar

_EVENTS = {
    None: "the model's own",
    "valid hypothesis": "from a less likely but valid hypothesis",
    "repair": "from a repaired hypothesis",
}


class Assembler:
    """Unless it is `constrained`, the model may write any tokens, and any whole graph stands."""

    def __init__(
        self, merger: Merger, model: Model, beams: int = 1, constrained: bool = True
    ) -> None:
        self._merger, self._model, self._constrained = merger, model, constrained
        self._reader = GraphReader(model.linearizer, merger.checker)
        self._spelling = AnyLabel(model.linearizer)
        self._strategy = Strategy(
            beams, 1, self._reader.accepts, MARGIN if constrained else math.inf
        )

    def assemble(self, groups: Iterable[Group]) -> Iterator[Outcome]:
        for window in windows(groups):
            pools = list(map(self._merger.pool, window))
            inputs = {p: ensembler_input(self._model, p) for p in pools if is_disputed(p)}
            prompts = {p: self._prompt(p, given) for p, given in inputs.items() if given.graphs}
            found = generate(self._model, list(prompts.values()), self._strategy)
            hypotheses = dict(zip(prompts, found, strict=True))
            for pool in pools:
                if not pool.candidates:
                    yield self._merger.placeholder(pool)
                elif pool not in inputs:
                    yield self._voted(pool, "unanimous", "unanimous")
                else:
                    outcome = self._outcome(pool, hypotheses.get(pool, []))
                    outcome.events.extend(inputs[pool].events)
                    yield outcome

    def _prompt(self, pool: CandidatePool, given: EnsemblerInput) -> Prompt:
        linearizer = self._model.linearizer
        limit = 16 + 3 * max(map(len, given.graphs)) // 2  # any longer is a loop
        prompt = Prompt(given.source, limit)
        if not self._constrained:
            return prompt
        graphs = (candidate.graph for candidate in pool.candidates.values())
        lexicon = Lexicon(graphs, pool.group.sentence or "", linearizer)
        return prompt._replace(grammar=PointerGrammar(linearizer, self._spelling, lexicon))

    def _outcome(self, pool: CandidatePool, hypotheses: list[Hypothesis]) -> Outcome:
        """Take the best valid hypothesis, else the vote merge or, unconstrained, a repair."""
        whole = [each for each in hypotheses if each.ended and self._reader(each).graph]
        if not whole:
            return self._voted(pool, "vote", "from the vote, as the model gave no whole graph")
        chosen = next(filter(self._reader.accepts, whole), whole[0])
        graph, restored, valid = self._reader(chosen)
        assert graph
        if self._constrained and _is_far(pool, graph):
            cause = "from the vote, as the model's graph was far from the candidates"
            outcome = self._voted(pool, "vote", cause)
        elif self._constrained and not valid:
            outcome = self._voted(pool, "vote", "from the vote, as the model's graph was invalid")
        else:
            note = "repair" if not valid else None if chosen is whole[0] else "valid hypothesis"
            outcome = self._merger.finish(pool, graph, note, restored=restored)
            outcome.events.append(_EVENTS[note])
        outcome.events.extend(OVERRULED[ground] for ground in chosen.overruled)
        return outcome

    def _voted(self, pool: CandidatePool, note: str, event: str) -> Outcome:
        outcome = self._merger.finish(pool, self._merger.vote(pool).graph, note)
        outcome.events.append(event)
        return outcome


def _is_far(pool: CandidatePool, graph: Graph) -> bool:
    """Whether a graph is further from every candidate than they are from each other, on average."""
    own, candidates = pool.candidate(graph), list(pool.candidates.values())
    usual = mean(pool.f1(*pair) for pair in combinations(candidates, 2))
    return max(pool.f1(own, candidate) for candidate in candidates) < usual

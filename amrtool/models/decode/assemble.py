"""Assemble!: a trained ensembler writes the merged graph."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations
from statistics import mean

from amrtool.corpus.graph import Graph
from amrtool.corpus.group import Group
from amrtool.ensemble.merge import Merger
from amrtool.ensemble.outcome import Outcome
from amrtool.ensemble.panel import Panel
from amrtool.models.batching import windows
from amrtool.models.decode.beam import Hypothesis, Strategy
from amrtool.models.decode.drafts import Drafter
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
            panels = list(map(self._merger.panel, window))
            inputs = {p: ensembler_input(self._model, p) for p in panels if is_disputed(p)}
            prompts = {p: self._prompt(p, given) for p, given in inputs.items() if given.graphs}
            found = generate(self._model, list(prompts.values()), self._strategy)
            hypotheses = dict(zip(prompts, found, strict=True))
            for panel in panels:
                if not panel.candidates:
                    yield self._merger.placeholder(panel)
                elif panel not in inputs:
                    yield self._voted(panel, "unanimous", "unanimous")
                else:
                    outcome = self._outcome(panel, hypotheses.get(panel, []))
                    outcome.events.extend(inputs[panel].events)
                    yield outcome

    def _prompt(self, panel: Panel, given: EnsemblerInput) -> Prompt:
        linearizer = self._model.linearizer
        limit = 16 + 3 * max(map(len, given.graphs)) // 2  # any longer is a loop
        prompt = Prompt(given.source, limit, draft=Drafter(given.graphs, linearizer).draft)
        if not self._constrained:
            return prompt
        graphs = (candidate.graph for candidate in panel.candidates.values())
        lexicon = Lexicon(graphs, panel.group.sentence or "", linearizer)
        return prompt._replace(grammar=PointerGrammar(linearizer, self._spelling, lexicon))

    def _outcome(self, panel: Panel, hypotheses: list[Hypothesis]) -> Outcome:
        """Take the best valid hypothesis, else the vote merge or, unconstrained, a repair."""
        whole = [each for each in hypotheses if each.ended and self._reader(each).graph]
        if not whole:
            return self._voted(panel, "vote", "from the vote, as the model gave no whole graph")
        chosen = next(filter(self._reader.accepts, whole), whole[0])
        graph, restored, valid = self._reader(chosen)
        assert graph
        if self._constrained and _is_far(panel, graph):
            cause = "from the vote, as the model's graph was far from the candidates"
            outcome = self._voted(panel, "vote", cause)
        elif self._constrained and not valid:
            outcome = self._voted(panel, "vote", "from the vote, as the model's graph was invalid")
        else:
            note = "repair" if not valid else None if chosen is whole[0] else "valid hypothesis"
            panel.restored |= restored
            outcome = self._merger.finish(panel, graph, note)
            outcome.events.append(_EVENTS[note])
        outcome.events.extend(OVERRULED[ground] for ground in chosen.overruled)
        return outcome

    def _voted(self, panel: Panel, note: str, event: str) -> Outcome:
        outcome = self._merger.finish(panel, self._merger.vote(panel).graph, note)
        outcome.events.append(event)
        return outcome


def _is_far(panel: Panel, graph: Graph) -> bool:
    """Whether a graph is further from every candidate than they are from each other, on average."""
    own, candidates = panel.candidate(graph), list(panel.candidates.values())
    usual = mean(panel.f1(*pair) for pair in combinations(candidates, 2))
    return max(panel.f1(own, candidate) for candidate in candidates) < usual

"""Assemble!: a trained ensembler writes the merged graph."""

from collections.abc import Iterable, Iterator

from amrtool.corpus.graph import Graph
from amrtool.corpus.pairing import Group
from amrtool.ensemble.merge import Merger
from amrtool.ensemble.outcome import Outcome
from amrtool.ensemble.panel import Panel
from amrtool.models.checkpoint import Model
from amrtool.models.decode.graphs import GraphReader
from amrtool.models.decode.search import Hypothesis, Prompt, generate
from amrtool.models.device import windows
from amrtool.models.ensembler_input import EnsemblerInput, ensembler_input, is_disputed


def assemble(
    groups: Iterable[Group], merger: Merger, model: Model, beams: int = 1
) -> Iterator[Outcome]:
    """Yield the best valid hypothesis, else a repaired one, else the vote merge."""
    reader = GraphReader(model.linearizer, merger.checker)
    for window in windows(groups):
        panels = list(map(merger.panel, window))
        inputs = {panel: ensembler_input(model, panel) for panel in panels if is_disputed(panel)}
        prompts = {panel: _prompt(model, b) for panel, b in inputs.items() if b.graphs}
        found = generate(model, list(prompts.values()), beams, accept=reader.accepts)
        hypotheses = dict(zip(prompts, found, strict=True))
        for panel in panels:
            if not panel.candidates:
                yield merger.placeholder(panel)
                continue
            graph, note = _choose(hypotheses.get(panel, []), reader, panel)
            if panel not in inputs:
                note = "unanimous"
            outcome = merger.finish(panel, graph or merger.vote(panel).graph, note)
            outcome.events.extend([_EVENTS[note]] if note else [])
            outcome.events.extend(inputs[panel].events if panel in inputs else [])
            yield outcome


_EVENTS = {
    "unanimous": "unanimous",
    "valid hypothesis": "from a less likely but valid hypothesis",
    "repair": "from a repaired hypothesis",
    "vote": "from the vote, as the model gave no whole graph",
}


def _prompt(model: Model, given: EnsemblerInput) -> Prompt:
    limit = 16 + 3 * max(map(len, given.graphs)) // 2  # any longer is a loop
    return Prompt(given.source, min(limit, model.target_limit), given.graphs)


def _choose(
    hypotheses: list[Hypothesis], reader: GraphReader, panel: Panel
) -> tuple[Graph | None, str | None]:
    whole = [reader(hypothesis) for hypothesis in hypotheses if hypothesis.ended]
    for rank, decoded in enumerate(whole):
        if decoded.valid:
            return decoded.graph, "valid hypothesis" if rank else None
    for decoded in whole:
        if decoded.graph:
            panel.restored |= decoded.restored
            return decoded.graph, "repair"
    return None, "vote"

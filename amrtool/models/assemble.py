"""Assemble!: a trained ensembler writes the merged graph."""

from collections.abc import Iterable, Iterator

from amrtool.corpus.graph import Graph
from amrtool.corpus.pairing import Group
from amrtool.ensemble.merge import Merger
from amrtool.ensemble.outcome import Outcome
from amrtool.ensemble.panel import Panel
from amrtool.models.checkpoint import Model
from amrtool.models.device import windows
from amrtool.models.inputs import Briefing, brief, is_disputed
from amrtool.models.readings import Reader
from amrtool.models.search import Hypothesis, Prompt, generate


def assemble(
    groups: Iterable[Group], merger: Merger, model: Model, beams: int = 1
) -> Iterator[Outcome]:
    """Yield the best valid hypothesis, else a repaired one, else the vote merge."""
    reader = Reader(model.linearizer, merger.checker)
    for window in windows(groups):
        panels = list(map(merger.panel, window))
        briefings = {panel: brief(model, panel) for panel in panels if is_disputed(panel)}
        prompts = {panel: _prompt(model, b) for panel, b in briefings.items() if b.graphs}
        found = generate(model, list(prompts.values()), beams, accept=reader.accepts)
        hypotheses = dict(zip(prompts, found, strict=True))
        for panel in panels:
            if not panel.candidates:
                yield merger.placeholder(panel)
                continue
            graph, note = _choose(hypotheses.get(panel, []), reader, panel)
            if panel not in briefings:
                note = "unanimous"
            outcome = merger.finish(panel, graph or merger.vote(panel).graph, note)
            outcome.events.extend([_EVENTS[note]] if note else [])
            outcome.events.extend(briefings[panel].events if panel in briefings else [])
            yield outcome


_EVENTS = {
    "unanimous": "unanimous",
    "valid hypothesis": "from a less likely but valid hypothesis",
    "repair": "from a repaired hypothesis",
    "vote": "from the vote, as the model gave no whole graph",
}


def _prompt(model: Model, briefing: Briefing) -> Prompt:
    limit = 16 + 3 * max(map(len, briefing.graphs)) // 2  # any longer is a loop
    return Prompt(briefing.source, min(limit, model.target_limit), briefing.graphs)


def _choose(
    hypotheses: list[Hypothesis], reader: Reader, panel: Panel
) -> tuple[Graph | None, str | None]:
    whole = [reader(hypothesis) for hypothesis in hypotheses if hypothesis.ended]
    for rank, reading in enumerate(whole):
        if reading.valid:
            return reading.graph, "valid hypothesis" if rank else None
    for reading in whole:
        if reading.graph:
            panel.restored |= reading.restored
            return reading.graph, "repair"
    return None, "vote"

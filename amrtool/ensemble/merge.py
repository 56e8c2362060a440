"""Merge each sentence's candidates into one graph."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from amrtool.checks.checker import Checker
from amrtool.checks.repair import repair
from amrtool.corpus.graph import Graph
from amrtool.corpus.layout import format_graph
from amrtool.corpus.pairing import Group
from amrtool.corpus.record import PLACEHOLDER, Record
from amrtool.corpus.syntax import MAX_BYTES, MAX_DEPTH, GraphError
from amrtool.ensemble.graphene import graphene
from amrtool.ensemble.outcome import Outcome, show_agreement
from amrtool.ensemble.panel import Panel
from amrtool.ensemble.vote.search import vote
from amrtool.ensemble.vote.tally import BAR

Method = Literal["vote", "graphene", "graphene-smatch", "assemble"]


@dataclass(frozen=True)
class Merger:
    """Call it with a group. `threshold` is the share of the vote that a triple needs."""

    checker: Checker
    method: Method = "vote"
    weights: Sequence[float] | None = None
    threshold: float | None = None

    def __call__(self, group: Group) -> Outcome:
        panel = self.panel(group)
        if not panel.candidates:
            return self.finish(panel, None)
        if self.method in ("graphene", "graphene-smatch"):
            by_smatch = self.method == "graphene-smatch"
            return self.finish(panel, graphene(panel, by_smatch, self.threshold or 0.5))
        return self.finish(panel, self.vote(panel))

    def panel(self, group: Group) -> Panel:
        """Where no candidate can be read, those whose syntax can be restored stand in."""
        weights = self.weights or [1] * len(group.candidates)
        panel = Panel(group, self.checker, weights)
        if not panel.candidates:
            restored = [
                record and repair(record, self.checker).record for record in group.candidates
            ]
            problems, panel = panel.problems, Panel(Group(restored), self.checker, weights)
            panel.problems, panel.restored = problems, bool(panel.candidates)
        return panel

    def vote(self, panel: Panel) -> Graph:
        return vote(panel, self.threshold or BAR)

    def finish(self, panel: Panel, graph: Graph | None, note: str | None = None) -> Outcome:
        """Make a merged graph valid, and a record with the metadata that still holds."""
        metadata = {**_identity(panel.group), "merged-by": self.method, "fallback": note}
        if graph is None:
            record = Record.of(metadata | {"placeholder": "no readable candidate"}, PLACEHOLDER)
            return Outcome(record, panel.problems, ["with a placeholder: no readable candidate"])

        best = panel.ranking[0]
        text, cured = format_graph(graph), ["syntax"] * panel.restored
        if graph is panel.candidates[best].graph:
            source = panel.records[best]
            text = source.text[source.start :].rstrip()
            if "~" in text:  # its alignment marks count these tokens
                metadata["tok"] = source.metadata.get("tok")
        record = Record.of({}, text)
        try:
            if not self.method.startswith("graphene") and not self.checker.is_valid(graph):
                record, changes = repair(record, self.checker)
                cured += [change.rule for change in changes]
                graph = record.graph()
            elif len(graph.concepts) > MAX_DEPTH or len(text) > MAX_BYTES // 4:
                graph = record.graph()
        except GraphError:  # the merged graph is past a limit that each candidate keeps
            if graph is panel.candidates[best].graph:
                raise
            return self.finish(panel, panel.candidates[best].graph, "best candidate")
        metadata["repaired"] = ",".join(dict.fromkeys(cured))
        metadata["agreement"] = show_agreement(panel.agreement(panel.candidate(graph)))
        events = [f"repaired for {rule}" for rule in dict.fromkeys(cured)]
        return Outcome(Record.of(metadata, record.text.rstrip()), panel.problems, events)


def _identity(group: Group) -> dict[str, str | None]:
    """Take the wording that most candidates share, and the first id that comes with it."""
    found = [record.metadata for record in group.present]
    key = "snt" if any(metadata.get("snt") for metadata in found) else "tok"
    wordings = Counter(filter(None, (metadata.get(key) for metadata in found)))
    sentence = max(wordings, key=wordings.__getitem__, default=None)
    ids = [
        (metadata.get(key) != sentence, metadata["id"]) for metadata in found if metadata.get("id")
    ]
    return {"id": min(ids, key=lambda pair: pair[0])[1] if ids else None, key: sentence}

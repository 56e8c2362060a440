"""Merge each sentence's candidates into one graph."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from amrtool.checks.checker import WAIVER, Checker
from amrtool.checks.fix.mend import repair
from amrtool.choices import BASELINES, MergeMethod
from amrtool.corpus.graph import Graph
from amrtool.corpus.group import Group
from amrtool.corpus.layout import format_graph
from amrtool.corpus.record import PLACEHOLDER, Record
from amrtool.corpus.support import format_support
from amrtool.corpus.syntax import MAX_BYTES, MAX_DEPTH, GraphError
from amrtool.ensemble.graphene import graphene
from amrtool.ensemble.heading import heading
from amrtool.ensemble.outcome import BELOW_AGREEMENT, DOUBTED, Outcome, show_agreement
from amrtool.ensemble.panel import PLAIN, Electorate, Panel
from amrtool.ensemble.vote.result import THRESHOLD, Vote, count_votes, vote

if TYPE_CHECKING:
    from amrtool.ensemble.voter.model import Voter


@dataclass(frozen=True)
class Merger:
    """Call it with a group. `threshold` is the share of the vote that a triple needs."""

    checker: Checker
    method: MergeMethod = "vote"
    electorate: Electorate = PLAIN
    threshold: float | None = None
    min_agreement: float = 0
    support: bool = False
    voter: "Voter | None" = None
    min_confidence: float = 0

    def __call__(self, group: Group) -> Outcome:
        panel = self.panel(group)
        if not panel.candidates:
            return self.placeholder(panel)
        if self.method in BASELINES:
            by_smatch = self.method == "graphene-smatch"
            return self.finish(panel, graphene(panel, by_smatch, self.threshold or 0.5))
        voted = self.vote(panel)
        return self.finish(panel, voted.graph, voted=voted)

    def panel(self, group: Group) -> Panel:
        """Where no candidate can be read, those whose syntax can be restored stand in."""
        panel = Panel(group, self.checker, self.electorate)
        if not panel.candidates:
            restored = [
                record and repair(record, self.checker).record for record in group.candidates
            ]
            problems, panel = panel.problems, Panel(Group(restored), self.checker, self.electorate)
            panel.problems, panel.restored = problems, bool(panel.candidates)
        return panel

    def vote(self, panel: Panel) -> Vote:
        if not self.voter:
            return vote(panel, self.threshold or THRESHOLD)
        count = count_votes(panel)
        learnt = self.voter.learnt(count)
        voted = count.decode(self.voter.mixed(panel, count.tally, learnt))
        return voted._replace(chances=learnt)

    def valid_graph(self, panel: Panel, graph: Graph) -> Graph:
        try:
            return self._made_valid(panel, graph, format_graph(graph, None))[0]
        except GraphError:
            return panel.candidates[panel.ranking[0]].graph

    def placeholder(self, panel: Panel) -> Outcome:
        if self.min_agreement or self.min_confidence:
            return Outcome.of(panel, None, [BELOW_AGREEMENT if self.min_agreement else DOUBTED])
        own = {"merged-by": self.method, "placeholder": "no readable candidate"}
        record = Record.under(heading(panel.group.present, own, is_verbatim=False), PLACEHOLDER)
        return Outcome.of(panel, record, ["with a placeholder: no readable candidate"])

    def finish(
        self, panel: Panel, graph: Graph, note: str | None = None, voted: Vote | None = None
    ) -> Outcome:
        """Make a merged graph valid, and a record with the metadata that still holds."""
        best = panel.ranking[0]
        source = panel.records[best] if graph is panel.candidates[best].graph else None
        text = source.graph_text.rstrip() if source else format_graph(graph)
        try:
            graph, text, cured = self._made_valid(panel, graph, text)
        except GraphError:  # the merged graph is past a limit that each candidate keeps
            if source:
                raise
            return self.finish(panel, panel.candidates[best].graph, "best candidate")

        events = [f"repaired for {rule}" for rule in cured]
        agreement = panel.agreement(panel.candidate(graph)) if len(panel.candidates) > 1 else None
        if (agreement or 0) < self.min_agreement:
            return Outcome.of(panel, None, [BELOW_AGREEMENT])
        own = {
            WAIVER: self._waivers(panel, graph),
            "merged-by": self.method,
            "fallback": note,
            "repaired": ",".join(cured),
            "agreement": show_agreement(agreement),
        }
        if voted and self.voter:
            support = voted.support(graph)
            chances = support.nodes + support.edges
            confidence = self.voter.confidence("merge", panel, panel.candidate(graph), chances)
            if confidence < self.min_confidence:
                return Outcome.of(panel, None, [DOUBTED])
            own["confidence"] = f"{confidence:.2f}"
        if source and "~" in text and "snt" in source.metadata:  # its alignment marks count these
            own["tok"] = source.metadata.get("tok")
        if voted and self.support:
            own["support"] = format_support(graph, voted.support(graph))
        comments = heading(list(panel.records.values()), own, bool(source) and not cured)
        return Outcome.of(panel, Record.under(comments, text), events)

    def _made_valid(self, panel: Panel, graph: Graph, text: str) -> tuple[Graph, str, list[str]]:
        """Return the graph as repaired, its text, and the rules that were cured."""
        record, cured = Record.of({WAIVER: " ".join(panel.waived)}, text), []
        if panel.restored:
            cured.append("syntax")
        if self.method not in BASELINES and not self.checker.is_valid(graph, record):
            record, changes = repair(record, self.checker)
            cured += [change.rule for change in changes]
            graph = record.graph()
        elif len(graph.concepts) > MAX_DEPTH or len(text) > MAX_BYTES // 4:
            record.graph()
        return graph, record.graph_text.rstrip(), list(dict.fromkeys(cured))

    def _waivers(self, panel: Panel, graph: Graph) -> str:
        """Keep the candidates' waivers, but not those that the merged graph has no use for."""
        if not panel.waived:
            return ""
        broken = {fault.rule.name for fault in self.checker.faults(graph)}
        return ", ".join(sorted(panel.waived - (self.checker.graph_rules - broken)))

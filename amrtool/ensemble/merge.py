"""Merge each sentence's candidates into one graph."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from amrtool.checks.checker import WAIVER, Checker
from amrtool.checks.fix.mend import repair_record, restore_syntax
from amrtool.checks.fix.repair import repair
from amrtool.choices import BASELINES, MergeMethod
from amrtool.corpus.graph import Graph
from amrtool.corpus.group import Group
from amrtool.corpus.layout import format_graph
from amrtool.corpus.record import PLACEHOLDER, Record
from amrtool.corpus.support import format_support
from amrtool.corpus.syntax import MAX_BYTES, MAX_DEPTH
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
                restore_syntax(record, may_guess=True).record if record else None
                for record in group.candidates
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

    def repaired(self, panel: Panel, graph: Graph) -> tuple[Graph, list[str]]:
        """Return a valid graph, and the rules for which it had to be repaired."""
        rules = ["syntax"] if panel.restored else []
        if self.method not in BASELINES and not self.checker.is_valid(graph, panel.waived):
            graph, broken = repair(graph, self.checker, panel.waived)
            rules += broken
        return graph, list(dict.fromkeys(rules))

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
        graph, cured = self.repaired(panel, graph)
        if source and graph is not panel.candidates[best].graph:  # keep the candidate's layout
            waiving = Record.of({WAIVER: " ".join(panel.waived)}, source.graph_text)
            text = repair_record(waiving, self.checker).record.graph_text.rstrip()
        else:
            text = source.graph_text.rstrip() if source else format_graph(graph)
        may_pass_limit = len(graph.concepts) > MAX_DEPTH or len(text) > MAX_BYTES // 4
        if may_pass_limit and not source and Record(text, 0).error:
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

    def _waivers(self, panel: Panel, graph: Graph) -> str:
        """Keep the candidates' waivers, but not those that the merged graph has no use for."""
        if not panel.waived:
            return ""
        broken = {fault.rule.name for fault in self.checker.faults(graph)}
        return ", ".join(sorted(panel.waived - (self.checker.graph_rules - broken)))

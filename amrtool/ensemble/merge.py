"""Merge each sentence's candidates into one graph."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from amrtool.checks.checker import WAIVER, Checker
from amrtool.checks.fix.records import repair_record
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
from amrtool.ensemble.outcome import (
    BELOW_AGREEMENT,
    DOUBTED,
    SEEN,
    SEEN_KEY,
    Outcome,
    show_agreement,
)
from amrtool.ensemble.pool import NO_INFO, CandidatePool, SystemInfo
from amrtool.ensemble.vote.result import THRESHOLD, Vote, count_votes, vote

if TYPE_CHECKING:
    from amrtool.ensemble.voter.model import Voter


@dataclass(frozen=True)
class Merger:
    """Call it with a group. `threshold` is the share of the vote that a triple needs."""

    checker: Checker
    method: MergeMethod = "vote"
    system_info: SystemInfo = NO_INFO
    threshold: float | None = None
    min_agreement: float = 0
    support: bool = False
    voter: "Voter | None" = None
    min_confidence: float = 0

    def __call__(self, group: Group) -> Outcome:
        pool = self.pool(group)
        if not pool.candidates:
            return self.placeholder(pool)
        if self.method in BASELINES:
            by_smatch = self.method == "graphene-smatch"
            return self.finish(pool, graphene(pool, by_smatch, self.threshold or 0.5))
        voted = self.vote(pool)
        return self.finish(pool, voted.graph, voted=voted)

    def pool(self, group: Group) -> CandidatePool:
        return CandidatePool(group, self.checker, self.system_info)

    def vote(self, pool: CandidatePool) -> Vote:
        if not self.voter:
            return vote(pool, self.threshold or THRESHOLD)
        count = count_votes(pool)
        learned = self.voter.learned(count)
        voted = count.decode(self.voter.mixed(pool, count.tally, learned))
        return voted._replace(probabilities=learned)

    def repaired(self, pool: CandidatePool, graph: Graph) -> tuple[Graph, list[str]]:
        """Return a valid graph, and the rules for which it had to be repaired."""
        if self.method in BASELINES or self.checker.is_valid(graph, pool.waived):
            return graph, []
        graph, rules = repair(graph, self.checker, pool.waived)
        return graph, list(dict.fromkeys(rules))

    def placeholder(self, pool: CandidatePool) -> Outcome:
        if self.min_agreement or self.min_confidence:
            return Outcome.of(pool, None, [BELOW_AGREEMENT if self.min_agreement else DOUBTED])
        own = {"merged-by": self.method, "placeholder": "no readable candidate"}
        record = Record.under(heading(pool.group.present, own, is_verbatim=False), PLACEHOLDER)
        return Outcome.of(pool, record, ["with a placeholder: no readable candidate"])

    def finish(
        self,
        pool: CandidatePool,
        graph: Graph,
        note: str | None = None,
        voted: Vote | None = None,
        restored: bool = False,
    ) -> Outcome:
        """Make a merged graph valid, and a record with the metadata that still holds."""
        best = pool.ranking[0]
        source = pool.records[best] if graph is pool.candidates[best].graph else None
        graph, repaired_for = self.repaired(pool, graph)
        if restored or best in pool.restored:
            repaired_for.insert(0, "syntax")
        if source and graph is not pool.candidates[best].graph:  # keep the candidate's layout
            waiving = Record.of({WAIVER: " ".join(pool.waived)}, source.graph_text)
            text = repair_record(waiving, self.checker).record.graph_text.rstrip()
        else:
            text = source.graph_text.rstrip() if source else format_graph(graph)
        may_pass_limit = len(graph.concepts) > MAX_DEPTH or len(text) > MAX_BYTES // 4
        if may_pass_limit and not source and Record(text, 0).error:
            return self.finish(pool, pool.candidates[best].graph, "best candidate")

        events = [f"repaired for {rule}" for rule in repaired_for]
        agreement = pool.reported_agreement(pool.candidate(graph))
        if (agreement or 0) < self.min_agreement:
            return Outcome.of(pool, None, [BELOW_AGREEMENT])
        own = {
            WAIVER: self._waivers(pool, graph),
            "merged-by": self.method,
            "fallback": note,
            "repaired": ",".join(repaired_for),
            "agreement": show_agreement(agreement),
        }
        if voted and self.voter:
            support = voted.support(graph)
            probabilities = support.nodes + support.edges
            confidence = self.voter.confidence("merge", pool, pool.candidate(graph), probabilities)
            if confidence < self.min_confidence:
                return Outcome.of(pool, None, [DOUBTED])
            own["confidence"] = f"{confidence:.2f}"
            if self.voter.has_seen(pool.group):
                own[SEEN_KEY] = "yes"
                events.append(SEEN)
        if source and "~" in text and "snt" in source.metadata:  # its alignment marks count these
            own["tok"] = source.metadata.get("tok")
        if voted and self.support:
            own["support"] = format_support(graph, voted.support(graph))
        comments = heading(list(pool.records.values()), own, bool(source) and not repaired_for)
        return Outcome.of(pool, Record.under(comments, text), events)

    def _waivers(self, pool: CandidatePool, graph: Graph) -> str:
        """Keep the candidates' waivers, but not those that the merged graph has no use for."""
        if not pool.waived:
            return ""
        broken = {fault.rule.name for fault in self.checker.faults(graph)}
        return ", ".join(sorted(pool.waived - (self.checker.graph_rules - broken)))

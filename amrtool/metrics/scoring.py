"""Score one sentence's predictions against its gold graph."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, Protocol

from amrtool.checks.checker import Checker
from amrtool.corpus.graph import Graph
from amrtool.corpus.group import Group
from amrtool.corpus.layout import format_graph
from amrtool.corpus.record import Record
from amrtool.corpus.wiki import wiki_links
from amrtool.errors import AmrToolError
from amrtool.metrics.comparison import Comparison
from amrtool.metrics.counts import Counts
from amrtool.metrics.mistakes import Mistakes
from amrtool.metrics.settings import SmatchSettings
from amrtool.metrics.subscores import SUBSCORES, Bag, subscore
from amrtool.metrics.triples import EMPTY, Triples, triples_of

SMATCH = "smatch"
Status = Literal["valid", "invalid", "unreadable", "missing"]


class SoftMetric(Protocol):
    settings: str  # for the signature

    def __call__(self, graph: Graph | None, gold: Graph | None) -> tuple[Counts, bool]:
        """Return the counts, and whether they are proven best."""


class GraphScore(NamedTuple):
    counts: dict[str, Counts]
    status: Status
    unproven: tuple[str, ...]  # the metrics whose alignment is not proven best
    problem: str | None
    has_wiki: bool
    alignment: dict[str, str]  # predicted variable to gold variable, on request
    ensembler: str | None = None  # the method by which amrtool merged or selected it
    slack: int = 0  # how many more of Smatch's triples the best alignment might match
    mistakes: Mistakes | None = None  # on request

    @property
    def smatch(self) -> Counts:
        return self.counts[SMATCH]


class SentenceScore(NamedTuple):
    number: int
    id: str | None
    sentence: str | None
    gold_nodes: int
    gold_has_wiki: bool
    systems: list[GraphScore]
    gold_problem: str | None = None  # where gold cannot be read, nothing is scored
    group: str | None = None  # gold's value for the key to group by

    @property
    def name(self) -> str:
        return self.id or f"record {self.number}"

    @property
    def is_common(self) -> bool:
        """Whether gold and every system have a graph that can be read."""
        return not self.gold_problem and all(s.status in ("valid", "invalid") for s in self.systems)


class Scorer:
    """Call it with a group that has gold. A missing, unreadable or placeholder graph is empty."""

    def __init__(
        self,
        settings: SmatchSettings,
        checker: Checker,
        breakdown: bool = False,
        alignments: bool = False,
        seed: int = 0,
        errors: bool = False,
        group_by: str | None = None,
        soft: Mapping[str, SoftMetric] = {},
    ) -> None:
        self.settings, self.checker = settings, checker.errors_only()
        self.subscores, self.soft = list(SUBSCORES) if breakdown else [], soft
        self.metrics = [SMATCH, *self.subscores, *soft]
        self.alignments, self.seed = alignments, seed
        self.errors, self.group_by = errors, group_by

    def __call__(self, group: Group) -> SentenceScore:
        assert group.gold
        about = group.gold.number, group.gold.id, group.gold.sentence or group.sentence
        if group.gold.error:
            return SentenceScore(*about, 0, False, [], group.gold.problem)
        gold = self.settings.normalize(group.gold.graph())
        gold_views = self._views(None if group.gold.is_placeholder else gold)
        known: dict[str, GraphScore] = {}  # systems often write the same graph
        systems = []
        for given in group.candidates:
            record = None if given is None or given.is_placeholder else given
            text = record.graph_text if record and not self.checker.waived(record) else ""
            score = known.get(text) or self._score(record, group.gold, gold, gold_views)
            if text and not score.problem:
                known[text] = score
            if record and ("::merged-by" in record.text or "::selected-by" in record.text):
                method = record.metadata.get("selected-by") or record.metadata.get("merged-by")
                score = score._replace(ensembler=method)
            systems.append(score)
        has_wiki = bool(wiki_links(gold))
        value = group.gold.metadata.get(self.group_by) if self.group_by else None
        return SentenceScore(*about, len(gold.concepts), has_wiki, systems, group=value)

    def _views(self, graph: Graph | None) -> tuple[Triples, list[Triples | Bag]]:
        """Return a graph's triples, and what each subscore counts of them."""
        triples = triples_of(graph, self.settings.root_concept) if graph else EMPTY
        return triples, [SUBSCORES[name](triples) for name in self.subscores]

    def _status(self, record: Record | None) -> Status:
        if record is None or record.error:
            return "unreadable" if record else "missing"
        return (
            "valid"
            if self.checker.is_valid(record.graph(), self.checker.waived(record))
            else "invalid"
        )

    def _score(
        self,
        record: Record | None,
        gold_record: Record,
        gold: Graph,
        gold_views: tuple[Triples, list[Triples | Bag]],
    ) -> GraphScore:
        graph = self.settings.graph_of(record)
        triples, views = self._views(graph)
        found = Comparison(triples, gold_views[0])
        results = {SMATCH: (found.counts, found.is_proven)}
        results |= zip(self.subscores, map(subscore, views, gold_views[1]), strict=True)
        for metric, measure in self.soft.items():
            results[metric] = measure(graph, None if gold_record.is_placeholder else gold)
        score = GraphScore(
            counts={metric: counts for metric, (counts, _) in results.items()},
            status=self._status(record),
            unproven=tuple(metric for metric, (_, proven) in results.items() if not proven),
            problem=record.problem if record else None,
            has_wiki=bool(graph and wiki_links(graph)),
            alignment=found.variables(graph, gold) if graph and self.alignments else {},
            slack=found.bound - int(found.counts.matched),
            mistakes=Mistakes.of(found) if self.errors else None,
        )
        if self.settings.solver != "official":
            return score
        score.counts[SMATCH] = official = self._official(record, graph, gold_record, gold)
        if official.predicted:
            return score._replace(slack=0, unproven=tuple({*score.unproven, SMATCH}))
        if record and graph:
            problem = f"{record.place()}: the smatch package cannot read this graph"
            return score._replace(slack=0, status="unreadable", problem=problem)
        return score

    def _official(
        self, record: Record | None, graph: Graph | None, gold_record: Record, gold: Graph
    ) -> Counts:
        from amrtool.metrics.official import official_counts

        def text_of(record: Record, graph: Graph) -> str:
            as_written = self.settings == SmatchSettings("official")
            return record.graph_text if as_written else format_graph(graph, None)

        gold_text = text_of(gold_record, gold)
        if record and graph:
            if counts := official_counts(text_of(record, graph), gold_text, self.seed):
                return counts
        if counts := official_counts("(x / x)", gold_text, self.seed):
            return Counts(0, 0, counts.gold)
        raise AmrToolError(f"{gold_record.place()}: the smatch package cannot read this gold graph")


def gold_graph(record: Record) -> Graph:
    if record.error:
        raise AmrToolError(f"{record.problem} (gold must be readable)")
    return record.graph()

"""Agreement among annotators, none of whom is gold."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import combinations
from math import comb
from typing import NamedTuple

from amrtool.corpus.files import Source
from amrtool.corpus.graph import Graph
from amrtool.corpus.group import Group
from amrtool.corpus.names import SystemNames
from amrtool.ensemble.pool import Candidate
from amrtool.ensemble.vote.union import align_jointly
from amrtool.errors import AmrToolError
from amrtool.metrics.comparison import Comparison, GraphParts
from amrtool.metrics.counts import Counts
from amrtool.metrics.picker import Picker
from amrtool.metrics.settings import SmatchSettings
from amrtool.metrics.solver import Aligner, expect_pairs
from amrtool.metrics.triples import Triple, edge_triples
from amrtool.notes import record_log
from amrtool.pairing import Pairing
from amrtool.parallel import ordered_map
from amrtool.pipelines.score import SmatchOptions

Pair = tuple[int, int]


class Dispute(NamedTuple):
    """`triples` are those that not everyone has, each with the annotators who do."""

    id: str
    sentence: str | None
    triples: list[tuple[str, list[int]]]


class Agreement(NamedTuple):
    """`pairs` has those who share a sentence, and `shared` how many."""

    names: SystemNames
    pairs: dict[Pair, Counts]
    shared: Counter[Pair]
    disputes: list[Dispute]
    signature: str

    @property
    def mean(self) -> float:
        return sum(counts.f1 for counts in self.pairs.values()) / len(self.pairs)


def run(sources: Sequence[Source], options: SmatchOptions) -> Agreement:
    settings = options.settings()
    totals, shared, unproven = defaultdict[Pair, Counts](Counts), Counter[Pair](), 0
    worst = Picker[int](options.worst, options.ids)
    annotators = len(sources) if len(sources) > 1 else options.systems
    with Pairing(sources, None, options.pair_by, annotators, annotators=True) as pairing:
        expect_pairs(len(pairing) * comb(len(pairing.names), 2))
        compared = ordered_map(partial(_compare, settings), pairing, options.jobs)
        for row, (name, pairs, problems, doubts) in enumerate(compared):
            for problem in problems:
                record_log.warning(f"{problem} (left out)")
            for pair, counts in pairs.items():
                totals[pair] = totals[pair].plus(counts)
            shared.update(pairs.keys())
            unproven += doubts
            if pairs:
                worst.add(name, sum(counts.wrong for counts in pairs.values()), row)
        if not totals:
            raise AmrToolError(
                "no two annotators share a sentence; give a file for each, with the same ::id or "
                "::snt; --pair-by id or position ignores the sentences"
            )
        disputes = [_dispute(settings, pairing[row]) for row in worst.items()]
    signature = settings.signature(unproven=unproven)
    return Agreement(pairing.names, dict(sorted(totals.items())), shared, disputes, signature)


def _graphs(settings: SmatchSettings, group: Group) -> dict[int, Graph]:
    graphs = enumerate(map(settings.graph_of, group.candidates))
    return {annotator: graph for annotator, graph in graphs if graph}


def _compare(
    settings: SmatchSettings, group: Group
) -> tuple[str, dict[Pair, Counts], list[str], int]:
    """Return the id, each pair's counts, the unreadable records, and how many are unproven."""
    graphs, pairs, unproven = _graphs(settings, group), {}, 0
    for a, b in combinations(graphs, 2):
        found = Comparison.of(graphs[a], graphs[b], settings.root_concept)
        pairs[a, b] = found.counts
        unproven += not found.is_proven
    return _name(group), pairs, [p for record in group.present if (p := record.problem)], unproven


def _dispute(settings: SmatchSettings, group: Group) -> Dispute:
    graphs, aligner = _graphs(settings, group), Aligner()
    placements = align_jointly([(Candidate(graph, aligner), 1) for graph in graphs.values()])
    holders, words = defaultdict[Triple, list[int]](list), dict[Triple, str]()
    for (who, graph), (candidate, _, nodes) in zip(graphs.items(), placements, strict=True):
        size, items = len(nodes), candidate.triples.items
        triples = [items[size], *items[:size], *edge_triples(graph)]
        everything = GraphParts(graph, True, [*range(size)], [*range(len(graph.edges))])
        for (source, label, target), text in zip(triples, everything.in_words(), strict=True):
            words.setdefault(triple := (nodes[source], label, nodes[target]), text)
            if who not in holders[triple]:
                holders[triple].append(who)
    disputed = [(words[triple], own) for triple, own in holders.items() if len(own) < len(graphs)]
    return Dispute(_name(group), group.sentence, disputed)


def _name(group: Group) -> str:
    return group.present[0].id or str(group.present[0].number)

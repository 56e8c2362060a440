"""How often a merged part is right, by its votes; and a merged graph's Smatch, by its agreement.

Usage: python -m tests.benchmarks.doubt
"""

from collections import defaultdict
from statistics import mean

import amrtool
from amrtool.metrics.counts import Counts
from amrtool.metrics.solver import align
from amrtool.metrics.triples import edge_triples, triples_of
from tests.benchmarks.timing import header, row
from tests.support import DATA


def main():
    merged = amrtool.merge(*sorted(DATA.glob("five-seeds/preds?.amr")), support=True)
    hits, sentences = defaultdict(list), []
    for record, gold in zip(merged, amrtool.read(DATA / "five-seeds/gold.amr"), strict=True):
        graph = record.graph()
        mine, theirs = triples_of(graph), triples_of(gold.graph())
        matched, _, mapping = align(mine, theirs)[:3]
        names, support = graph.variables, record.support
        keys = [(name, ":instance", c) for name, c in zip(names, graph.concepts, strict=True)]
        keys += [(names[p], r, names[t] if isinstance(t, int) else t) for p, r, t in graph.branches]
        for key, (s, label, t) in zip(keys, mine.items[: mine.nodes] + edge_triples(graph), strict=True):  # fmt: skip
            is_right = (mapping[s], label, mapping[t]) in theirs.items
            hits[round(5 * support[key]), key[1] == ":instance"].append(is_right)
        counts = Counts(matched, len(mine.items), len(theirs.items))
        sentences.append(
            (float(record.metadata["agreement"]), counts, len(record.sentence.split()))
        )

    header("Votes of five", "Nodes", "Right", "Edges", "Right")
    for votes in range(5, 0, -1):
        found = hits[votes, True], hits[votes, False]
        row(votes, *(cell for each in found for cell in (f"{len(each):,}", f"{mean(each):.0%}")))
    header("`--min-agreement`", "Sentences kept", "Their Smatch", "Their mean length in words")
    for least in (0, 80, 85, 90, 95, 100):
        _, counts, words = zip(*(each for each in sentences if each[0] >= least), strict=True)
        total = Counts(*map(sum, zip(*counts, strict=True)))
        row(least, f"{len(counts):,}", f"{total.f1:.1f}", f"{mean(words):.1f}")


if __name__ == "__main__":
    main()

"""Ensembles that learn from 30 gold sentences, and are scored on up to 400 others.

Usage: python -m tests.benchmarks.weights
"""

import tempfile
from pathlib import Path
from random import Random
from statistics import mean

import amrtool
from amrtool.ensemble.weights import weights_from_gold
from amrtool.pairing import Pairing
from tests.benchmarks.timing import header, row
from tests.benchmarks.voter import trained
from tests.support import DATA

CORPORA = {
    "llm-edits": ("gold*", "*"),
    "mixed-parsers": ("gold*", "*"),
    "old-parsers": ("dev-gold*", "dev-*"),
    "amrbart-runs": ("gold*", "*"),
    "five-seeds": ("gold*", "*"),
}


def sample_scores(groups, seed, folder):
    """Return the Smatch of the best input, of equal weights, of weights from gold, and of a voter."""
    order = Random(seed).sample(groups, len(groups))
    (known_gold, *known), (gold, *systems) = (
        list(zip(*((group.gold, *group.candidates) for group in part), strict=True))
        for part in (order[:30], order[30:430])
    )
    options = {"pair_by": "position", "jobs": 2}
    with Pairing(known, known_gold, "position") as sample:
        weights = weights_from_gold(sample, len(known))
    ways = (
        {"weights": "equal"},
        {"weights": weights},
        {"model": trained(folder, known_gold, *known)},
    )
    merges = [list(amrtool.merge(*systems, **way, **options)) for way in ways]
    scores = [s.smatch.f1 for s in amrtool.score(*systems, *merges, gold=gold, **options).systems]
    return max(scores[:-3]), *scores[-3:]


def main(folder):
    header("Corpus", "Best input", "Equal weights", "`--weights-from`", "Voter")
    for name, (gold_pattern, pattern) in CORPORA.items():
        (gold,) = (DATA / name).glob(gold_pattern)
        files = [
            p for p in sorted((DATA / name).glob(pattern)) if p != gold and "raw" not in p.name
        ]
        with Pairing(files, gold) as pairing:
            groups = [group for group in pairing if all(group.candidates)]
        samples = [sample_scores(groups, seed, folder) for seed in range(5)]
        row(name, *(f"{mean(column):.2f}" for column in zip(*samples, strict=True)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))

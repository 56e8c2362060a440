"""The voter on sentences that it was not trained on.

Usage: python -m tests.benchmarks.voter
"""

import tempfile
from pathlib import Path
from statistics import correlation, mean

import amrtool
from tests.benchmarks.timing import header, output, row
from tests.ensemble.artefacts import artefacts
from tests.support import DATA


def trained(folder, gold, *systems, corpus=""):
    for number, records in enumerate([gold, *systems]):
        (folder / f"dev{number}").write_text("".join(map(str, records)), "utf-8")
    output(f"amrtool train voter dev[1-{len(systems)}] --gold dev0 {corpus} --out voter --pair-by position --overwrite", folder)  # fmt: skip
    return folder / "voter"


def report(name, folder, *splits):
    """Each split is gold and systems to train on, and the same to test on."""
    gold, graphs, voted, merged, selected = [], [], [], [], []
    corpus = f"--corpus {DATA}/training/gold.amr.gz" if name.startswith("five-seeds") else ""
    for training, (own, *systems) in splits:
        voter = trained(folder, *training, corpus=corpus)
        gold += own
        graphs += zip(*([record.graph() for record in system] for system in systems), strict=True)
        voted += amrtool.merge(*systems)
        merged += amrtool.merge(*systems, model=voter)
        selected += amrtool.select(*systems, model=voter)
    scores = amrtool.score(voted, merged, selected, gold=gold, pair_by="position").systems
    truth = [amrtool.score([m], gold=[g], pair_by="position").systems[0].smatch.f1 for m, g in zip(merged, gold, strict=True)]  # fmt: skip
    confidence, agreement = ([float(r.metadata[key].replace("n/a", "0")) for r in merged] for key in ("confidence", "agreement"))  # fmt: skip
    row(
        name,
        *(f"{system.smatch.f1:.2f}" for system in scores),
        scores[1].invalid,
        sum(bool(artefacts(r.graph(), own)) for r, own in zip(merged, graphs, strict=True)),
        f"{mean(confidence) - mean(truth):+.1f}",
        f"{correlation(confidence, truth):.2f}; {correlation(agreement, truth):.2f}",
    )


def main(folder):
    def read(*patterns):
        return [list(amrtool.read(path)) for each in patterns for path in sorted(DATA.glob(each))]

    def halves(files, is_first):
        sides = [
            [[r for r in own if is_first(r) == side] for own in files] for side in (True, False)
        ]
        return sides, sides[::-1]

    header("Trained and tested on", "Vote", "`merge --model`", "`select --model`", "Invalid", "Incoherent", "Confidence less truth", "Correlation; that of agreement")  # fmt: skip
    seeds = read("five-seeds/*.amr")
    report("five-seeds: odd and even", folder, *halves(seeds, lambda r: r.number % 2 == 1))
    report("five-seeds: Little Prince and Bio", folder, *halves(seeds, lambda r: "lpp" in r.id))
    old = [
        read(f"old-parsers/{part}-gold*", f"old-parsers/{part}-[!g]*") for part in ("dev", "test")
    ]
    report("old-parsers: dev, then test", folder, old)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))

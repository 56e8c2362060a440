"""Smatch under each convention, the soft metrics, and whole documents.

Usage: python -m tests.benchmarks.scores
"""

import amrtool
from tests.benchmarks.timing import header, output, row, seconds
from tests.support import DATA, scores

OPTIONS = [
    "--solver exact",
    "--solver official",
    "--root-concept",
    "--reification dereify",
    "--reification reify",
    "--root-concept --reification dereify",
]


def main():
    gold, parsed = DATA / "five-seeds/gold.amr", DATA / "five-seeds/preds1.amr"
    header("Option", "Smatch")
    for options in OPTIONS:
        row(f"`{options}`", f"{scores(gold, parsed, *options.split())[0]['smatch']['f1']:.2f}")
    row("smatch.py", output(f"smatch.py --significant 4 -f {parsed} {gold}").split()[-1])

    header("Parser", "S2match", "WWLK")
    gold, (vectors,) = DATA / "mixed-parsers/gold.amr", DATA.glob("vectors/*.txt")
    for name in ("bart", "camr"):
        parsed = gold.with_stem(name)
        (system,) = scores(gold, parsed, "--metrics=s2match,wwlk", "--vectors", vectors)
        row(name, f"{system['s2match']['f1']:.2f}", f"{system['wwlk']:.2f}")

    header("Document", "Matched triples", "Smatch", "Upper bound", "Time", "Smatch of the merge")
    for folder in sorted(DATA.glob("documents/*/")):
        gold, *systems = sorted(folder.iterdir())
        first, merged = amrtool.score(systems[0], amrtool.merge(*systems), gold=gold).systems
        time = seconds(f"amrtool score --gold {gold} {systems[0]}")
        figures = f"{first.smatch.f1:.2f}", f"{first.upper_bound:.2f}", f"{time:.1f} s"
        row(folder.name, f"{first.smatch.matched:,}", *figures, f"{merged.smatch.f1:.2f}")


if __name__ == "__main__":
    main()

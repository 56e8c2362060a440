"""Smatch and invalid graphs of every model-free method.

Usage: python -m tests.benchmarks.quality
"""

import tempfile

import amrtool
from tests.benchmarks.timing import header, output, row
from tests.support import DATA

CORPORA = {
    "five-seeds": ("five-seeds/gold.amr", "five-seeds/preds?.amr"),
    "mixed-parsers": ("mixed-parsers/gold.amr", "mixed-parsers/[!g]*.amr"),
    "unseen": ("training/unseen-silver.amr.gz", "training/unseen-preds.amr.gz"),
}
METHODS = [
    "merge",
    "merge --weights equal",
    "merge --method graphene",
    "merge --method graphene-smatch",
    "select",
    "select --weights equal",
    "select --method smatch-avg",
    "select --method field",
    "select --method oracle",
]


def span(values, shape=""):
    return " to ".join(dict.fromkeys(format(value, shape) for value in (min(values), max(values))))


def figures(files, gold, pair_by=None):
    systems = amrtool.score(*files, gold=gold, pair_by=pair_by).systems
    warned = [len({f.record for f in amrtool.check(file, select=["warnings"])}) for file in files]
    return (
        span([system.smatch.f1 for system in systems], ".2f"),
        span([system.invalid for system in systems]),
        span([count * len(files) // len(systems) for count in warned]),
    )


def main(out):
    for name, (gold, pattern) in CORPORA.items():
        header(name, "Smatch", "Invalid", "With warnings")
        row("The inputs", *figures(sorted(DATA.glob(pattern)), DATA / gold))
        for method in METHODS:
            if not (method.endswith("field") and name == "mixed-parsers"):  # it has no scores
                oracle = f"--gold {DATA / gold}" * method.endswith("oracle")
                output(f"amrtool {method} {oracle} {DATA / pattern} -o {out}")
                row(f"`{method}`", *figures([out], DATA / gold, "position"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(f"{folder}/out.amr")

"""Time the model-free commands as whole processes, each beside its peer.

Usage: python -m tests.benchmarks.speed
"""

import random
import re
import tempfile
from pathlib import Path

from amrtool.corpus.files import read
from tests.benchmarks.timing import header, output, row, seconds
from tests.support import DATA, ROOT

HERE = Path(__file__).parent
# IBM's code is on no package index. On five-seeds it took this many times smatch.py's time for a file.
GRAPHENE_OVER_SMATCH = 50
EMPTY_TYPER = "import typer\ndef main(file: str) -> None: ...\ntyper.run(main)\n"


def prepare(folder):
    chance = random.Random(0)
    (folder / "empty.py").write_text(EMPTY_TYPER)
    output(
        f"""
        python -m compileall -q {ROOT}/amrtool  # as an installer does
        cp {DATA}/five-seeds/*.amr . && cp {DATA}/figure2/gold.amr one.amr
        cp {DATA}/figure2/pred1.amr other.amr
        for n in $(seq 10); do cat preds?.amr; done > many.amr
        zcat {DATA}/gold/grapes.amr.gz > grapes.amr
        for path in {DATA}/no-ids/*; do zcat $path > web-$(basename $path .gz); done
        """,
        folder,
    )
    records = list(read(folder / "many.amr"))
    (folder / "folder").mkdir()
    for number in range(2000):
        some = records[number * len(records) // 2000 : (number + 1) * len(records) // 2000]
        (folder / "folder" / f"{number}.amr").write_text("".join(map(str, some)), "utf-8")
    for number in range(20):  # each parser four times, with one role in twenty changed
        text = (folder / f"preds{number % 5 + 1}.amr").read_text("utf-8")
        varied = re.sub(
            r"(?m)^( +):\w+ ", lambda m: m[0] if chance.random() > 0.05 else f"{m[1]}:topic ", text
        )
        (folder / f"variation-{number}.amr").write_text(varied, "utf-8")


def main(folder):
    prepare(folder)

    def timed(command, repeats=5):
        return seconds(command, repeats, folder)

    def compare(work, command, peer=None, theirs=None, repeats=5):
        ours = timed(command, repeats)
        beside = (peer, f"{theirs:.2f} s", f"{theirs / ours:.1f}x") if peer else ("", "", "")
        row(work, f"{ours:.2f} s", *beside)

    score, pair = "amrtool score --gold gold.amr", "amrtool score --gold one.amr other.amr"
    header("Work", "amrtool", "Peer", "Its time", "Ratio")
    compare("`score`, one file, empty cache", f"XDG_CACHE_HOME=$PWD/cache {score} preds1.amr", repeats=1)  # fmt: skip
    timed(f"{score} preds1.amr", 1)
    smatch = [timed(f"smatch.py -f preds{n}.amr gold.amr", 1) for n in range(1, 6)]
    compare("`score`, one file", f"{score} preds1.amr", "smatch.py", smatch[0])
    compare("`score`, five files", f"{score} preds?.amr", "smatch.py", sum(smatch))
    compare("The same, with subscores and bootstrap", f"{score} preds?.amr --breakdown --bootstrap 1000")  # fmt: skip
    for metric in ("s2match", "wwlk"):
        soft = f"{score} preds1.amr --vectors {DATA}/vectors/*.txt --metrics {metric}"
        compare(f"`score`, one file, with {metric}", soft, repeats=3)
    web = "web-amrlib-bart.amr web-amrlib-t5.amr"
    compare("`score`, no-ids", f"amrtool score --gold {web}", "smatch.py", timed(f"smatch.py -f {web}", 1))  # fmt: skip
    first_use = f"XDG_CACHE_HOME=$(mktemp -d -p .) {pair}"
    compare("`score`, one pair, empty cache", first_use, "smatch.py", timed("smatch.py -f other.amr one.amr"), 11)  # fmt: skip
    average = timed(f"python {HERE}/smatch_avg.py preds?.amr", 1)
    compare("`select`", "cat preds?.amr | amrtool select", "SMATCH avg", average)
    graphene = GRAPHENE_OVER_SMATCH * smatch[0]
    compare("`merge`", "cat preds?.amr | amrtool merge", "Graphene, estimated", graphene)
    compare("`merge`, no-ids", "amrtool merge web-*.amr")
    compare("`merge`, 20 candidates", "amrtool merge variation-*.amr", repeats=3)
    for work, file in ("50,550 graphs", "many"), ("GrAPES", "grapes"):
        check = f"amrtool check {file}.amr --frames {DATA}/frames/*.txt"
        penman = timed(f"penman --amr --check {file}.amr", 1)
        compare(f"`check`, {work}", check, "penman --amr --check", penman)
    compare("`check`, 50,550 graphs in 2,000 files", f"amrtool check folder --frames {DATA}/frames/*.txt")  # fmt: skip
    compare("`format`, 50,550 graphs", "amrtool format many.amr", "penman", timed("penman many.amr", 1))  # fmt: skip
    compare("`grep` for a re-entrancy, 50,550 graphs", "amrtool grep '(w / * :ARG0 (x / *) :ARG1 (g / * :ARG0 x))' many.amr")  # fmt: skip
    empty = timed("python empty.py one.amr", 21)
    compare("`check`, one graph", "amrtool check one.amr", "an empty typer command", empty, 21)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))

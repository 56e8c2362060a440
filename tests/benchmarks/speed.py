"""Time the model-free commands as whole processes, each beside its peer.

Usage: python -m tests.benchmarks.speed
"""

import random
import re
import tempfile
from pathlib import Path

from amrtool.corpus.layout import format_graph
from tests.benchmarks.timing import header, output, row, seconds
from tests.support import DATA, ROOT, random_graph, shuffled

HERE = Path(__file__).parent
GRAPHENE_IN_U = 50  # IBM's code is on no package index; this is its time on five-seeds
EMPTY_TYPER = "import typer\ndef main(file: str) -> None: ...\ntyper.run(main)\n"
LOOP = """
import time, amrtool
given, gold = (list(map(str, amrtool.read(name))) for name in ("preds1.amr", "gold.amr"))
amrtool.smatch(gold[0], gold[0])
began = time.perf_counter()
results = [amrtool.smatch(a, b) for a, b in zip(given, gold)]
print(time.perf_counter() - began)
"""


def prepare(folder):
    chance = random.Random(0)
    graph = random_graph(chance, 500)
    (folder / "large.amr").write_text(format_graph(graph))
    (folder / "shuffled.amr").write_text(format_graph(shuffled(chance, graph)))
    (folder / "loop.py").write_text(LOOP)
    (folder / "empty.py").write_text(EMPTY_TYPER)
    output(
        f"""
        python -m compileall -q {ROOT}/amrtool  # as an installer does
        cp {DATA}/five-seeds/*.amr . && cp {DATA}/figure2/gold.amr one.amr
        cp {DATA}/figure2/pred1.amr other.amr
        for n in $(seq 10); do cat preds?.amr; done > many.amr
        zcat {DATA}/gold/grapes.amr.gz > grapes.amr
        zcat {DATA}/training/silver.amr.gz > silver.amr
        for path in {DATA}/no-ids/*; do zcat $path > web-$(basename $path .gz); done
        """,
        folder,
    )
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

    pair = "amrtool score --gold one.amr other.amr"
    header("Work", "amrtool", "Peer", "Its time", "Ratio")
    large = "amrtool score --gold gold.amr preds1.amr"
    compare("score, one file, empty cache", f"XDG_CACHE_HOME=$PWD/cache {large}", repeats=1)
    timed(large, 1)
    u = timed("smatch.py -f preds1.amr gold.amr", 1)
    score = "amrtool score --gold gold.amr"
    compare("score, one file", f"{score} preds1.amr", "smatch.py, 1 U", u)
    compare("score, five files", f"{score} preds?.amr", "5 U", 5 * u)
    compare(
        "score, five files, breakdown and bootstrap",
        f"{score} preds?.amr --breakdown --bootstrap 1000",
        "1 U",
        u,
    )
    smatch, soft = (
        timed(f"{score} preds1.amr"),
        f"{score} preds1.amr --vectors {DATA}/vectors/*.txt",
    )
    compare("score with S2match, one file", f"{soft} --metrics s2match", "Smatch alone", smatch)
    compare("score with WWLK, one file", f"{soft} --metrics wwlk", "1 U", u)
    compare("score, one pair", pair, "smatch.py", timed("smatch.py -f other.amr one.amr"))
    compare(
        "score, 500 nodes against a shuffled copy", "amrtool score --gold large.amr shuffled.amr"
    )
    for name in ("bio1000", "bio2000", "lpp2000"):
        files = f"{DATA}/documents/{name}"
        compare(f"score, document {name}", f"amrtool score --gold {files}/gold* {files}/preds1*", "1 U", u, 1)  # fmt: skip
    row("A Python loop of `smatch(a, b)`, one core", f"{(loop := float(output('python loop.py', folder))):.2f} s", "1 U", f"{u:.2f} s", f"{u / loop:.1f}x")  # fmt: skip
    web = "web-amrlib-bart.amr web-amrlib-t5.amr"
    compare(
        "score, no-ids", f"amrtool score --gold {web}", "smatch.py", timed(f"smatch.py -f {web}", 1)
    )
    average = timed(f"python {HERE}/smatch_avg.py preds?.amr", 1)
    compare("select", "cat preds?.amr | amrtool select", "SMATCH avg", average)
    compare("select, no-ids", "amrtool select web-*.amr")
    graphene = f"Graphene SMATCH, {GRAPHENE_IN_U} U, not run"
    compare("merge", "cat preds?.amr | amrtool merge", graphene, GRAPHENE_IN_U * u)
    compare("merge, no-ids", "amrtool merge web-*.amr")
    compare("merge, 20 candidates", "amrtool merge variation-*.amr", repeats=3)
    for work, file in (
        ("50,550 graphs", "many"),
        ("training/silver", "silver"),
        ("GrAPES", "grapes"),
    ):
        penman = timed(f"penman --amr --check {file}.amr", 1)
        compare(
            f"check, {work}",
            f"amrtool check {file}.amr --frames {DATA}/frames/*.txt",
            "penman --amr --check",
            penman,
        )
    check = timed("amrtool check many.amr")
    for pattern in ("(w / * :ARG0 (x / *) :ARG1 (g / * :ARG0 x))", "baobab"):
        compare(f"grep `{pattern}`, 50,550 graphs", f"amrtool grep '{pattern}' many.amr", "amrtool check", check)  # fmt: skip
    compare(
        "format, 50,550 graphs", "amrtool format many.amr", "penman", timed("penman many.amr", 1)
    )
    empty = timed("python empty.py one.amr", 21)
    first_use = f"XDG_CACHE_HOME=$(mktemp -d -p .) {pair}"
    compare("score, one pair, empty cache", first_use, "an empty typer command", empty, 21)
    compare("check, one graph", "amrtool check one.amr", "an empty typer command", empty, 21)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))

"""Time the model commands beside a plain transformers script.

Usage: python -m tests.benchmarks.models PARSER ENSEMBLER [--every N] [--only WORK]...
"""

import argparse
import tempfile
from pathlib import Path

from amrtool.corpus.files import read, read_all
from tests.benchmarks.timing import header, row, seconds
from tests.support import DATA

PLAIN = "python -m tests.benchmarks.plain_transformers"


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("parser")
    options.add_argument("ensembler")
    options.add_argument("--base", default="facebook/bart-base")
    options.add_argument("--every", type=int, default=1, help="use every Nth sentence")
    options.add_argument("--train-every", type=int, default=1, help="use every Nth example")
    options.add_argument("--train-options", default="")
    options.add_argument("--only", action="append")
    given = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for path in DATA.glob("five-seeds/*.amr"):
            some = list(read(path))[:: given.every]
            Path(folder, path.name).write_text("".join(map(str, some)), "utf-8")
        corpora = (DATA / f"training/{name}.amr.gz" for name in ("gold", "massive", "silver"))
        examples = list(read_all(corpora))[:: given.train_every]
        Path(folder, "train.amr").write_text("".join(map(str, examples)), "utf-8")
        training = f"--out {folder}/out --overwrite --epochs 1 {given.train_options} --base"
        preds = f"{folder}/preds*.amr"
        work = {
            "train": (f"train parser {training}", given.base, f"{folder}/train.amr"),
            "avg": ("select --model", given.parser, preds),
            "zero": ("select --model", given.ensembler, preds),
            "merge": ("merge --model", given.ensembler, preds),
        }
        header("Work", "Inputs", "amrtool", "Plain transformers", "Ratio")
        for task in given.only or work:
            command, model, files = work[task]
            ours = seconds(f"python -m amrtool {command} {model} {files}")
            plain = seconds(f"{PLAIN} {task} {model} {files}")
            size = len(examples if task == "train" else some)
            row(task, f"{size:,}", f"{ours:.1f} s", f"{plain:.1f} s", f"{plain / ours:.1f}x")


if __name__ == "__main__":
    main()

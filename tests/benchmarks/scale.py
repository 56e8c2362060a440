"""Time and memory at two sizes, from files or from a pipe. Linux only.

Usage: python -m tests.benchmarks.scale [SENTENCES]
"""

import contextlib
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from amrtool.corpus.files import read
from tests.benchmarks.timing import SHELL_ENVIRONMENT, header, row
from tests.support import DATA

SCRIPTS = [
    "cat preds?.amr | amrtool check",
    "amrtool score --gold gold.amr preds?.amr",
    "cat preds?.amr | amrtool select",
    "amrtool merge preds?.amr",
    "amrtool check --stats preds[012].amr",
    "amrtool check --consistency preds[012].amr",
]


def prepare(folder, size):
    """Repeat the 4,000 unseen sentences, giving each copy an id and a sentence of its own."""
    preds = list(read(DATA / "training/unseen-preds.amr.gz"))
    corpora = {f"preds{n}": preds[4000 * n : 4000 * (n + 1)] for n in range(5)}
    for name, records in (
        corpora | {"gold": list(read(DATA / "training/unseen-silver.amr.gz"))}
    ).items():
        with open(folder / f"{name}.amr", "w", encoding="utf-8") as file:
            for number, record in zip(range(size), cycle(records)):
                file.write(f"# ::id s{number}\n# ::snt {number} {record.sentence}\n")
                file.write(record.graph_text.rstrip() + "\n\n")


def resident_kilobytes(pid):
    """Return the memory of a process and all below it, counting shared pages in each."""
    with contextlib.suppress(OSError):
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4
        return own + sum(map(resident_kilobytes, children))
    return 0


def measure(script, folder):
    began, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        ["bash", "-c", script], cwd=folder, env=SHELL_ENVIRONMENT, **quiet
    ) as process:
        while process.poll() is None:
            peak = max(peak, resident_kilobytes(process.pid))
            time.sleep(0.05)
    if process.returncode > 1:
        raise SystemExit(f"{script}: status {process.returncode}")
    return time.perf_counter() - began, peak / 1024


def main(folder, size):
    sizes = (size // 10, size)
    for each in sizes:
        (folder / str(each)).mkdir()
        prepare(folder / str(each), each)
    header("Command", *(f"{each:,} sentences" for each in sizes), "Time ratio", "Memory ratio")
    for script in SCRIPTS:
        small, large = (measure(script, folder / str(each)) for each in sizes)
        cells = (f"{seconds:.1f} s, {megabytes:.0f} MB" for seconds, megabytes in (small, large))
        ratios = f"{large[0] / small[0]:.1f}", f"{large[1] / small[1]:.2f}"
        row("`" + script.replace("|", r"\|") + "`", *cells, *ratios)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), int(sys.argv[1]) if sys.argv[1:] else 200_000)

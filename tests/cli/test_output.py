"""The one rule for output files."""

import gzip
import shutil

import pytest

from tests.support import EXAMPLES, amrtool, write

GRAPH = "(r / rain-01 :time (n / now))"
FILES_OF_GRAPHS = {
    "bare": GRAPH.encode(),
    "chat": f"Here is the graph:\n{GRAPH}".encode(),
    "table": f"id,amr\n1,{GRAPH}\n".encode(),
    "json": b'{"amr": "(r / rain-01\\n  :time (n / now))"}',
    "utf16": GRAPH.encode("utf-16"),
    "latin1": f"# ::snt caf\xe9\n{GRAPH}".encode("latin-1"),
    "zipped.gz": gzip.compress(GRAPH.encode()),
}
REPORTS = [
    "check preds1.amr --max-invalid=9 --format=sarif",
    "check --explain all",
    "score --gold gold.amr preds1.amr --diff",
    "score --gold gold.amr preds1.amr --diff --format=json",
    "agree preds1.amr preds2.amr --diff",
    "grep --count :ARG0 gold.amr",
    "draw gold.amr",
]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(EXAMPLES, tmp_path / "examples")


@pytest.mark.parametrize("name", FILES_OF_GRAPHS)
def test_a_report_replaces_no_graphs_in_any_format(name, folder):
    path = write(folder / name, FILES_OF_GRAPHS[name])
    assert "would replace" in amrtool("check", "gold.amr", "-o", name, cwd=folder, status=2).stderr
    assert path.read_bytes() == FILES_OF_GRAPHS[name]


@pytest.mark.parametrize("command", REPORTS)
def test_a_report_replaces_only_an_earlier_report(command, folder):
    for _ in range(2):
        amrtool(*command.split(), "-o", "report", cwd=folder)
    amrtool(*command.split(), "-o", "preds5.amr", cwd=folder, status=2)


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("check --fix gold.amr", 0),
        ("format gold.amr --to line", 0),
        ("format gold.amr --to jsonl", 2),
        ("format gold.amr preds1.amr", 2),
        ("check --emit all gold.amr", 2),
        ("check --fix --emit valid gold.amr", 2),
        ("merge gold.amr preds1.amr", 2),
        ("select gold.amr preds1.amr", 2),
        ("grep :ARG0 gold.amr", 2),
    ],
)
def test_only_a_rewrite_may_replace_its_input(command, status, folder):
    before = (folder / "gold.amr").read_bytes()
    amrtool(*command.split(), "-o", "./gold.amr", cwd=folder, status=status)
    assert not status or (folder / "gold.amr").read_bytes() == before

"""What the tests share: the real command, the optional data, and random graphs."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest

from amrtool.corpus.graph import Graph
from amrtool.corpus.layout import format_graph, lay_out

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
EXAMPLES = ROOT / "docs" / "examples"
DATA = Path(os.environ.get("AMRTOOL_DATA", ROOT.parent / "shared" / "data")).resolve()
COMMAND = [sys.executable, "-m", "amrtool"]
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "OMP_NUM_THREADS": "1",
    "HF_HUB_OFFLINE": "1",
}


def data(pattern):
    """Return the matching files of the evaluation data, or skip the test."""
    files = sorted(DATA.glob(pattern))
    if not files:
        pytest.skip(f"no {pattern} in {DATA}; set AMRTOOL_DATA")
    return files


def amrtool(*arguments, stdin="", status=0, cwd=None, env=None):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin if isinstance(stdin, bytes) else stdin.encode(),
        capture_output=True,
        cwd=cwd,
        env=ENVIRONMENT | (env or {}),
    )
    return _finished(done, status)


def shell(script, cwd=None, status=0):
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    done = subprocess.run(command, capture_output=True, cwd=cwd, env=ENVIRONMENT, input=b"")
    return _finished(done, status)


def _finished(done, status):
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def terminal(command, typed="", cwd=None, env=None):
    """Run a command on a pseudo-terminal, and return what it shows."""
    process = pexpect.spawn(
        command[0],
        list(map(str, command[1:])),
        cwd=cwd,
        timeout=120,
        encoding="utf-8",
        env=ENVIRONMENT | {"TERM": "xterm", "NO_COLOR": ""} | (env or {}),
    )
    process.send(typed)
    return process.read().replace("\r\n", "\n")


def on_terminal(*arguments, env=None):
    return terminal([*COMMAND, *arguments], env=env)


def scores(gold, *arguments, stdin=""):
    done = amrtool("score", "--gold", gold, "--format", "json", *arguments, stdin=stdin)
    return json.loads(done.stdout)["systems"]


def write(path, text):
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


PLAIN = (["cat", "dog", "see-01"], [":ARG0", ":ARG1", ":mod"], ["1", "2"])
UNRULY = (
    "and or name name date-entity multi-sentence person see-01 go-02 cat amr-unknown".split(),
    ":ARG0 :ARG0 :ARG1 :ARG0-of :ARG1-of-of :arg2 :op1 :op1 :op2 :op3-of :op :snt1 :snt2 :name "
    ":name :name-of :wiki :mod :domain :month :day :polarity :mode :consist :quant-of".split(),
    ["-", "+", '"-"', '""', '"Ann Lee"', '"a (b"', "13", "31", "2", "q9", "imperative", "Oslo"],
)


def random_graph(random, nodes, labels=PLAIN, extras=0.4):
    concepts, roles, constants = labels
    branches = [(random.randrange(node), random.choice(roles), node) for node in range(1, nodes)]
    openers = range(len(branches))
    for _ in range(random.randint(0, round(2 * extras * nodes))):
        target = random.choice([random.randrange(nodes), random.choice(constants)])
        branches.append((random.randrange(nodes), random.choice(roles), target))
    return lay_out(0, {node: random.choice(concepts) for node in range(nodes)}, branches, openers)[
        0
    ]


def shuffled(random, graph: Graph) -> Graph:
    """Return the same graph with other variables and another order."""
    branches = random.sample(graph.branches, len(graph.branches))
    names = random.sample(range(10**6), len(graph.concepts))
    variables = {node: f"v{name}" for node, name in enumerate(names)}
    return lay_out(0, dict(enumerate(graph.concepts)), branches, (), variables)[0]


def corpus_text(graphs, ids=True):
    return "".join(
        f"# ::id s{n}\n" * ids + f"# ::snt sentence {n}\n{text}\n\n"
        for n, graph in enumerate(graphs)
        for text in [graph if isinstance(graph, str) else format_graph(graph)]
    )

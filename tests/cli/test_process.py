"""The commands as processes: pipes, signals, workers, shards and faults."""

import contextlib
import os
import random
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.ensemble.test_ensemblers import unruly_systems
from tests.support import (
    COMMAND,
    ENVIRONMENT,
    EXAMPLES,
    amrtool,
    corpus_text,
    random_graph,
    shell,
    terminal,
    write,
)

GOLD = EXAMPLES / "gold.amr"
COMMANDS = ["check", "select", "merge", f"score --gold={GOLD}"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc and /dev/full")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """A folder with three systems, large enough for workers to start."""
    folder = tmp_path_factory.mktemp("corpus")
    for number, records in enumerate(unruly_systems(random.Random(0), 3, 2500)):
        write(folder / f"p{number}.amr", "".join(map(str, records)))
    return folder


@pytest.mark.parametrize("command", COMMANDS)
def test_unusable_input_is_status_2(command, tmp_path):
    for content, cause in (
        (b"", "no graphs"),
        (b"# only a note\n", "no graphs"),
        (b"\x89PNG", "not UTF-8"),
    ):
        assert cause in amrtool(*command.split(), stdin=content, status=2).stderr
    assert "no .amr or .penman file" in amrtool(*command.split(), tmp_path, status=2).stderr
    assert "absent: No such file" in amrtool(*command.split(), "absent", status=2).stderr


def test_an_ascii_locale_changes_nothing():
    text = "# ::snt گربه\n(c / گربه)\n"
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert amrtool("check", "--emit=all", stdin=text, env=ascii_only).stdout == text


@pytest.mark.parametrize("command", ["check", "select", "merge", "score --gold p0.amr --per-graph"])
def test_a_closed_pipe_ends_quietly(command, corpus):
    done = shell(f"amrtool {command} p*.amr | head -1", cwd=corpus, status=141)
    assert "rror" not in done.stderr


@linux_only
@pytest.mark.parametrize("command", ["check --emit all", *COMMANDS[1:]])
def test_a_full_disk_is_status_2(command):
    assert "No space left" in shell(f"amrtool {command} {GOLD} > /dev/full", status=2).stderr


def test_a_failed_write_leaves_the_old_file(corpus, tmp_path):
    out = write(tmp_path / "out.amr", "old")
    shell(f"ulimit -f 8; amrtool check --emit all p0.amr -o {out}", cwd=corpus, status=2)
    assert ([path.name for path in tmp_path.iterdir()], out.read_text()) == (["out.amr"], "old")


def is_running(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    return False


@linux_only
@pytest.mark.parametrize(
    ("victim", "number", "status"),
    [
        ("group", signal.SIGINT, 130),
        ("parent", signal.SIGTERM, 143),
        ("worker", signal.SIGKILL, 2),
        ("parent", signal.SIGKILL, -9),
    ],
)
def test_a_signal_leaves_no_process_and_no_output(victim, number, status, corpus, tmp_path):
    command = [
        *COMMAND,
        "merge",
        "-j2",
        "--weights=equal",
        *corpus.iterdir(),
        "-o",
        tmp_path / "out",
    ]
    settings = {"env": ENVIRONMENT | {"TMPDIR": str(tmp_path)}, "stderr": subprocess.PIPE}
    # A test run in the background inherits an ignored SIGINT.
    settings["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, start_new_session=True, **settings) as process:
        children, workers = Path(f"/proc/{process.pid}/task/{process.pid}/children"), []
        while len(workers) < 2:
            assert process.poll() is None
            workers = list(map(int, children.read_text().split()))
        os.kill(
            {"group": -process.pid, "parent": process.pid, "worker": workers[0]}[victim], number
        )
        assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == status
    deadline = time.monotonic() + 30
    while any(map(is_running, workers)):
        assert time.monotonic() < deadline
    assert not list(tmp_path.glob("out" if status == -9 else "*"))


@pytest.mark.parametrize(
    "command", ["check --fix", "select", "merge", "score --gold p0.amr --per-graph"]
)
def test_jobs_and_shards_change_no_byte(command, corpus):
    def output(options):
        script = f"amrtool {command} p*.amr {options}"
        return shell(script, cwd=corpus, status=int(command == "check --fix")).stdout

    whole = output("--jobs 1")
    assert whole.count("\n") >= 7500
    assert output("--jobs 3") == whole
    assert "".join(output(f"--shard {part}/3") for part in (1, 2, 3)) == whole


def test_a_concatenation_selects_what_its_files_do(corpus):
    piped = shell("cat p*.amr | amrtool select | grep -v selected-from", cwd=corpus).stdout
    assert piped == shell("amrtool select p*.amr | grep -v selected-from", cwd=corpus).stdout


def test_slow_work_shows_progress_on_a_terminal(corpus):
    """The reader of the output holds the command up, however fast the machine."""
    script = "amrtool select p*.amr | (head -c 1; sleep 2; cat) > /dev/null"
    assert "/2500" in terminal(["bash", "-c", script], cwd=corpus)


@pytest.mark.parametrize("command", ["check --emit all", *COMMANDS[1:]])
def test_closed_standard_streams(command):
    whole = shell(f"amrtool {command} {GOLD}").stdout
    for broken in ("2>&-", "2> /dev/full"):
        assert shell(f"amrtool {command} {GOLD} {broken}").stdout == whole
    assert "output is closed" in shell(f"amrtool {command} {GOLD} >&-", status=2).stderr


def test_a_full_temporary_folder_is_named(corpus, tmp_path):
    script = f"ulimit -f 8; TMPDIR={tmp_path} amrtool select p*.amr"
    assert f"{tmp_path}: File too large; set TMPDIR" in shell(script, corpus, status=2).stderr


def test_only_a_large_job_compiles_the_solver(tmp_path):
    """numba's own settings have no say, and a compiler that fails changes no result."""
    env = {"NUMBA_DISABLE_JIT": "1", "XDG_CACHE_HOME": str(tmp_path / "cache")}
    assert "compiling" not in amrtool("score", "--gold", GOLD, GOLD, env=env).stderr
    chance = random.Random(0)
    files = [
        write(tmp_path / name, corpus_text(random_graph(chance, 5) for _ in range(400)))
        for name in "ab"
    ]
    write(tmp_path / "numba.py", "raise ImportError('no numba here')")
    uncompiled = amrtool("score", "--gold", *files, env=env | {"PYTHONPATH": str(tmp_path)})
    assert "runs uncompiled, which is slower: ImportError: no numba here" in uncompiled.stderr
    compiled = amrtool("score", "--gold", *files, env=env)
    assert "compiling" in compiled.stderr and "uncompiled" not in compiled.stderr
    assert compiled.stdout == uncompiled.stdout


@pytest.mark.parametrize(
    "script",
    [
        "amrtool score --gold a.amr b.amr -o link",
        "amrtool score --gold b.amr -o a.amr b.amr",
        "amrtool score --gold b.amr b.amr --html a.amr",
        "amrtool check --stats -o a.amr b.amr",
        "amrtool check --explain cycle -o a.amr",
        "amrtool check --fix --shard 1/2 -o link < a.amr",
        "amrtool check --emit all a.amr >> a.amr",
        "amrtool merge a.amr b.amr --shard 1/2 -o a.amr",
        "amrtool select --gold link b.amr b.amr -o a.amr",
        "chmod a-w a.amr; amrtool merge b.amr b.amr -o a.amr",
    ],
)
def test_no_output_destroys_a_file(script, tmp_path):
    shell(f"cp {GOLD} a.amr; cp {GOLD} b.amr; ln a.amr link", tmp_path)
    shell(script, tmp_path, status=2)
    assert (tmp_path / "a.amr").read_text() == (tmp_path / "link").read_text() == GOLD.read_text()


def test_a_report_replaces_an_earlier_report(tmp_path):
    script = f"amrtool score --gold {GOLD} {EXAMPLES}/preds1.amr --diff -o table --html page"
    shell(f"{script}; {script} --breakdown", tmp_path)
    assert "Macro" in (tmp_path / "table").read_text()


def test_writing_in_place_keeps_mode_and_owner(tmp_path):
    path = write(tmp_path / "a.amr", "(r / rain-01 :arg1 (s / sky))")
    path.chmod(0o640)
    with contextlib.suppress(PermissionError):
        os.chown(path, 1234, 1234)
    before = path.stat()
    amrtool("check", "--fix", path, "-o", path)
    assert ":ARG1" in path.read_text()
    assert (path.stat().st_mode, path.stat().st_uid) == (before.st_mode, before.st_uid)


@pytest.mark.parametrize("arguments", [["--help"], ["check", GOLD], ["train", "parser", "-h"]])
def test_light_commands_load_no_heavy_library(arguments):
    loaded = amrtool(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    names = {line.rsplit("|", 1)[-1].strip() for line in loaded.splitlines()}
    assert "typer" in names
    assert not names & {"numpy", "numba", "llvmlite", "scipy", "torch", "rich", "penman"}


@pytest.mark.parametrize("option", ["--format=x", "--bootstrap=x", "--bootstrap=-1"])
def test_a_wrong_value_is_refused_in_plain_words(option):
    message = amrtool("score", option, status=2).stderr
    assert option.split("=")[0] in message
    assert not re.search("Value error|Input should|unable to parse", message)

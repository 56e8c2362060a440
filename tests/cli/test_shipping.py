"""What is installed, generated and documented."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.generated import commands, generated
from tests.support import EXAMPLES, ROOT, amrtool, shell, terminal, write


def test_generated_files_are_fresh():
    wanted = generated()
    present = {
        str(path.relative_to(ROOT))
        for name in ("man", "completions")
        for path in (ROOT / name).iterdir()
    }
    assert present <= wanted.keys()
    for path, text in wanted.items():
        assert (ROOT / path).read_text("utf-8") == text, "run `make docs`"


@pytest.mark.parametrize("name", [name for name, _ in commands()])
def test_help_has_an_example_and_fits_a_narrow_terminal(name):
    text = amrtool(*name.split()[1:], "-h", env={"COLUMNS": "60"}).stdout
    assert re.search(r"Examples?:\n.*amrtool", text)
    assert max(map(len, text.splitlines())) <= 60


@pytest.mark.skipif(not shutil.which("groff"), reason="needs groff")
def test_man_pages_render_without_warnings():
    done = shell("for page in man/*; do groff -ww -man -Tascii -P-cbou $page; done", cwd=ROOT)
    assert not done.stderr
    assert "--min-agreement X" in done.stdout


SHELLS = {
    "bash": (["--norc"], "source {}/amrtool.bash"),
    "zsh": (["-f"], "fpath=({} $fpath); autoload compinit; compinit -u -D"),
    "fish": (["--no-config"], "source {}/amrtool.fish"),
}
COMPLETIONS = {
    "sel": "select",
    "train ens": "train ensembler",
    "check --upd": "check --update-baseline",
    "select --method smatch": "select --method smatch-avg",
    "merge --ignore cycle,self": "merge --ignore cycle,self-loop",
    "check corp": "check corpus.amr",
    "score --gold corp": "score --gold corpus.amr",
}


@pytest.mark.parametrize("name", SHELLS)
def test_completion_in_a_real_shell(name, tmp_path):
    """Type a line, press Tab, and let the shell write down what the line became."""
    if not shutil.which(name):
        pytest.skip(f"needs {name}")
    flags, setup = SHELLS[name]
    write(tmp_path / "corpus.amr", "")
    keys = "".join(f"amrtool {typed}\t\x01echo \x05 >> lines\r" for typed in COMPLETIONS)
    typed = f"{setup.format(ROOT / 'completions')}\r{keys}exit\r"
    terminal(
        [name, *flags, "-i"],
        typed,
        cwd=tmp_path,
        env={"HOME": str(tmp_path), "EDITOR": "ed", "VISUAL": "ed"},
    )
    assert (tmp_path / "lines").read_text().splitlines() == [
        f"amrtool {w}" for w in COMPLETIONS.values()
    ]


def test_the_demo():
    recipe = subprocess.run(
        ["make", "-n", "-o", ".venv/core", "demo"], cwd=ROOT, capture_output=True, text=True
    )
    lines = [line for line in recipe.stdout.splitlines() if line.startswith("cd ")]
    assert "6 graphs, 0 invalid" in "".join(shell(line, cwd=ROOT).stderr for line in lines)


def test_a_wheel_runs_read_only_and_without_torch(tmp_path):
    """The wheel is installed apart from the checkout, beside every library but the models'."""
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    prefix, libraries = tmp_path / "prefix", tmp_path / "libraries"
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--no-index",
        "--ignore-installed",
    ]
    subprocess.run([*install, "--prefix", prefix, *tmp_path.glob("*.whl")], check=True)
    libraries.mkdir()
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if not re.match("torch|transformers|accelerate|scipy|.*amrtool", entry.name):
            (libraries / entry.name).symlink_to(entry)
    package = next(prefix.rglob("amrtool/parallel.py")).parent
    # A file where the folder would be blocks writing even for root.
    shutil.rmtree(package / "metrics" / "__pycache__", ignore_errors=True)
    write(package / "metrics" / "__pycache__", "")
    setup = f"""
        export PYTHONPATH={package.parent}{os.pathsep}{libraries} XDG_CACHE_HOME={tmp_path / "cache"}
        run() {{ {sys.executable} -S -m amrtool "$@"; }}
    """
    pipeline = f"cat preds*.amr | run merge | run score --gold gold.amr --html {tmp_path}/page"
    done = shell(setup + pipeline, cwd=EXAMPLES)
    assert "compiling" not in done.stderr
    assert "Smatch" in done.stdout
    assert "pip install" in shell(setup + "run predict --model x", cwd=EXAMPLES, status=2).stderr
    assert (prefix / "share/man/man1/amrtool-train-parser.1").exists()
    assert (prefix / "share/zsh/site-functions/_amrtool").exists()

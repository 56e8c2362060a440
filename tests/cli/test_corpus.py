"""A corpus that is a tree of files."""

import json
import subprocess
import sys
import time

import pexpect
import pytest

from tests.support import ENVIRONMENT, ROOT, amrtool, shell, write

GOOD = "# ::id {0}\n# ::snt Sentence {0}.\n(c / cat{0}\n    :mod (b / big))\n\n"
FIXABLE = GOOD.replace("(b / big)", "(b / big) :mod b")


def test_a_folder_is_one_system_though_its_ids_restart(tmp_path):
    for system in ("gold", "a", "b"):
        (tmp_path / system / "inner").mkdir(parents=True)
        for name, mark in (("one.amr", "x"), ("inner/two.txt", "y")):
            text = "".join(GOOD.format(f"{mark}{n}").replace(f"id {mark}", "id ") for n in range(4))
            write(tmp_path / system / name, text)
    report = json.loads(shell("amrtool score --gold gold a b --format json", cwd=tmp_path).stdout)
    assert [(s["name"], s["graphs"], s["smatch"]["f1"]) for s in report["systems"]] == [("a", 8, 100), ("b", 8, 100)]  # fmt: skip
    assert "8 graphs merged" in shell("amrtool merge a b", cwd=tmp_path).stderr
    for command in ("merge a b", "format a", "check --fix a"):
        assert "also an input" in shell(f"amrtool {command} -o a/one.amr", cwd=tmp_path, status=2).stderr  # fmt: skip


@pytest.mark.parametrize("command", ["check --fix", "format"])
def test_in_place_leaves_unchanged_files_untouched(command, tmp_path):
    good, bad = write(tmp_path / "a.amr", GOOD.format(1)), write(tmp_path / "b.amr", FIXABLE.format(2))  # fmt: skip
    before = good.stat()
    amrtool("format", "--check", tmp_path, status=1)
    assert bad.read_text() == FIXABLE.format(2)
    amrtool(*command.split(), "--in-place", tmp_path, bad)
    assert (good.stat().st_ino, good.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    assert bad.read_text() != FIXABLE.format(2)
    assert bad.read_text().count("::id") == 1
    amrtool("format", "--check", tmp_path)


def test_a_kill_leaves_each_file_as_it_was_or_complete(tmp_path):
    old, new = ("".join(map(text.format, range(300))) for text in (FIXABLE, GOOD))
    files = [write(tmp_path / f"{n:02}.amr", old) for n in range(60)]
    command = [sys.executable, "-m", "amrtool", "check", "--fix", "--in-place", "-j1", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, env=ENVIRONMENT) as process:
        while files[1].read_text() == old and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    assert {file.read_text() for file in files} == {old, new}


def test_the_hook_blocks_a_broken_txt_graph_and_passes_other_text(tmp_path):
    """The hook's own entry and pattern, run with the amrtool that is under test."""
    hooks = (ROOT / ".pre-commit-hooks.yaml").read_text().replace("language: python", "language: system")  # fmt: skip
    indented = "".join(f"  {line}\n" for line in hooks.splitlines())
    write(tmp_path / ".pre-commit-config.yaml", f"repos:\n- repo: local\n  hooks:\n{indented}")
    write(tmp_path / "notes.txt", "Read me.")
    commit = (
        "git add . && PRE_COMMIT_HOME=.git/cache git -c user.name=a -c user.email=a@b commit -m x"
    )
    shell(
        f"git init -q . && PRE_COMMIT_HOME=.git/cache pre-commit install && {commit}", cwd=tmp_path
    )
    write(tmp_path / "ldc.txt", "# ::id 1\n(c / cat\n")
    assert "ldc.txt:2:1: syntax" in shell(commit, cwd=tmp_path, status=1).stderr


def test_stats_of_many_files_fit_and_describe_the_contents(tmp_path):
    for n in range(21):
        write(tmp_path / f"amr-release-training-{n}.amr", GOOD.format(n))
    lines = amrtool("check", "--stats", tmp_path).stdout.splitlines()
    assert max(map(len, lines)) <= 100
    assert ["total", "21", "0", "0", "2.0"] in map(str.split, lines)
    assert any(line.split()[:5] == ["concepts", "22", "21", "big", "(21),"] for line in lines)


def test_a_review_shows_added_removed_and_edited_records(tmp_path):
    write(tmp_path / "old", "".join(map(GOOD.format, range(9))))
    write(tmp_path / "new", "".join(map(GOOD.format, range(1, 10))).replace("nce 3.", "nce three."))
    shown = shell("amrtool score --gold old new --diff --all", cwd=tmp_path).stdout
    assert "record removed\n  - old:3:1: Sentence 0." in shown
    assert "edited\n  - old:18:1: Sentence 3.\n  + new:13:1: Sentence three." in shown
    assert "record added\n  + new:43:1: Sentence 9." in shown


def test_a_terminal_gets_errors_in_full_and_warnings_counted(tmp_path):
    path = write(tmp_path / "a.amr", "(c / cat :odd 1)\n\n(d / dog :ARG0 (c / cat))\n")
    short, full = (pexpect.run(f"amrtool check {path} {more}", env=ENVIRONMENT).decode() for more in ("", "--all-warnings"))  # fmt: skip
    assert "a.amr:3:" in short
    assert "1  unknown-role" in short
    assert "a.amr:1:" not in short
    assert "a.amr:1:" in full


@pytest.mark.parametrize(
    ("typed", "advice"),
    [("lint a", "amrtool check"), ("-f a b", "--gold"), ("score --ms", "--per-graph"), ("grep 'w / want-01'", "needs brackets")],
)  # fmt: skip
def test_habits_get_our_equivalent(typed, advice):
    assert advice in shell(f"amrtool {typed}", status=2).stderr


@pytest.mark.parametrize("group", [[], ["train"]])
def test_no_summary_is_cut_off(group):
    assert "..." not in amrtool(*group, "--help").stdout.split("Commands:")[1]

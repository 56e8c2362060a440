import json

import pytest

from tests.support import EXAMPLES, amrtool, on_terminal, shell, write

GOOD = "# ::id good ::annotator ann\n(c / cat)\n\n"
WARNED = "# ::id warned ::annotator ann\n(c / cat :colour (r / red))\n\n"
BAD = "# ::id bad ::annotator bob\n(s / see-01\n  :ARG0 (c / cat)\n  :ARG0 (d / dog))\n\n"
CORPUS = GOOD + WARNED + BAD


def test_text_and_jsonl():
    done = amrtool("check", stdin=CORPUS, status=1)
    assert done.stdout.splitlines() == [
        "<stdin>:5:10: unknown-role: warning: :colour is not a role of the guidelines (id warned)",
        "<stdin>:10:3: repeated-arg: see-01 already has :ARG0 cat; see line 9 (id bad)",
    ]
    assert done.stderr == "3 graphs, 1 invalid: 1 error, 1 warning\n"
    assert json.loads(amrtool("check", "--format=jsonl", stdin=BAD, status=1).stdout) == {
        "file": "<stdin>",
        "line": 4,
        "column": 3,
        "record": 1,
        "id": "bad",
        "rule": "repeated-arg",
        "severity": "error",
        "message": "see-01 already has :ARG0 cat; see line 3",
    }


@pytest.mark.parametrize(
    ("options", "status", "emitted"),
    [
        ("--emit all", 1, CORPUS),
        ("--emit valid", 0, GOOD + WARNED),
        ("--emit valid --strict", 0, GOOD),
        ("--emit invalid", 0, BAD),
        ("--ignore repeated-arg", 0, None),
        ("--ignore repeated-arg --strict", 1, None),
        ("--select self-loop,warnings", 0, None),
        ("--max-invalid 1", 0, None),
        ("--max-invalid 33%", 1, None),
        ("--max-invalid 33.4%", 0, None),
        ("--max-invalid many", 2, None),
        ("--ignore repeated-args", 2, None),
        ("--select unknown-frame", 2, None),
        ("--unsafe-fixes", 2, None),
        ("--profile paper --fix --unsafe-fixes", 2, None),
        ("--ignore syntax", 2, None),
    ],
)
def test_gates_and_filters(options, status, emitted):
    done = amrtool("check", *options.split(), stdin=CORPUS, status=status)
    assert emitted is None or done.stdout == emitted


def test_settings_come_from_the_nearest_pyproject(tmp_path):
    (inner := tmp_path / "inner").mkdir()
    settings = write(tmp_path / "pyproject.toml", '[tool.amrtool]\nignore = ["repeated-arg"]\n')
    amrtool("check", stdin=CORPUS, cwd=inner)
    amrtool("check", "--ignore=cycle", stdin=CORPUS, cwd=inner, status=1)
    assert amrtool("merge", stdin=BAD, cwd=inner).stdout.count(":ARG0") == 2
    write(settings, '[tool.amrtool]\nignore = "cycle"\n')
    assert "list of strings" in amrtool("check", stdin=CORPUS, cwd=inner, status=2).stderr


def test_a_baseline_fails_only_new_faults(tmp_path):
    option = f"--baseline={tmp_path / 'known.json'}"
    assert "--update-baseline" in amrtool("check", option, stdin=CORPUS, status=2).stderr
    amrtool("check", option, "--update-baseline", stdin=CORPUS)
    moved = "\n\n" + BAD.replace("\n  ", " ").replace("(d /", "(x /") + GOOD
    assert not amrtool("check", option, stdin=moved).stdout
    for new in (BAD.replace("bad", "other"), BAD.replace("dog", "owl"), BAD * 2):
        assert amrtool("check", option, stdin=new, status=1).stdout.count("repeated-arg") == 1
    corpus = write(tmp_path / "corpus.amr", CORPUS)
    amrtool("check", "--baseline", corpus, "--update-baseline", stdin=BAD, status=2)
    assert corpus.read_text() == CORPUS


def test_updating_a_baseline_replaces_only_the_named_files_findings(tmp_path):
    """The two files use one id, so only their names tell their findings apart."""
    write(tmp_path / "a", BAD), write(tmp_path / "b", BAD.replace("dog", "owl"))

    def known_after(*files):
        amrtool("check", *files, "--baseline=known", "--update-baseline", cwd=tmp_path)
        findings = json.loads((tmp_path / "known").read_text())["findings"]
        return [(entry["file"], entry["evidence"][-3:], entry["count"]) for entry in findings]

    assert known_after("a", "b") == known_after("./a") == [("a", "dog", 1), ("b", "owl", 1)]
    write(tmp_path / "a", GOOD)
    assert known_after("a") == [("b", "owl", 1)]
    (tmp_path / "b").rename(tmp_path / "c")
    assert known_after("a") == [("b", "owl", 1)]
    assert known_after("c") == [("c", "owl", 1)]


def test_a_version_1_baseline_opens(tmp_path):
    entry = {"record": "bad", "rule": "repeated-arg", "evidence": "see-01 :ARG0 dog", "count": 1}
    stored = {"format": "amrtool-baseline", "version": 1, "findings": [entry]}
    amrtool("check", "--baseline", write(tmp_path / "known.json", json.dumps(stored)), stdin=BAD)


def test_fixing_in_place_reports_each_change(tmp_path):
    before = '# header\n\n\n(r / rain-01\n\t:polarity  "-")\n(c / cat :mod (b / big)\n'
    path = write(tmp_path / "corpus.amr", before)
    path.chmod(0o640)
    done = amrtool("check", "--fix", path, "-o", path, status=1)
    assert (
        'corpus.amr:5:13: polarity-value: fixed: :polarity "-" must have no quotes (wrote -)'
        in done.stderr
    )
    assert path.read_text() == before.replace('"-"', "-")
    amrtool("check", "--fix", "--unsafe-fixes", path, "-o", path)
    assert path.read_text() == before.replace('"-"', "-").replace("big)", "big))")
    assert path.stat().st_mode & 0o777 == 0o640
    amrtool("check", path, "-o", path, status=2)
    shell(f"amrtool check -o {path} < {path}", status=2)


def test_users_text_stays_text_in_annotations(tmp_path):
    write(tmp_path / "a,b: c.amr", "# ::id 100%\x1b[2J {0} [x](1)\n(c / cat :ARG0 1)\n")
    github = amrtool("check", "--format=github", "a,b: c.amr", cwd=tmp_path, status=1).stdout
    assert github.startswith("::error file=a%2Cb%3A c.amr,line=2,col=10,endColumn=15,title=arg-")
    assert github.endswith("(id 100%25\\x1b[2J {0} [x](1))\n")
    sarif = json.loads(
        amrtool("check", "--format=sarif", "a,b: c.amr", cwd=tmp_path, status=1).stdout
    )
    ((result,), driver) = sarif["runs"][0]["results"], sarif["runs"][0]["tool"]["driver"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%2Cb%3A%20c.amr"},
        "region": {"startLine": 2, "startColumn": 10, "endLine": 2, "endColumn": 15},
    }
    assert result["message"]["text"].endswith(r"{{0}} \[x\](1))")
    assert [rule["id"] for rule in driver["rules"]] == [result["ruleId"]]
    assert (
        json.loads(amrtool("check", "--format=sarif", stdin=GOOD).stdout)["runs"][0]["results"]
        == []
    )


def test_stats():
    table = amrtool("check", "--stats", *sorted(EXAMPLES.glob("preds[12].amr")), status=1).stdout
    assert next(line for line in table.splitlines() if "repeated-op" in line).split()[1:3] == [
        "0",
        "1",
    ]
    lines = amrtool(
        "check", "--group-by=annotator", "--format=jsonl", stdin=CORPUS, status=1
    ).stdout
    ann, bob = map(json.loads, lines.splitlines())
    assert (ann["group"], ann["graphs"], ann["mean_nodes"], ann["max_depth"]) == ("ann", 2, 1.5, 2)
    assert (bob["invalid"], bob["rules"]) == (1, {"repeated-arg": 1})


def test_explain():
    assert "Bad:\n\n    (e / echo-01 :ARG1 e)" in amrtool("check", "--explain=self-loop").stdout


def test_a_terminal_shows_the_token_and_respects_no_color(tmp_path):
    path = write(tmp_path / "corpus.amr", "(猫 / 猫\t:ARG0 1)")
    assert "\x1b[31m" in on_terminal("check", path)
    plain = on_terminal("check", path, env={"NO_COLOR": "1"})
    assert "\x1b" not in plain
    assert "    (猫 / 猫 :ARG0 1)\n             ^^^^^\n" in plain
    assert "no input" in on_terminal("check")

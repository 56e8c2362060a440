"""`score --errors`, `--group-by`, and agreement."""

import base64
import json
import re

import pytest

from amrtool.corpus.names import short_names
from tests.support import EXAMPLES, amrtool, data, write

GOLD = "# ::id 1 ::genre a\n(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))\n\n# ::id 2\n(c / cat)\n"
PARSED = (
    "# ::id 1\n(w / want-01 :ARG0 (b / girl) :ARG2 (g / go-01 :ARG0 b))\n\n# ::id 2\n(c / cat)\n"
)


def scored(*arguments):
    return json.loads(amrtool("score", "--format=json", *arguments).stdout)


def test_confusions_and_groups(tmp_path):
    arguments = "--gold", write(tmp_path / "g", GOLD), write(tmp_path / "p", PARSED), "--errors"
    system = scored(*arguments, "--group-by=genre")["systems"][0]
    errors = system["errors"]
    assert (errors["right_roots"], errors["exact"]) == (2, 1)
    for name, pair in {"role": (":ARG1", ":ARG2"), "concept": ("boy", "girl"), "sense": ("go-02", "go-01")}.items():  # fmt: skip
        assert errors[f"{name}_confusions"] == [
            {"gold": pair[0], "predicted": pair[1], "count": 1, "ids": ["1"]}
        ]
    assert {group: counts["matched"] for group, counts in system["groups"].items()} == {"a": 4, "(none)": 2}  # fmt: skip
    amrtool("score", *arguments, "--html", tmp_path / "page")
    assert "go-02 → go-01" in (tmp_path / "page").read_text("utf-8")


def test_roles_and_groups_add_up_to_smatch():
    files = data("five-seeds/gold.amr")[0], data("five-seeds/preds1.amr")[0]
    system = scored("--gold", *files, "--errors", "--group-by=size")["systems"][0]
    for parts in system["errors"]["roles"], system["groups"]:
        for key in ("matched", "predicted", "gold"):
            assert sum(counts[key] for counts in parts.values()) == system["smatch"][key]


def test_agreement_is_over_the_shared_sentences(tmp_path):
    files = [write(tmp_path / n, text) for n, text in zip("abc", (GOLD, PARSED, GOLD.split("\n\n")[0]), strict=True)]  # fmt: skip
    report = json.loads(amrtool("agree", *files, "--diff", "--format=json").stdout)
    assert [(p["sentences"], p["smatch"]["matched"]) for p in report["pairs"]] == [(2, 6), (1, 7), (1, 4)]  # fmt: skip
    assert report["mean"] == pytest.approx(100 * (6 / 9 + 1 + 4 / 7) / 3)
    assert {"triple": "(b / girl)", "in": [str(files[1])]} in report["diff"][0]["triples"]
    assert len(report["diff"][0]["triples"]) == 6
    assert "no two annotators" in amrtool("agree", files[0], status=2).stderr


@pytest.mark.parametrize("ids", ["", "# ::id {place}\n", "# ::id s{n}\n"])
def test_annotators_may_share_any_part_of_their_sentences(ids, tmp_path):
    """The sentences follow one template, so all their graphs are alike."""
    record = (
        ids + "# ::snt The old dog{n} sleeps.\n(s / sleep-01 :ARG0 (d / dog{n} :mod (o / old)))\n\n"
    )
    parts = {"a": [0, 1, 2, 3, 4, 5], "b": [10, 11, 12, 13, 14, 15], "c": [0, 21, 2, 23, 14, 25]}
    for name, numbers in parts.items():
        write(tmp_path / name, "".join(record.format(place=p, n=n) for p, n in enumerate(numbers)))
    report = json.loads(amrtool("agree", *parts, "--format=json", cwd=tmp_path).stdout)
    shared = [(*pair["names"], pair["sentences"]) for pair in report["pairs"]]
    assert shared == [("a", "c", 2), ("b", "c", 1)]
    assert report["mean"] == 100


def test_a_papers_table_has_the_best_in_bold():
    arguments = "score", "--gold=gold.amr", "preds1.amr", "preds2.amr", "--format"
    assert r"& 92.90 &" in (table := amrtool(*arguments, "latex", cwd=EXAMPLES).stdout)
    assert r"& \textbf{93.51} & 1 " in table
    assert "≤0.010" in amrtool("score", "--gold=gold.amr", "preds1.amr", "gold.amr", "--bootstrap=99", cwd=EXAMPLES).stdout  # fmt: skip
    assert "| **93.51** | 1 |" in amrtool(*arguments, "markdown", cwd=EXAMPLES).stdout


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        ("out/a.amr out/b.amr.gz", "a b"),
        ("runs/x/test.amr runs/y/test.amr", "x y"),
        ("x/a.amr x/b.amr y/a.amr", "x/a x/b y/a"),
        ("a.amr a.txt", "a.amr a.txt"),
        ("lr0.1 lr0.2", "lr0.1 lr0.2"),
        ("a.amr x/a.amr", "a x/a"),
        ("d/all.amr#1 d/all.amr#2", "all#1 all#2"),
    ],
)
def test_short_names(paths, names):
    assert short_names(paths.split()) == names.split()


def test_columns_are_chosen_and_a_wrong_one_is_refused():
    arguments = "score", "--gold=gold.amr", "preds1.amr", "--format=tsv"
    table = amrtool(*arguments, "--columns=invalid,Smatch", cwd=EXAMPLES).stdout
    assert table == "System\tInvalid\tSmatch\npreds1.amr\t2\t92.90\n"
    assert (
        "choose from precision"
        in amrtool(*arguments, "--columns=srl", cwd=EXAMPLES, status=2).stderr
    )


def test_diff_takes_ids_or_all_that_differ(tmp_path):
    old, new = (
        write(tmp_path / name, "".join(f"# ::id {n}\n(t / thing{n} :quant {n % step})\n\n" for n in range(30)))
        for name, step in (("old", 99), ("new", 10))
    )  # fmt: skip
    for options, ids in (["--all"], range(10, 30)), (["--id=12", "--id=3"], [3, 12]):
        against_gold = scored("--gold", old, new, "--diff", *options)["systems"][0]
        agreement = json.loads(amrtool("agree", old, new, "--format=json", *options).stdout)
        for report in against_gold, agreement:
            assert [each["id"] for each in report["diff"]] == list(map(str, ids))
    assert "the id 77" in amrtool("score", "--gold", old, new, "--id=77", status=2).stderr


def test_the_page_draws_the_worst_sentences(tmp_path):
    pytest.importorskip("pygraphviz")
    gold, parsed = write(tmp_path / "g", GOLD), write(tmp_path / "p", PARSED)
    amrtool("score", "--gold", gold, parsed, "--html", tmp_path / "page")
    (image,) = re.findall(r'base64,([^"]+)', (tmp_path / "page").read_text("utf-8"))
    assert b"+ girl" in base64.b64decode(image)


def test_the_page_marks_no_rule_that_is_waived(tmp_path):
    gold = write(tmp_path / "g", "(s / sell-01 :ARG0 (b / boy))")
    for waiver, is_marked in ("", True), ("# ::amrtool-ignore arg-on-non-predicate\n", False):
        parsed = waiver + "(s / sale :ARG0 (b / boy))"
        amrtool("score", "--gold", gold, "--html", tmp_path / "page", "--id=record 1", stdin=parsed)
        (image,) = re.findall(r'base64,([^"]+)', (tmp_path / "page").read_text("utf-8"))
        assert (b"breaks a rule" in base64.b64decode(image)) == is_marked

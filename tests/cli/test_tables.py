"""Named systems, and the tables that compare them."""

import json
import re
import shutil

import pytest

from tests.support import EXAMPLES, amrtool, data, shell, write

GOLD = "--gold=gold.amr"


def score(*arguments, status=0):
    return amrtool("score", GOLD, *arguments, cwd=EXAMPLES, status=status)


def test_a_name_is_kept_whole_in_every_command():
    systems = "GPT-4.o/mini=preds1.amr", "preds2.amr"
    assert re.search(r"(?m)^GPT-4.o/mini .*\npreds2 ", score(*systems).stdout)
    assert "GPT-4.o/mini and preds2" in amrtool("agree", *systems, cwd=EXAMPLES).stdout
    assert "::selected-from GPT-4.o/mini" in amrtool("select", *systems, cwd=EXAMPLES).stdout
    assert "named gold.amr" in score("gold.amr=preds1.amr", "gold.amr", status=2).stderr
    assert "two systems are named A" in score("A=preds1.amr", "A=preds2.amr", status=2).stderr


def test_a_named_input_is_no_output_and_a_file_name_is_not_split(tmp_path):
    for name in ("a.amr", "lr=a.amr"):
        write(tmp_path / name, f"(c / {name[0]})\n")
    assert "also an input" in amrtool("merge", "A=a.amr", "-o", "a.amr", cwd=tmp_path, status=2).stderr  # fmt: skip
    assert "(c / l)" in amrtool("merge", "lr=a.amr", cwd=tmp_path).stdout


def test_the_baseline_is_chosen_and_named():
    arguments = "preds1.amr", "B=preds2.amr", "--bootstrap=100", "--against"
    table = score(*arguments, "B", "--decimals=1").stdout
    assert re.search(r"(?m)^preds1 .* 92\.9 .* -0\.6 ", table)
    assert "baseline of the paired test is B" in table
    assert "choose from preds1, B" in score(*arguments, "C", status=2).stderr


def test_latex_leaves_out_what_says_nothing_and_sets_an_oracle_apart():
    script = f"amrtool select preds?.amr --method oracle {GOLD} | amrtool score {GOLD} preds1.amr Best=- preds2.amr --breakdown --format latex"
    tables = shell(script, EXAMPLES).stdout
    assert tables.count(r"\toprule") == 2
    assert not re.search("& Wiki|& Graphs", tables)
    assert "Graphs: 6 in every row" in tables
    assert re.search(r"\\midrule\nBest &[^t\n]*\n\\midrule", tables)
    assert r"\textbf{93.51}" in tables


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_fits_a_two_column_page(tmp_path):
    systems = [f"A_long & odd name {n}%=preds{n}.amr" for n in range(1, 6)]
    options = "--breakdown", "--bootstrap=100", "--oracle", "--errors", "--format=latex"
    tables = score(*systems, "gold.amr", *options).stdout
    assert r"$^\dagger$" in tables
    preamble = r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}"
    write(tmp_path / "paper.tex", preamble + tables + r"\end{document}")
    assert "Overfull" not in shell("pdflatex -interaction=nonstopmode paper", tmp_path).stdout


def test_the_role_table_adds_up_to_smatch():
    gold, *systems = data("five-seeds/*.amr")[:3]
    tables = amrtool("score", "--gold", gold, *systems, "--errors").stdout.split("\n\n")
    _, *rows = (re.split("  +", row) for t in tables if t.startswith("F1 by role") for row in t.split("\n"))  # fmt: skip
    assert sum(int(row[1]) for row in rows[:-1]) == int(rows[-1][1]) == 33507
    assert rows[-1][2:] == [line.split()[3] for line in tables[0].split("\n")[1:]]
    assert {":opN", "other roles"} <= {row[0] for row in rows}


def test_wins_and_losses_agree_with_the_sentences_scores():
    arguments = "preds1.amr", "preds3.amr", "--format=json"
    lines = map(json.loads, score(*arguments, "--per-graph").stdout.splitlines())
    leads = {a["id"]: b["smatch"]["f1"] - a["smatch"]["f1"] for a, b in zip(lines, lines, strict=True)}  # fmt: skip
    errors = json.loads(score(*arguments, "--errors").stdout)["systems"][1]["errors"]
    assert errors["wins"] == sum(lead > 0 for lead in leads.values())
    assert errors["losses"] == sum(lead < 0 for lead in leads.values())
    assert errors["wins"] + errors["losses"] + errors["ties"] == 6
    assert errors["lost"][0] == {"id": min(leads, key=leads.get), "lead": min(leads.values())}


@pytest.mark.parametrize("command", [["score", GOLD], ["check"]])
def test_a_key_that_no_record_has_is_refused(command):
    done = amrtool(*command, "preds1.amr", "--group-by=genre", cwd=EXAMPLES, status=2)
    assert "record has ::genre" in done.stderr

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from amrtool.corpus.files import read_string
from tests.support import CASES, EXAMPLES, amrtool, scores, write

GOLD, *PREDS = sorted(EXAMPLES.glob("*.amr"))
SCORE_CASES = list(map(json.loads, (CASES / "score.jsonl").read_text("utf-8").strip().split("\n")))


@pytest.mark.parametrize("case", SCORE_CASES, ids=lambda case: case["name"])
def test_cases(case, tmp_path):
    gold, predicted = write(tmp_path / "gold", case["gold"]), write(tmp_path / "pred", case["pred"])
    refused = case["expect"] == "refused"
    done = amrtool("score", "--gold", gold, predicted, "--format=json", status=2 * refused)
    if refused:
        assert re.search("no graphs|graphs against", done.stderr)
        return
    (system,) = json.loads(done.stdout)["systems"]
    counts = [system["smatch"][key] for key in ("matched", "predicted", "gold")]
    if case["expect"] == "counts":
        assert counts == [case["matched"], case["n_pred"], case["n_gold"]]
    else:
        graphs = [record.graph() for record in read_string(case["gold"])]
        assert re.search(r"pred:\d+:\d+: .*empty graph", done.stderr)
        assert counts[2] == sum(len(graph.concepts) + len(graph.edges) + 1 for graph in graphs)
        assert (system["unreadable"], counts[0]) == (1, counts[1])


def test_missing_predictions_count_and_unreadable_gold_is_refused(tmp_path):
    gold = write(tmp_path / "gold", '# ::id a\n(c / cat :wiki "Cat")\n# ::id b\n(d / dog)\n')
    done = amrtool("score", "--gold", gold, "--format=json", stdin="# ::id b\n(d / dog)")
    (system,) = json.loads(done.stdout)["systems"]
    assert (system["graphs"], system["missing"], system["smatch"]["recall"]) == (2, 1, 40)
    assert "gold has :wiki and <stdin> has none" in done.stderr
    broken = amrtool("score", "--gold", write(gold, "(c / cat"), stdin="(c / cat)", status=2)
    assert "gold:1:1: syntax" in broken.stderr


def test_the_whole_table():
    systems = scores(
        GOLD,
        "--breakdown",
        "--oracle",
        "--bootstrap=200",
        stdin="".join(p.read_text() for p in PREDS),
    )
    assert [system["name"] for system in systems] == [
        *(f"<stdin>#{n}" for n in range(1, 6)),
        "oracle",
    ]
    assert systems[-1]["smatch"]["f1"] > max(system["smatch"]["f1"] for system in systems[:-1])
    first = systems[0]
    assert first["bootstrap"]["low"] < first["smatch"]["f1"] < first["bootstrap"]["high"]
    assert first["wikification"]["f1"] is None
    assert first["srl"].keys() == first["smatch"].keys()
    assert (first["invalid"], scores(GOLD, PREDS[0], "--profile=paper")[0]["invalid"]) == (2, 2)
    assert scores(GOLD, GOLD, "--profile=paper")[0]["invalid"] == 1


@pytest.mark.parametrize(
    ("format", "name"),
    [
        ("text", r"=[red]a_b|%\t:x:"),
        ("tsv", r"'=[red]a_b|%\t:x:" + "\t"),
        ("markdown", r"| =\[red\]a\_b\|%\\t\:x\: |"),
        ("latex", r"={[}red{]}a\_b\textbar{}\%\textbackslash{}t:x: &"),
    ],
)
def test_names_stay_text_in_every_format(format, name, tmp_path):
    shutil.copy(GOLD, tmp_path / "=[red]a_b|%\t:x:")
    done = amrtool("score", "--gold", GOLD, "=[red]a_b|%\t:x:", "--format", format, cwd=tmp_path)
    assert re.search(f"(?m)^{re.escape(name)}.*100.00", done.stdout)
    assert "solver:exact|unproven:0" in done.stdout + done.stderr


def test_fail_under():
    amrtool("score", "--gold", GOLD, GOLD, "--fail-under=100")
    assert (
        "is under 99"
        in amrtool("score", "--gold", GOLD, *PREDS, "--fail-under=99", status=1).stderr
    )


def test_per_graph_and_diff(tmp_path):
    gold = write(tmp_path / "gold", "# ::id a\n(s / see-01 :ARG0 (c / cat))\n# ::id b\n(d / dog)")
    predicted = "(x / see-01 :ARG1 (y / cat) :polarity -)\n(z / dog)"
    lines = amrtool("score", "--gold", gold, "--per-graph", stdin=predicted).stdout.splitlines()
    assert [line.split("\t")[:4] for line in lines] == [
        ["66.67", "3", "5", "4"],
        ["100.00", "2", "2", "2"],
    ]
    lines = amrtool("score", "--gold", gold, "--per-graph", "--format=json", stdin=predicted).stdout
    assert json.loads(lines.splitlines()[0])["alignment"] == {"x": "s", "y": "c"}
    assert amrtool("score", "--gold", gold, "--diff", stdin=predicted).stdout.endswith(
        "<stdin>, id a: Smatch 66.67\n"
        "  missing  (s / see-01) :ARG0 (c / cat)\n"
        "  extra    (x / see-01) :ARG1 (y / cat)\n"
        "  extra    (x / see-01) :polarity -\n"
    )


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_the_page_in_a_browser(tmp_path):
    sentence = "Mutant <i>BRAF</i> & <script>document.title = 'run'</script> $plot"
    gold = write(tmp_path / "gold", f'# ::snt {sentence}\n(g / gene :li "<b>" :mod (m / mutant))')
    predicted = write(tmp_path / "<u>.amr", '(g / protein :li "<b>" :mod (m / mutant))')
    amrtool("score", "--gold", gold, predicted, "--html", tmp_path / "page.html")
    flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-sync"
    flags += " --disable-component-update --dump-dom" + " --no-sandbox" * (os.geteuid() == 0)
    command = ["chromium", *flags.split(), f"--user-data-dir={tmp_path / 'profile'}"]
    page = (tmp_path / "page.html").as_uri()
    dom = subprocess.run([*command, page], capture_output=True, text=True, timeout=120).stdout
    assert "<title>Smatch report for gold</title>" in dom
    assert html.escape(sentence, quote=False) in dom
    assert re.findall("<(?:del|ins)>(.*?)<", dom)[2:] == ["gene", "protein"]
    assert dom.count("<circle") == 1
    assert not re.search(r"<(i|b|u|script)>|src=(?!.data:)|href=(?!.#)", dom)

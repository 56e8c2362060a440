import re
from xml.etree import ElementTree

import pytest

from amrtool import read, smatch
from amrtool.checks.checker import Checker
from amrtool.render.picture import Picture
from tests.support import EXAMPLES, amrtool, data, shell

GOLD = EXAMPLES / "gold.amr"


def texts(path):
    found = ElementTree.parse(path).findall(".//{*}text")
    return [text.text.replace("\xa0", " ").strip() for text in found]


def test_the_marks_add_up_to_the_smatch_counts():
    given, wanted = (read(data(f"five-seeds/{name}.amr")[0]) for name in ("preds1", "gold"))
    for record, gold, _ in zip(given, wanted, range(200), strict=False):
        picture, counts = Picture(record, Checker(), gold.graph()), smatch(record, gold)
        nodes = [node for node in picture.nodes if node.kind != "constant"]
        missing = sum(part.look.standing == "missing" for part in [*nodes, *picture.arrows])
        missing += sum(bool(node.rival) for node in nodes) + bool(picture.gold_root)
        assert missing == counts.gold - counts.matched


def test_every_label_of_several_graphs_is_in_the_image(tmp_path):
    amrtool("draw", GOLD, "-o", tmp_path / "a.svg")
    roles = [role for record in read(GOLD) for _, role, _ in record.graph().branches]
    assert sorted(text for text in texts(tmp_path / "a.svg") if text[0] == ":") == sorted(roles)


def test_labels_stay_text(tmp_path):
    record = '# ::snt <b>&amp; \\N "q" \x1b[1m 小\n(a / <i>\\G :mod "x\\"] \\l")\n\n(b / broken'
    done = amrtool("draw", "-o", tmp_path / "a.svg", stdin=record)
    wanted = {'<b>&amp; \\N "q" \\x1b[1m 小', "<i>\\G", '"x\\"] \\l"'}
    assert wanted <= set(texts(tmp_path / "a.svg"))
    assert "<stdin>:4:1: syntax" in done.stderr
    assert "\x1b" not in amrtool("draw", stdin=record).stdout


def test_faults_differences_and_support_are_marked():
    drawn = amrtool("draw", "preds2.amr", "--gold", GOLD, "--id", "demo.3", cwd=EXAMPLES).stdout
    assert re.search(r"\+ :op1 .*bgcolor.*! repeated-op .*bold", drawn)
    assert re.search(r"− :op2 .*dashed", drawn)
    assert drawn.count("subgraph") == 1
    assert "(60%)" in shell("amrtool merge --support preds?.amr | amrtool draw", EXAMPLES).stdout


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_images(suffix, start, tmp_path):
    amrtool("draw", GOLD, "-o", path := tmp_path / f"a.{suffix}")
    assert path.read_bytes().startswith(start)
    assert "50 graphs" in amrtool("draw", "-o", path, stdin="(a / b)\n\n" * 51, status=2).stderr
    assert "no record has" in amrtool("draw", GOLD, "--id", "x", "-o", path, status=2).stderr
    assert path.read_bytes().startswith(start)


def test_a_pdf_has_a_page_for_each_graph(tmp_path):
    pypdf = pytest.importorskip("pypdf")
    amrtool("draw", "-o", tmp_path / "two.pdf", stdin="(c / cat)\n\n(d / dog)\n")
    pages = pypdf.PdfReader(tmp_path / "two.pdf").pages
    assert [page.extract_text().strip() for page in pages] == ["cat", "dog"]


def test_operands_stand_in_order_from_left_to_right(tmp_path):
    graph = "# ::snt Hi\n(a / and :op3 (c / c3) :op1 (x / c1 :mod c) :op10 (y / c10) :op2 (z / c2))"
    amrtool("draw", "-o", tmp_path / "a.svg", stdin=graph)
    found = ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text")
    roles = sorted((float(t.get("x")), t.text.replace("\xa0", " ").strip()) for t in found if ":op" in t.text)  # fmt: skip
    assert [role for _, role in roles] == [":op1", ":op2", ":op3", ":op10"]


def test_the_legend_stays_when_the_caption_is_dropped(tmp_path):
    amrtool("draw", "preds2.amr", "--gold", GOLD, "--id=demo.3", "--no-caption", "-o", tmp_path / "a.svg", cwd=EXAMPLES)  # fmt: skip
    shown = texts(tmp_path / "a.svg")
    assert {"+ extra", "− missing", "! breaks a rule"} <= set(shown)
    assert "(demo.3)" not in shown

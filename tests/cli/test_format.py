import csv
import io
import json
import random

import penman
import pytest

from amrtool.corpus.files import read_string
from amrtool.corpus.layout import format_graph
from tests.support import UNRULY, amrtool, corpus_text, data, random_graph, shell, write

GRAPH = '(c / city :wiki "Lyon" :name (n / name :op1 "Lyon"))'


def formatted(text, *options):
    return amrtool("format", *options, stdin=text).stdout


@pytest.mark.parametrize("to", ["penman", "line", "jsonl"])
def test_formatting_is_idempotent_and_keeps_the_triples(to):
    chance = random.Random(0)
    graphs = [random_graph(chance, chance.randint(1, 9), UNRULY) for _ in range(200)]
    once = formatted(
        corpus_text(format_graph(g, chance.choice([None, 1])) for g in graphs), "--to", to
    )
    assert formatted(once, "--to", to) == once
    assert formatted(once) == corpus_text(graphs)


def test_comments_and_alignments_are_kept_unless_stripped():
    text = '# header\n\n# ::id 1 ::preferred\n# ::node 0\n# ::node 1\n(x/city~e.1  # inner\n:wiki "L" :mod~e.2 (y/big) :poss y~e.3)'
    head = "# header\n\n# ::id 1 ::preferred\n# ::node 0\n# ::node 1\n# inner\n"
    assert (
        formatted(text, "--to=line")
        == head + '(x / city~e.1 :wiki "L" :mod~e.2 (y / big) :poss y~e.3)\n\n'
    )
    bare = formatted(text, "--indent=1", "--strip=wiki,alignments,metadata", "--rename-variables")
    assert bare == "(c / city\n :mod (b / big)\n :poss b)\n\n"
    (back,) = read_string(formatted(formatted(text, "--to=jsonl")))
    assert back.metadata.keys() == {"id", "preferred", "node"}
    assert all(line in back.text for line in ("# header", "# inner", "::node 0", "::node 1"))


def test_an_unreadable_record_keeps_its_place():
    done = amrtool("format", stdin="(a/b)\n(c / d :x\n\n(e/f)")
    assert done.stdout == "(a / b)\n\n(c / d :x\n\n(e / f)\n\n"
    assert "<stdin>:2:" in done.stderr


def test_a_chat_answer_gives_its_graph_and_other_fields_become_metadata():
    answers = [f"Here it is:\n```\n{GRAPH}\n```\nDone.", "Sorry, no.\n\n# ::id 9", None]
    rows = [
        {"ID": n, "text": "A\nb", "note": "x ::id 7", "messages": [{"role": "assistant", "content": answer}]}
        for n, answer in enumerate(answers)
    ]  # fmt: skip
    records = read_string(formatted("".join(json.dumps(row) + "\n" for row in rows), "--to=line"))
    assert [(r.id, r.sentence, r.graph_text.strip()) for r in records] == [
        ("0", "A b", GRAPH),
        ("1", "A b", "None"),
        ("2", "A b", "None"),
    ]
    assert records[1].metadata["answer"].startswith("Sorry")


def test_two_fields_of_graphs_need_a_key():
    row = json.dumps({"gold": GRAPH, "pred": "(c / city)"})
    assert "gold, pred" in amrtool("format", stdin=row, status=2).stderr
    assert formatted(row, "--graph-key=pred").endswith("\n(c / city)\n\n")
    assert "1:2: not JSON" in amrtool("format", "--from=jsonl", stdin="{,", status=2).stderr


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("above", [[["id", "sentence", "amr"]], [["My data"], [], ["id", "sentence", "amr"]], []])  # fmt: skip
def test_tables(above, delimiter, tmp_path):
    table = io.StringIO()
    rows = [[n, "Lyon; or, not", GRAPH.replace(" :name", "\n :name")] for n in range(3)]
    csv.writer(table, delimiter=delimiter).writerows([*above, *rows])
    path = write(tmp_path / "a.csv", "\ufeff" + table.getvalue())
    records = read_string(amrtool("format", path).stdout)
    assert [format_graph(record.graph(), None) for record in records] == [GRAPH] * 3
    assert [record.id for record in records] == (["0", "1", "2"] if above else [None] * 3)
    for command in ("check", "merge"):
        assert f"format --from csv {path}" in amrtool(command, path, status=2).stderr
    amrtool("format", path, "-o", path, status=2)


def test_real_umr():
    records = read_string(amrtool("format", *data("other-conventions/*.umr.gz")).stdout)
    assert (len(records), records[0].id, records[0].sentence) == (35, "lpp_1943.1", "Chapter 1 .")
    assert all(record.graph() for record in records)


@pytest.mark.parametrize("name", ["isi-alignments.amr", "one-per-line-tilde.amr"])
def test_real_alignments_survive(name):
    (path,) = data(f"dialects/{name}")
    trees = penman.iterparse(amrtool("format", path).stdout)
    assert [t.node for t in trees] == [t.node for t in penman.iterparse(path.read_text("utf-8"))]


@pytest.mark.parametrize(
    ("graph", "setting"),
    [
        ("(v / verb{} :ARG0 (n / noun))", 'predicates = ".*"'),
        ("(v / act{}-SA :ARG1 (g / go-02))", 'predicates = ".*-SA"'),
        ('(c / ciudad{} :name (n / nombre :op1 "Lugo"))', 'words.name = ["nombre"]'),
        ("(v / verb{}-01 :mode imperativo)", 'modes = ["imperativo"]'),
        ("(v / verb{}-01 :arg0 (n / noun))", 'roles = [":arg?"]'),
    ],
)
def test_check_prints_the_setting_that_declares_a_convention(graph, setting, tmp_path):
    text = corpus_text(graph.format(n) for n in range(12))
    write(tmp_path / "a.amr", text)
    assert shell("amrtool check a.amr", tmp_path, status=1).stderr.endswith(f": {setting}\n")
    if "arg0" not in graph:  # which has a safe fix
        assert shell("amrtool check --fix --unsafe-fixes a.amr", tmp_path, status=1).stdout == text
    write(tmp_path / "pyproject.toml", f"[tool.amrtool]\n{setting}")
    shell("amrtool check --strict a.amr", tmp_path)


def test_declared_words_keep_the_rules_in_force(tmp_path):
    write(
        tmp_path / "pyproject.toml",
        '[tool.amrtool]\npredicates = ".*"\nwords = { name = "nombre", and = ["y"] }',
    )
    text = "(y / y :ARG0 (c / ciudad :name (n / nombre)))"
    found = amrtool("check", stdin=text, cwd=tmp_path, status=1).stdout
    assert all(rule in found for rule in ("empty-connector", "name-without-op", "arg-on-non"))


def test_json_lines_give_back_any_metadata():
    comments = """# a note  with\ta tab
# ::id 1
# ::snt It  rains ::here.
# ::checked
# ::amr x
# ::text another
# ::node\tr\train-01\t1-2
# ::root\tr
# ::node\ts\tsky\t0-1
"""
    text = comments + "(r / rain-01)\n\n"
    assert (
        amrtool("format", stdin=amrtool("format", "--to=jsonl", stdin=text).stdout).stdout == text
    )


def test_renaming_variables_keeps_the_support():
    text = "# ::support x / see-01 1.00, x :ARG0 y 0.60, y / x 0.80\n(x / see-01 :ARG0 (y / x))"
    renamed = amrtool("format", "--rename-variables", stdin=text).stdout
    assert renamed.startswith("# ::support s / see-01 1.00, s :ARG0 x 0.60, x / x 0.80\n(s /")


def test_an_openai_batch_gives_a_record_for_each_choice():
    choices = [{"index": n, "message": {"role": "assistant", "content": GRAPH}} for n in range(2)]
    response = {"status_code": 200, "body": {"id": "c", "choices": choices, "usage": {"n": 1}}}
    rows = [
        {"id": "batch_1", "custom_id": "a", "response": response, "error": None},
        {"id": "batch_2", "custom_id": "b", "response": None, "error": {"code": "expired"}},
    ]
    records = read_string(formatted("\n".join(map(json.dumps, rows))))
    assert [r.metadata for r in records] == [{"id": "a"}] * 2 + [
        {"id": "b", "error.code": "expired"}
    ]
    assert [bool(record.error) for record in records] == [False, False, True]


@pytest.mark.parametrize("key", [[], ["--graph-key=tries.*.amr"]])
def test_a_sample_keeps_its_own_fields_and_its_row_gets_an_id(key):
    row = {"utt": "Lyon", "tries": [{"amr": GRAPH, "score": score} for score in (1, 2)]}
    records = read_string(formatted(json.dumps(row), *key))
    assert [r.metadata for r in records] == [{"id": "1", "snt": "Lyon", "score": s} for s in "12"]


def test_a_quotation_over_two_rows_of_tsv_joins_nothing():
    rows = f'id\tsentence\tamr\n1\t"Wait.\t{GRAPH}\n2\tStop."\t{GRAPH}\n'
    assert [record.sentence for record in read_string(formatted(rows))] == ['"Wait.', 'Stop."']


def test_an_error_in_an_indented_array_points_to_its_object():
    text = json.dumps([{"id": 1, "amr": GRAPH}, {"id": 2, "amr": GRAPH[:-1]}], indent=2)
    assert amrtool("format", stdin=text).stderr.startswith("<stdin>:6:1: syntax")


def test_umr_files_keep_their_ids_apart_and_unreleased_blocks_out(tmp_path):
    block = "# meta-info{}\n# :: snt{}\n\n# sentence level graph:\n(s / sun)\n\n# alignment:\n\n"
    text = block.format("", 1) + block.format(" :: type = not_in_release", 2)
    done = amrtool("format", *(write(tmp_path / name, text) for name in ("a.umr", "b.umr")))
    assert [record.id for record in read_string(done.stdout)] == ["a.snt1", "b.snt1"]
    assert done.stderr.count("left out 1 sentence marked not_in_release") == 2


@pytest.mark.parametrize(
    "command", ["format", "merge --systems 1", "grep None", "score --gold g.amr"]
)
def test_messages_about_records_stop_after_twenty(command, tmp_path):
    write(tmp_path / "g.amr", "".join(f"# ::id {n}\n(x / x)\n\n" for n in range(51)))
    write(
        tmp_path / "a.amr",
        "".join(f"# ::id {n}\nNone\n\n" for n in range(50)) + "# ::id 50\n(x / x)",
    )
    messages = shell(f"amrtool {command} a.amr || true", cwd=tmp_path).stderr
    assert messages.count("did the parser fail here?") == 20
    assert "30 more messages" in messages

import gzip
import random

import penman
import pytest

from amrtool.corpus.chunks import chunks_of, records_in
from amrtool.corpus.files import read, read_string
from amrtool.corpus.layout import format_graph
from amrtool.corpus.splitter import split_records
from amrtool.corpus.syntax import GraphError, parse
from amrtool.errors import AmrToolError
from tests.support import UNRULY, corpus_text, data, random_graph, write

CLEAN = "# ::id 1\n# ::snt A cat.\n(c / cat\n    :mod (b / big))\n\n# ::id 2\n(d / dog)\n"


def summary(records):
    return [(record.id, record.sentence, outcome(record)) for record in records]


def outcome(record):
    try:
        return format_graph(record.graph(), None)
    except GraphError as error:
        return f"{record.place(error.offset)[9:]}: {error}"


def test_the_reader_agrees_with_penman():
    chance = random.Random(0)
    for _ in range(400):
        tree = penman.parse(format_graph(random_graph(chance, chance.randint(1, 12), UNRULY)))
        text = penman.format(tree, chance.choice([None, -1, 0, 2]), compact=chance.random() < 0.5)
        (record,) = read_string(text)
        graph = record.graph()
        ours = {
            variable: [("/", c)]
            for variable, c in zip(graph.variables, graph.concepts, strict=True)
        }
        for parent, role, target in graph.branches:
            value = graph.variables[target] if isinstance(target, int) else target
            ours[graph.variables[parent]].append((role, value))
        assert ours == {
            variable: [(role, t[0] if isinstance(t, tuple) else t) for role, t in branches]
            for variable, branches in tree.nodes()
        }


def fuzz_reader(chance):
    """Damage the middle graph of three. It must be reported or read, and the others be spared."""
    graphs = [format_graph(random_graph(chance, chance.randint(1, 6), UNRULY)) for _ in range(3)]
    damaged = graphs[1]
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(damaged) + 1)
        junk = chance.choice([*'()/:"~#\\\n \t\0é', "", "None", "\n\n", " # x", ")(", "~e.1"])
        damaged = damaged[:at] + junk + damaged[at + chance.choice([0, 1, 5, 99]) :]
    text = corpus_text([graphs[0], damaged, graphs[2]])
    records = read_string(text)
    assert "".join(record.text for record in records) == text
    assert [record.id for record in records if record.id] == ["s0", "s1", "s2"]
    assert [format_graph(record.graph()) for record in (records[0], records[-1])] == graphs[::2]
    assert all(map(outcome, records))
    lines = text.splitlines(keepends=True)
    assert summary(records_in(chunks_of(lines, "<string>"))) == summary(records)
    assert summary(split_records("".join(lines), "<string>")) == summary(records)
    return records


def test_no_mutation_crashes_the_reader_or_loses_a_record():
    chance = random.Random(1)
    assert sum(len(fuzz_reader(chance)) == 3 for _ in range(3000)) > 2000


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("    ", "\t"),
        CLEAN.replace("    ", "\u00a0"),
        CLEAN.replace("\n\n", "\n"),
        CLEAN.replace("\n\n", ""),
        CLEAN.replace("\n\n", "\ufeff"),
        CLEAN.replace("# ::", "#::"),
        CLEAN.replace("# ::id", "\ufeff# ::id"),
        CLEAN.replace("::snt", "::tok"),
        CLEAN.replace("cat\n", "cat  # a (note\n  # ::note another\n"),
        CLEAN.replace("# ::snt A cat.\n", "# ::snt A cat.\n" * 2),
        "# A header (of 2)\n\n" + CLEAN + "\n# the end",
        CLEAN.rstrip(),
        "```\n" + CLEAN + "```\n",
        CLEAN.replace("(c /", "```amr\n(c /").replace("big))", "big))\n```"),
        CLEAN.replace("A cat.", "A\ncat."),
    ],
)
def test_files_as_people_save_them(saved):
    assert summary(read_string(saved)) == summary(read_string(CLEAN))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(a / b\n(c / d)\nNone\nNone\n(e / f))\n()", ["1:1: the graph is never", "(c / d)", "3:1: 'None'", "4:1: 'None'", "5:8: this ')'", "6:1: '()'"]),
        ("(a / b)(c / d :x)", ["(a / b)", "1:15: :x has no value"]),
        ("# ::id 1\n\n# ::id 2\n(a / b)\n# ::id 3", ["1:1: metadata with no", "(a / b)", "5:1: metadata"]),
        ("(a / b :x (c / cu# ::id 2\n(d / e)", ["1:1: the graph is never", "(d / e)"]),
        ("# ::id 1\nHere it is:\n(a / b)\nDone.\n", ["2:1: 'Here' is outside"]),
        ('(a / b\n  :x "c)', ["2:6: this quote"]),
        ("(a / b :x\n  (c / d))", ["(a / b :x (c / d))"]),
        ("(a / b :time 09:45)", ["1:14: 09:45 needs quotes"]),
        ("(a / b :value http://a.org :mod 1)", ["1:15: http://a.org needs quotes"]),
        ("(a / b :op1 “c d”)", ["1:13: these quotes are curly"]),
        ("(a / b)\n\nSorry, I cannot parse this.\n\n(c / d)", ["(a / b)", "3:1: 'Sorry,' is", "(c / d)"]),
        ("(a / b c)", ["1:8: 'c' has no role"]),
        ("( <pointer:0> cat )", ["1:1: this looks like linearized model output"]),
    ],
)  # fmt: skip
def test_errors_are_located_and_reading_goes_on(text, expected):
    found = list(map(outcome, read_string(text)))
    assert [text[: len(start)] for text, start in zip(found, expected, strict=True)] == expected


def test_a_sentence_keeps_its_colons():
    (record,) = read_string("# ::id a ::preferred ::snt use std::map ::or not\n(u / use-01)")
    assert record.metadata == {"id": "a", "preferred": "", "snt": "use std::map ::or not"}


@pytest.mark.parametrize("rest", ["Bo: Hi :)", "\nBo: Hi", "(laughs) yes\nno", "Bo: Hi\n# ::id 1"])
def test_a_sentence_may_run_over_several_lines(rest):
    (record,) = read_string(f"# ::snt Ann: Hey\n{rest}\n(g / greet-01)\n")
    assert record.sentence == " ".join(["Ann: Hey", *rest.partition("#")[0].split()])
    assert record.graph().concepts == ["greet-01"]


def test_limits_are_refused_per_record():
    def chain(depth):
        return " :mod ".join(f"(n{n} / c" for n in range(depth)) + ")" * depth

    def star(size):
        return "(r / c " + " ".join(f":mod (n{n} / c)" for n in range(size - 1)) + ")"

    assert (max(parse(chain(500)).depths()), len(parse(star(5000)).concepts)) == (500, 5000)
    texts = [chain(501), star(5001), f'(a / b :value "{"é" * 600_000}")', "(" * 900_000, "(o / ok)"]
    found = list(map(outcome, read_string(corpus_text(texts))))
    assert [text.rsplit(" of ", 1)[-1] for text in found[:3]] == [
        "500 levels",
        "5,000 nodes",
        "1 MiB",
    ]
    assert found[4] == "(o / ok)"


def test_undecodable_and_damaged_files_are_named(tmp_path):
    for name, content, cause in (
        ("latin.amr", "(a / b)\n(c / café)".encode("latin-1"), r"latin.amr:2:9: not UTF-8"),
        ("wide.amr", CLEAN.encode("utf-16"), "UTF-16"),
        ("cut.amr.gz", gzip.compress(CLEAN.encode())[:-12], "truncated"),
    ):
        with pytest.raises(AmrToolError, match=cause):
            list(read(write(tmp_path / name, content)))


def test_every_dialect_is_read_or_explained():
    causes = {
        "amrbart-linearized.txt": "linearized model output",
        "amrbart-malformed.amr": "never closed",
        "isi-simplified.txt": "outside any graph",
        "llm-qwen-vi-restored.amr": "must follow the variable",
        "llm-vi-malformed.amr": "never closed",
        "truncated-download.amr": "truncated",
        "vi-gold-spaces-in-concepts.amr": "with a space in it",
    }
    for path in data("dialects/*"):
        errors = [
            text for text in map(outcome, read_string(path.read_text("utf-8"))) if text[0] != "("
        ]
        assert causes[path.name] in " ".join(errors) if path.name in causes else not errors

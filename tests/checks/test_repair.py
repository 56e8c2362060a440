import random
import re

import pytest

import amrtool
from amrtool.checks.checker import Checker
from amrtool.checks.fix.records import fix_record as fix
from amrtool.checks.fix.records import repair_record as repair
from amrtool.checks.fix.repair import repair as repair_graph
from amrtool.checks.fix.syntax import restore
from amrtool.corpus.files import read, read_string
from amrtool.corpus.layout import format_graph
from amrtool.corpus.syntax import parse
from tests.corpus.test_reader import fuzz_reader
from tests.support import UNRULY, data, random_graph

CHECKER = Checker()


def mended(how, text, checker=CHECKER):
    (record,) = read_string(text)
    return how(record, checker).record.text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("(r / rain-01~e.1\n\t:polarity -\n\t:polarity -~e.0)", "(r / rain-01~e.1\n\t:polarity -)"),
        ("(s / see-01 :ARG0 c   :ARG0 (c / cat))", "(s / see-01   :ARG0 (c / cat))"),
        ("(r / rain-01 :li 1 # note\n :li 1)", "(r / rain-01 :li 1 # note\n )"),
        ("(c / cat :arg0-of~e.2 (s/see-01))", "(c / cat :ARG0-of~e.2 (s/see-01))"),
        ("(a / and :op1 1 :op2 3 :op1 2 :op1 2)", "(a / and :op1 1 :op3 3 :op2 2)"),
        ('(n / cat :name "Big Tom")', '(n / cat :name (n2 / name :op1 "Big" :op2 "Tom"))'),
        ('(c / cat :name "Tom"~e.3)', '(c / cat :name (n / name~e.3 :op1 "Tom"))'),
        ("(c / city :wiki None)",) * 2,
        ("(c / ci\u200bty :m\u00adod (b / big) :li \"a\u2060\" :poss b\u200b)", '(c / city :mod (b / big) :li "a" :poss b)'),
        ("(g / می\u200cرود)",) * 2,
        ("(c / cup :mod (- / dash) :polarity - :poss -)", "(c / cup :mod (d / dash) :polarity - :poss d)"),
        ("(g / go-02 :mode “Imperative”)", "(g / go-02 :mode imperative)"),
        ("(c / city :wiki Oslo)", '(c / city :wiki "Oslo")'),
        ("(m / multi-sentence :op1 (a / x) :op2 (b / y))", "(m / multi-sentence :snt1 (a / x) :snt2 (b / y))"),
        ('(g / go-02 :polarity "-" :mode "imperative")', "(g / go-02 :polarity - :mode imperative)"),
        ("(l / log :consist (r / raft))", "(l / log :consist-of-of (r / raft))"),
        ("(c / cat :ARG0 c :polarity no :wiki z3)",) * 2,
        ("(c / cat :mod (b / big)",) * 2,
    ],
)  # fmt: skip
def test_safe_fixes_touch_only_the_text_concerned(before, after):
    assert mended(fix, f"# ::id  x\n{before}\n\n\n") == f"# ::id  x\n{after}\n\n\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("(s / sale :ARG0 (i / i) :ARG1 (c / cat))", "(s / sale-00 :ARG0 (i / i) :ARG1 (c / cat))"),
        ("(c / cat :ARG0 (s / swim-01))", "(c / cat :ARG0-of (s / swim-01))"),
        ("(s / see-01 :ARG0 (c / cat :mod 1) :ARG0 (d / dog))", "(s / see-01 :ARG0 (c / cat :mod 1) :mod (d / dog))"),
        ("(s / see-01 :ARG0 s :ARG1 z9 :mod (a / and))", "(s / see-01)"),
        ("(s / see-01 :ARG0 (c / cat)) :ARG1 (d / dog", "(s / see-01 :ARG0 (c / cat) :ARG1 (d / dog))"),
        ("(s / see-01 :ARG0 (s / sea lion) :ARG1 :time 10:30)", '(s / see-01 :ARG0 (s2 / sea-lion) :time "10:30")'),
        ("(s / see-01 :ARG0 (c / cat) :ARG1 (c) :quant 11 608)", "(s / see-01 :ARG0 (c / cat) :ARG1 c :quant 11608)"),
        ('(n / name :op1 "Ida)', '(n / name :op1 "Ida")'),
        ("( <pointer:0> name :op1 <lit> Ida </lit> )</AMR>", '(z0 / name :op1 "Ida")'),
        ("(r / rain-01 :polarity no)", "(r / rain-01 :polarity -)"),
        ("Sorry, I cannot parse this (it is too short).",) * 2,
        ("None", "None"),
        ("Sorry (and/or) no: it is (too) short.",) * 2,
        ("(p / person :name (n / name :op1 “Le Mans”))", '(p / person :name (n / name :op1 "Le Mans"))'),
        ("(p / person :name (l / Lyon))", '(p / person :name (l / name :op1 "Lyon"))'),
        ('(p / person :name (n / name :value "Lyon"))', '(p / person :name (n / name :op1 "Lyon"))'),
        ('(p / person :name (n / name :ARG1 "Lyon"))', '(p / person :name (n / name :op1 "Lyon"))'),
        ('(p / person :name (n / name-01 :op1 "Le" :op2 "Mans"))', '(p / person :name (n / name :op1 "Le" :op2 "Mans"))'),
        ('(r / rain-01 :polarity "?" :mode Question)', "(r / rain-01 :polarity (x / amr-unknown) :mode interrogative)"),
        ("(g / go-02 :ARG0 i)", "(g / go-02 :ARG0 (i2 / i))"),
        ("( see-01 :ARG0 ( cat ) :ARG1 ( cat_1 :poss cat ) :ARG2 cat_1 )", "(s / see-01 :ARG0 (c / cat) :ARG1 (c2 / cat :poss c) :ARG2 c2)"),
        ("(s / see-01 :ARG0 (c / cat))</s> (d / dog) :ARG1 <pad>", "(s / see-01 :ARG0 (c / cat))"),
        ("# ::id 1\n(s / see-01 :ARG0 (c / cat)\nThe cat (it) sees.", "# ::id 1\n(s / see-01\n    :ARG0 (c / cat))"),
        ("(s / see-01\n:ARG0 (c / cat\n:mod (b / big", "(s / see-01\n    :ARG0 (c / cat\n        :mod (b / big)))"),
        ("u_17 / see-01 :ARG0 (c / cat))", "(u_17 / see-01 :ARG0 (c / cat))"),
        ('(c / city :wiki "Bath_(city))', '(c / city :wiki "Bath_(city)")'),
    ],
)  # fmt: skip
def test_repair_loses_little(before, after):
    assert mended(repair, before) == after


def test_a_restored_value_is_not_taken_for_a_variable():
    graph = restore("(z4 / go-02 :mode z4")
    assert parse(format_graph(graph)).branches == graph.branches == [(0, ":mode", "z4")]


def test_ignored_and_waived_rules_are_left_alone():
    graph = "(c / cat :ARG0 (d / dog))"
    assert mended(repair, graph, Checker(ignore=["arg-on-non-predicate"])) == graph
    assert mended(repair, f"# ::amrtool-ignore arg-on-non-predicate\n{graph}").endswith(graph)


def fuzz_repair(chance):
    text = format_graph(
        random_graph(chance, chance.randint(1, 9), UNRULY, 0.8), chance.choice([None, 2])
    )
    for record in [*read_string(text), *fuzz_reader(chance)[1:-1]]:
        for how in (fix, repair):
            once = how(record, CHECKER)
            assert how(once.record, CHECKER) == (once.record, [])
            assert bool(once.changes) == (once.record != record)
        graph = once.record.usable_graph
        assert CHECKER.is_valid(graph) if graph else record.text != text


def test_any_graph_becomes_valid_and_mending_twice_changes_nothing_more():
    chance = random.Random(0)
    for _ in range(1500):
        fuzz_repair(chance)


PROSE = [
    "Here is the AMR (in PENMAN notation):", "**AMR:**", "**AMR:**", "I hope this helps :)",
    "Note: the agent (it) is known, see 1) above.", "A node such as (x / y) is a concept.",
    "- `:ARG0` marks the agent", "The graph uses :ARG1 for the patient.",
]  # fmt: skip


def test_a_valid_graph_in_fences_and_prose_is_the_result():
    chance = random.Random(0)

    def prose(lines):
        return "".join(
            line + chance.choice(["\n", "\n\n"])
            for line in chance.sample(lines, chance.randint(0, 2))
        )

    graphs = [random_graph(chance, chance.randint(2, 8), extras=0) for _ in range(3000)]
    texts = [format_graph(g, chance.choice([None, 4])) for g in graphs if CHECKER.is_valid(g)]
    for at in range(0, len(texts) - 2, 2):
        head = chance.choice(["# ::id 1\n", "# ::snt Hi.\n"])
        fences = chance.choice([("", ""), ("```\n", "```\n"), ("```amr\n", "```\n")])
        answers = [
            f"{head}{prose(PROSE)}{fences[0]}{g}\n{fences[1]}{prose([line for line in PROSE if not line.rstrip('*').endswith(':')])}\n"
            for g in texts[at : at + 2]
        ]
        records = [repair(record, CHECKER).record for record in read_string("".join(answers))]
        assert [record.graph_text.strip() for record in records] == texts[at : at + 2], answers


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        ("(r / rain-01 :mode declarative)", "dropped rain-01 :mode declarative"),
        ("(r / rain-01 :ARG1 :time (n / now)", "dropped :ARG1"),
        ("# ::id 1\n(r / rain-01)\nIt is wet.", "dropped It is wet."),
    ],
)
def test_whatever_is_lost_is_named(text, lost):
    assert lost in repair(read_string(text)[0], CHECKER).changes[0].message


@pytest.mark.parametrize(
    ("pattern", "new"),
    [(r"\)(?=\n)", ""), (r"\)(?=\n)", "))"), (r"\(", ""), (" /", ""), (":", ""), ('"', "")],
)
def test_one_slip_in_an_indented_graph_is_undone(pattern, new):
    chance, slips = random.Random(0), 0
    for graph in (random_graph(chance, chance.randint(3, 9)) for _ in range(300)):
        text = format_graph(graph)[:-1] + '\n    :name (nn / name\n        :op1 "Le Mans"))'
        if places := list(re.finditer(pattern, text)):
            start, end = chance.choice(places).span()
            broken = text[:start] + new + text[end:]
            assert format_graph(restore(broken)) == text, broken
            slips += 1
    assert slips > 10


def test_raw_model_output_becomes_valid():
    records = [repair(record, CHECKER).record for record in read(*data("five-seeds-raw/raw1.amr"))]
    (system,) = amrtool.score(records, gold=data("five-seeds/gold.amr")[0]).systems
    assert (system.graphs, system.invalid) == (1011, 0)
    assert system.smatch.f1 >= 71.94


def test_a_fix_never_takes_a_graph_past_a_limit():
    deep = " :mod ".join(f"(n{n} / c" for n in range(500)) + ' :name "Ida"' + ")" * 500
    assert mended(fix, deep) == deep
    assert mended(repair, deep) == deep.replace(' :name "Ida"', "")


def test_a_graph_is_repaired_as_its_text_is():
    chance = random.Random(0)
    for _ in range(1500):
        graph = random_graph(chance, chance.randint(1, 12), UNRULY, extras=chance.choice([0.4, 1]))
        (record,) = read_string(format_graph(graph))
        repaired, rules = repair_graph(record.graph(), CHECKER)
        edited, changes = repair(record, CHECKER)
        assert format_graph(repaired) == format_graph(edited.graph())
        assert rules == [change.rule for change in changes]

import random

import pytest

import amrtool
from amrtool.checks.checker import Checker
from amrtool.checks.fix.mend import fix, repair
from amrtool.corpus.files import read, read_string
from amrtool.corpus.layout import format_graph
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
    ],
)  # fmt: skip
def test_repair_loses_little(before, after):
    assert mended(repair, before) == after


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
        graph = CHECKER.check(once.record)[0]
        assert CHECKER.is_valid(graph) if graph else record.text != text


def test_any_graph_becomes_valid_and_mending_twice_changes_nothing_more():
    chance = random.Random(0)
    for _ in range(1500):
        fuzz_repair(chance)


def test_raw_model_output_becomes_valid():
    records = [repair(record, CHECKER).record for record in read(*data("five-seeds-raw/raw1.amr"))]
    (system,) = amrtool.score(records, gold=data("five-seeds/gold.amr")[0]).systems
    assert (system.graphs, system.invalid) == (1011, 0)
    assert system.smatch.f1 >= 71.3


def test_a_fix_never_takes_a_graph_past_a_limit():
    deep = " :mod ".join(f"(n{n} / c" for n in range(500)) + ' :name "Ida"' + ")" * 500
    assert mended(fix, deep) == deep
    assert mended(repair, deep) == deep.replace(' :name "Ida"', "")

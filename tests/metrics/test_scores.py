import random

import numpy as np
import pytest

import amrtool
from amrtool.corpus.files import read_string
from amrtool.metrics.bootstrap import intervals
from tests.support import UNRULY, corpus_text, data, random_graph, shuffled


def counts(predicted, gold, **options):
    report = amrtool.score(
        read_string(predicted), gold=read_string(gold), breakdown=True, **options
    )
    return report.systems[0].counts


NAMED = ':name (n / name :op1 "Rex")'


@pytest.mark.parametrize(
    ("metric", "predicted", "gold", "expected"),
    [
        ("unlabeled", "(s / see-01 :ARG0 (c / cat))", "(s / see-01 :mod (c / cat))", (4, 4, 4)),
        ("unlabeled", "(s / see-01 :ARG0-of (c / cat))", "(s / see-01 :ARG0 (c / cat))", (3, 4, 4)),
        ("unlabeled", "(d / date :day 5 :month 5)", "(d / date :year 5 :month 6)", (3, 3, 4)),
        ("no_wsd", "(s / see-01 :ARG0 (g / go))", "(s / see-02 :ARG0 (g / go-02))", (3, 4, 4)),
        ("concepts", "(a / cat :mod (b / cat))", "(a / dog :mod (b / cat :mod (c / cat :mod (d / cat))))", (2, 2, 4)),
        ("named_entities", f"(d / dog {NAMED})", '(d / dog :name (n / name :op1 "Bo"))', (1, 1, 1)),
        ("named_entities", f"(d / dog {NAMED})", f"(c / cat {NAMED})", (0, 1, 1)),
        ("negations", "(g / go-02 :polarity - :mod (b / big :polarity -))", "(g / go-02 :polarity (a / amr-unknown))", (1, 2, 1)),
        ("wikification", '(a / x :wiki "Oslo" :mod (b / y :wiki -))', '(b / y :wiki "Oslo")', (1, 2, 1)),
        ("wikification", "(c / cat)", "(c / cat)", (0, 0, 0)),
        ("reentrancies", "(w / want-01 :ARG0 (c / cat) :ARG1 (g / go-02 :ARG0 c))", "(w / want-01 :ARG0 (c / cat) :ARG1 (g / go-02 :ARG1 c))", (4, 5, 5)),
        ("reentrancies", "(s / see-01 :ARG0 (c / cat :mod (b / big)))", "(s / see-01 :ARG0 (c / cat :ARG0-of (g / go-02)))", (0, 0, 5)),
        ("srl", "(h / have-01 :ARG0 (c / cat :mod (b / big)) :ARG1 3)", "(c / cat :ARG0-of (h / have-01))", (3, 4, 3)),
    ],
)  # fmt: skip
def test_worked_subscores(metric, predicted, gold, expected):
    assert counts(predicted, gold)[metric] == expected


@pytest.mark.parametrize("reification", ["keep", "reify", "dereify"])
def test_scores_are_bounded_and_ignore_names_and_order(reification):
    chance = random.Random(0)
    ones, others = (
        [random_graph(chance, chance.randint(1, 9), UNRULY) for _ in range(80)] for _ in range(2)
    )
    same = corpus_text(shuffled(chance, graph) for graph in ones)
    ones, others = corpus_text(ones), corpus_text(others)
    own = counts(same, ones, reification=reification).values()
    assert {each.f1 for each in own if each.applies} == {100}
    found = counts(ones, others, reification=reification)
    assert found == counts(same, others, reification=reification)
    assert all(0 <= each.matched <= min(each.predicted, each.gold) for each in found.values())


def test_other_conventions():
    plain, reified = (
        "(s / sing-01 :location (r / roof))",
        "(s / sing-01 :ARG1-of (b / be-located-at-91 :ARG2 (r / roof)))",
    )
    assert counts(reified, plain, reification="reify")["smatch"] == (6, 6, 6)
    assert counts(reified, plain, reification="dereify")["smatch"] == (4, 4, 4)
    assert counts("(c / cat)", "(d / dog)", root_concept=True)["smatch"] == (0, 2, 2)
    assert counts("(c / cat)", '(c / cat :wiki "Cat")', ignore_wiki=True)["smatch"] == (2, 2, 2)
    assert counts("(c / cat :mod 4)", "(c / cat :mod 9)", solver="official")["smatch"] == (2, 2, 2)


def test_macro_is_the_mean_over_sentences():
    report = amrtool.score(
        read_string("(c / cat)(d / dog :mod 1 :li 2)"), gold=read_string("(c / cat)(o / owl)")
    )
    assert (report.systems[0].smatch.f1, report.systems[0].macro()) == pytest.approx((60, 200 / 3))


def test_intervals_and_tests_keep_their_stated_rates():
    chance, covered, alarms = np.random.default_rng(0), 0, 0
    for seed in range(300):
        sizes = chance.integers(5, 40, 150)
        systems = [
            np.c_[chance.binomial(sizes, chance.beta(7, 3, 150)), 2 * sizes].ravel()
            for _ in range(2)
        ]
        first, second, same = intervals([*systems, systems[0]], 400, seed)
        covered += first[0] <= 70 <= first[1]
        alarms += second[3] < 0.05
        assert same[2:] == (0, 1)
    assert 0.91 <= covered / 300 <= 0.98
    assert 0.02 <= alarms / 300 <= 0.09
    assert intervals([systems[0], systems[0] - np.tile([1, 0], 150)], 400, 0)[1][3] < 0.01


def test_five_seeds():
    gold, first = data("five-seeds/*.amr")[:2]
    (system,) = amrtool.score(first, gold=gold, breakdown=True).systems
    assert (system.smatch, system.invalid, system.unproven.total()) == (
        (22902, 30551, 33507),
        54,
        0,
    )


def test_figure_2():
    gold, graphene, *preds = data("figure2/*.amr")
    report = amrtool.score(*preds, graphene, gold=gold)
    assert [round(system.smatch.f1, 1) for system in report.systems] == [80.0, 88.9, 85.0]

"""Graphs in, numbers out."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import penman
import pytest

import amrtool
from amrtool import AmrToolError
from tests.support import EXAMPLES

WANT = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))"
GO = "(x / go-02 :ARG0 (y / boy))"
JUNK = ["", " \n", None, "I cannot.", "(a / b", "(a / b)\n\n(c / d)", "(a / \ud800", "(" * 900, penman.Graph([("a", ":instance", "b"), ("c", ":instance", "d")])]  # fmt: skip
FORMS = [str, penman.decode, penman.parse, lambda text: amrtool.read_string(text)[0], "\ufeff# ::id 1\r\n{}\r\n".format]  # fmt: skip


@pytest.mark.parametrize("form", FORMS)
def test_every_function_takes_every_form_of_graph(form):
    result = amrtool.smatch(form(GO), form(WANT))
    assert (result[:3], result.alignment["y"]) == ((3, 4, 7), "b")
    assert repr(result) == "<Smatch 54.55: 3 matched of 4 predicted and 7 gold>"
    assert amrtool.score(form(GO), gold=form(WANT)).systems[0].smatch == (3, 4, 7)
    assert amrtool.score([form(GO)], gold=[form(WANT)]).systems[0].smatch == (3, 4, 7)
    assert [f.rule for f in amrtool.check(form("(b / boy :ARG0 (g / girl))"))] == ["arg-on-non-predicate"]  # fmt: skip
    candidates = [form(GO), form(WANT), form(WANT)]
    for made in amrtool.merge_one(candidates), amrtool.select_one(candidates), *amrtool.merge(*candidates), amrtool.repair(form(WANT)):  # fmt: skip
        assert amrtool.smatch(made, WANT).f1 == 100


def test_junk_scores_nothing_and_is_marked():
    *junk, sound = amrtool.smatch_each([*JUNK, WANT], [WANT] * (len(JUNK) + 1))
    assert [(r.f1, r.gold, bool(r.problem)) for r in junk] == [(0, 7, True)] * len(JUNK)
    assert (sound.f1, sound.problem) == (100, None)
    system = amrtool.score([*JUNK, WANT], gold=[WANT] * (len(JUNK) + 1)).systems[0]
    assert (system.unreadable, system.smatch.matched) == (len(JUNK), 7)
    assert amrtool.smatch(amrtool.merge_one([*JUNK[:4], WANT]), WANT).f1 == 100
    assert amrtool.merge_one(["", None]).is_placeholder
    assert amrtool.select_one(["", GO]).graph().concepts == ["go-02", "boy"]


@pytest.mark.parametrize(
    "call",
    [
        lambda: amrtool.smatch("(a / b", WANT),
        lambda: amrtool.smatch(1, WANT),
        lambda: amrtool.smatch_each([WANT], [""]),
        lambda: amrtool.smatch_each([WANT], [WANT, WANT]),
        lambda: amrtool.smatch_each(WANT, WANT),
        lambda: amrtool.merge_one([]),
        lambda: amrtool.merge_one([GO, WANT], weights=[1]),
        lambda: amrtool.repair(""),
    ],
)
def test_a_wrong_call_is_refused(call):
    with pytest.raises(AmrToolError):
        call()


def test_a_missing_file_is_not_taken_for_a_graph():
    with pytest.raises(FileNotFoundError):
        amrtool.score("(old) preds.amr", gold=WANT)


def test_weights_and_repair():
    assert amrtool.smatch(amrtool.merge_one([GO, WANT, WANT], weights=[9, 1, 1]), GO).f1 == 100
    assert amrtool.smatch(amrtool.repair(WANT[:-2]), WANT).f1 == 100
    assert amrtool.repair(f"# ::id 7\n{WANT}").to_penman() == penman.decode(WANT)
    assert {"smatch", "merge_one", "score"} <= set(dir(amrtool))


def counts(jobs):
    given, gold = (list(amrtool.read(EXAMPLES / name)) * 150 for name in ("preds1.amr", "gold.amr"))
    results = amrtool.smatch_each(given, gold, jobs=jobs)
    return tuple(sum(result[index] for result in results) / 150 for index in range(3))


def test_threads_and_forked_workers_get_the_commands_counts():
    wanted = amrtool.score(EXAMPLES / "preds1.amr", gold=EXAMPLES / "gold.amr").systems[0].smatch
    with multiprocessing.get_context("fork").Pool(2) as workers:
        assert workers.map(counts, [1, 2]) == [wanted] * 2
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(counts, [1, 1, 1, 1])) == [wanted] * 4
    assert counts(2) == wanted


def test_a_prediction_cannot_waive_a_rule_to_be_valid():
    graph = "(c / cat :ARG0 (d / dog))"
    assert not amrtool.smatch(f"# ::amrtool-ignore arg-on-non-predicate\n{graph}", graph).valid
    assert amrtool.smatch(graph, graph, ignore=["arg-on-non-predicate"]).valid


@pytest.mark.parametrize("ensemble", [amrtool.merge_one, amrtool.select_one])
def test_candidates_with_broken_syntax_still_count(ensemble):
    record = ensemble(["(d / dog)", "(c / cat :mod (b / big)", "(c cat :mod (b / big))"])
    assert record.graph_text.strip() == "(c / cat :mod (b / big))"
    assert record.metadata["repaired"] == "syntax"

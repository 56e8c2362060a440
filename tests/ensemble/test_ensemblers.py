import random

import pytest

import amrtool
from amrtool.corpus.files import read, read_string
from amrtool.corpus.layout import format_graph
from amrtool.corpus.syntax import parse
from amrtool.errors import AmrToolError
from tests.support import EXAMPLES, UNRULY, corpus_text, data, random_graph

INVALID, NEARLY = "(s / sale :ARG0 (c / cat) :ARG1 (d / dog))", "(s / sell-01 :ARG0 (c / cat))"


def sources(*graphs):
    return [
        read_string(f"# ::snt text\n{graph}", f"p{n}") for n, graph in enumerate(graphs, start=1)
    ]


def chosen(*graphs, **options):
    (record,) = amrtool.select(*sources(*graphs), **options)
    return record.metadata["selected-from"]


def merged(*graphs, **options):
    (record,) = amrtool.merge(*sources(*graphs), **options)
    return format_graph(record.graph(), None)


def judged(records, gold):
    return amrtool.score(records, gold=gold).systems[0]


def test_consensus_prefers_valid_graphs_and_the_baseline_does_not():
    graphs = (NEARLY, INVALID, INVALID)
    assert chosen(*graphs) == "p1"
    assert chosen(*graphs, method="smatch-avg") == chosen(*graphs, prefer_valid=False) == "p2"
    assert chosen(*graphs, ignore=["arg-on-non-predicate"]) == "p2"


def test_ties_go_to_the_earliest_and_weights_decide():
    assert chosen("(c / cat)", NEARLY) == chosen(NEARLY, "(c / cat)") == "p1"
    assert chosen("(c / cat)", "(c / cat)", "(d / dog)", weights=[1, 1, 3]) == "p3"


def test_a_placeholder_has_no_vote():
    empty = "# ::placeholder too long\n(a / amr-empty)"
    assert chosen(empty, empty, INVALID) == "p3"
    assert chosen(empty, empty, method="field") == "p1"
    assert merged(empty, empty, NEARLY) == NEARLY


def test_field_and_oracle():
    graphs = ["# ::perplexity 10\n(a / a)", "(b / b)", "# ::perplexity 9.5 ::score 1\n(c / c)"]
    assert chosen(*graphs, method="field") == chosen(*graphs, method="field", field="score") == "p3"
    assert chosen(*graphs, method="field", highest=True) == "p1"
    assert chosen(*graphs, method="oracle", gold=sources("(x / b)")[0]) == "p2"
    with pytest.raises(AmrToolError, match="no candidate has ::loss"):
        chosen(*graphs, method="field", field="loss")


def test_a_selected_record_keeps_its_text_and_gains_its_provenance():
    graph = "# a note\n(c/cat\n\t:mod 1)"
    (once,) = amrtool.select(*sources("broken", graph, "(c / cat)"), weights=[1, 2, 1])
    marks = "# ::selected-by consensus\n# ::selected-from p2\n# ::agreement 60.00\n"
    assert once.text == "# ::snt text\n" + graph.replace("(c/", marks + "(c/")
    (twice,) = amrtool.select([once], [once])
    assert twice.text == once.text.replace("60.00", "100.00")
    assert not any(amrtool.select(*sources(graph, "(c / cat)"), min_agreement=91))


def test_merging_mends_what_each_candidate_gets_wrong():
    preds = sorted(EXAMPLES.glob("preds*.amr"))
    assert judged(amrtool.merge(*preds), EXAMPLES / "gold.amr").smatch.f1 > 97
    assert judged(amrtool.select(*preds), EXAMPLES / "gold.amr").smatch.f1 < 95


def test_a_merge_adds_drops_and_reroots():
    assert merged(
        "(c / cat :ARG0-of (s / see-01 :ARG1 (d / Dog) :time (n / now)) :mod (b / big))",
        '(s / see-01 :ARG0 (c / cat :mod (b / big)) :ARG1 (d / Dog) :li "A" :manner (w / well))',
        '(s / see-01 :ARG0 (c / cat) :ARG1 (d / Dog) :li "A" :polarity -)',
        "(s / see-01 :ARG0 (c / cat :mod (b / big)) :location (h / here))",
    ) == '(s / see-01 :ARG0 (c / cat :mod (b / big)) :ARG1 (d / Dog) :li "A")'  # fmt: skip


@pytest.mark.parametrize(
    "units",
    [
        ['(n / name :op1 "Ann" :op2 "Lee")', '(n / name :op1 "Ann" :op2 "Roy")', '(n / name :op1 "Bo" :op2 "Roy" :op3 "Jr")', '(n / name :op1 "Cy" :op2 "Lu" :op3 "Jr")'],
        ["(d / date-entity :day 1 :month 2)", "(d / date-entity :day 1 :year 2003)", "(d / date-entity :month 2 :year 2003 :weekday (m / monday))"],
    ],
)  # fmt: skip
def test_a_merge_invents_no_name_or_date(units):
    def parts(text):
        return sorted(text.replace(")", "").split(" :"))

    assert parts(merged(*units)) in map(parts, units)


def test_unanimous_valid_input_comes_back_unchanged():
    graph = "(x9/cat~e.0\n\t:mod   (y / Big))"
    head = "# ::id 7 ::annotator me\n# ::snt A cat\n# ::tok A cat\n# ::alignments 0-1\n# ::perplexity 2\n"
    (record,) = amrtool.merge(*[read_string(head + graph)] * 3)
    assert record.text.endswith(f"\n{graph}\n")
    assert list(record.metadata) == [
        "id",
        "snt",
        "annotator",
        "alignments",
        "perplexity",
        "merged-by",
        "agreement",
        "tok",
    ]


def test_a_shared_fault_is_repaired_unless_its_rule_is_lifted():
    (record,) = amrtool.merge(*sources(INVALID, INVALID))
    assert (record.metadata["repaired"], record.graph().concepts[0]) == (
        "arg-on-non-predicate",
        "sale-00",
    )
    assert merged(INVALID, INVALID, ignore=["arg-on-non-predicate"]) == INVALID
    assert merged(INVALID, INVALID, INVALID.replace("sale", "sell-01")).startswith("(s / sell-01 ")
    assert merged("(c / cat :mod (b / big)", "None") == "(c / cat :mod (b / big))"


def mutated(chance, graph):
    words = format_graph(graph, None).split(" ")
    for at, word in enumerate(words):
        if word[0] == ":" and chance.random() < 0.2:
            words[at] = chance.choice(UNRULY[1])
        elif words[at - 1] == "/" and chance.random() < 0.2:
            words[at] = chance.choice(UNRULY[0]) + ")" * word.count(")")
    return parse(" ".join(words))


def unruly_systems(chance, count, sentences):
    bases = [random_graph(chance, chance.randint(1, 10), UNRULY) for _ in range(sentences)]
    graphs = [
        [mutated(chance, b if chance.random() < 0.8 else chance.choice(bases)) for b in bases]
        for _ in range(count)
    ]
    return [read_string(corpus_text(own)) for own in graphs]


@pytest.mark.parametrize("count", [1, 2, 3, 5, 8])
def test_any_readable_candidates_merge_into_a_valid_graph(count):
    systems = unruly_systems(random.Random(count), count, 200)
    records = read_string("".join(map(str, amrtool.merge(*systems))))
    assert [record.id for record in records] == [record.id for record in systems[0]]
    assert not list(amrtool.check(records, select=["errors"]))
    for method in ("graphene", "graphene-smatch"):
        assert not list(amrtool.check(amrtool.merge(*systems, method=method), select=["syntax"]))


def test_selection_is_invalid_only_where_every_candidate_is():
    systems = unruly_systems(random.Random(0), 4, 300)
    invalid = [
        {f.id for f in amrtool.check(s, select=["errors"])}
        for s in (*systems, amrtool.select(*systems))
    ]
    assert invalid[-1] == set.intersection(*invalid[:-1]) != invalid[0]


def test_figure_2_keeps_one_side_of_each_tie():
    preds = data("figure2/pred*.amr")
    for order in (preds, preds[::-1]):
        graph = next(amrtool.merge(*order)).graph()
        edges = [
            (graph.concepts[source][:8], role, graph.label(target))
            for source, role, target in graph.edges
        ]
        assert sum(label.endswith(':00"') for _, _, label in edges) == 1
        assert sum((source, label) == ("premiere", "movie") for source, _, label in edges) == 1
    assert any(amrtool.check(amrtool.merge(*preds, method="graphene"), select=["parallel-edges"]))


def test_five_seeds():
    gold, *preds = data("five-seeds/*.amr")
    selected, voted = judged(amrtool.select(*preds), gold), list(amrtool.merge(*preds))
    assert (selected.smatch.f1 >= 73.25, selected.invalid) == (True, 2)
    assert (judged(voted, gold).smatch.f1 >= 74.2, judged(voted, gold).invalid) == (True, 0)
    warned = [
        len({f.record for f in amrtool.check(s, select=["warnings"])}) for s in (voted, *preds)
    ]
    assert 1 < warned[0] < min(warned[1:])
    for method, ibms in (("graphene", 73.51), ("graphene-smatch", 73.45)):
        assert judged(amrtool.merge(*preds, method=method), gold).smatch.f1 == pytest.approx(
            ibms, abs=0.4
        )


def test_weak_or_repeated_parsers_do_not_take_over():
    weak, bart, camr, gold, jamr, t5 = data("mixed-parsers/*.amr")
    copy = list(read(weak))
    for files in (
        [weak, bart, camr, jamr, t5],
        [t5, jamr, camr, bart, weak],
        [weak, copy, copy, bart, t5],
        [camr, bart],
    ):
        assert judged(amrtool.select(*files), gold).smatch.f1 >= 74.0
        assert judged(amrtool.merge(*files), gold).smatch.f1 >= 74.2

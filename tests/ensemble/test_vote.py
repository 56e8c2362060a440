import logging
import random
from itertools import permutations

import pytest

import amrtool
from amrtool.corpus.files import read, read_string
from amrtool.corpus.layout import format_graph
from amrtool.corpus.syntax import parse
from amrtool.errors import AmrToolError
from tests.ensemble.artefacts import artefacts, is_reentrant
from tests.ensemble.test_ensemblers import judged, merged, sources, unruly_systems
from tests.support import corpus_text, data


def in_any_order(*graphs, **options):
    return {merged(*order, **options) for order in permutations(graphs)}


def test_the_artefact_counter_finds_each_kind():
    candidates = [
        "(f / flood :ARG1-of (c / cause-01 :ARG0 (r / rain)))",
        "(f / flood :mod (b / big))",
    ]
    for graph, kinds in {
        candidates[0]: set(),
        "(f / flood :ARG1-of (c / cause-01))": {"stripped"},
        "(f / flood :mod (b / big :mod (b2 / big)))": {"doubled"},
        "(f / flood :mod (b / big) :mod (r / rain))": {"strangers"},
    }.items():
        assert artefacts(parse(graph), list(map(parse, candidates))) == kinds


def test_a_relation_comes_with_its_arguments_or_not_at_all():
    causes = [":ARG0 (r / rain)", ":ARG2 (s / storm :mod (b / big))", ":time (n / night)"]
    graphs = [f"(f / flood-01 :ARG1-of (c / cause-01 {cause}))" for cause in causes]
    for graph in in_any_order(*graphs):
        assert not artefacts(parse(graph), list(map(parse, graphs)))


def test_rival_renderings_exclude_each_other():
    one, other = "(f / fact :ARG1-of (o / obvious-01))", "(f / fact :mod (e / evident))"
    assert in_any_order(one, other) == {one, other}
    assert in_any_order(one, one, other, other, "(f / fact)") <= {one, other}
    once = ["(w / win-01 :frequency 1)", "(w / win-01 :time (o / once))"]
    assert in_any_order(*once) <= set(once)


def test_a_name_keeps_a_type_that_some_candidate_gave_it():
    entities = [("enzyme", "K-Ras"), ("gene", "K-Ras"), ("amino-acid", "Ras"), ("amino-acid", "K")]
    graphs = [f'(e / {kind} :name (n / name :op1 "{name}"))' for kind, name in entities]
    assert in_any_order(*graphs) <= set(graphs)


def test_a_frame_keeps_to_one_role_scheme():
    schemes = ["(c / confident-01 :ARG0 (i / i) :ARG1 (w / win))", "(c / confident-01 :ARG1 (i / i) :ARG2 (w / win))"]  # fmt: skip
    assert in_any_order(*schemes, *schemes) <= set(schemes)


def test_a_reentrancy_needs_no_more_votes_than_any_edge():
    plain = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02))"
    shared = plain.replace("go-02", "go-02 :ARG0 b")
    assert merged(plain, plain, plain, shared, shared) == shared


def test_one_of_three_adds_nothing():
    extras = [":polarity -", ":time (n / now)", ":ARG4 (h / home :mod (o / old))"]
    graphs = [f"(g / go-02 :ARG0 (b / boy) {extra})" for extra in extras]
    assert in_any_order(*graphs) == {"(g / go-02 :ARG0 (b / boy))"}


@pytest.mark.parametrize("mark", [":polarity -", ":mode imperative", ":polarity (a / amr-unknown)"])
def test_negation_and_mode_need_a_majority(mark):
    plain, marked = "(g / go-02 :ARG0 (y / you))", f"(g / go-02 :ARG0 (y / you) {mark})"
    assert merged(marked, marked, plain, plain, plain) == plain
    assert merged(plain, plain, marked, marked, marked) == marked
    # On a tie, the graphs that share `:time` are the better supported.
    late, far = (f"(g / go-02 :ARG0 (y / you) {extra})" for extra in (":time 9", ":li 1"))
    assert mark in merged(plain, far, *[late.replace(":time", f"{mark} :time")] * 2)
    assert mark not in merged(marked, far.replace(":li", f"{mark} :li"), late, late)


def test_a_node_keeps_the_negation_that_most_of_its_voters_gave_it():
    short = "(s / say-01 :ARG0 (h / he))"
    full = "(s / say-01 :ARG0 (h / he) :ARG1 (c / come-01 :polarity -))"
    assert merged(short, short, full, full, full.replace(" :polarity -", "")) == full


def test_those_who_write_wiki_outvote_each_other():
    def city(link):
        return f'(c / city {link} :name (n / name :op1 "Oslo"))'.replace("  ", " ")

    right, wrong, none = city(':wiki "Oslo"'), city(':wiki "Bergen"'), city("")
    assert in_any_order(right, right, wrong, none, none) == {right}
    assert ":wiki" not in merged(right, *[none.replace("Oslo", "Rome")] * 2)
    # These two do write links, so their silence is a vote.
    systems = [read_string(corpus_text([graph, right])) for graph in (right, none, none)]
    assert ":wiki" not in next(amrtool.merge(*systems)).text
    (chosen,) = amrtool.select(*sources(none, none, right))
    assert (":wiki" in chosen.text, chosen.metadata["agreement"]) == (True, "100.00")


GRAPHS = [f"(v / verb{n}-01 :ARG0 (n / noun{n}))" for n in range(12)]


@pytest.mark.parametrize("fallback", ["(d2 / dog :ARG0-of (b1 / bark-01))", "(x / bark-01 :ARG0 (y / dog))", "(a / amr-empty)", "(p0 / entity)"])  # fmt: skip
def test_a_stock_answer_is_no_candidate(fallback):
    good = read_string(corpus_text(GRAPHS))
    failing = read_string(
        corpus_text([fallback if n % 3 == 0 else g for n, g in enumerate(GRAPHS)])
    )
    for ensemble in (amrtool.merge, amrtool.select):
        assert [format_graph(r.graph(), None) for r in ensemble(failing, failing, good)] == GRAPHS


def test_a_stock_answer_alone_gives_a_placeholder_but_a_real_dog_barks():
    fallback = "(d2 / dog :ARG0-of (b1 / bark-01))"
    for ensemble in (amrtool.merge, amrtool.select):
        assert next(ensemble(*sources(fallback, fallback))).is_placeholder
        assert not next(
            ensemble(*sources(*["(d / dog :ARG0-of (b / bark-01))"] * 2))
        ).is_placeholder


def test_a_system_with_no_usable_record_stops_the_command():
    good, empty = (read_string(corpus_text(g), "p") for g in (GRAPHS, ["None"] * len(GRAPHS)))
    for ensemble in (amrtool.merge, amrtool.select):
        with pytest.raises(AmrToolError, match="none of its 12 records"):
            list(ensemble(good, good, empty))


def test_a_waiver_goes_with_the_fault_that_it_excuses():
    waived = "# ::amrtool-ignore self-loop\n(e / echo-01 :ARG1 e)"
    for others, kept in (([waived], True), (["(e / echo-01)"] * 2, False)):
        records = list(amrtool.merge(*sources(waived, *others)))
        assert ("amrtool-ignore" in records[0].metadata) == kept
        assert not list(amrtool.check(records))


def test_shared_metadata_is_kept_unless_it_points_into_another_graph():
    head = "# ::preferred ::alignments 0-1|0 ::annotator me\n# ::run {}\n"
    graphs = [head.format(n) + f"(c / cat :mod (b / big) :{role} {n})" for n, role in enumerate(["quant", "age", "ord"])]  # fmt: skip
    (record,) = amrtool.merge(*sources(*graphs))
    assert list(record.metadata) == ["snt", "preferred", "annotator", "merged-by", "agreement"]


@pytest.mark.parametrize(
    ("graph", "way"),
    [
        ("(v / verb{} :ARG0 (n / noun))", "no sense numbers"),
        ("(v / act{}-SA :ARG0 (n / noun) :ARG1 (g / go-02 :ARG0 n))", "predicates end in -SA"),
        ('(c / ciudad{} :name (n / nombre :op1 "Lugo"))', ":name is nombre"),
    ],
)
def test_a_convention_needs_every_input_and_ten_graphs(graph, way, caplog):
    graphs = [graph.format(n) for n in range(12)]

    def repaired(*systems):
        records = amrtool.merge(*(read_string(corpus_text(own)) for own in systems))
        return sum("repaired" in record.metadata for record in records)

    with caplog.at_level(logging.INFO, "amrtool"):
        assert repaired(graphs, graphs) == 0
    assert way in caplog.text
    assert repaired(graphs[:9], graphs[:9]) == 9
    sound = [f'(v / v{n}-01 :ARG0 (p / p{n} :name (n / name :op1 "A")))' for n in range(12)]
    assert repaired(graphs + sound, graphs + sound) == 12


def test_support_gives_each_parts_share():
    graphs = ['(w / want-01 :ARG0 (b / boy) :li "a, b ::c 0.1")'] * 3 + ["(w / want-01 :ARG0 (g / girl))"]  # fmt: skip
    (record,) = amrtool.merge(*sources(*graphs), support=True)
    assert read_string(str(record))[0].support == {
        ("w", ":instance", "want-01"): 1,
        ("w", ":ARG0", "b"): 1,
        ("b", ":instance", "boy"): 0.75,
        ("w", ":li", '"a, b ::c 0.1"'): 0.75,
    }
    (record,) = amrtool.merge(*sources(*["(s / sale :ARG0 (c / cat) :ARG1 (d / dog))"] * 2), support=True)  # fmt: skip
    assert record.support["s", ":instance", "sale-00"] == 0


def test_min_agreement_filters_merges():
    graphs = sources("(c / cat :mod (b / big))", "(c / cat)")
    agreement = float(next(amrtool.merge(*graphs)).metadata["agreement"])
    assert [len(list(amrtool.merge(*graphs, min_agreement=agreement + x))) for x in (-1, 1)] == [1, 0]  # fmt: skip


@pytest.mark.parametrize("count", [2, 3, 5])
def test_no_word_is_doubled_and_no_strangers_meet(count):
    systems = unruly_systems(random.Random(count), count, 150)
    for record, *candidates in zip(amrtool.merge(*systems, support=True), *systems, strict=True):
        graph = record.graph()
        assert len(record.support) == len(graph.concepts) + len(set(graph.branches))
        if "repaired" not in record.metadata:
            assert artefacts(graph, [c.graph() for c in candidates]) <= {"stripped"}


@pytest.mark.parametrize("pattern", ["five-seeds/preds?.amr", "five-seeds/preds[12].amr", "no-ids/*", "old-parsers/dev-[!g]*"])  # fmt: skip
def test_real_merges_are_coherent(pattern):
    systems = [[record.graph() for record in read(path)] for path in data(pattern)]
    graphs = [record.graph() for record in amrtool.merge(*data(pattern))]
    odd = sum(bool(artefacts(g, others)) for g, *others in zip(graphs, *systems, strict=True))
    assert odd <= len(graphs) / 100
    if not pattern.startswith("old"):  # those parsers hardly agree on any re-entrancy
        usual = sum(is_reentrant(graph) for system in systems for graph in system) / len(systems)
        assert sum(map(is_reentrant, graphs)) == pytest.approx(usual, rel=0.1)


@pytest.mark.parametrize("prefix", ["old-parsers/dev-", "old-parsers/test-", "amrbart-runs/"])
def test_like_parsers_weigh_the_same(prefix, caplog):
    files = data(f"{prefix}[!g]*")
    with caplog.at_level(logging.INFO, "amrtool"):
        next(amrtool.select(*files))
    assert "weights: equal" in caplog.text


def test_three_seeds():
    gold, *preds = data("five-seeds/*.amr")
    assert judged(amrtool.merge(*preds[:3]), gold).smatch.f1 >= 73.4

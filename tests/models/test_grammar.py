"""Constrained decoding: no graph is shut out, and whatever is let through can be read."""

import random

import pytest

from amrtool.checks.checker import Checker
from amrtool.corpus.files import read_string
from amrtool.corpus.syntax import parse
from amrtool.models.decode.beam import Strategy
from amrtool.models.decode.predict import Predictor
from amrtool.models.decode.search import Prompt, generate
from amrtool.models.tokens.amrlib import AmrlibLinearizer
from amrtool.models.tokens.labels import AnyLabel, Lexicon
from amrtool.models.tokens.pointer_grammar import PointerGrammar
from tests.models import toy
from tests.models.test_linearization import AWKWARD
from tests.support import UNRULY, random_graph

NOTATIONS = [("bart", "amrtool"), ("t5", "amrtool"), ("bart", "amrlib"), ("t5", "amrlib")]


def model_and_grammar(base, notation):
    model = toy.untrained(base)
    if notation == "amrlib":
        tokenizer = type(model.linearizer.tokenizer).from_pretrained(base)
        model = model._replace(linearizer=AmrlibLinearizer(tokenizer))
    return model, Predictor(model, Checker()).grammar()


def refusal(grammar, tokens):
    state = grammar.start
    for place, token in enumerate(tokens):
        if isinstance(state := grammar.after(state, token), str):
            return state
        assert (grammar.needed(state) == 0) == (place == len(tokens) - 1)
    return None


@pytest.mark.parametrize(("name", "notation"), NOTATIONS[:3])
def test_every_graph_is_allowed(bases, name, notation):
    (_, linearizer, *_), grammar = model_and_grammar(bases(name), notation)
    chance = random.Random(0)
    generated = [random_graph(chance, size, UNRULY) for size in range(1, 40)]
    for graph in [*map(parse, AWKWARD[notation == "amrlib" :]), *generated, random_graph(chance, 300, extras=0)]:  # fmt: skip
        tokens = linearizer.graph(graph)
        assert refusal(grammar, [*tokens, linearizer.end]) is None
        assert grammar.written(tokens) == tokens


@pytest.mark.parametrize(("name", "notation"), NOTATIONS)
@pytest.mark.parametrize("beams", [1, 3])
def test_a_random_models_output_reads_with_no_restoring(bases, name, notation, beams):
    model, grammar = model_and_grammar(bases(name), notation)
    sentences = (record.sentence for record in read_string(toy.corpus())[:24])
    sources = (model.linearizer.source(model.linearizer.sentence(text)) for text in sentences)
    prompts = [Prompt(source, 5 + 2 * n, grammar) for n, source in enumerate(sources)]
    for found in generate(model, prompts, Strategy(beams, beams)):
        assert found
        for hypothesis in found:
            assert parse(model.linearizer.penman(hypothesis.tokens)).concepts


def walk(grammar, linearizer, chance, likely):
    """Take allowed tokens at random: unlike a random model, this goes to every corner."""
    state, tokens, room = grammar.start, [], chance.randint(12, 90)
    while grammar.needed(state):
        everything = range(len(linearizer.tokenizer))
        wishes = chance.choices(likely, k=chance.choice([0, 9, 9, 9])) + chance.choices(
            everything, k=3
        )
        for token in [*wishes, *likely, *everything]:
            after = grammar.after(state, token)
            if not isinstance(after, str) and len(tokens) + grammar.needed(after) < room:
                state, tokens = after, [*tokens, token]
                break
        else:
            pytest.fail(f"no way on from {state}")
    written = grammar.written(tokens[:-1])
    graph = parse(linearizer.penman(written))
    if isinstance(grammar, PointerGrammar):  # every pointer stands for a node
        pointers = sum(linearizer.names.get(token, "").startswith("#") for token in written)
        assert pointers == 1 + sum(isinstance(target, int) for _, _, target in graph.branches)
    return graph


@pytest.mark.parametrize(("name", "notation"), NOTATIONS)
def test_any_walk_ends_in_time_and_reads(bases, name, notation):
    (_, linearizer, *_), grammar = model_and_grammar(bases(name), notation)
    chance = random.Random(1)
    likely = [token for text in AWKWARD for token in linearizer.graph(parse(text))]
    likely += linearizer.graph(random_graph(chance, 12)) * 3
    if notation == "amrtool":
        likely += [linearizer.ids["more"]] * 5
    sizes = [len(walk(grammar, linearizer, chance, likely).concepts) for _ in range(400)]
    assert sum(size > 1 for size in sizes) > 20


def test_the_merger_keeps_to_its_labels(bases):
    linearizer, chance = toy.untrained(bases("bart")).linearizer, random.Random(2)
    given = parse('(s / see-01 :prep-to (c / cat) :li "a b" :polarity -)')
    grammar = PointerGrammar(linearizer, AnyLabel(linearizer), Lexicon([given], "Owls", linearizer))
    seen = set()
    for _ in range(200):
        likely = linearizer.graph(given) + linearizer.graph(
            parse('(o / owls :mod "Owls" :mod dog)')
        )
        graph = walk(grammar, linearizer, chance, likely)
        seen.update(graph.concepts, (graph.label(target) for _, _, target in graph.branches))
    assert seen == {"see-01", "cat", '"a b"', "-", "owls", '"Owls"'}
    for text in "(s / see-02)", "(s / see)", "(d / dog)":
        assert refusal(grammar, linearizer.graph(parse(text))) == "label"


def test_a_pointer_that_is_opened_again_is_a_new_node(bases):
    linearizer = toy.untrained(bases("bart")).linearizer
    tokens = linearizer.graph(parse("(s / see-01 :ARG0 (c / cat) :ARG1 (d / dog :mod d))"))
    twice = [linearizer.ids["#1"] if token == linearizer.ids["#2"] else token for token in tokens]
    assert linearizer.graph(parse(linearizer.penman(twice))) == tokens


@pytest.mark.parametrize(("name", "notation"), NOTATIONS)
def test_miscounted_brackets_lose_nothing(bases, name, notation):
    (_, linearizer, *_), grammar = model_and_grammar(bases(name), notation)
    graph = parse("(s / see-01 :ARG0 (c / cat) :ARG1 (d / dog))")
    tokens = linearizer.graph(graph)
    first = tokens.index(tokens[-1])
    for miscounted in tokens[:-1], tokens + tokens[-1:], tokens[: first + 1] + tokens[first:]:
        assert parse(linearizer.penman(grammar.written(miscounted))).branches == graph.branches


def test_an_edge_to_no_node_is_not_written(bases):
    (_, linearizer, *_), grammar = model_and_grammar(bases("bart"), "amrtool")
    tokens = linearizer.graph(parse("(s / see-01 :ARG0 c :ARG1 (c / cat))"))
    dangling = [*linearizer.role(":prep-to"), linearizer.ids["#7"]]
    assert grammar.written(tokens[:-1] + dangling + tokens[-1:]) == tokens

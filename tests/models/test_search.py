import math
import shlex
import sys

import pytest
import torch

from amrtool.checks.checker import Checker
from amrtool.corpus.files import read_string
from amrtool.corpus.sentences import Sentence
from amrtool.models import checkpoint, int8
from amrtool.models.decode.beam import Strategy
from amrtool.models.decode.perplexity import perplexities
from amrtool.models.decode.predict import Predictor
from amrtool.models.decode.search import Prompt, generate
from amrtool.models.tokens.grammar import Unconstrained
from tests.models import toy
from tests.support import shell


def sources_and_graphs(model, count=12):
    records, linearizer = read_string(toy.corpus())[:count], model.linearizer
    sources = [linearizer.source(linearizer.sentence(record.sentence)) for record in records]
    return sources, [linearizer.graph(record.graph()) for record in records]


def plain_generate(model, source, **settings):
    tokens = model.network.generate(torch.tensor([source]), max_length=31, **settings)[
        0, 1:
    ].tolist()
    return (
        tokens[: tokens.index(model.linearizer.end)] if model.linearizer.end in tokens else tokens
    )


def plain_perplexity(model, source, graph):
    labels = torch.tensor([[*graph, model.linearizer.end]])
    return math.exp(model.network(input_ids=torch.tensor([source]), labels=labels).loss.item())


@pytest.mark.parametrize("trained", [True, False])
def test_one_beam_equals_plain_greedy(parser, bases, architecture, trained):
    model = parser if trained else toy.untrained(bases(architecture))
    sources, _ = sources_and_graphs(model)
    found = generate(model, [Prompt(source, 30) for source in sources], Strategy())
    assert [own[0].tokens for own in found] == [plain_generate(model, s) for s in sources]


def test_beam_search_agrees_with_transformers(parser):
    sources, _ = sources_and_graphs(parser)
    found = generate(parser, [Prompt(source, 30) for source in sources], Strategy(3, wanted=3))
    for source, hypotheses in zip(sources, found, strict=True):
        assert hypotheses[0].tokens == plain_generate(parser, source, num_beams=3)
        assert len({tuple(hypothesis.tokens) for hypothesis in hypotheses}) >= 3
        for hypothesis in filter(lambda hypothesis: hypothesis.ended, hypotheses):
            expected = plain_perplexity(parser, source, hypothesis.tokens)
            assert hypothesis.perplexity == pytest.approx(expected, rel=1e-3)


def test_perplexities_equal_a_one_by_one_computation(parser):
    sources, graphs = sources_and_graphs(parser, 40)
    questions = [
        (s, [g * (1 + n % 3) for g in graphs[n : n + 1 + n % 5]]) for n, s in enumerate(sources)
    ]
    for (source, own), found in zip(questions, perplexities(parser, questions), strict=True):
        assert found == pytest.approx([plain_perplexity(parser, source, g) for g in own], rel=1e-3)


class EndsInTime(Unconstrained):
    """Any tokens, but they end by the limit, which a random model's would not."""

    start = 1

    def __init__(self, end):
        self.end = end

    def after(self, state, token):
        return int(token != self.end)

    def needed(self, state):
        return state


@pytest.mark.parametrize("name", [*toy.ARCHITECTURES, *toy.OTHER_ARCHITECTURES])
def test_every_beam_of_a_random_model_has_its_true_perplexity(bases, name):
    model = toy.untrained(bases(name))
    sources = [source * (1 + n % 3) for n, source in enumerate(sources_and_graphs(model, 6)[0])]
    grammar = EndsInTime(model.linearizer.end)
    prompts = [Prompt(source, 20 + 12 * n, grammar) for n, source in enumerate(sources)]
    for source, found in zip(sources, generate(model, prompts, Strategy(3, 3)), strict=True):
        graphs = [hypothesis.tokens for hypothesis in found]
        expected = [plain_perplexity(model, source, graph) for graph in graphs]
        assert [hypothesis.perplexity for hypothesis in found] == pytest.approx(expected, rel=1e-3)
        assert perplexities(model, [(source, graphs)]) == [pytest.approx(expected, rel=1e-3)]


@pytest.mark.skipif(not int8.is_available(), reason="needs an x86 processor")
def test_int8_is_near_fp32_and_the_same_in_any_batch(parsers):
    exact = checkpoint.load_parser(str(parsers("bart")), toy.CPU)
    lossy = checkpoint.load_parser(str(parsers("bart")), toy.CPU.at("auto"), to_decode=True)
    assert lossy.hardware.precision == "int8"
    sources, graphs = sources_and_graphs(exact)
    questions = [(source, [graph]) for source, graph in zip(sources, graphs, strict=True)]
    for (near,), (true,) in zip(*(perplexities(m, questions) for m in (lossy, exact)), strict=True):
        assert near == pytest.approx(true, rel=0.02)
    sentences = [Sentence(record.sentence) for record in read_string(toy.corpus())]
    for near, true in zip(
        *(Predictor(m, Checker()).predict(sentences) for m in (lossy, exact)), strict=True
    ):
        assert near.record.graph().branches == true.record.graph().branches
        assert float(near.record.metadata["perplexity"]) == pytest.approx(
            float(true.record.metadata["perplexity"]), rel=0.02
        )
    layer, rows = lossy.network.lm_head, torch.randn(5, 48) * torch.logspace(-2, 2, 5)[:, None]
    with torch.inference_mode():
        assert torch.equal(layer(rows)[:1], layer(rows[:1]))


def test_decomposed_accents_give_the_same_prediction(parser):
    sentences = [Sentence("Zo\u00eb sees an owl."), Sentence("Zoe\u0308 sees an owl.")]
    composed, decomposed = (
        next(Predictor(parser, Checker()).predict([sentence])).record for sentence in sentences
    )
    assert decomposed.metadata["perplexity"] == composed.metadata["perplexity"]


@pytest.mark.skipif(not int8.is_available(), reason="needs an x86 processor")
def test_a_torch_without_the_int8_operators_decodes_in_fp32(parsers):
    script = "import torch, amrtool.cli.main as cli; torch.ops.onednn = object(); cli.main()"
    arguments = ["predict", "--model", parsers("bart")]
    done = shell(
        shlex.join([sys.executable, "-c", script, *map(str, arguments)]) + " <<< 'the cat'"
    )
    assert "int8 does not work with torch" in done.stderr
    assert "::perplexity" in done.stdout

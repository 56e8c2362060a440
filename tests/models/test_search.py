import math
import random

import pytest
import torch

from amrtool.corpus.files import read_string
from amrtool.errors import AmrToolError
from amrtool.models.decode.perplexity import perplexities
from amrtool.models.decode.search import Prompt, generate
from amrtool.models.device import choose_device, in_batches
from tests.models import toy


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
def test_drafted_decoding_equals_plain_greedy(parser, bases, architecture, trained):
    model, chance = parser if trained else toy.untrained(bases(architecture)), random.Random(0)
    sources, graphs = sources_and_graphs(model)
    expected = [plain_generate(model, source) for source in sources]

    def spoilt(tokens):
        return [chance.choice(graphs[0]) if chance.random() < 0.2 else token for token in tokens]

    for drafts in ([()] * len(sources), [[spoilt(e), chance.choice(graphs)] for e in expected]):
        prompts = [Prompt(source, 30, own) for source, own in zip(sources, drafts, strict=True)]
        assert [found[0].tokens for found in generate(model, prompts)] == expected


def test_good_drafts_save_passes(parser):
    sources, _ = sources_and_graphs(parser)
    passes = []
    with parser.network.get_decoder().register_forward_hook(lambda *_: passes.append(1)):
        plain = generate(parser, [Prompt(source, 30) for source in sources])
        without = len(passes)
        generate(
            parser, [Prompt(s, 30, [p[0].tokens]) for s, p in zip(sources, plain, strict=True)]
        )
    assert len(passes) - without <= 2 < without / 5


def test_beam_search_agrees_with_transformers(parser):
    sources, _ = sources_and_graphs(parser)
    found = generate(parser, [Prompt(source, 30) for source in sources], beams=3, wanted=3)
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


def test_running_out_of_memory_halves_the_batch():
    def work(batch):
        torch.empty(2**60 if len(batch) > 3 or 99 in batch else 1, dtype=torch.uint8)
        return [-item for item in batch]

    items = [5, 1, 9, 3, 7, 2, 8, 4, 6]
    assert in_batches(work, items, items, 1000) == [-item for item in items]
    with pytest.raises(AmrToolError, match="single input"):
        in_batches(work, [1, 99], [1, 99], 1000)


@pytest.mark.parametrize("device", ["cuda:63", "tpu"])
def test_an_absent_device_is_an_error(device):
    with pytest.raises(AmrToolError, match=f"--device {device}"):
        choose_device(device)

import random

import pytest
import torch
import transformers

from amrtool.checks.checker import Checker
from amrtool.corpus.files import read_all
from amrtool.corpus.layout import format_graph
from amrtool.corpus.syntax import GraphError, parse
from amrtool.models import checkpoint
from amrtool.models.decode.beam import Hypothesis
from amrtool.models.decode.graphs import GraphReader
from amrtool.models.tokens.linearization import Linearizer
from amrtool.models.tokens.vocabulary import added_tokens, token_name
from amrtool.models.train import saving
from tests.models import toy
from tests.support import UNRULY, data, random_graph

AWKWARD = [
    '(p / protein :name (n / name :op1 "NF-κB" :op2 "a  b " :op3 "</s>" :op4 "" :op5 "x\\"y"))',
    '(x / عذرخواهی‌کردن :ARG0 (y / من) :prep-за "⟦)⟧ {<^`~>} 中文 ﬁ" :odd z0 :op12 z1)',
    '(s / swim-77 :ARG1 (q / "quoted concept") :ARG0-of-of s :mod g :value -01 :li mask)',
    "(t / try-01 :ARG1 (s / swim-001 :ARG0 o) :ARG0 (o / date-entity-01 :quant 0x20))",
]


def assert_lossless(linearizer, graph):
    again = parse(linearizer.penman(linearizer.graph(graph)))
    assert (again.concepts, again.branches) == (graph.concepts, graph.branches)


def test_graphs_come_back_whole(bases, architecture):
    linearizer, chance = toy.untrained(bases(architecture)).linearizer, random.Random(0)
    generated = [random_graph(chance, size, UNRULY) for size in (*range(1, 40), 450)]
    for graph in [*map(parse, AWKWARD), *generated]:
        assert_lossless(linearizer, graph)


@pytest.mark.parametrize("name", ["facebook/bart-base", "google/flan-t5-small"])
def test_gold_corpora_survive_the_real_tokenizers(name):
    files = data("gold/*")
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    except OSError:
        pytest.skip(f"cannot download {name}")
    tokenizer.add_tokens(list(map(token_name, added_tokens())))
    linearizer, checked = Linearizer(tokenizer), 0
    for record in read_all(files):
        assert linearizer.read_text(linearizer.text(record.sentence)) == record.sentence
        try:
            graph = record.graph()
        except GraphError:
            continue
        assert_lossless(linearizer, graph)
        checked += 1
    assert checked > 5000


def fuzz_decoder(linearizer, chance):
    tokens = linearizer.graph(random_graph(chance, chance.randint(1, 8), UNRULY))
    for _ in range(chance.choice([1, 2, 5, 40])):
        at = chance.randrange(len(tokens) + 1)
        new = chance.choice([*tokens[:3], chance.randrange(len(linearizer.tokenizer) + 9)])
        tokens[at : at + chance.randint(0, 2)] = [new]
    graph = GraphReader(linearizer, Checker())(Hypothesis(tokens, 0)).graph
    if graph:
        assert parse(format_graph(graph)).branches == graph.branches
    return graph


@pytest.mark.parametrize("name", ["bart", "t5"])
def test_any_tokens_decode_to_a_readable_graph(bases, name):
    linearizer, chance = toy.untrained(bases(name)).linearizer, random.Random(1)
    assert sum(bool(fuzz_decoder(linearizer, chance)) for _ in range(600)) > 450


def test_adding_tokens_and_saving_leave_plain_text_alone(bases, architecture, tmp_path):
    original = transformers.AutoModelForSeq2SeqLM.from_pretrained(bases(architecture)).eval()
    model = toy.untrained(bases(architecture))
    saving.write(model, tmp_path)
    tokens = torch.tensor([model.linearizer.tokenizer.encode("the cat see the dog")])
    known = int(min(model.linearizer.ids.values()))
    expected = original(input_ids=tokens, labels=tokens).logits[..., :known]
    for network in (model.network, checkpoint.load_parser(str(tmp_path), toy.CPU).network):
        logits = network(input_ids=tokens, labels=tokens).logits
        torch.testing.assert_close(logits[..., :known], expected)

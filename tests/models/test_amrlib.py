"""amrlib's parsers, against amrlib's own code."""

import math
import random

import pytest
import torch
import transformers

from amrtool.corpus.files import read, read_string
from amrtool.corpus.layout import format_graph
from amrtool.corpus.syntax import parse
from amrtool.metrics.solver import align
from amrtool.metrics.triples import triples_of
from amrtool.models import checkpoint
from amrtool.models.decode.perplexity import perplexities
from amrtool.models.tokens.amrlib import deserialize, serialize
from amrtool.models.train.run import Run, train
from tests.models import toy
from tests.support import amrtool, data, random_graph, scores, write

theirs = pytest.importorskip("amrlib.models.parse_xfm.penman_serializer")


def test_graphs_are_written_as_amrlib_writes_them_and_read_back():
    chance = random.Random(0)
    graphs = [random_graph(chance, size % 12 + 1) for size in range(100)]
    for graph in graphs + [record.graph() for record in read(data("five-seeds/gold.amr")[0])]:
        text = serialize(graph)
        assert text == theirs.PenmanSerializer(format_graph(graph)).get_graph_string()
        triples = triples_of(graph)
        assert align(triples_of(parse(deserialize(text))), triples).matched == len(triples.items)


def test_perplexities_are_those_of_amrlibs_serialization(amrlib_parser, bases):
    model = checkpoint.load_parser(str(amrlib_parser), toy.CPU)
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(amrlib_parser)
    tokenizer = transformers.AutoTokenizer.from_pretrained(bases("bart"))
    for record in read_string(toy.corpus(fault=1))[:10]:
        text = theirs.PenmanSerializer(record.text).get_graph_string()
        labels = [*tokenizer.encode(text, add_special_tokens=False), tokenizer.eos_token_id]
        loss = network(
            **tokenizer(record.sentence, return_tensors="pt"), labels=torch.tensor([labels])
        ).loss
        source = model.linearizer.source(model.linearizer.sentence(record.sentence))
        ((found,),) = perplexities(model, [(source, [model.linearizer.graph(record.graph())])])
        assert found == pytest.approx(math.exp(loss.item()), rel=1e-4)


def test_predict_scores_at_least_what_amrlib_does(amrlib_parser, gold):
    from amrlib.models.parse_xfm.inference import Inference

    parsed = Inference(str(amrlib_parser), device="cpu").parse_sents(
        [r.sentence for r in read(gold)]
    )
    ours = write(gold.with_name("ours"), amrtool("predict", "--model", amrlib_parser, gold).stdout)
    found = scores(gold, ours, "-", stdin="\n\n".join(filter(None, parsed)))
    assert found[0]["smatch"]["f1"] >= found[1]["smatch"]["f1"] > 85


def test_select_mixes_amrlibs_parsers_with_ours(amrlib_parser, bases, gold, tmp_path):
    train("parser", toy.gold_groups(), tmp_path / "ours", toy.recipe(bases("t5"), 2), Run(toy.CPU))
    faulty = write(tmp_path / "faulty", toy.corpus(fault=1))
    chosen = amrtool("select", faulty, gold, "--model", tmp_path / "ours", "--model", amrlib_parser)
    assert {record.metadata["selected-by"] for record in read_string(chosen.stdout)} == {"avg"}
    assert all(float(record.metadata["perplexity"]) > 1 for record in read_string(chosen.stdout))


@pytest.mark.parametrize(
    ("text", "graph"),
    [
        ("( see-01 :ARG0 i :ARG1 i :mode imperative :quant 2 )", "(s / see-01 :ARG0 (i / i) :ARG1 i :mode imperative :quant 2)"),
        ('( and :op1 ( cat ) :op2 ( cat_1 :li "a ) b" ) )', '(a / and :op1 (c / cat) :op2 (d / cat :li "a ) b"))'),
    ],
)  # fmt: skip
def test_what_a_parser_gets_slightly_wrong_still_reads(text, graph):
    found, wanted = parse(deserialize(text)), parse(graph)
    assert (found.concepts, found.branches) == (wanted.concepts, wanted.branches)


def test_a_name_that_opens_twice_is_one_node():
    text = "( see-01 :ARG0 ( boy ) :ARG1 ( boy :mod ( tall :domain ( boy ) ) ) :time ( now ) )"
    wanted = "(s / see-01 :ARG0 (b / boy :mod (t / tall :domain b)) :ARG1 b :time (n / now))"
    found, wanted = (triples_of(parse(own)) for own in (deserialize(text), wanted))
    assert align(found, wanted).matched == len(found.items) == len(wanted.items)


def test_candidates_are_judged_in_ascii_and_without_wiki(amrlib_parser):
    tokens = checkpoint.load_parser(str(amrlib_parser), toy.CPU).linearizer.graph
    given = '(c / city :wiki "Malmö" :name (n / name :op1 "Malmö") :mod (t / thing :wiki -))'
    plain = '(c / city :name (n / name :op1 "Malmo") :mod (t / thing))'
    assert tokens(parse(given)) == tokens(parse(plain))


def test_logits_for_perplexities_are_not_rounded_to_bf16(amrlib_parser):
    network = checkpoint.load_parser(str(amrlib_parser), toy.CPU.at("bf16")).network
    tokens = torch.tensor([[5, 6, 7]])
    logits = network(tokens, decoder_input_ids=tokens).logits
    assert network.get_input_embeddings().weight.dtype == torch.bfloat16
    assert not torch.equal(logits, logits.bfloat16().float())

"""AMRBART's format, against its real tokenizer and outputs."""

import gzip
import json
import random
import re
import shutil

import pytest
import torch
import transformers

import amrtool
from amrtool.corpus.syntax import parse
from amrtool.models.tokens.amrbart import AmrbartLabels, AmrbartLinearizer
from amrtool.models.tokens.pointer_grammar import PointerGrammar, State
from tests import support
from tests.support import data, write

FILES = "vocab.json", "merges.txt"


@pytest.fixture(scope="module")
def rows():
    with gzip.open(data("amrbart/parses.jsonl.gz")[0], "rt") as lines:
        return list(map(json.loads, lines))


@pytest.fixture(scope="module")
def linearizer():
    return AmrbartLinearizer(*(str(data(f"amrbart/tokenizer/{name}")[0]) for name in FILES))


def save(folder, network):
    torch.save(network.state_dict(), folder / "pytorch_model.bin")
    network.config.save_pretrained(folder)
    for name in FILES:
        shutil.copyfile(data(f"amrbart/tokenizer/{name}")[0], folder / name)
    return folder


def tiny_network():
    torch.manual_seed(0)
    sizes = {f"{side}_{part}": size for side in ("encoder", "decoder") for part, size in (("layers", 1), ("attention_heads", 2), ("ffn_dim", 64))}  # fmt: skip
    config = transformers.BartConfig(vocab_size=53228, d_model=32, dropout=0, **sizes)
    return transformers.BartForConditionalGeneration(config)


@pytest.fixture(scope="module")
def shortest(rows):
    return sorted({row["sentence"]: row for row in rows}.values(), key=lambda row: len(row["target"]))[:4]  # fmt: skip


@pytest.fixture(scope="module")
def amrbart_parser(shortest, linearizer, tmp_path_factory):
    """A tiny BART that has learned four of AMRBART's outputs by heart, from their token ids."""

    def batch(rows, filler):
        return torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), True, filler)

    network, sources = tiny_network(), batch([row["source"] for row in shortest], 1)
    given = batch([[linearizer.start, *row["target"][:-1]] for row in shortest], 1)
    labels = batch([row["target"] for row in shortest], -100)
    optimizer = torch.optim.Adam(network.parameters(), 0.007)
    for _ in range(200):
        network(sources, sources != 1, given, labels=labels).loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
    return save(tmp_path_factory.mktemp("amrbart"), network)


def test_real_outputs_are_accepted_read_and_written_back(rows, linearizer):
    grammar, rewritten = PointerGrammar(linearizer, AmrbartLabels(linearizer)), 0
    for row in rows:
        assert linearizer.source(linearizer.sentence(row["sentence"])) == row["source"]
        tokens = grammar.written(row["target"][:-1])  # which fails at a refused token
        graph = parse(linearizer.penman(tokens))
        wanted = re.sub(
            r"\([aA]3000 / ", "(", row["graph"]
        )  # AMRBART's own reader spoils 3 strings
        assert amrtool.smatch(linearizer.penman(tokens), wanted).f1 == 100, row
        rewritten += linearizer.graph(graph) == row["target"][:-1]
    assert rewritten == len(rows)


def test_any_output_that_the_grammar_allows_is_a_graph(rows, linearizer):
    grammar, chance = PointerGrammar(linearizer, AmrbartLabels(linearizer)), random.Random(0)
    usual = [token for row in rows for token in row["target"]]
    for _ in range(300):
        state, tokens = grammar.start, []
        while state.last != "end":
            token = chance.choice(usual) if chance.random() < 0.8 else chance.randrange(53228)
            after = grammar.after(state, token)
            if isinstance(after, State) and len(tokens) + grammar.needed(after) < 40:
                state, tokens = after, [*tokens, token]
        assert parse(linearizer.penman(grammar.written(tokens[:-1]))).concepts


def test_a_model_in_this_format_parses_and_selects(amrbart_parser, shortest, tmp_path):
    parser = amrtool.Parser(amrbart_parser)
    records = amrtool.predict([row["sentence"] for row in shortest], model=parser)
    assert [r.f1 for r in amrtool.smatch_each(records, [row["graph"] for row in shortest])] == [100] * 4  # fmt: skip
    wrong = [record.with_graph(f"(d / dog :quant {record.id} :mod (b / big{record.id}))") for record in records]  # fmt: skip
    selected = amrtool.select(wrong, records, model=amrbart_parser, pair_by="id")
    assert [record.graph_text for record in selected] == [record.graph_text for record in records]


def test_other_amrbart_models_are_refused(tmp_path):
    with pytest.raises(amrtool.AmrToolError, match="writes no graphs"):
        amrtool.Parser(save(tmp_path, tiny_network()))
    write(tmp_path / "config.json", '{"vocab_size": 53844}')
    with pytest.raises(amrtool.AmrToolError, match="AMRBART version 1"):
        amrtool.Parser(tmp_path)


def test_running_text_goes_through_three_formats_to_one_graph(amrbart_parser, amrlib_parser, parsers, tmp_path):  # fmt: skip
    story = write(tmp_path / "story", "Dr. Lee saw the\ncat. The dog ran\naway.\n\n\nIt rained.")
    names = [str(name) for name in (amrbart_parser, amrlib_parser, parsers("bart"))]
    parsed = support.amrtool("predict", "--paragraphs", story, *(f"--model={n}" for n in names)).stdout  # fmt: skip
    assert [r.metadata["model"] for r in amrtool.read_string(parsed)][::3] == names
    merged = amrtool.read_string(support.amrtool("merge", stdin=parsed).stdout)
    assert {record.id: record.sentence for record in merged} == {
        "1.1": "Dr. Lee saw the cat.",
        "1.2": "The dog ran away.",
        "2.1": "It rained.",
    }
    assert not any(amrtool.check(merged))


def test_wrapped_prose_gets_a_hint(caplog, tmp_path):
    from amrtool.corpus.sentences import read_sentences

    list(read_sentences([write(tmp_path / "lines", "Dr. Lee saw the cat.\nThe dog ran away.\n")]))
    assert not caplog.text
    list(read_sentences([write(tmp_path / "prose", "Lee saw the\ncat. The dog ran\naway.\n")]))
    assert "--paragraphs" in caplog.text


def test_without_the_default_model_offline_the_message_says_what_to_do(tmp_path):
    done = support.shell(f"echo Hi. | HF_HOME={tmp_path} amrtool predict", status=2)
    assert "1.6 GB" in done.stderr
    assert "hf download" in done.stderr

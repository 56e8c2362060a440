"""Which folders load, and which are refused."""

import json
import os
import shutil

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from amrtool.errors import AmrToolError
from amrtool.models import checkpoint
from amrtool.models.train.run import Run, train
from tests.models import toy
from tests.support import write


def test_foreign_newer_and_wrong_models_are_refused(bases, stored, tmp_path):
    write(tmp_path / "amrtool.json", json.dumps({"version": 99}))
    for name, kind, cause in (
        (bases("bart"), "parser", "select --method field"),
        (tmp_path, "parser", "newer amrtool"),
        (stored, "ensembler", "trained parser"),
        (tmp_path / "absent", "parser", "no such model"),
    ):
        with pytest.raises(AmrToolError, match=cause):
            checkpoint.require_kind(str(name), kind)


def test_missing_weights_are_refused(stored, tmp_path):
    folder = shutil.copytree(stored, tmp_path / "cut")
    weights = load_file(folder / "model.safetensors")
    del weights["model.decoder.layers.0.fc1.weight"]
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    with pytest.raises(AmrToolError, match="weights are missing"):
        checkpoint.load_parser(str(folder), toy.CPU)


@pytest.fixture(scope="module")
def stored(bases, tmp_path_factory):
    out = tmp_path_factory.mktemp("stored")
    train("parser", toy.gold_groups(), out, toy.recipe(bases("bart"), 1), Run(toy.CPU))
    return out


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_bin_weights_load_and_no_other_pickle_does(bases, tmp_path):
    folder = shutil.copytree(bases("bart"), tmp_path / "base")
    expected = toy.untrained(folder).network.state_dict()
    weights = load_file(folder / "model.safetensors")
    torch.save(weights, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    torch.testing.assert_close(toy.untrained(folder).network.state_dict(), expected)
    torch.save(weights | {"trap": Trap(tmp_path / "sprung")}, folder / "pytorch_model.bin")
    with pytest.raises(AmrToolError, match="holds more than weights"):
        toy.untrained(folder)
    assert not (tmp_path / "sprung").exists()


def test_a_folder_with_no_tokenizer_is_refused(stored, tmp_path):
    folder = shutil.copytree(stored, tmp_path / "bare", ignore=shutil.ignore_patterns("token*"))
    for load in toy.untrained, lambda name: checkpoint.load_parser(name, toy.CPU):
        with pytest.raises(AmrToolError, match="has no tokenizer"):
            load(str(folder))


def test_a_sentencepiece_tokenizer_serves(bases, tmp_path):
    import sentencepiece

    folder = shutil.copytree(bases("t5"), tmp_path / "t5", ignore=shutil.ignore_patterns("token*"))
    ids = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1, "minloglevel": 2}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(toy.corpus().split("\n")), model_prefix=folder / "spiece", vocab_size=60, **ids
    )  # fmt: skip
    write(folder / "tokenizer_config.json", '{"extra_ids": 0}')
    linearizer = toy.untrained(folder).linearizer
    assert linearizer.read_text(linearizer.text("the cat")) == "the cat"


def _nested_config(name):
    size = {
        "vocab_size": 400,
        "hidden_size": 16,
        "intermediate_size": 16,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    if name == "t5gemma":
        size |= {"num_key_value_heads": 2, "head_dim": 8}
        return transformers.T5GemmaConfig(encoder=size, decoder=size, vocab_size=400)
    halves = (transformers.BertConfig(**size) for _ in range(2))
    return transformers.EncoderDecoderConfig.from_encoder_decoder_configs(*halves)


@pytest.mark.parametrize("name", ["t5gemma", "encoder-decoder"])
def test_a_base_that_would_not_load_again_is_refused_before_training(bases, name, tmp_path):
    folder = shutil.copytree(bases("bart"), tmp_path / "base")
    transformers.AutoModelForSeq2SeqLM.from_config(_nested_config(name)).save_pretrained(folder)
    with pytest.raises(AmrToolError, match=f"could not run a trained {name} model"):
        train("parser", toy.gold_groups(), tmp_path / "out", toy.recipe(folder, 1), Run(toy.CPU))
    assert os.listdir(tmp_path) == ["base"]


@pytest.mark.parametrize("name", toy.OTHER_ARCHITECTURES)
def test_the_other_listed_architectures_train_and_load(bases, name, tmp_path):
    train("parser", toy.gold_groups(), tmp_path, toy.recipe(bases(name), 2), Run(toy.CPU))
    model = checkpoint.load_parser(str(tmp_path), toy.CPU)
    assert model.network.config.vocab_size > max(model.linearizer.ids.values())

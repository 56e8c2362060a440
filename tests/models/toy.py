"""Real models and tokenizers, tiny enough to train in seconds, and a corpus that they can learn."""

import itertools
import string

import torch
import transformers
from tokenizers import pre_tokenizers

from amrtool.corpus.files import read_string
from amrtool.corpus.group import Group
from amrtool.models.batching import Batcher
from amrtool.models.device import Hardware
from amrtool.models.train.base import load_base
from amrtool.models.train.recipe import ENSEMBLER, PARSER

CPU = Hardware(torch.device("cpu"), "fp32", Batcher(4000))
ARCHITECTURES = ("bart", "t5", "longt5")
OTHER_ARCHITECTURES = ("m2m_100", "marian", "mt5", "pegasus")  # transformers decodes these
ANIMALS = ("cat", "dog", "fox", "hen", "owl")
VERBS = ("see", "chase", "like")
WORDS = (*ANIMALS, *VERBS, "the", "not", "itself", "sentence")


def _bart_tokenizer():
    merges = list(dict.fromkeys((f"Ġ{w[:n]}", w[n]) for w in WORDS for n in range(len(w))))
    pieces = [
        "<s>",
        "<pad>",
        "</s>",
        "<unk>",
        "<mask>",
        *sorted(pre_tokenizers.ByteLevel.alphabet()),
    ]
    pieces += ["".join(merge) for merge in merges]
    return transformers.BartTokenizer({piece: n for n, piece in enumerate(pieces)}, merges)


def _t5_tokenizer():
    """Like the real one, it has no `<`, no braces and no Greek."""
    pieces = [("<pad>", 0.0), ("</s>", 0.0), ("<unk>", 0.0), ("▁", -2.0)]
    pieces += [(f"▁{word}", -1.0) for word in WORDS]
    pieces += [
        (character, -5.0) for character in string.ascii_letters + string.digits + "-+.,:()\"'"
    ]
    return transformers.T5Tokenizer(pieces, extra_ids=0)


def make_base(architecture, folder, positions=256):
    torch.manual_seed(0)
    is_t5 = "t5" in architecture
    tokenizer = _t5_tokenizer() if is_t5 else _bart_tokenizer()
    if not is_t5:
        config = transformers.AutoConfig.for_model(
            architecture,
            pad_token_id=1,
            eos_token_id=2,
            decoder_start_token_id=2,
            vocab_size=len(tokenizer),
            d_model=48,
            encoder_layers=1,
            decoder_layers=2,
            encoder_attention_heads=4,
            decoder_attention_heads=4,
            encoder_ffn_dim=96,
            decoder_ffn_dim=96,
            max_position_embeddings=positions,
            init_std=0.1,
        )
    else:
        size = {"d_model": 48, "d_kv": 12, "d_ff": 96, "num_layers": 2}
        size |= {"num_heads": 4, "vocab_size": len(tokenizer), "decoder_start_token_id": 0}
        size |= {"tie_word_embeddings": False, "feed_forward_proj": "gated-gelu"}
        config = transformers.AutoConfig.for_model(architecture, **size)
        if architecture == "longt5":
            local = {"local_radius": 7, "global_block_size": 16}
            config = transformers.LongT5Config(
                encoder_attention_type="transient-global", **local, **size
            )
    network = transformers.AutoModelForSeq2SeqLM.from_config(config)
    if is_t5:  # a separate output layer, as flan-t5 and LongT5 have
        network.lm_head.weight = torch.nn.Parameter(torch.randn_like(network.lm_head.weight) / 8)
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def untrained(base, kind="parser"):
    model = load_base(str(base), kind, CPU, dropout=0)
    model.network.eval()
    model.manifest["growth"] = 3
    return model


def corpus(fault=None):
    """Return 75 records. With `fault` from 0 to 2, each has one wrong concept, in its own place."""
    records = []
    for n, (agent, verb, patient) in enumerate(itertools.product(ANIMALS, VERBS, ANIMALS)):
        negated = n % 4 == 0
        rest = "itself" if patient == agent else f"the {patient}"
        sentence = f"the {agent} {'not ' * negated}{verb} {rest}"
        words = [verb, agent, patient]
        if fault is not None:
            options = VERBS if fault == 0 else ANIMALS
            words[fault] = options[(options.index(words[fault]) + 1 + n % 2) % len(options)]
        target = "a" if patient == agent else f"(p / {words[2]})"
        graph = (
            f"(v / {words[0]}-01{' :polarity -' * negated} :ARG0 (a / {words[1]}) :ARG1 {target})"
        )
        records.append(f"# ::id toy.{n}\n# ::snt {sentence}\n{graph}\n\n")
    return "".join(records)


def gold_groups():
    return [Group([], record) for record in read_string(corpus())]


def quick(base, steps):
    """Return the settings that suit these models."""
    return {
        "base": str(base),
        "max_steps": steps,
        "batch_size": 16,
        "learning_rate": 0.005,
        "optimizer": "adamw",
        "schedule": "linear",
        "warmup_steps": 20,
        "dropout": 0.0,
    }


def recipe(base, steps, kind="parser"):
    return (PARSER if kind == "parser" else ENSEMBLER).changed(**quick(base, steps))


def options(base, steps, **changes):
    settings = quick(base, steps) | {"device": "cpu", "precision": "fp32"} | changes
    return [f"--{key.replace('_', '-')}={value}" for key, value in settings.items()]

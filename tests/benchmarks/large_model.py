"""Decode with a model of bart-large's shape, beside CTranslate2. Needs `pip install ctranslate2`.

Usage: python -m tests.benchmarks.large_model
facebook/bart-large-cnn writes no graphs, so both programs keep 3 beams for exactly 64 tokens.
"""

import json
import os
import resource
import sys
import tempfile
import time
from pathlib import Path

from amrtool.corpus.files import read
from tests.benchmarks.timing import header, output, row
from tests.support import DATA

MODEL, BEAMS, LENGTH, EVERY = "facebook/bart-large-cnn", 3, 64, 16


class FixedLength:
    """A grammar whose state is the number of tokens so far."""

    start = 0

    def __init__(self, end):
        self.end = end

    def after(self, state, token):
        return state + 1 if (token == self.end) == (state == LENGTH - 1) else "syntax"

    def needed(self, state):
        return LENGTH - state

    def written(self, tokens):
        return tokens


def load_amrtool(folder, tokenizer):
    from amrtool.models import checkpoint, device
    from amrtool.models.decode.beam import Strategy
    from amrtool.models.decode.search import Prompt, generate

    model = checkpoint.load_parser(f"{folder}/parser", device.choose_device("cpu"), to_decode=True)
    grammar = FixedLength(tokenizer.eos_token_id)
    return lambda sources: generate(model, [Prompt(s, LENGTH, grammar) for s in sources], Strategy(BEAMS))  # fmt: skip


def load_ctranslate2(folder, tokenizer):
    import ctranslate2

    translator = ctranslate2.Translator(
        f"{folder}/converted", intra_threads=os.cpu_count(), compute_type="int8"
    )
    lengths = {"min_decoding_length": LENGTH, "max_decoding_length": LENGTH}
    return lambda sources: translator.translate_batch(list(map(tokenizer.convert_ids_to_tokens, sources)), beam_size=BEAMS, max_batch_size=32, **lengths)  # fmt: skip


def measure(engine, folder):
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    records = list(read(DATA / "five-seeds/gold.amr"))[::EVERY]
    decode = {"amrtool": load_amrtool, "ctranslate2": load_ctranslate2}[engine](folder, tokenizer)
    began = time.perf_counter()
    decode([tokenizer.encode(record.sentence) for record in records])
    speed = len(records) / (time.perf_counter() - began)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    row(engine, len(records), f"{speed:.2f}", f"{peak:.1f} GB")


def prepare(folder):
    """amrtool takes the model for a parser of amrlib's."""
    import ctranslate2
    import transformers

    config = json.loads(Path(transformers.utils.cached_file(MODEL, "config.json")).read_bytes())
    config["task_specific_params"] = {"parse_amr": {"model_name_or_path": MODEL}}
    (parser := Path(folder, "parser")).mkdir()
    (parser / "config.json").write_text(json.dumps(config))
    (parser / "model.safetensors").symlink_to(transformers.utils.cached_file(MODEL, "model.safetensors"))  # fmt: skip
    ctranslate2.converters.TransformersConverter(MODEL).convert(f"{folder}/converted", quantization="int8")  # fmt: skip


def main():
    header("Program", "Sentences", "Sentences a second", "Peak memory")
    with tempfile.TemporaryDirectory() as folder:
        for step in ("prepare", "amrtool", "ctranslate2"):
            command = f"THP_MEM_ALLOC_ENABLE=1 python -m {__spec__.name} {step} {folder}"
            print(output(command), end="")


if __name__ == "__main__":
    if not sys.argv[1:]:
        main()
    elif sys.argv[1] == "prepare":
        prepare(sys.argv[2])
    else:
        measure(*sys.argv[1:])

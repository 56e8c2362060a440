"""The peers of `predict`: CTranslate2 in int8, and transformers' `generate` on sorted batches.

Usage: python -m tests.benchmarks.peer_decoders ctranslate2|generate PARSER CONVERTED BEAMS FILE
They share amrtool's linearization and length limit, and write graphs whose syntax is not restored.
"""

import json
import math
import os
import sys
from pathlib import Path

from amrtool.corpus.files import read
from amrtool.models.tokens.linearization import Linearizer

BATCH = 32


def ctranslate2_outputs(parser, converted, tokenizer, batches, beams):
    import ctranslate2

    translator = ctranslate2.Translator(
        converted, compute_type="int8", intra_threads=os.cpu_count()
    )
    for sources, limit in batches:
        pieces = list(map(tokenizer.convert_ids_to_tokens, sources))
        for result in translator.translate_batch(
            pieces, beam_size=beams, max_decoding_length=limit
        ):
            yield tokenizer.convert_tokens_to_ids(result.hypotheses[0])


def generate_outputs(parser, converted, tokenizer, batches, beams):
    import transformers

    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(parser)
    for sources, limit in batches:
        given = tokenizer.pad({"input_ids": sources}, return_tensors="pt")
        yield from network.generate(**given, num_beams=beams, max_length=limit).tolist()


def main(engine, parser, converted, beams, file):
    import transformers

    linearizer = Linearizer(transformers.AutoTokenizer.from_pretrained(parser))
    growth = json.loads(Path(parser, "amrtool.json").read_bytes())["growth"]
    records = list(read(file))
    sources = [linearizer.source(linearizer.sentence(record.sentence)) for record in records]
    order = sorted(range(len(records)), key=lambda index: -len(sources[index]))
    batches = ([sources[i] for i in order[at : at + BATCH]] for at in range(0, len(order), BATCH))
    limited = ((batch, min(1023, 32 + math.ceil(growth * len(batch[0])))) for batch in batches)
    outputs = ctranslate2_outputs if engine == "ctranslate2" else generate_outputs
    found = outputs(parser, converted, linearizer.tokenizer, limited, int(beams))
    for index, tokens in sorted(zip(order, found, strict=True)):
        print(f"# ::id {records[index].id}\n{linearizer.penman(tokens)}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])

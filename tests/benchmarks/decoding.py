"""Time and score `predict` beside CTranslate2 and `generate`. Needs `pip install ctranslate2`.

Usage: python -m tests.benchmarks.decoding PARSER [--every N] [--beams N...] [--only NAME...]
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from amrtool.corpus.files import read
from tests.benchmarks.timing import header, output, row, seconds
from tests.support import DATA, scores

PREDICT = "amrtool predict --model {parser} --beams {beams} {gold}"
PEER = "python -m tests.benchmarks.peer_decoders %s {parser} {converted} {beams} {gold}"
DECODERS = {
    "amrtool": PREDICT,
    "ctranslate2": PEER % "ctranslate2",
    "fp32": PREDICT + " --precision fp32",
    "unconstrained": PREDICT + " --precision fp32 --unconstrained",
    "generate": PEER % "generate",
}


def convert(parser, converted):
    """CTranslate2 wants a token for each row of the embeddings, and amrtool adds spare rows."""
    import ctranslate2
    import transformers

    copy = shutil.copytree(parser, converted.with_name("padded"))
    tokenizer = transformers.AutoTokenizer.from_pretrained(copy)
    spare = transformers.AutoConfig.from_pretrained(copy).vocab_size - len(tokenizer)
    tokenizer.add_tokens([f"<spare{number}>" for number in range(spare)])
    tokenizer.save_pretrained(copy)
    ctranslate2.converters.TransformersConverter(str(copy)).convert(
        str(converted), quantization="int8"
    )


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("parser")
    options.add_argument("--every", type=int, default=5, help="use every Nth sentence")
    options.add_argument("--beams", type=int, nargs="+", default=[1, 3, 5])
    options.add_argument("--only", nargs="+", choices=DECODERS, default=DECODERS)
    given = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        gold, parsed, converted = (Path(folder, name) for name in ("gold", "parsed", "converted"))
        some = list(read(DATA / "five-seeds/gold.amr"))[:: given.every]
        gold.write_text("".join(map(str, some)), "utf-8")
        if "ctranslate2" in given.only:
            convert(given.parser, converted)
        header("Decoder", "Beams", "Sentences", "Time", "Smatch")
        for beams in given.beams:
            for name in given.only:
                command = DECODERS[name].format(parser=given.parser, beams=beams, gold=gold, converted=converted)  # fmt: skip
                taken = seconds(f"{command} > {parsed}")
                repaired = output(f"amrtool check --fix --unsafe-fixes {parsed}")
                smatch = scores(gold, "--pair-by=id", stdin=repaired)[0]["smatch"]["f1"]
                row(name, beams, len(some), f"{taken:.1f} s", f"{smatch:.2f}")


if __name__ == "__main__":
    main()

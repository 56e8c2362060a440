"""Run every model command on a device with tiny models, and compare the results with the CPU's.

Usage: python -m tests.gpu_check [--device cuda|mps|cpu]. It needs no network.
"""

import argparse
import tempfile
import time
from pathlib import Path

import torch
import transformers

import amrtool
from amrtool.models import checkpoint
from amrtool.models.batching import mask_for, padded
from amrtool.models.device import choose_device
from tests.models import toy
from tests.support import shell, write

FLOOR = 97  # the Smatch of the device's graphs against the CPU's; rounding may change a few


def train(folder, device):
    def settings(base, steps):
        return " ".join(toy.options(base, steps, device=device, precision="auto"))

    base = toy.make_base("bart", folder / "base")
    write(folder / "gold.amr", toy.corpus())
    for fault in range(3):
        write(folder / f"preds{fault}.amr", toy.corpus(fault))
    for command in (
        f"train parser gold.amr --out parser {settings(base, 250)}",
        f"train denoiser gold.amr --out denoiser {settings(base, 5)}",
        f"train ensembler preds?.amr --gold gold.amr --out ensembler {settings(base, 250)}",
        f"predict-folds gold.amr --work-dir folds --folds 2 --rounds 1 {settings(base, 5)}",
    ):
        shell(f"amrtool {command}", cwd=folder)
        print("ran", command.split(" --")[0], flush=True)


def compare(folder, device):
    for command in (
        "predict gold.amr --model parser",
        "select preds?.amr gold.amr --model parser",
        "select preds?.amr gold.amr --model ensembler",
        "merge preds?.amr --model ensembler",
    ):
        found, wanted = (
            amrtool.read_string(shell(f"amrtool {command} {where}", cwd=folder).stdout)
            for where in (f"--device {device}", "--device cpu --precision fp32")
        )
        smatch = amrtool.score(found, gold=wanted).systems[0].smatch.f1
        print(f"{command}: Smatch {smatch:.2f} against the CPU", flush=True)
        if smatch < FLOOR:
            raise SystemExit(f"failed: that is under {FLOOR}")


def time_decoding(folder, device):
    sentences = [record.sentence for record in amrtool.read(folder / "gold.amr")] * 8
    parser, hardware = amrtool.Parser(folder / "parser", device=device), choose_device(device)
    model = checkpoint.load_parser(str(folder / "parser"), hardware)
    sources = [model.linearizer.source(model.linearizer.sentence(text)) for text in sentences]
    tokens = padded(sources, model.linearizer.pad, hardware.device)
    mask = mask_for(sources, hardware.device)
    settings = transformers.GenerationConfig(
        num_beams=3, max_new_tokens=40, decoder_start_token_id=model.start,
        eos_token_id=model.linearizer.end, pad_token_id=model.linearizer.pad,
    )  # fmt: skip
    for name, work in {
        "predict": lambda: parser.predict(sentences),
        "generate": lambda: model.network.generate(tokens, settings, attention_mask=mask).tolist(),
    }.items():
        with torch.inference_mode():
            work()  # the first call sets the device up
            began = time.perf_counter()
            work()
        print(f"{name}: {len(sentences) / (time.perf_counter() - began):.0f} sentences a second")


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--device", default="cuda")
    device = arguments.parse_args().device
    with tempfile.TemporaryDirectory() as name:
        for step in (train, compare, time_decoding):
            step(Path(name), device)

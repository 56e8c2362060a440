"""The peer of the model commands: plain transformers, in batches of 16 in file order.

Usage: python -m tests.benchmarks.plain_transformers train|avg|zero|merge MODEL FILE...
It shares amrtool's files, linearization, device and precision, and nothing else.
"""

import sys
import tempfile

import torch

from amrtool.checks.checker import Checker
from amrtool.corpus.files import read_all
from amrtool.ensemble.pool import CandidatePool
from amrtool.models import checkpoint
from amrtool.models.batching import mask_for, padded
from amrtool.models.device import choose_device
from amrtool.models.ensembler_input import ensembler_input
from amrtool.models.train.base import load_base
from amrtool.pairing import Pairing

BATCH, MAX_LENGTH = 16, 512


def batches(model, sources, graphs=None):
    device, linearizer = model.hardware.device, model.linearizer
    for start in range(0, len(sources), BATCH):
        part = sources[start : start + BATCH]
        batch = {
            "input_ids": padded(part, linearizer.pad, device),
            "attention_mask": mask_for(part, device),
        }
        if graphs:
            targets = [[*graph, linearizer.end] for graph in graphs[start : start + BATCH]]
            batch["labels"] = padded(targets, -100, device)
        yield batch


def source_of(model, sentence):
    return model.linearizer.source(model.linearizer.sentence(sentence))


def train(model, files):
    records = list(read_all(files))
    sources = [source_of(model, record.sentence) for record in records]
    graphs = [model.linearizer.graph(record.graph()) for record in records]
    network = model.network.to(model.hardware.device).train()
    optimizer = torch.optim.AdamW(network.parameters(), lr=1e-4, fused=True)
    for batch in batches(model, sources, graphs):
        with torch.autocast(network.device.type, torch.bfloat16, enabled=model.hardware.bf16):
            loss = network(**batch).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
    with tempfile.TemporaryDirectory() as folder:
        network.save_pretrained(folder)


def generate(model, sources):
    for batch in batches(model, sources):
        for tokens in model.network.generate(**batch, max_length=MAX_LENGTH):
            print(model.linearizer.penman(tokens.tolist()))


def score(model, sources, graphs):
    for batch in batches(model, sources, graphs):
        labels, logits = batch["labels"], model.network(**batch).logits.float()
        losses = torch.nn.functional.cross_entropy(
            logits.flatten(0, 1), labels.flatten(), reduction="none"
        )
        print((losses.view_as(labels).sum(1) / (labels >= 0).sum(1)).exp().tolist())


def main(task, name, *files):
    hardware = choose_device()
    if task == "train":
        return train(load_base(name, "parser", hardware, 0.15), files)
    load = checkpoint.load_parser if task == "avg" else checkpoint.load_ensembler
    model = load(name, hardware)
    torch.set_grad_enabled(False)
    pools = [CandidatePool(group, Checker()) for group in Pairing(files)]
    sources = [
        source_of(model, p.group.sentence) if task == "avg" else ensembler_input(model, p).source
        for p in pools
    ]
    if task == "merge":
        return generate(model, sources)
    pairs = [
        (source, model.linearizer.graph(candidate.graph))
        for source, pool in zip(sources, pools, strict=True)
        for candidate in pool.candidates.values()
    ]
    return score(model, *zip(*pairs, strict=True))


if __name__ == "__main__":
    main(*sys.argv[1:])

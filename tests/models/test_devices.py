"""Devices, memory and disks: real where they can be, and simulated where they cannot."""

import json
import logging
import os
import re
import resource
import shutil
import sys
from pathlib import Path

import pytest
import torch

from amrtool.checks.checker import Checker
from amrtool.corpus.files import read_string
from amrtool.corpus.group import Group
from amrtool.corpus.sentences import Sentence
from amrtool.ensemble.merge import Merger
from amrtool.errors import AmrToolError
from amrtool.models import checkpoint
from amrtool.models.batching import Batcher
from amrtool.models.decode.assemble import Assembler
from amrtool.models.decode.perplexity import perplexities
from amrtool.models.decode.predict import Predictor
from amrtool.models.device import Hardware, choose_device
from amrtool.models.train.arguments import trainer_arguments
from amrtool.models.train.folds import Folds
from amrtool.models.train.run import Run, train
from tests.models import toy
from tests.models.simulated import Accelerator
from tests.models.test_search import sources_and_graphs


@pytest.fixture
def two_cards(monkeypatch):
    """What torch says of a machine with two GPUs, of which the first is too old for bf16."""
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "set_device", lambda _: None)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda _: "simulated")
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda card: (7 + card.index, 0))


def quick_train(base, out, steps=1, hardware=toy.CPU, **run):
    train("parser", toy.gold_groups(), out, toy.recipe(base, steps), Run(hardware, **run))


def inference(model):
    sentences = [Sentence(text) for text in ("the cat", "the owl not see the hen")]
    parsed = Predictor(model, Checker(), keep_invalid=True).predict(sentences)
    groups = map(list, zip(*(read_string(toy.corpus(n))[:2] for n in range(2)), strict=True))
    merged = Assembler(Merger(Checker(), "assemble"), model).assemble(map(Group, groups))
    sources, graphs = sources_and_graphs(model, 3)
    found = perplexities(model, [(source, graphs) for source in sources])
    return [outcome.record.graph().concepts for outcome in (*parsed, *merged)], found


@pytest.mark.parametrize("device", ["cuda:0", "mps"])
@pytest.mark.parametrize("name", [*toy.ARCHITECTURES, "pegasus"])
def test_inference_on_a_simulated_device(two_cards, bases, tmp_path, name, device):
    quick_train(bases(name), tmp_path)
    graphs, found = inference(checkpoint.load_parser(str(tmp_path), toy.CPU))
    with Accelerator(device):
        hardware = Hardware(torch.device(device), "fp32", Batcher(4000))
        model = checkpoint.load_parser(str(tmp_path), hardware)
        assert model.network.device.type == hardware.device.type
        assert inference(model) == (graphs, [pytest.approx(each) for each in found])
        with pytest.raises(RuntimeError, match="same device"):
            model.network.lm_head(torch.ones(1, 48))


def test_inference_in_bf16(bases, tmp_path, architecture):
    quick_train(bases(architecture), tmp_path)
    exact, rounded = (
        inference(checkpoint.load_parser(str(tmp_path), toy.CPU.at(precision)))[1]
        for precision in ("fp32", "bf16")
    )
    assert rounded == [pytest.approx(each, rel=0.1) for each in exact]


def test_auto_passes_over_a_gpu_that_torch_cannot_use(two_cards, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("amrtool"), "propagate", True)
    with Accelerator("cuda:0", failure="no kernel image is available"):
        assert choose_device().device.type == "cpu"
        with pytest.raises(AmrToolError, match="torch cannot use cuda:1: no kernel image"):
            choose_device("cuda:1")
    assert "no kernel image is available; continuing without it" in caplog.text


def test_precision_and_card_follow_from_the_machine(two_cards, monkeypatch):
    with Accelerator("cuda:0"):
        assert [choose_device(name).bf16 for name in ("auto", "cuda:1")] == [False, True]
        with pytest.raises(AmrToolError, match="does not support"):
            choose_device("cuda:0", "bf16")
        monkeypatch.setenv("LOCAL_RANK", "1")
        assert choose_device("cuda").device == torch.device("cuda:1")
        with pytest.raises(AmrToolError, match="torchrun gives each process its GPU"):
            choose_device("cuda:0")
    assert "CUDA_VISIBLE_DEVICES" not in os.environ


def test_the_trainer_takes_the_chosen_card_alone(two_cards, tmp_path, monkeypatch):
    monkeypatch.setenv("ACCELERATE_TORCH_DEVICE", "cpu")  # so that it is put back
    hardware = Hardware(torch.device("cuda:1"), "fp32", Batcher(1))
    arguments = trainer_arguments(tmp_path, toy.recipe("base", 1), 1, hardware, None, False)
    assert (arguments.n_gpu, arguments.train_batch_size) == (1, 1)
    assert arguments.device == arguments.distributed_state.device == hardware.device


@pytest.mark.parametrize("device", ["cuda:63", "tpu"])
def test_an_absent_device_is_an_error(device):
    with pytest.raises(AmrToolError, match=f"--device {device}"):
        choose_device(device)


def test_running_out_of_memory_halves_the_batch_for_good():
    def work(batch):
        sizes.append(len(batch))
        torch.empty(2**60 if len(batch) > 3 or 99 in batch else 1, dtype=torch.uint8)
        return [-item for item in batch]

    batcher, items = Batcher(1000), [5, 1, 9, 3, 7, 2, 8, 4, 6]
    for most in 9, 3:
        sizes = []
        assert batcher.map(work, items, [1] * 9) == [-item for item in items]
        assert max(sizes) <= most
    with pytest.raises(AmrToolError, match="single input"):
        batcher.map(work, [1, 99], [1, 99])


@pytest.mark.parametrize("device", ["cuda:0", "mps"])
def test_a_full_device(two_cards, bases, tmp_path, device):
    quick_train(bases("bart"), tmp_path)
    hardware = Hardware(torch.device(device), "fp32", Batcher(10**6))
    with Accelerator(device, room=100), pytest.raises(AmrToolError, match="no room for this model"):
        checkpoint.load_parser(str(tmp_path), hardware)
    with Accelerator(device, room=100_000):
        model = checkpoint.load_parser(str(tmp_path), hardware)
        questions = [(s, [g]) for s, g in zip(*sources_and_graphs(model, 30), strict=True)]
        assert len(perplexities(model, questions)) == 30
    assert hardware.batcher.tokens < 10**6


class Interrupted(Exception):
    pass


def interrupt_at_five(step, *_):
    if step == 5:
        raise Interrupted


def test_a_resumed_run_keeps_its_precision(bases, tmp_path):
    out, automatic = tmp_path / "out", toy.CPU.at("auto")
    begun, other = ("fp32", "bf16") if automatic.bf16 else ("bf16", "fp32")
    with pytest.raises(Interrupted):
        quick_train(
            bases("bart"), out, 6, toy.CPU.at(begun), save_steps=4, on_step=interrupt_at_five
        )
    with pytest.raises(AmrToolError, match=f"give --precision {begun}"):
        quick_train(bases("bart"), out, 6, toy.CPU.at(other))
    quick_train(bases("bart"), out, 6, automatic)
    assert json.loads((out / "amrtool.json").read_text())["precision"] == begun


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_file_is_removed_while_it_is_open_or_mapped(bases, tmp_path, monkeypatch):
    """NFS cannot remove such a file, and so not its folder."""
    in_use, removed, remove = [], [], shutil.rmtree

    def watched(folder, **options):
        opened = "\n".join(os.path.realpath(link) for link in Path("/proc/self/fd").iterdir())
        pattern = re.escape(f"{folder}/") + ".*"
        in_use.extend(re.findall(pattern, opened + "\n" + Path("/proc/self/maps").read_text()))
        removed.append(Path(folder).name)
        remove(folder, **options)

    monkeypatch.setattr(shutil, "rmtree", watched)
    out = tmp_path / "out"
    with pytest.raises(Interrupted):
        quick_train(bases("bart"), out, 9, save_steps=2, on_step=interrupt_at_five)
    quick_train(bases("bart"), out, 9, save_steps=2)
    quick_train(out, out, overwrite=True)
    gold, recipe = read_string(toy.corpus())[:6], toy.recipe(bases("bart"), 1)
    Folds(gold, tmp_path / "folds", 2, 1, recipe, 1, False, Checker()).complete(
        [(1, 1)], Run(toy.CPU)
    )
    assert {"out.partial", "checkpoint-4", "1.1.parser"} <= set(removed)
    assert not in_use


@pytest.mark.skipif(not os.path.ismount("/proc"), reason="needs a mount point")
def test_a_mount_point_is_refused_before_training():
    with pytest.raises(AmrToolError, match="is a mount point"):
        quick_train("no base is loaded", Path("/proc"))


@pytest.mark.parametrize("save_steps", [1, None])
def test_a_full_disk_is_a_message(bases, tmp_path, save_steps):
    base, limits = bases("bart"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, limits[1]))
    try:
        with pytest.raises(AmrToolError, match="is the disk full"):
            quick_train(base, tmp_path / "out", 2, save_steps=save_steps)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not os.listdir(tmp_path)

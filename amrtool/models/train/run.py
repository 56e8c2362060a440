"""The one training path, for all three kinds of model, on transformers' trainer."""

import logging
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers

from amrtool.corpus.group import Group
from amrtool.errors import AmrToolError
from amrtool.metrics.scoring import gold_graph
from amrtool.models.batching import IGNORED, is_out_of_memory
from amrtool.models.device import Hardware
from amrtool.models.model import Kind, Model
from amrtool.models.train import saving
from amrtool.models.train.arguments import trainer_arguments
from amrtool.models.train.base import load_base
from amrtool.models.train.batches import Batches
from amrtool.models.train.callback import STATE, CheckpointCallback
from amrtool.models.train.examples import examples_of
from amrtool.models.train.recipe import Recipe
from amrtool.models.train.workspace import claim, fingerprint, occupied

_log = logging.getLogger(__name__)


class Run(NamedTuple):
    """The settings that are no part of a recipe. `on_step` takes step, steps and recent loss."""

    hardware: Hardware
    save_steps: int | None = None
    checkpointing: bool = False
    on_step: Callable[[int, int, float], None] | None = None
    overwrite: bool = False


def train(
    kind: Kind,
    groups: Iterable[Group],
    out: Path,
    recipe: Recipe,
    run: Run,
    dev: Sequence[Group] = (),
) -> None:
    """Train a model and put it in `out`. Work in progress stands in `OUT.partial`, and resumes."""
    out = out.resolve()
    saving.require_room(out, run.overwrite)
    for group in dev:  # fail now, not at the first save
        assert group.gold
        gold_graph(group.gold)
    transformers.set_seed(recipe.seed)
    model = load_base(recipe.base, kind, run.hardware, recipe.dropout)
    examples = examples_of(groups, model)
    processes = int(os.environ.get("WORLD_SIZE", 1))
    batches = Batches(examples, model, recipe, processes)

    work = out.with_name(out.name + ".partial")
    data = {"data": fingerprint(examples), "dev": fingerprint(g.gold and g.gold.text for g in dev)}
    settings = {"kind": kind, **recipe._asdict(), **data, "processes": processes}
    model = model._replace(hardware=_claim(work, settings, run.hardware))
    model.hardware.announce()
    model.manifest.update(
        with_vote=recipe.with_vote,
        training=recipe._asdict(),
        precision=model.hardware.precision,
        writes_wiki=any(model.linearizer.ids[":wiki"] in example.graph for example in examples),
        growth=max(len(e.graph) / len(model.linearizer.source(e.sentence)) for e in examples),
    )
    is_first = os.environ.get("RANK", "0") == "0"
    with (
        occupied(work, worth_keeping=(STATE, "model-*/amrtool.json")) if is_first else nullcontext()
    ):
        if written := _fit(model, batches, work, recipe, run, dev):
            saving.install(written, out, run.overwrite)
            _log.info(f"saved the {kind} in {out}")
    if torch.distributed.is_initialized():
        torch.distributed.barrier()


def _claim(work: Path, settings: dict[str, Any], hardware: Hardware) -> Hardware:
    """Under `auto`, a resumed run and every other process take the precision that was stored."""
    own = "bf16" if hardware.bf16 else "fp32"
    stored = claim(work, "run.json", settings, precision=own).get("precision", own)
    if hardware.precision not in ("auto", stored):
        raise AmrToolError(f"{work}: holds work begun in {stored}; give --precision {stored}")
    return hardware.at(stored)


def _fit(
    model: Model, batches: Batches, work: Path, recipe: Recipe, run: Run, dev: Sequence[Group]
) -> Path | None:
    """Train to the end. The first process returns the folder of the model to keep."""
    callback = CheckpointCallback(model, work, dev, run.on_step)
    done, steps = callback.state["step"], batches.steps
    _log.info(
        f"resuming at step {done:,} of {steps:,}" if done else f"training for {steps:,} steps"
    )
    try:
        trainer = transformers.Trainer(
            model.network,
            trainer_arguments(
                work, recipe, steps, model.hardware, run.save_steps, run.checkpointing
            ),
            data_collator=batches.collate,
            train_dataset=batches,
            compute_loss_func=_loss,
            callbacks=[callback],
        )
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.train(str(work / f"checkpoint-{done}") if done else None)
        return callback.final(steps) if trainer.is_world_process_zero() else None
    except Exception as error:
        if is_out_of_memory(error):
            raise AmrToolError(
                "out of memory; give a smaller batch and more --accumulate, or --checkpointing"
            ) from None
        if callback.is_saving:  # torch, safetensors and tokenizers each raise their own
            raise saving.cannot_save(work, error) from None
        raise


def _loss(outputs: Any, labels: torch.Tensor, num_items_in_batch: torch.Tensor) -> torch.Tensor:
    """Every token of a step weighs the same, however the step is split into batches."""
    logits = outputs.logits.flatten(0, 1).float()
    total = torch.nn.functional.cross_entropy(
        logits, labels.flatten(), ignore_index=IGNORED, reduction="sum"
    )
    return total / num_items_in_batch

"""The one training path, for all three kinds of model, on transformers' trainer."""

import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from filelock import FileLock, Timeout

from amrtool.corpus.pairing import Group
from amrtool.corpus.writing import atomic_text
from amrtool.errors import AmrToolError
from amrtool.metrics.scoring import gold_graph
from amrtool.models import checkpoint
from amrtool.models.checkpoint import Kind, Model
from amrtool.models.device import Hardware, is_out_of_memory
from amrtool.models.train.batches import IGNORED, Batches
from amrtool.models.train.examples import examples_of
from amrtool.models.train.recipe import Recipe
from amrtool.models.train.validation import dev_smatch
from amrtool.models.train.workspace import claim, fingerprint

_STATE = "state.json"  # the last whole save, and the best model so far
_SCHEDULES = {
    "constant": "constant_with_warmup",
    "inverse-sqrt": "inverse_sqrt",
    "linear": "linear",
}
_OPTIMIZERS = {"adamw": "adamw_torch_fused", "adafactor": "adafactor"}

_log = logging.getLogger(__name__)


class Run(NamedTuple):
    """What does not change the trained weights. `on_step` takes step, steps and recent loss."""

    hardware: Hardware
    save_steps: int | None = None
    checkpointing: bool = False
    on_step: Callable[[int, int, float], None] | None = None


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
    checkpoint.check_writable(out)
    for group in dev:  # fail now, not at the first save
        assert group.gold
        gold_graph(group.gold)
    transformers.set_seed(recipe.seed)
    model = checkpoint.load_base(recipe.base, kind, run.hardware, recipe.dropout)
    model.manifest.update(with_vote=recipe.with_vote, training=recipe._asdict())
    examples = examples_of(groups, model)
    model.manifest["growth"] = max(
        len(e.graph) / len(model.linearizer.source(e.sentence)) for e in examples
    )
    processes = int(os.environ.get("WORLD_SIZE", 1))
    batches = Batches(examples, model, recipe, processes)

    work = out.with_name(out.name + ".partial")
    data = {"data": fingerprint(examples), "dev": fingerprint(g.gold and g.gold.text for g in dev)}
    claim(work, "run.json", {"kind": kind, **recipe._asdict(), **data, "processes": processes})
    keeper = _Keeper(model, work, dev, run.on_step)
    trainer = transformers.Trainer(
        model.network,
        _arguments(work, recipe, run, batches.steps),
        data_collator=batches.collate,
        train_dataset=batches,
        compute_loss_func=_loss,
        callbacks=[keeper],
    )
    trainer.remove_callback(transformers.PrinterCallback)
    with ExitStack() as stack:
        if trainer.is_world_process_zero():
            try:
                stack.enter_context(FileLock(work / "lock", timeout=0))
            except Timeout:
                raise AmrToolError(f"{work}: another run is training this model") from None
        done = keeper.state["step"]
        _log.info(
            f"resuming at step {done:,} of {batches.steps:,}"
            if done
            else f"training for {batches.steps:,} steps"
        )
        try:
            trainer.train(str(work / f"checkpoint-{done}") if done else None)
        except BaseException as error:
            if trainer.is_world_process_zero() and not (work / _STATE).exists():
                shutil.rmtree(work)  # there is nothing to resume
            if isinstance(error, RuntimeError) and is_out_of_memory(error):
                raise AmrToolError(
                    "out of memory; give a smaller batch and more --accumulate, or --checkpointing"
                ) from None
            raise
        if trainer.is_world_process_zero():
            checkpoint.install(keeper.final(batches.steps), out)
            shutil.rmtree(work)
            _log.info(f"saved the {kind} in {out}")
    trainer.accelerator.wait_for_everyone()


def _loss(outputs: Any, labels: torch.Tensor, num_items_in_batch: torch.Tensor) -> torch.Tensor:
    """Every token of a step weighs the same, however the step is split into batches."""
    logits = outputs.logits.flatten(0, 1).float()
    total = torch.nn.functional.cross_entropy(
        logits, labels.flatten(), ignore_index=IGNORED, reduction="sum"
    )
    return total / num_items_in_batch


def _arguments(work: Path, recipe: Recipe, run: Run, steps: int) -> Any:
    device = run.hardware.device
    alone = "WORLD_SIZE" not in os.environ
    return transformers.TrainingArguments(
        output_dir=str(work),
        max_steps=steps,
        per_device_train_batch_size=1,  # an item is a whole batch
        train_sampling_strategy="sequential",
        gradient_accumulation_steps=recipe.accumulate,
        gradient_checkpointing=run.checkpointing or None,  # False would draw a warning
        optim=_OPTIMIZERS[recipe.optimizer],
        learning_rate=recipe.learning_rate,
        lr_scheduler_type=_SCHEDULES[recipe.schedule],
        warmup_steps=min(recipe.warmup_steps, steps // 10 + 1),
        weight_decay=recipe.weight_decay,
        seed=recipe.seed,
        use_cpu=device.type == "cpu",
        bf16=run.hardware.bf16,
        ddp_backend=None if alone or device.type == "cuda" else "gloo",
        ddp_find_unused_parameters=False,
        save_steps=run.save_steps or max(100, min(1000, steps // 5)),
        logging_steps=max(1, min(10, steps // 100)),
        logging_nan_inf_filter=False,
        disable_tqdm=True,
        report_to="none",
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        log_level="error",
    )


class _Keeper(transformers.TrainerCallback):  # type: ignore[misc]
    """Reports progress, marks each save once it is whole, and keeps the best model."""

    def __init__(
        self,
        model: Model,
        work: Path,
        dev: Sequence[Group],
        on_step: Callable[[int, int, float], None] | None,
    ) -> None:
        self._model, self._work, self._dev, self._on_step = model, work, dev, on_step
        self.state: dict[str, Any] = {"step": 0, "best_step": None, "best_smatch": -1}
        if (work / _STATE).exists():
            self.state = json.loads((work / _STATE).read_bytes())

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        if "loss" in logs and not logs["loss"] < float("inf"):
            raise AmrToolError(f"the loss is {logs['loss']}; train with a lower --learning-rate")
        if "loss" in logs and self._on_step and state.is_world_process_zero:
            self._on_step(state.global_step, state.max_steps, logs["loss"])

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.global_step >= state.max_steps:
            control.should_save = False  # only the weights are wanted now

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if torch.distributed.is_initialized():
            torch.distributed.barrier()  # each process saves its own random state
        if state.is_world_process_zero:
            self._evaluate(state.global_step)
            self.state["step"] = state.global_step
            with atomic_text(self._work / _STATE) as stream:
                json.dump(self.state, stream)
            current = (f"checkpoint-{state.global_step}", f"model-{self.state['best_step']}")
            for folder in self._work.iterdir():
                if folder.is_dir() and folder.name not in current:
                    shutil.rmtree(folder)

    def _evaluate(self, step: int) -> None:
        if self._dev:
            smatch = dev_smatch(self._model, self._dev)
            _log.info(f"step {step:,}: Smatch {smatch:.2f} on the development set")
            if smatch >= self.state["best_smatch"]:
                self.state.update(best_step=step, best_smatch=smatch)
                self._model.manifest.update(step=step, dev_smatch=smatch)
                checkpoint.write(self._model, self._work / f"model-{step}")

    def final(self, step: int) -> Path:
        """Return the folder of the model to keep: the best, or else the last."""
        self._evaluate(step)
        if not self._dev:
            self._model.manifest.update(step=step)
            checkpoint.write(self._model, self._work / f"model-{step}")
        return self._work / f"model-{self.state['best_step'] or step}"

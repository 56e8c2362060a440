"""What happens between the steps of a training run."""

import json
import logging
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from amrtool.corpus.group import Group
from amrtool.corpus.writing import atomic_text
from amrtool.errors import AmrToolError
from amrtool.models.model import Model
from amrtool.models.train import saving
from amrtool.models.train.validation import dev_smatch

STATE = "state.json"  # the last whole save, and the best model so far

_log = logging.getLogger(__name__)


class CheckpointCallback(transformers.TrainerCallback):  # type: ignore[misc]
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
        self.is_saving = False
        if (work / STATE).exists():
            self.state = json.loads((work / STATE).read_bytes())

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        if "loss" in logs and not logs["loss"] < float("inf"):
            raise AmrToolError(f"the loss is {logs['loss']}; train with a lower --learning-rate")
        if "loss" in logs and self._on_step and state.is_world_process_zero:
            self._on_step(state.global_step, state.max_steps, logs["loss"])

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.global_step >= state.max_steps:
            control.should_save = False  # only the weights are wanted now
        self.is_saving = control.should_save

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.is_saving = False
        if torch.distributed.is_initialized():
            torch.distributed.barrier()  # each process saves its own random state
        if state.is_world_process_zero:
            self._evaluate(state.global_step)
            self.state["step"] = state.global_step
            with atomic_text(self._work / STATE) as stream:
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
                self._write(step)

    def _write(self, step: int) -> None:
        self.is_saving = True
        saving.write(self._model, self._work / f"model-{step}")
        self.is_saving = False

    def final(self, step: int) -> Path:
        """Return the folder of the model to keep: the best, or else the last."""
        self._evaluate(step)
        if not self._dev:
            self._model.manifest.update(step=step)
            self._write(step)
        return self._work / f"model-{self.state['best_step'] or step}"

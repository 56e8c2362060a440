"""A recipe, as the arguments of transformers' trainer."""

import os
from pathlib import Path
from typing import Any

import torch
import transformers

from amrtool.models.device import Hardware
from amrtool.models.train.recipe import Recipe

_SCHEDULES = {
    "constant": "constant_with_warmup",
    "inverse-sqrt": "inverse_sqrt",
    "linear": "linear",
}
_OPTIMIZERS = {"adamw": "adamw_torch_fused", "adafactor": "adafactor"}


class _OnOneDevice(transformers.TrainingArguments):  # type: ignore[misc]
    """Outside torchrun, the trainer would take the first GPU and spread over all that it sees."""

    @property
    def n_gpu(self) -> int:
        return min(1, int(super().n_gpu))

    @property
    def device(self) -> torch.device:
        theirs: torch.device = super().device
        return torch.device(os.environ.get("ACCELERATE_TORCH_DEVICE", theirs))


def trainer_arguments(
    work: Path,
    recipe: Recipe,
    steps: int,
    hardware: Hardware,
    save_steps: int | None,
    checkpointing: bool,
) -> Any:
    device, alone = hardware.device, "WORLD_SIZE" not in os.environ
    os.environ["ACCELERATE_TORCH_DEVICE"] = str(device)  # where accelerate puts model and batches
    arguments = _OnOneDevice(
        output_dir=str(work),
        max_steps=steps,
        per_device_train_batch_size=1,  # an item is a whole batch
        train_sampling_strategy="sequential",
        gradient_accumulation_steps=recipe.accumulate,
        gradient_checkpointing=checkpointing or None,  # False would draw a warning
        optim=_OPTIMIZERS[recipe.optimizer],
        learning_rate=recipe.learning_rate,
        lr_scheduler_type=_SCHEDULES[recipe.schedule],
        warmup_steps=min(recipe.warmup_steps, steps // 10 + 1),
        weight_decay=recipe.weight_decay,
        seed=recipe.seed,
        use_cpu=device.type == "cpu",
        bf16=hardware.bf16,
        ddp_backend=None if alone or device.type == "cuda" else "gloo",
        ddp_find_unused_parameters=True,  # LongT5 uses no global attention on short sources
        save_steps=save_steps or max(100, min(1000, steps // 5)),
        logging_steps=max(1, min(10, steps // 100)),
        logging_nan_inf_filter=False,
        disable_tqdm=True,
        report_to="none",
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        log_level="error",
    )
    if device.type == "cuda":
        torch.cuda.set_device(device)  # the arguments have made the first GPU current
    return arguments

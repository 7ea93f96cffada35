"""Running a step of tuning on several GPUs, through accelerate with DeepSpeed ZeRO-2."""

import os
import subprocess
import sys
from collections.abc import Sequence
from typing import NamedTuple, Self

from rxnsdk.errors import Error, InputError
from rxnsdk.extras import require
from rxnsdk.prediction.tuning.settings import Settings


class TuningFailed(Error):
    """A step of tuning ended early. What was done before it is kept."""


class Place(NamedTuple):
    """Where this process stands among those that accelerate started on the machine."""

    rank: int
    processes: int

    @classmethod
    def here(cls) -> Self:
        """Read it from the environment; a plain process is the only one."""
        return cls(int(os.environ.get("RANK", "0")), int(os.environ.get("WORLD_SIZE", "1")))


def check_gpus(gpus: int, settings: Settings) -> None:
    """Refuse, before any work is done, more GPUs than the machine can use."""
    if gpus < 1:
        raise InputError("--gpus must be 1 or more; with no GPU, tuning runs on the processor.")
    if settings.batch_size % gpus:
        raise InputError(f"--batch-size {settings.batch_size} does not divide among {gpus} GPUs.")
    if gpus > 1:
        present = require("torch", extra="tune").cuda.device_count()
        if present < gpus:
            raise InputError(f"--gpus {gpus} was asked for, and PyTorch sees {present}.")
        require("deepspeed", extra="gpu")


def accelerate_command(step: Sequence[str], gpus: int, settings: Settings) -> list[str]:
    """Return the command that runs one step of `rxnsdk.prediction.tuning.worker`."""
    return [
        *(sys.executable, "-m", "accelerate.commands.launch"),
        *("--use_deepspeed", "--zero_stage", "2"),
        *("--gradient_accumulation_steps", str(settings.batch_size // gpus)),
        *("--num_machines", "1", "--num_processes", str(gpus)),
        *("--mixed_precision", "bf16" if settings.dtype == "bfloat16" else "no"),
        *("--dynamo_backend", "no", "--main_process_ip", "127.0.0.1"),
        *("--module", "rxnsdk.prediction.tuning.worker", *step),
    ]


def launch(step: Sequence[str], gpus: int, settings: Settings) -> None:
    """Run the step in new processes: DeepSpeed sets up one trainer in each."""
    command = accelerate_command(step, gpus, settings)
    if status := subprocess.run(command, stdout=sys.__stderr__, check=False).returncode:
        raise TuningFailed(
            f"accelerate ended with status {status}; its message is above. "
            "Run the same command again to resume."
        )

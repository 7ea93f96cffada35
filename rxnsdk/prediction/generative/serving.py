"""Handing a tuned adapter to a server: vLLM as it is, others as one merged model."""

import os
import shlex
import shutil
import sysconfig
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from rxnsdk.errors import InputError, MissingExtra
from rxnsdk.prediction.generative.card import Card, find_adapter
from rxnsdk.prediction.generative.local import load_model, load_tokenizer

_VLLM_RANKS = (16, 32, 64, 128, 256, 320, 512)


@dataclass(frozen=True)
class ServedAdapter:
    """An adapter, checked against the base model that it will be served on."""

    folder: Path
    card: Card
    base_model: str

    @classmethod
    def find(cls, folder: str | Path, *, base_model: str | None = None) -> Self:
        adapter = find_adapter(folder)
        card = Card.load(adapter)
        card.check_version()
        card.check_base(base_model or card.base_model)
        return cls(adapter.resolve(), card, base_model or card.base_model)

    def vllm_command(self, *, host: str, port: int, gpus: int, options: str = "") -> list[str]:
        """The arguments of `vllm serve`, the program's name first."""
        if not 0 < port < 65536 or gpus < 1:
            raise InputError("--port must be from 1 to 65535, and --gpus 1 or more.")
        try:
            more = shlex.split(options)
        except ValueError as error:
            raise InputError(f"--vllm-options cannot be read: {error}.") from None
        rank = next(rank for rank in _VLLM_RANKS if rank >= self.card.lora_rank)
        return [
            *("vllm", "serve", self.base_model, "--enable-lora"),
            *("--lora-modules", f"{self.card.served_name}={self.folder}"),
            *("--max-lora-rank", str(rank)),
            # Otherwise the base model's own sampling defaults would join the paper's.
            *("--generation-config", "vllm"),
            *("--tensor-parallel-size", str(gpus), "--host", host, "--port", str(port), *more),
        ]

    def merge(self, target: str | Path) -> None:
        """Write the base model with the adapter folded in, whole or not at all."""
        target = Path(target)
        if target.exists():
            raise InputError(f"{target} exists. Name a new folder for the merged model.")
        model = load_model(self.base_model, self.folder).merge_and_unload()
        try:
            with tempfile.TemporaryDirectory(dir=target.parent, prefix=".merging-") as scratch:
                partial = Path(scratch) / "model"
                model.save_pretrained(partial)
                load_tokenizer(self.base_model).save_pretrained(partial)
                partial.rename(target)
        except OSError as error:
            raise InputError(f"Cannot write {target}: {error.strerror}.") from None


def find_vllm() -> str:
    """The vllm program of this environment, or else of PATH."""
    places = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    if program := shutil.which("vllm", path=places):
        return program
    raise MissingExtra(
        "Serving needs vLLM, of the 'gpu' extra. In your clone of rxnsdk, run: "
        'pip install ".[gpu]". To start it on another machine, use --print.'
    )

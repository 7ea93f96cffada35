"""The two training stages, on trl: in-context tuning, then structure preference alignment."""

from pathlib import Path
from typing import Any

from rxnsdk.extras import require
from rxnsdk.prediction.generative.local import load_model, load_tokenizer
from rxnsdk.prediction.tuning.launch import Place
from rxnsdk.prediction.tuning.workspace import Stage, Workspace


def tune_in_context(workspace: Workspace) -> None:
    """Stage 1: fit a LoRA adapter to the answers; the prompts carry no loss."""
    trl, peft = require("trl", extra="tune"), require("peft", extra="tune")
    settings = workspace.run().settings
    rows = [
        {"prompt": row.prompt, "completion": _reply(row.answer)} for row in workspace.rows("train")
    ]
    require("transformers", extra="tune").set_seed(settings.seed)
    trainer = trl.SFTTrainer(
        model=load_model(settings.base_model, dtype=settings.dtype),
        processing_class=load_tokenizer(settings.base_model),
        train_dataset=_dataset(rows),
        peft_config=peft.LoraConfig(
            task_type="CAUSAL_LM",
            r=settings.lora_rank,
            lora_alpha=2 * settings.lora_rank,
            target_modules="all-linear",
        ),
        args=trl.SFTConfig(
            completion_only_loss=True,
            learning_rate=settings.learning_rate,
            num_train_epochs=settings.epochs,
            **_shared_arguments(workspace, "stage1"),
        ),
    )
    _train(trainer, workspace, "stage1")


def align_structure(workspace: Workspace) -> None:
    """Stage 2: DPO, against a frozen copy of stage 1's adapter that trl makes."""
    trl = require("trl", extra="tune")
    settings = workspace.run().settings
    rows = [
        {"prompt": row.prompt, "chosen": _reply(row.answer), "rejected": _reply(row.rejected or "")}
        for row in workspace.rows("pairs")
    ]
    trainer = trl.DPOTrainer(
        model=load_model(
            settings.base_model, workspace.adapter("stage1"), dtype=settings.dtype, trainable=True
        ),
        processing_class=load_tokenizer(settings.base_model),
        train_dataset=_dataset(rows),
        args=trl.DPOConfig(
            beta=settings.beta,
            learning_rate=settings.dpo_learning_rate,
            num_train_epochs=settings.dpo_epochs,
            **_shared_arguments(workspace, "stage2"),
        ),
    )
    _train(trainer, workspace, "stage2")


def _reply(text: str) -> list[dict[str, str]]:
    return [{"role": "assistant", "content": text}]


def _dataset(rows: list[dict[str, Any]]) -> Any:
    datasets = require("datasets", extra="tune")
    datasets.disable_progress_bars()
    return datasets.Dataset.from_list(rows)


def _shared_arguments(workspace: Workspace, stage: Stage) -> dict[str, Any]:
    settings = workspace.run().settings
    on_gpu = require("torch", extra="tune").cuda.is_available()
    return {
        "output_dir": str(workspace.checkpoints(stage)),
        # Rows were measured beforehand; trl would cut or drop long ones without a word.
        "max_length": None,
        "per_device_train_batch_size": 1,
        "gradient_accumulation_steps": settings.batch_size // Place.here().processes,
        "lr_scheduler_type": "cosine",
        "bf16": settings.dtype == "bfloat16",
        "use_cpu": not on_gpu,
        "activation_checkpointing": on_gpu,
        "save_steps": settings.save_every,
        "save_total_limit": 2,
        "logging_steps": min(10, settings.save_every),
        "report_to": "none",
        "seed": settings.seed,
    }


def last_checkpoint(folder: Path) -> Path | None:
    """Return the newest whole checkpoint: the trainer writes its state file last."""
    whole = [state.parent for state in folder.glob("checkpoint-*/trainer_state.json")]
    return max(whole, key=lambda path: int(path.name.rpartition("-")[2]), default=None)


def _train(trainer: Any, workspace: Workspace, stage: Stage) -> None:
    checkpoint = last_checkpoint(workspace.checkpoints(stage))
    trainer.train(resume_from_checkpoint=checkpoint and str(checkpoint))
    if trainer.accelerator.is_main_process:
        # The adapter's folder marks the stage as done, so it appears only when whole.
        partial = workspace.checkpoints(stage) / "adapter"
        model = trainer.accelerator.unwrap_model(trainer.model)
        model.save_pretrained(str(partial), selected_adapters=["default"])
        workspace.run().card().save(partial)
        partial.rename(workspace.adapter(stage))

"""The steps of tuning that need the model. accelerate runs this module once on each GPU."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import cast

from rxnsdk.prediction.generative.local import LocalModel
from rxnsdk.prediction.tuning.launch import Place
from rxnsdk.prediction.tuning.training import align_structure, tune_in_context
from rxnsdk.prediction.tuning.workspace import Attempt, RowSet, Stage, Workspace
from rxnsdk.progress import track

_BATCH_ROWS = 8


def run_step(step: Sequence[str]) -> None:
    """Do ``FOLDER STAGE train``, or ``FOLDER STAGE ROWS`` to answer that set of rows."""
    folder, stage, job = step
    workspace = Workspace(Path(folder))
    with redirect_stdout(sys.stderr):  # The trainer prints its progress.
        if job != "train":
            _answer(workspace, cast(Stage, stage), cast(RowSet, job))
        elif stage == "stage1":
            tune_in_context(workspace)
        else:
            align_structure(workspace)


def _answer(workspace: Workspace, stage: Stage, name: RowSet) -> None:
    settings, place = workspace.run().settings, Place.here()
    rows, done = workspace.rows(name), workspace.attempts(stage, name)
    share = range(0, len(rows), _BATCH_ROWS)[place.rank :: place.processes]
    starts = [start for start in share if start not in done]
    if not starts:
        return
    adapter = None if stage == "base" else workspace.adapter(stage)
    model = LocalModel(settings.base_model, adapter, dtype=settings.dtype, gpu=place.rank)
    for start in track(starts, f"{stage}: answering {name}"):
        batch = rows[start : start + _BATCH_ROWS]
        answers = model.answer(
            [row.prompt for row in batch],
            seed=settings.seed + start,
            max_tokens=settings.max_answer_tokens,
        )
        attempts = []
        for number, (row, (text, finished)) in enumerate(zip(batch, answers, strict=True), start):
            loss, tokens = model.loss(row.prompt, row.answer) if name == "held-out" else (0.0, 0)
            attempts.append(
                Attempt(row=number, text=text, finished=finished, loss=loss, tokens=tokens)
            )
        workspace.save_attempts(stage, name, attempts)


if __name__ == "__main__":
    run_step(sys.argv[1:])

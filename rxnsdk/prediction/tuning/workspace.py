"""The folder of a tuning run. Every step leaves its result there, so a run can resume."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from rxnsdk.errors import InputError, explain
from rxnsdk.files import atomic_path
from rxnsdk.prediction.generative.card import Card, read_json
from rxnsdk.prediction.generative.prompts import Messages, Task
from rxnsdk.prediction.generative.structure import missing_parts
from rxnsdk.prediction.tuning.settings import Settings

Stage = Literal["base", "stage1", "stage2"]
RowSet = Literal["train", "held-out", "samples", "pairs"]
Stored = TypeVar("Stored", bound=BaseModel)


class Row(BaseModel):
    """One prompt with its reference answer."""

    id: str
    task: Task
    prompt: Messages
    answer: str
    reactants: dict[str, str]
    examples: list[str]
    rejected: str | None = None

    def is_well_formed(self, text: str) -> bool:
        """Say whether a text for this row passes the structure discriminator."""
        return not missing_parts(text, task=self.task, reactants=self.reactants)


class Attempt(BaseModel):
    """What a model wrote for a row; on held-out rows, also its loss on the reference."""

    row: int
    text: str
    finished: bool
    loss: float = 0.0
    tokens: int = 0


class Run(BaseModel):
    """What a run was started with, and the ids of the rows that it left out, by reason."""

    schema_version: int = 1
    settings: Settings
    library: str
    fingerprint: str
    prompt_version: int
    left_out: dict[str, list[str]] = {}

    def card(self) -> Card:
        """What its adapters must be used with."""
        kept = {"task", "k", "base_model", "lora_rank", "dtype", "max_answer_tokens"}
        return Card(
            fingerprint=self.fingerprint,
            prompt_version=self.prompt_version,
            **self.settings.model_dump(include=kept),
        )


@dataclass(frozen=True)
class Workspace:
    """The paths of a run, and the rows and attempts stored at them."""

    folder: Path

    @property
    def run_file(self) -> Path:
        """Written once the rows are."""
        return self.folder / "run.json"

    def claim(self) -> None:
        """Make the folder, unless it holds something other than the start of a run."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            others = [path.name for path in self.folder.iterdir() if path.name != "rows"]
        except OSError as error:
            raise InputError(f"Cannot make the folder {self.folder}: {error.strerror}.") from None
        if others:
            raise InputError(f"{self.folder} holds {others[0]}. Choose a new or empty folder.")

    def run(self) -> Run:
        """Read what the run was started with."""
        try:
            return Run.model_validate(read_json(self.run_file))
        except ValidationError as error:
            raise InputError(f"{self.run_file} is damaged: {explain(error)}") from None

    def adapter(self, stage: Stage) -> Path:
        """Where a stage's adapter appears when the stage is done."""
        return self.folder / stage

    def checkpoints(self, stage: Stage) -> Path:
        """Where the trainer saves its progress."""
        return self.folder / "checkpoints" / stage

    def rows(self, name: RowSet) -> list[Row]:
        """Read a set of rows."""
        return _read_lines(self._rows_file(name), Row)

    def save_rows(self, name: RowSet, rows: Iterable[Row]) -> None:
        """Write a set of rows."""
        _write_lines(self._rows_file(name), rows)

    def attempts(self, stage: Stage, name: RowSet) -> dict[int, Attempt]:
        """Return the attempts made so far, by the number of their row."""
        batches = self._attempts_folder(stage, name).glob("[0-9]*.jsonl")
        return {each.row: each for batch in batches for each in _read_lines(batch, Attempt)}

    def save_attempts(self, stage: Stage, name: RowSet, batch: list[Attempt]) -> None:
        """Write one batch to a file of its own, so that processes never share one."""
        _write_lines(self._attempts_folder(stage, name) / f"{batch[0].row}.jsonl", batch)

    def _rows_file(self, name: RowSet) -> Path:
        return self.folder / "rows" / f"{name}.jsonl"

    def _attempts_folder(self, stage: Stage, name: RowSet) -> Path:
        return self.folder / "attempts" / f"{stage}-{name}"


def _read_lines(path: Path, kind: type[Stored]) -> list[Stored]:
    try:
        with path.open("rb") as lines:
            return [kind.model_validate_json(line) for line in lines]
    except (OSError, ValidationError):
        raise InputError(f"{path} is missing or damaged. Tune again in a new folder.") from None


def _write_lines(path: Path, values: Iterable[BaseModel]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_path(path) as partial, partial.open("w", encoding="utf-8") as file:
        file.writelines(value.model_dump_json() + "\n" for value in values)

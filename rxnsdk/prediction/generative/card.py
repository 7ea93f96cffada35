"""What an adapter was tuned with. A prompt built any other way is refused."""

import json
import re
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from rxnsdk.errors import InputError, explain
from rxnsdk.files import read_text, write_text
from rxnsdk.prediction.generative.prompts import PROMPT_VERSION, Task

CARD_FILE = "rxnsdk-adapter.json"
SCHEMA_VERSION = 1
_SERVED_NAME = re.compile(r"rxnsdk-(both|procedure|caption)-(\w+)-k(\d{1,2})-p(\d{1,6})")


class AdapterMismatch(InputError):
    """A tuned model is asked to work in another way than it was tuned to."""


class Prompting(BaseModel):
    """How a tuned model's prompts were built."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    task: Literal["both", "procedure", "caption"]
    fingerprint: str
    k: int = Field(ge=0)
    prompt_version: int

    @property
    def served_name(self) -> str:
        """A server tells nothing of a model but its name, so the name carries the settings."""
        return f"rxnsdk-{self.task}-{self.fingerprint}-k{self.k}-p{self.prompt_version}"

    @staticmethod
    def from_served_name(name: str) -> "Prompting | None":
        """Read the settings back; any other name is that of an untuned model."""
        if not (match := _SERVED_NAME.fullmatch(name)):
            return None
        return Prompting.model_validate(
            dict(zip(Prompting.model_fields, match.groups(), strict=True))
        )

    def check_version(self) -> None:
        """Refuse a model that learned another wording of the prompt."""
        if self.prompt_version != PROMPT_VERSION:
            raise AdapterMismatch(
                f"The model was tuned on prompt version {self.prompt_version}, and this rxnsdk "
                f"writes version {PROMPT_VERSION}. Tune it again, or use the rxnsdk that tuned it."
            )

    def check(self, task: Task, *, fingerprint: str, k: int | None) -> None:
        """Refuse a call whose prompt the model has not learned."""
        self.check_version()
        if self.task not in ("both", task):
            raise AdapterMismatch(
                f"The model was tuned to write a {self.task}, not a {task}. Tune with --task both."
            )
        if fingerprint != self.fingerprint:
            raise AdapterMismatch(
                f"The model was tuned with the {self.fingerprint} fingerprint, and this library "
                f"uses {fingerprint}. Index it with --fingerprint {self.fingerprint}."
            )
        if k not in (None, self.k):
            raise AdapterMismatch(f"The model was tuned with k={self.k}, not {k}. Leave k out.")


class Card(Prompting):
    """The file that lies beside an adapter's weights."""

    schema_version: int = SCHEMA_VERSION
    base_model: str
    lora_rank: int = Field(ge=1, le=512)
    dtype: Literal["bfloat16", "float32"]
    max_answer_tokens: int = Field(ge=1)

    def save(self, folder: Path) -> None:
        write_text(folder / CARD_FILE, self.model_dump_json(indent=2) + "\n")

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read the card, and check that it is that of the weights beside it."""
        saved = read_json(folder / CARD_FILE)
        try:
            card = cls.model_validate(saved)
        except ValidationError as error:
            raise InputError(f"{folder / CARD_FILE} is damaged: {explain(error)}") from None
        if not (folder / "adapter_model.safetensors").is_file():  # peft would look for a pickle
            raise InputError(f"{folder} has no adapter_model.safetensors. Copy the whole folder.")
        card.check_base(
            str(read_json(folder / "adapter_config.json").get("base_model_name_or_path"))
        )
        return card

    def check_base(self, base_model: str) -> None:
        """Refuse another base model. A copy that was moved keeps its last name."""
        if Path(base_model).name != Path(self.base_model).name:
            raise AdapterMismatch(f"The adapter was tuned on {self.base_model}, not {base_model}.")


def read_json(path: Path) -> dict[str, object]:
    """Read one of a tuning run's small files, unless a later rxnsdk wrote it."""
    try:
        saved = json.loads(read_text(path, limit=50_000_000))
    except (json.JSONDecodeError, RecursionError):
        saved = None
    if not isinstance(saved, dict):
        raise InputError(f"{path} is damaged: it does not hold a JSON object.")
    if (version := saved.get("schema_version", SCHEMA_VERSION)) != SCHEMA_VERSION:
        raise InputError(
            f"{path} has schema_version {version!r}, and this rxnsdk reads {SCHEMA_VERSION}. "
            "Upgrade rxnsdk."
        )
    return saved


def find_adapter(folder: str | Path) -> Path:
    """Take an adapter's own folder, or that of a finished tuning run for its last adapter."""
    folder = Path(folder)
    stages = [folder / "stage2", folder / "stage1"] if (folder / "report.json").is_file() else []
    for candidate in (folder, *stages):
        if (candidate / CARD_FILE).is_file():
            return candidate
    if (folder / "run.json").is_file():
        raise InputError(
            f"The tuning in {folder} is not finished. Run its command again to resume."
        )
    raise InputError(
        f"{folder} is not a folder that `rxnsdk tune` wrote. For a model on a server, "
        "give rxnsdk.LLM(name, base_url=...) or --llm."
    )

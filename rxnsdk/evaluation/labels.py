"""Labelled paragraphs: the ground truth that extractors are scored on."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from rxnsdk.errors import InputError, explain
from rxnsdk.files import read_text

MAX_FILE_BYTES = 200_000_000
SCHEMA_VERSION = 1


class LabelledSentence(BaseModel):
    """Where a sentence lies in its paragraph, and its line of notation."""

    model_config = ConfigDict(frozen=True)

    span: tuple[int, int]
    actions: str


class LabelledParagraph(BaseModel):
    """A paragraph with the right actions for each of its sentences."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str
    text: str
    sentences: tuple[LabelledSentence, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _spans_run_forward(self) -> Self:
        reached = 0
        for sentence in self.sentences:
            start, end = sentence.span
            if not reached <= start < end <= len(self.text):
                raise ValueError(f"the span [{start}, {end}] is out of order or outside the text")
            reached = end
        return self

    def sentence_texts(self) -> list[str]:
        """Return the words of each sentence."""
        return [self.text[slice(*sentence.span)] for sentence in self.sentences]


def json_rows(text: str, source: str | Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each object of a JSON Lines text, after words that say where it stands."""
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        place = f"{source}, line {number}"
        try:
            row = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{place} is not JSON ({error}). Write one object a line.") from None
        if not isinstance(row, dict):
            raise InputError(f"{place} is not a JSON object. Write one object a line.")
        if row.get("schema_version") not in (None, SCHEMA_VERSION):
            raise InputError(
                f"{place} has schema_version {row['schema_version']}, and this rxnsdk reads "
                f"{SCHEMA_VERSION}. Upgrade rxnsdk."
            )
        yield place, row


def read_labels(path: str | Path) -> list[LabelledParagraph]:
    """Read JSON Lines with ``id``, ``text`` and ``sentences`` (``span``, ``actions``).

    A row may instead be one sentence, with ``id``, ``text`` and ``actions``.
    """
    paragraphs: dict[str, LabelledParagraph] = {}
    for place, row in json_rows(read_text(path, limit=MAX_FILE_BYTES), path):
        if "sentences" not in row and "actions" in row and isinstance(row.get("text"), str):
            row["sentences"] = [{"span": (0, len(row["text"])), "actions": row["actions"]}]
        try:
            paragraph = LabelledParagraph.model_validate(row)
        except ValidationError as error:
            raise InputError(f"{place}: {explain(error)}") from None
        if paragraph.id in paragraphs:
            raise InputError(f"{place} repeats the id {paragraph.id!r}.")
        paragraphs[paragraph.id] = paragraph
    if not paragraphs:
        raise InputError(f"{path} holds no labelled paragraph.")
    return list(paragraphs.values())

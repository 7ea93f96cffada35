"""From one input to its rows of output. This is the work that jobs share."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from rxnsdk.errors import Error, InputError, MissingExtra
from rxnsdk.extraction.api import extract
from rxnsdk.extraction.corpus.sources import Item
from rxnsdk.extraction.documents.api import extract_document, extract_from_text
from rxnsdk.extraction.documents.formats import DOCUMENT_SUFFIXES, TEXT_SUFFIXES
from rxnsdk.extraction.documents.results import Document
from rxnsdk.files import read_text
from rxnsdk.llm import ServerUnusable


@dataclass(frozen=True, slots=True)
class Row:
    """A line of output with what the summary counts, so that no one parses the line again."""

    line: str
    error: str | None
    actions: tuple[str, ...]
    findings: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, data: Mapping[str, Any]) -> Self:
        procedure = data.get("procedure", {"actions": (), "findings": ()})
        return cls(
            line=json.dumps(data, separators=(",", ":")) + "\n",
            error=f"{data['id']}: {data['error']}" if "error" in data else None,
            actions=tuple(action["type"] for action in procedure["actions"]),
            findings=tuple((found["severity"], found["code"]) for found in procedure["findings"]),
        )


@dataclass(frozen=True, slots=True)
class Outcome:
    """The rows of one input, and remarks on a document that belong to none of them."""

    rows: tuple[Row, ...]
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reader:
    """Reads one numbered input. It pickles, so that workers can be given it."""

    document: bool
    options: Mapping[str, Any] = field(default_factory=dict)

    def __call__(self, numbered: tuple[int, Item]) -> Outcome:
        position, item = numbered
        if item.error is not None:
            return self.failed(numbered, item.error)
        try:
            if self.document:
                return self.document_outcome(position, item, self.read_document(item))
            procedure = extract(_text_of(item), **self.options)
            return Outcome(
                (Row.of({"id": item.id, "procedure": procedure.model_dump(mode="json")}),)
            )
        except (MissingExtra, ServerUnusable):
            raise  # Every later row would fail too; stop where the run can be taken up again.
        except Error as error:
            return self.failed(numbered, str(error))
        except Exception as error:  # Not even a fault of ours may cost the rest of the corpus.
            return self.failed(numbered, f"Reading it failed unexpectedly: {error!r}"[:500])

    def read_document(self, item: Item) -> Document:
        if item.path is not None:
            return extract_document(item.path, **self.options)
        return extract_from_text(item.text or "", name=str(item.id), **self.options)

    def document_outcome(self, position: int, item: Item, document: Document) -> Outcome:
        rows = (
            {"id": f"{item.id}#{found.number}", "source": item.id, "input": position}
            | found.model_dump(mode="json")
            for found in document
        )
        remarks = (f"{item.id}: {finding.message}" for finding in document.findings)
        return Outcome(tuple(map(Row.of, rows)), tuple(remarks))

    def failed(self, numbered: tuple[int, Item], message: str) -> Outcome:
        position, item = numbered
        place = {"source": item.id, "input": position} if self.document else {}
        return Outcome((Row.of({"id": item.id, **place, "error": message}),))

    def crashed(self, numbered: tuple[int, Item]) -> Outcome:
        return self.failed(numbered, "Reading it killed the worker, perhaps for lack of memory.")


def _text_of(item: Item) -> str:
    if item.path is None:
        return item.text or ""
    if Path(item.path).suffix.lower() in DOCUMENT_SUFFIXES - TEXT_SUFFIXES:
        raise InputError(f"{item.path} is a whole document. Read it with --document.")
    return read_text(item.path)

"""What an engine, or a file of its output, made of each labelled sentence."""

import json
from bisect import bisect_right
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from rxnsdk.errors import InputError
from rxnsdk.evaluation.labels import MAX_FILE_BYTES, LabelledParagraph, json_rows
from rxnsdk.evaluation.lines import sentence_line
from rxnsdk.files import read_text
from rxnsdk_actions import Procedure
from rxnsdk_actions.notation_writer import write_notation

Engine = Callable[[str], Procedure | str | None]

# An empty line scores nothing, where NOACTION would be right by luck for a heading.
FAILED = ""


def read_with(engine: Engine, paragraph: LabelledParagraph, *, alone: bool) -> list[str]:
    """Return one line for each labelled sentence, which the engine sees alone or in context."""
    if not alone:
        return _lines_of(engine(paragraph.text), paragraph)
    readings = map(engine, paragraph.sentence_texts())
    return [FAILED if found is None else sentence_line(_notation(found)) for found in readings]


def _notation(reading: Procedure | str) -> str:
    return reading if isinstance(reading, str) else reading.to_notation()


def _lines_of(reading: Procedure | str | None, paragraph: LabelledParagraph) -> list[str]:
    count = len(paragraph.sentences)
    if reading is None:
        return [FAILED] * count
    if count == 1:
        return [sentence_line(_notation(reading))]
    if isinstance(reading, Procedure) and (
        not reading.actions or any(action.span for action in reading.actions)
    ):
        return _lines_by_span(reading, paragraph)
    lines = _notation(reading).strip().splitlines()
    if len(lines) != count:
        raise InputError(
            f"{paragraph.id} has {count} labelled sentences, and its prediction {len(lines)} "
            "lines with no spans to match them by. Give one line for each sentence, or let the "
            "engine read each sentence alone."
        )
    return [sentence_line(line) for line in lines]


def _lines_by_span(procedure: Procedure, paragraph: LabelledParagraph) -> list[str]:
    """Give each action to the sentence where it starts, however the engine split the text."""
    # Written together, so that SLN still means the latest solution of an earlier sentence.
    steps = write_notation(
        action.model_copy(update={"sentence": index})
        for index, action in enumerate(procedure.actions)
    ).splitlines()
    ends = [sentence.span[1] for sentence in paragraph.sentences]
    groups: list[list[str]] = [[] for _ in ends]
    sentence = 0
    for action, step in zip(procedure.actions, steps, strict=True):
        if action.span:
            sentence = bisect_right(ends[:-1], action.span[0])
        groups[sentence].append(step)
    return [sentence_line("\n".join(group)) for group in groups]


def read_predictions(path: str | Path, paragraphs: Sequence[LabelledParagraph]) -> list[list[str]]:
    """Read JSON Lines matched by ``id``, or plain notation with a line for each sentence."""
    text = read_text(path, limit=MAX_FILE_BYTES)
    if not text.lstrip().startswith(("{", "[")):
        return _plain_lines(text, paragraphs, path)
    rows: dict[str, tuple[str, dict[str, Any]]] = {}
    for place, row in json_rows(text, path):
        if "id" not in row or str(row["id"]) in rows:
            raise InputError(f"{place} needs an id of its own, to match it with its label.")
        rows[str(row["id"])] = place, row
    if rows.keys().isdisjoint(paragraph.id for paragraph in paragraphs):
        raise InputError(f"No id in {path} is the id of a labelled paragraph.")
    lines = []
    for paragraph in paragraphs:
        place, row = rows.get(paragraph.id, ("", {"error": "absent"}))
        try:
            lines.append(_row_lines(row, paragraph))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return lines


def _plain_lines(
    text: str, paragraphs: Sequence[LabelledParagraph], path: str | Path
) -> list[list[str]]:
    count = sum(len(paragraph.sentences) for paragraph in paragraphs)
    lines = text.splitlines()
    if len(lines) != count:  # Then the empty ones are spacing, not failed sentences.
        lines = [line for line in lines if line.strip()]
    if len(lines) != count:
        raise InputError(f"{path} has {len(lines)} lines, for {count} labelled sentences.")
    collapsed = (sentence_line(line) if line.strip() else FAILED for line in lines)
    return [[next(collapsed) for _ in paragraph.sentences] for paragraph in paragraphs]


def _row_lines(row: dict[str, Any], paragraph: LabelledParagraph) -> list[str]:
    match row:
        case {"procedure": dict(saved)}:
            procedure = Procedure.from_json(json.dumps(saved))
            if procedure.text and procedure.text != paragraph.text:
                raise InputError(f"Its procedure was read from another text than {paragraph.id}.")
            return _lines_of(procedure, paragraph)
        case {"actions": str(notation)}:
            return _lines_of(notation, paragraph)
        case {"sentences": list(sentences)} if all(map(_has_actions, sentences)):
            lines = (sentence_line(sentence["actions"]) for sentence in sentences)
            return _lines_of("\n".join(lines), paragraph)
        case {"error": _}:
            return _lines_of(None, paragraph)
    raise InputError("A row needs `procedure`, `actions` (notation), `sentences` or `error`.")


def _has_actions(sentence: object) -> bool:
    return isinstance(sentence, dict) and isinstance(sentence.get("actions"), str)

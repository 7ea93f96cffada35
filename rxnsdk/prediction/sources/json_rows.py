"""Rows of a JSON Lines file, or of a JSON list, which is streamed too."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import chain, count
from pathlib import Path
from typing import Any

from rxnsdk.errors import InputError
from rxnsdk.files import read_lines
from rxnsdk.prediction.sources.fields import Placed
from rxnsdk.prediction.sources.openexp import openexp_fields

MAX_RECORD_CHARACTERS = 2**20

_BETWEEN_RECORDS = re.compile(r"[\s,\ufeff]*")


def read_json_rows(path: str | Path) -> Placed:
    lines = ((n, line) for n, line in enumerate(read_lines(path), 1) if line.strip())
    first = next(lines, None)
    if first is None:
        return
    opening = first[1].strip()
    by_line = ".jsonl" in Path(path).name.lower() and not re.match(r"\[\s*(\{|$)", opening)
    if opening == "{" or (opening.startswith("[") and not by_line):
        text = chain([first[1].lstrip().removeprefix("[")], (line for _, line in lines))
        yield from _records(text, path, closed=opening != "{")
        return
    for number, line in chain([first], lines):
        try:
            fields = _fields(json.loads(line.lstrip("\ufeff")))
        except (ValueError, RecursionError) as error:
            fields = f"It is not valid JSON: {getattr(error, 'msg', 'too deep or too long')}."
        yield f"line {number}", fields


def _records(lines: Iterator[str], path: str | Path, *, closed: bool) -> Placed:
    """The values of a list whose bracket has been read, holding only a little of it at a time."""
    decoder, buffer, at = json.JSONDecoder(), "", 0
    for number in count(1):
        if len(buffer) - at < MAX_RECORD_CHARACTERS:
            buffer, at = buffer[at:] + _take(lines, 2 * MAX_RECORD_CHARACTERS), 0
        gap = _BETWEEN_RECORDS.match(buffer, at)
        at = gap.end() if gap else at
        if buffer[at : at + 1] == ("]" if closed else ""):
            if buffer[at + 1 :].strip():
                raise InputError(f"{path} goes on after the end of its JSON list.")
            return
        try:
            value, at = decoder.raw_decode(buffer, at)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it is nested too deeply")
            raise InputError(f"{path} is not valid JSON at record {number}: {cause}.") from None
        yield f"record {number}", _fields(value)


def _take(lines: Iterator[str], characters: int) -> str:
    taken = []
    while characters > 0 and (line := next(lines, "")):
        taken.append(line)
        characters -= len(line)
    return "".join(taken)


def _fields(value: Any) -> Mapping[str, Any] | str:
    if not isinstance(value, dict):
        return "It is not a JSON object."
    return openexp_fields(value) if "REACTANT" in value else value

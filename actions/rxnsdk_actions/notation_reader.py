"""The one-line notation to actions."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, get_args, get_origin

from pydantic import ValidationError

from rxnsdk_actions.action import Action
from rxnsdk_actions.additions import MakeSolution
from rxnsdk_actions.errors import InputError, explain
from rxnsdk_actions.materials import UNKNOWN, Chemical
from rxnsdk_actions.notation_writer import LATEST_SOLUTION
from rxnsdk_actions.templates import template_of

MAX_ACTION_LENGTH = 5_000

_BRACKET = re.compile(r"[()\[\]{}]")
_HIDDEN = "\ue000"


def read_notation(notation: str, classes: Mapping[str, type[Action]]) -> Iterator[Action]:
    """The actions of one or more lines; each line is a sentence."""
    by_keyword = {template_of(kind)[0].before.split()[0]: kind for kind in classes.values()}
    lines = [line.strip() for line in notation.splitlines() if line.strip()]
    solutions = 0
    latest = "solution"
    for sentence, line in enumerate(lines):
        for step in _steps(line.removesuffix("."), by_keyword):
            kind = by_keyword.get(step.partition(" ")[0])
            if kind is None:
                raise InputError(f"Line {sentence + 1}: {step[:60]!r} names no known action.")
            fields = _fields(step, kind, latest)
            if issubclass(kind, MakeSolution):
                solutions += 1
                latest = fields["label"] = f"solution {solutions}"
            try:
                yield kind(**fields, sentence=sentence)
            except ValidationError as error:
                raise InputError(f"Line {sentence + 1}, {step!r}: {explain(error)}") from error


def _steps(line: str, keywords: Mapping[str, object]) -> list[str]:
    """Split at each semicolon that is not part of a name."""
    steps: list[str] = []
    for piece in _split(line, " ?; "):
        word = piece.partition(" ")[0]
        if not steps or word in keywords or (word.isalpha() and word.isupper() and len(word) > 4):
            steps.append(piece)
        else:
            steps[-1] += f"; {piece}"
    return steps


def _hide_brackets(text: str) -> str:
    """The text with the inside of each closed bracket blanked, so that no keyword is seen there."""
    opened: list[int] = []
    outermost: list[tuple[int, int]] = []
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in "([{":
            opened.append(bracket.end())
        elif opened:
            start = opened.pop()
            while outermost and outermost[-1][0] > start:
                outermost.pop()
            outermost.append((start, bracket.start()))
    hidden = list(text)
    for start, end in outermost:
        hidden[start:end] = _HIDDEN * (end - start)
    return "".join(hidden)


def _split(text: str, separator: str) -> list[str]:
    cuts = [gap.span() for gap in re.finditer(separator, _hide_brackets(text))]
    starts, ends = [0, *(cut[1] for cut in cuts)], [*(cut[0] for cut in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def _kinds_in(annotation: Any) -> set[Any]:
    """The classes that an annotation names, at any depth."""
    if origin := get_origin(annotation):
        return {origin}.union(*(_kinds_in(argument) for argument in get_args(annotation)))
    return {annotation} if isinstance(annotation, type) else set()


@cache
def _pattern(kind: type[Action]) -> re.Pattern[str]:
    pattern = ""
    for part in template_of(kind):
        piece = re.escape(part.before)
        if part.field:
            kinds = _kinds_in(kind.model_fields[part.field].annotation)
            value = "" if kinds == {bool} else r"\d+" if int in kinds else ".+?"
            piece += f"(?P<{part.field}>{value}){re.escape(part.after)}"
        pattern += f"(?:{piece})?" if part.optional else piece
    return re.compile(pattern)


def _fields(step: str, kind: type[Action], latest: str) -> dict[str, Any]:
    if len(step) > MAX_ACTION_LENGTH:
        raise InputError(f"An action in the notation is limited to {MAX_ACTION_LENGTH} characters.")
    if step == "DRYSOLUTION":  # other tools leave out "over unknown"
        return {}
    match = _pattern(kind).fullmatch(_hide_brackets(step))
    if not match:
        raise InputError(f"{step!r} does not fit the form {kind.notation or kind.__name__!r}.")
    fields: dict[str, Any] = {}
    for part in template_of(kind):
        if not part.field or match[part.field] is None:
            continue
        words = step[slice(*match.span(part.field))]
        kinds = _kinds_in(kind.model_fields[part.field].annotation)
        if kinds == {bool}:
            fields[part.field] = True
        elif tuple in kinds:
            items = _split(words, " and ")
            fields[part.field] = [_material(i, latest) if Chemical in kinds else i for i in items]
        elif words == UNKNOWN and not part.optional:
            fields[part.field] = None
        else:
            fields[part.field] = _material(words, latest) if Chemical in kinds else words
    return fields


def _material(words: str, latest: str) -> dict[str, Any]:
    quantities: list[str] = []
    if bracket := re.search(f"(?<=.) \\(({_HIDDEN}+)\\)$", _hide_brackets(words)):
        quantities = _split(words[slice(*bracket.span(1))], ", ")
        words = words[: bracket.start()]
    if words == LATEST_SOLUTION:
        return {"label": latest, "quantities": quantities}
    return {"name": words.replace("\u200c", ""), "quantities": quantities}

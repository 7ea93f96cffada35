"""Writes Python source in which users' text stays text.

Names and sentences reach a script only through `literal`, `comment` and `Names`.
"""

import builtins
import keyword
import re
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from rxnsdk_adapters.wording import one_line

WIDTH = 120
PROSE_WIDTH = 100
INDENT = "    "


@dataclass(frozen=True)
class Name:
    """An expression that the adapter itself composed, such as a variable."""

    source: str


@dataclass(frozen=True)
class Call:
    """A call whose arguments are plain values, names and other calls."""

    function: str
    args: tuple[object, ...] = ()
    options: dict[str, object] = field(default_factory=dict)


class Names:
    """Hands out variable names that are ASCII, distinct and shadow nothing."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = {*taken, *keyword.kwlist, *dir(builtins)}

    def new(self, words: str, kind: str) -> Name:
        """A name made of these words, with `kind` in front where they would not do alone."""
        stem = "_".join(re.findall("[a-z0-9]+", words.lower()))[:40].rstrip("_")
        if not stem[:1].isalpha():
            stem = f"{kind}_{stem}".rstrip("_")
        name, count = stem, 1
        while name in self._taken:
            count += 1
            name = f"{stem}_{count}"
        self._taken.add(name)
        return Name(name)


def comment(text: str, *, depth: int = 0) -> list[str]:
    """The text as wrapped comment lines."""
    margin = INDENT * depth + "# "
    words = one_line(text)
    if len(margin) + len(words) <= PROSE_WIDTH:
        return [(margin + words).rstrip()]
    rest = margin + ("  " if words.startswith("- ") else "")
    return textwrap.wrap(
        words, PROSE_WIDTH, initial_indent=margin, subsequent_indent=rest, break_on_hyphens=False
    )


def mapped(value: object, change: Callable[[object], object]) -> object:
    """The value with `change` applied to everything in it, innermost first."""
    if isinstance(value, Call):
        options = {name: mapped(option, change) for name, option in value.options.items()}
        value = Call(value.function, tuple(mapped(arg, change) for arg in value.args), options)
    elif isinstance(value, dict):
        value = {mapped(key, change): mapped(item, change) for key, item in value.items()}
    return change(value)


def literal(value: object) -> str:
    """The value as source on one line."""
    if isinstance(value, Name):
        return value.source
    if isinstance(value, str):
        return _quoted(value)
    if isinstance(value, float):
        # repr() of nan or inf would be a bare name; int() refuses both.
        return str(int(value)) if value == int(value) else repr(value)
    if value is None or isinstance(value, int):
        return repr(value)
    opening, items, closing = _parts(value)
    inside = ", ".join(label + literal(item) for label, item in items)
    comma = "," if isinstance(value, tuple) and len(value) == 1 else ""
    return f"{opening}{inside}{comma}{closing}"


def statement(value: object, *, before: str = "", after: str = "", depth: int = 0) -> list[str]:
    """The value as source lines, broken only where it is too wide for one."""
    margin, inner = INDENT * depth, INDENT * (depth + 1)
    line = f"{margin}{before}{literal(value)}{after}"
    if len(line) <= WIDTH or not isinstance(value, str | Call | list | tuple | dict):
        return [line]
    if isinstance(value, str):
        width = PROSE_WIDTH - len(inner)
        pieces = [
            piece
            for line in value.splitlines(keepends=True)
            for piece in textwrap.wrap(
                line, width, drop_whitespace=False, replace_whitespace=False, break_on_hyphens=False
            )
        ]
        if not before:
            return [margin + _quoted(piece) for piece in pieces[:-1]] + [
                margin + _quoted(pieces[-1]) + after
            ]
        return [f"{margin}{before}(", *(inner + _quoted(p) for p in pieces), f"{margin}){after}"]
    opening, items, closing = _parts(value)
    body: list[str] = []
    packs = isinstance(value, list | dict) and not any(isinstance(item, str) for _, item in items)
    last_is_whole = False
    for label, item in items:
        lines = statement(item, before=label, after=",", depth=depth + 1)
        entry = lines[0].lstrip()
        if packs and last_is_whole and len(lines) == 1 and len(body[-1]) + len(entry) < WIDTH:
            body[-1] += " " + entry
        else:
            body += lines
        last_is_whole = len(lines) == 1
    return [f"{margin}{before}{opening}", *body, f"{margin}{closing}{after}"]


def _parts(value: object) -> tuple[str, list[tuple[str, object]], str]:
    if isinstance(value, Call):
        options = [(f"{name}=", option) for name, option in value.options.items()]
        return f"{value.function}(", [("", arg) for arg in value.args] + options, ")"
    if isinstance(value, dict):
        return "{", [(f"{literal(key)}: ", item) for key, item in value.items()], "}"
    if isinstance(value, list):
        return "[", [("", item) for item in value], "]"
    if isinstance(value, tuple):
        return "(", [("", item) for item in value], ")"
    raise TypeError(f"{type(value).__name__} has no literal.")


def _quoted(text: str) -> str:
    source = repr(text)
    return f'"{source[1:-1]}"' if '"' not in text else source

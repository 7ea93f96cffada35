"""Notation templates, such as "WAIT for {duration}[ at {temperature}]".

A part in square brackets is left out while its field has its default. A flag's field writes
nothing itself. `{field:name}` writes a chemical without its amounts.
"""

import re
from functools import cache
from typing import NamedTuple

from rxnsdk_actions.action import Action
from rxnsdk_actions.errors import InputError

_PART = re.compile(
    r"\[([^\[\]{}]*)\{([\w:]+)\}([^\[\]{}]*)\]|([^\[\]{}]*)\{([\w:]+)\}|([^\[\]{}]+)"
)


class Part(NamedTuple):
    before: str
    field: str | None = None
    after: str = ""
    optional: bool = False
    name_only: bool = False


@cache
def template_of(kind: type[Action]) -> tuple[Part, ...]:
    """The parts of a class's template, or of the default: its name, time and temperature."""
    template = kind.notation or kind.__name__.upper() + "".join(
        f"[ {word} {{{field}}}]"
        for word, field in (("with", "material"), ("for", "duration"), ("at", "temperature"))
        if field in kind.model_fields
    )
    parts = []
    for match in _PART.finditer(template):
        field, _, style = (match[2] or match[5] or "").partition(":")
        if field and field not in kind.model_fields:
            raise InputError(f"The notation of {kind.__name__} names {field!r}, which it lacks.")
        before = match[1] or match[4] or match[6] or ""
        parts.append(Part(before, field or None, match[3] or "", bool(match[2]), style == "name"))
    return tuple(parts)

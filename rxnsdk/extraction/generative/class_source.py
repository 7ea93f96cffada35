"""The live action classes as Python source, for the prompt."""

from collections.abc import Iterable
from enum import Enum
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from rxnsdk.extraction.generative.shapes import (
    alternatives,
    is_a,
    models_behind,
    shown_parent,
    written_fields,
)
from rxnsdk_actions import Action, Quantity
from rxnsdk_actions.code_writer import write_value


def write_classes(classes: Iterable[type[Action]], *, comments: bool = True) -> str:
    """Each class with its own fields. Without `comments`, fields lose their descriptions."""
    return "\n".join(_write_class(kind, comments) for kind in models_behind(classes))


def _write_class(kind: type[BaseModel], comments: bool) -> str:
    parent = shown_parent(kind)
    if kind is Quantity:  # A model writes its words only, and the number is read from them.
        heading = "class Quantity(str):"
    else:
        heading = (
            f"class {kind.__name__}({parent.__name__}):" if parent else f"class {kind.__name__}:"
        )
    summary = " ".join((kind.__doc__ or "").strip().split("\n\n")[0].split())
    body = [f'"""{summary}"""'] if summary else []
    inherited = written_fields(parent) if parent else {}
    for name, field in {} if issubclass(kind, Quantity) else written_fields(kind).items():
        line = _write_field(name, field, comments)
        if name not in inherited or line != _write_field(name, inherited[name], comments):
            body.append(line)
    return "\n    ".join([heading, *(body or ["pass"])])


def _write_field(name: str, field: FieldInfo, comments: bool) -> str:
    line = f"{name}: {_write_type(field.annotation)}"
    if not field.is_required():
        line += f" = {'...' if field.default_factory else write_value(field.default)}"
    if comments and field.description:
        line += f"  # {' '.join(field.description.split())}"
    return line


def _write_type(annotation: Any) -> str:
    members = alternatives(annotation)
    if len(members) > 1:
        return " | ".join(map(_write_type, members))
    (member,) = members
    origin, arguments = get_origin(member), get_args(member)
    if origin is Literal or is_a(member, Enum):
        return f"Literal[{', '.join(map(write_value, arguments or member))}]"
    if origin in (tuple, list, set, frozenset) and arguments:
        return f"list[{_write_type(arguments[0])}]"
    return "None" if member is NoneType else getattr(member, "__name__", "Any")

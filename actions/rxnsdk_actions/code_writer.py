"""Actions to Python source. Everything is kept but spans; a blank line starts a sentence."""

import json
from collections.abc import Iterable
from itertools import groupby

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from rxnsdk_actions.action import Action
from rxnsdk_actions.materials import Chemical, Mixture
from rxnsdk_actions.non_steps import UnknownAction
from rxnsdk_actions.quantities import Quantity


def write_code(actions: Iterable[Action]) -> str:
    """The statement `procedure = [...]`, with one action on each line."""
    sentences = [
        "".join(f"    {write_value(action)},\n" for action in sentence)
        for _, sentence in groupby(actions, lambda action: action.sentence)
    ]
    return "procedure = [\n" + "\n".join(sentences) + "]\n"


def write_value(value: object) -> str:
    """One expression."""
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False) if value.isprintable() else repr(value)
    if value is None or isinstance(value, bool | int | float):
        return repr(value)
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(write_value, value))}]"
    if isinstance(value, dict):
        pairs = (f"{write_value(key)}: {write_value(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, Quantity):
        return _quantity(value)
    if isinstance(value, UnknownAction):
        return f"UnknownAction(saved={write_value(value.saved)})"
    if isinstance(value, Chemical):
        return _call(value, [value.name, *value.quantities], {"name", "quantities"})
    if isinstance(value, Mixture):
        return _call(value, [value.label, *value.quantities], {"label", "quantities"})
    if isinstance(value, BaseModel):
        return _call(value, [], {"type", "sentence"} if isinstance(value, Action) else set())
    return write_value(to_jsonable_python(value))


def _quantity(quantity: Quantity) -> str:
    from_words = type(quantity)(quantity.text)
    numbers = {"value", "upper", "unit"}
    follows = all(getattr(quantity, name) == getattr(from_words, name) for name in numbers)
    if follows and quantity.origin == "stated":
        return write_value(quantity.text)
    always = () if follows else ("value",)
    return _call(quantity, [quantity.text], {"text", *(numbers if follows else ())}, always)


def _call(
    value: BaseModel, positional: list[object], left_out: set[str], always: tuple[str, ...] = ()
) -> str:
    arguments = [write_value(argument) for argument in positional]
    for name, field in type(value).model_fields.items():
        item = getattr(value, name)
        changed = item != field.default or type(item) is not type(field.default)
        if name != "span" and name not in left_out and (changed or name in always):
            arguments.append(f"{name}={write_value(item)}")
    return f"{type(value).__name__}({', '.join(arguments)})"

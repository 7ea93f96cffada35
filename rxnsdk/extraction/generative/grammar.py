"""A grammar of `procedure = [...]`, generated from the action classes.

It keeps to what both llama.cpp and vLLM's xgrammar read: hyphens in names, one rule on a line.
"""

import json
from collections.abc import Iterable
from enum import Enum
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel

from rxnsdk.extraction.generative.shapes import alternatives, is_a, written_fields
from rxnsdk_actions import Action, Chemical, Mixture, Quantity
from rxnsdk_actions.code_writer import write_value
from rxnsdk_actions.units import SPELLINGS, unit_named

_COMMON_RULES = {
    "char": r'[^"\\\x00-\x1f]',
    "string": r'"\"" (char | "\\\"" | "\\\\")+ "\""',
    "before-unit": r'[^a-zA-Z/"\\\x00-\x1f]',
    "count": "[1-9] [0-9]{0,5}",
    "integer": '"0" | "-"? count',
    "number": '"-"? ("0" | count) ("." [0-9]{1,6})?',
    "boolean": '"True" | "False"',
    "scalar": "string | number | boolean",
}
# How a quantity of each kind may end when it has no figure, as in "room temperature".
_LAST_WORDS = {
    "degC": ("temperature", "temp", "bath", "cooling", "cold", "reflux", "point"),
    "s": ("night", "overnight", "weekend", "time", "period", "month", "months"),
    "bar": ("pressure", "vacuum", "vacuo", "balloon", "mm"),
    "mL": ("volume", "dryness", "bulk"),
    "pH": ("acidic", "basic", "alkaline", "neutral"),
}


def write_grammar(classes: Iterable[type[Action]]) -> str:
    """GBNF under which a model can write only these classes, with their own fields."""
    rules = _Rules()
    actions = " | ".join(rules.for_model(kind) for kind in classes)
    head = {
        "root": r'"procedure = [\n" line ("\n"? line)* "]" "\n"?',
        "line": r'"    " action ",\n"',
        "action": actions,
    }
    return "".join(f"{name} ::= {body}\n" for name, body in (head | rules.bodies).items())


class _Rules:
    def __init__(self) -> None:
        self.bodies = dict(_COMMON_RULES)
        self._names: dict[type[BaseModel], str] = {}

    def for_model(self, kind: type[BaseModel]) -> str:
        if kind not in self._names:
            # Numbered, since a class's name may hold characters that a rule's cannot.
            name = self._names[kind] = f"class-{len(self._names)}"
            self.bodies[name] = self._model(kind, name)
        return self._names[kind]

    def _model(self, kind: type[BaseModel], rule: str) -> str:
        opening = _literal(f"{kind.__name__}(")
        if issubclass(kind, Quantity):
            return _quantity(kind.fixed_unit)
        if kind in (Chemical, Mixture):
            return f'{opening} string (", " string)* ")"'
        fields = written_fields(kind)
        # Rule n writes field n or, if that is optional, starts at a later one. So each field
        # comes at most once, in order, and no required one is skipped.
        following, may_end = "", True
        for index, (name, field) in reversed(list(enumerate(fields.items()))):
            body = f"{_literal(f'{name}=')} ({self._value(field.annotation, field.metadata)})"
            if following:
                body += f' (", " {following}){"?" if may_end else ""}'
                body += "" if field.is_required() else f" | {following}"
            following = f"{rule}-{index}"
            self.bodies[following] = body
            may_end = may_end and not field.is_required()
        return f'{opening} {following}{"?" if following and may_end else ""} ")"'

    def _value(self, annotation: Any, limits: Iterable[object] = ()) -> str:
        members = [member for member in alternatives(annotation) if member is not NoneType]
        # A constraint inside a union hides in the annotation rather than in the field.
        positive = "Gt(gt=0)" in repr([annotation, *limits])
        choices = [self._member(member, positive) for member in members]
        return " | ".join(choices + ['"None"'] * (NoneType in alternatives(annotation)))

    def _member(self, member: Any, positive: bool) -> str:
        origin, arguments = get_origin(member), get_args(member)
        if origin is Literal or is_a(member, Enum):
            return " | ".join(_literal(write_value(choice)) for choice in arguments or member)
        if origin in (tuple, list, set, frozenset):
            item = f"({self._value(arguments[0])})" if arguments else "scalar"
            return f'"[" {item} (", " {item})* "]"'
        if origin is dict or member is dict:
            item = f"({self._value(arguments[1])})" if arguments else "scalar"
            return f'"{{" string ": " {item} (", " string ": " {item})* "}}"'
        if is_a(member, BaseModel):
            return self.for_model(member)
        whole = "count" if positive else "integer"
        return {str: "string", bool: "boolean", int: whole, float: "number"}.get(member, "scalar")


def _quantity(unit: str | None) -> str:
    """One word, or words that end in a unit of the right kind: "5 mL" is no temperature."""
    if unit is None:
        return "string"
    spellings = [s for s in sorted(SPELLINGS) if (known := unit_named(s)) and known.symbol == unit]
    endings = [_any_case(word) for word in _LAST_WORDS.get(unit, ())]
    endings += [_any_case(s) if unit_named(s.swapcase()) else _literal(s) for s in spellings]
    phrase = f'char* before-unit ({" | ".join(endings)}) "."?' if endings else "char+"
    bare_figure = " | char* [0-9]" if unit == "pH" else ""
    return rf'"\"" ([a-zA-Z.]+ | {phrase}{bare_figure}) "\""'


def _any_case(word: str) -> str:
    letters = (f"[{c}{c.upper()}]" if "a" <= c <= "z" else _literal(c) for c in word)
    return " ".join(letters)


def _literal(words: str) -> str:
    return json.dumps(words, ensure_ascii=False)

"""Python source to actions. The source is parsed with `ast` and never executed."""

import ast
import warnings
from collections.abc import Iterator, Mapping
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from rxnsdk_actions import materials, quantities
from rxnsdk_actions.action import Action
from rxnsdk_actions.errors import InputError, explain
from rxnsdk_actions.materials import Chemical, Mixture
from rxnsdk_actions.quantities import Quantity
from rxnsdk_actions.vocabulary import load_action

MAX_CODE_LENGTH = 4_000_000
MAX_NESTING = 20

_Classes = Mapping[str, type[BaseModel]]


def read_code(source: str, classes: Mapping[str, type[Action]]) -> Iterator[Action]:
    """The actions of `procedure = [...]`, or of a bare list."""
    known: dict[str, type[BaseModel]] = {}
    for member in [*vars(quantities).values(), *vars(materials).values(), *classes.values()]:
        _collect_models(member, known)
    known.update(classes)
    lines = source.strip().replace("\r\n", "\n").split("\n")
    sentence, last_line = 0, None
    for node in _elements(source.strip()):
        if last_line and any(not line.strip() for line in lines[last_line : node.lineno - 1]):
            sentence += 1
        last_line = node.end_lineno
        yield _action(node, classes, known).model_copy(update={"sentence": sentence})


def _collect_models(annotation: Any, known: dict[str, type[BaseModel]]) -> None:
    """Add a model and those that its fields use, such as a user's own quantity."""
    for argument in get_args(annotation):
        _collect_models(argument, known)
    is_model = isinstance(annotation, type) and issubclass(annotation, BaseModel)
    if is_model and known.get(annotation.__name__) is not annotation:
        known[annotation.__name__] = annotation
        for field in annotation.model_fields.values():
            _collect_models(field.annotation, known)


def _elements(source: str) -> list[ast.expr]:
    if len(source) > MAX_CODE_LENGTH:
        raise InputError(f"Code is limited to {MAX_CODE_LENGTH:,} characters.")
    try:
        with warnings.catch_warnings(action="ignore"):  # a SMILES may hold a stray backslash
            body = ast.parse(source).body
    except SyntaxError as error:
        raise InputError(f"Line {error.lineno} is not valid Python: {error.msg}.") from error
    except (ValueError, RecursionError, MemoryError) as error:
        raise InputError("The code is nested too deeply or holds unreadable bytes.") from error
    match body:
        case [ast.Assign(targets=[ast.Name(id="procedure")], value=ast.List(elts=elements))]:
            return elements
        case [ast.Expr(value=ast.List(elts=elements))]:
            return elements
    raise InputError("The code must be the one statement `procedure = [...]`.")


def _action(node: ast.expr, classes: Mapping[str, type[Action]], known: _Classes) -> Action:
    match node:
        case ast.Call(func=ast.Name(id="UnknownAction"), keywords=[ast.keyword(value=saved)]):
            try:
                return load_action(_value(saved, known, 0), classes)
            except ValidationError as error:
                raise InputError(f"Line {node.lineno}: {explain(error)}") from error
        case ast.Call(func=ast.Name(id=name)) if name in classes:
            action: Action = _value(node, known, 0)
            return action
        case ast.Call(func=ast.Name(id=name)):
            raise InputError(f"Line {node.lineno}: {name} is not a known action class.")
    raise InputError(f"Line {node.lineno}: each item of the list must be an action, as Filter().")


def _value(node: ast.expr, known: _Classes, depth: int) -> Any:
    if depth > MAX_NESTING:
        raise InputError(f"Line {node.lineno}: values are nested over {MAX_NESTING} deep.")
    match node:
        case ast.Constant(value=str() | int() | float() | None as constant):
            return constant
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
            return -number
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [_value(item, known, depth + 1) for item in items]
        case ast.Dict(keys=keys, values=items) if all(isinstance(k, ast.Constant) for k in keys):
            return {
                _value(key, known, depth + 1): _value(item, known, depth + 1)
                for key, item in zip(keys, items, strict=True)
                if key
            }
        case ast.Call(func=ast.Name(id=name)) if name in known:
            return _construct(known[name], node, known, depth + 1)
    raise InputError(
        f"Line {node.lineno}: only text, numbers, lists and the vocabulary's classes are allowed."
    )


def _construct(kind: type[BaseModel], call: ast.Call, known: _Classes, depth: int) -> BaseModel:
    place = f"Line {call.lineno}, {kind.__name__}"
    fields = {k.arg: _value(k.value, known, depth) for k in call.keywords if k.arg}
    if len(fields) < len(call.keywords):
        raise InputError(f"{place}: each field must be named, and only once.")
    positional = [_value(argument, known, depth) for argument in call.args]
    if issubclass(kind, Chemical | Mixture) and len(positional) > 1:
        positional = [positional[0], positional[1:]]
    names = [name for name in kind.model_fields if name not in Action.model_fields]
    most = 2 if issubclass(kind, Chemical | Mixture) else 1 if issubclass(kind, Quantity) else 0
    if len(positional) > most or any(name in fields for name in names[: len(positional)]):
        raise InputError(f"{place}: name each field, once: {', '.join(names) or 'it has none'}.")
    try:
        return kind.model_validate({**dict(zip(names, positional, strict=False)), **fields})
    except ValidationError as error:
        raise InputError(f"{place}: {explain(error)}") from error

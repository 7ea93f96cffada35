"""What a model is shown of a class: the same view feeds the prompt and the grammar."""

from collections.abc import Iterable, Iterator
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from rxnsdk_actions import Action, Chemical, Quantity

GROUNDED_FIELDS = frozenset({"span", "sentence", "origin", "smiles"})
"""Only grounding may set these; a reply's own are ignored."""

# The defaults serve, and every field shown costs tokens in every prompt.
_LEFT_AT_DEFAULT = {"type", "organic_label", "aqueous_label", "filtrate_label", "precipitate_label"}


def written_fields(kind: type[BaseModel]) -> dict[str, FieldInfo]:
    """The fields that a model fills in, in the order in which `to_code()` writes them."""
    hidden = {"span"}
    if issubclass(kind, Action):
        hidden |= {"sentence", *_LEFT_AT_DEFAULT}
    elif issubclass(kind, Chemical | Quantity):
        hidden |= GROUNDED_FIELDS
    return {name: field for name, field in kind.model_fields.items() if name not in hidden}


def alternatives(annotation: Any) -> list[Any]:
    """The members of a union, at any depth; anything else is its own only member."""
    if get_origin(annotation) is Annotated:
        return alternatives(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [member for part in get_args(annotation) for member in alternatives(part)]
    return [annotation]


def is_a(annotation: Any, kind: Any) -> bool:
    """`issubclass` for annotations, most of which are not classes."""
    plain_class = isinstance(annotation, type) and get_origin(annotation) is None
    return plain_class and issubclass(annotation, kind)


def models_behind(classes: Iterable[type[Action]]) -> list[type[BaseModel]]:
    """The classes, each after its parents and after the models that its fields use."""
    seen: set[type[BaseModel]] = set()

    def visit(annotation: Any) -> Iterator[type[BaseModel]]:
        for argument in get_args(annotation):
            yield from visit(argument)
        if not is_a(annotation, BaseModel) or annotation in seen:
            return
        seen.add(annotation)
        if parent := shown_parent(annotation):
            yield from visit(parent)
        for field in written_fields(annotation).values():
            yield from visit(field.annotation)
        yield annotation

    return [model for kind in classes for model in visit(kind)]


def shown_parent(kind: type[BaseModel]) -> type[BaseModel] | None:
    """The class that it inherits from, where that is an action or a quantity."""
    return next((base for base in kind.__bases__ if is_a(base, Action | Quantity)), None)

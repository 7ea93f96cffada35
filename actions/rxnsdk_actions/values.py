"""What all of the vocabulary's values share."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, NonNegativeInt

Origin = Literal["stated", "derived", "assumed", "given", "predicted"]
"""Where a value came from: the text; arithmetic, a table or a convention; a named default;
the user; or a prediction."""


def _forwards(span: tuple[int, int]) -> tuple[int, int]:
    if span[0] > span[1]:
        raise ValueError("a span must not end before it starts")
    return span


Span = Annotated[tuple[NonNegativeInt, NonNegativeInt], AfterValidator(_forwards)]
"""Start and end offsets in the text as the user gave it."""

T = TypeVar("T")
_SCALARS = frozenset({str, int, float, bool})


class Value(BaseModel):
    """A frozen value that refuses unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def replace(self, **changes: Any) -> Self:
        """A validated copy with some fields changed."""
        return type(self)(**{**dict(self), **changes})


def _is_span(part: object) -> bool:
    return type(part) is tuple and len(part) == 2 and type(part[0]) is type(part[1]) is int


def parts_of(value: object, kind: type[T]) -> Iterator[T]:
    """Every value of one kind inside `value`, at any depth, in the order of the fields."""
    if isinstance(value, kind):
        yield value
    elif isinstance(value, (tuple, list, BaseModel)):
        for part in value if isinstance(value, (tuple, list)) else value.__dict__.values():
            # Most fields are scalars or spans, and planning calls this very often.
            if part and type(part) not in _SCALARS and not _is_span(part):
                yield from parts_of(part, kind)

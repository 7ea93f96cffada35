"""The base of every action, built in or a user's own."""

from collections.abc import Iterator, Sequence
from inspect import get_annotations
from typing import Any, ClassVar, Literal

from pydantic import Field, NonNegativeInt

from rxnsdk_actions.materials import Chemical
from rxnsdk_actions.quantities import Quantity
from rxnsdk_actions.values import Span, Value, parts_of


class Action(Value):
    """One thing that the chemist did."""

    cues: ClassVar[tuple[str, ...]] = ()
    """Phrases that announce it, such as "stirred for [Duration]". Not inherited."""

    notation: ClassVar[str | None] = None
    """Its one-line form, such as "WAIT for {duration}[ at {temperature}]". Not inherited."""

    type: str = Field(default="Action", description="The name of the action's class.")
    span: Span | None = Field(default=None, description="The words that it was read from.")
    sentence: NonNegativeInt = Field(default=0, description="The index of its sentence.")
    on: str | None = Field(
        default=None,
        description="The label of the mixture that it works on. Empty for the current one.",
    )

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cues = cls.__dict__.get("cues", ())
        cls.cues = (cues,) if isinstance(cues, str) else tuple(cues)
        cls.notation = cls.__dict__.get("notation")
        if "type" in get_annotations(cls):
            return
        # Runs before pydantic collects the fields, so each class gets `type` for free.
        cls.__annotations__ = {**cls.__annotations__, "type": Literal[cls.__name__]}
        cls.type = Field(default=cls.__name__, description="The name of the action's class.")

    def expand(self) -> "Sequence[Action] | None":
        """The built-in actions that a user's class amounts to. Without them it is done by hand."""
        return None

    def makes(self) -> tuple[str, ...]:
        """The labels that it gives to what it makes. A label means its latest bearer."""
        return ()

    def all_chemicals(self) -> Iterator[Chemical]:
        """Every chemical in any of its fields."""
        return parts_of(self, Chemical)

    def all_quantities(self) -> Iterator[Quantity]:
        """Every quantity in any of its fields, those of its chemicals included."""
        return parts_of(self, Quantity)

"""Quantities: the words as written, and the number that follows from them."""

from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import Field, model_validator

from rxnsdk_actions.measures import measure
from rxnsdk_actions.units import DIMENSIONS
from rxnsdk_actions.values import Origin, Span, Value


class Quantity(Value):
    """An amount or a condition, such as "12 mL", "1.5 equiv" or "catalytic amount".

    >>> Quantity("250 μL").value, Quantity("250 μL").unit
    (0.25, 'mL')
    """

    fixed_unit: ClassVar[str | None] = None

    text: str = Field(min_length=1, description="The words as written.")
    value: float | None = Field(
        default=None, description="The number in `unit`; empty where none follows from the text."
    )
    upper: float | None = Field(default=None, description="The other end of a range.")
    unit: str | None = Field(
        default=None, description="One unit per dimension: mL, g, mmol, degC, s, mol/L, bar, …"
    )
    origin: Origin = Field(default="stated", description="Where the value came from.")
    span: Span | None = Field(default=None, description="Where the text says or implies it.")

    def __init__(self, text: str | None = None, **fields: Any) -> None:
        super().__init__(**fields if text is None else {"text": text, **fields})

    @model_validator(mode="before")
    @classmethod
    def _read_words(cls, data: Any) -> Any:
        """Work out the number from the words, unless one is given."""
        if isinstance(data, str):
            data = {"text": data}
        elif isinstance(data, Quantity):
            data = dict(data)
        if isinstance(data, dict) and isinstance(data.get("text"), str) and "value" not in data:
            value, upper, unit = measure(data["text"], "pH" if cls.fixed_unit == "pH" else None)
            return {"value": value, "upper": upper, "unit": unit or cls.fixed_unit, **data}
        return data

    @model_validator(mode="after")
    def _check_unit(self) -> Self:
        if self.unit is not None and self.unit not in DIMENSIONS:
            raise ValueError(f"unknown unit {self.unit!r}; use one of {', '.join(DIMENSIONS)}")
        if self.value is not None and self.unit is None:
            raise ValueError(f"{self.text!r} has a value but no unit")
        if self.fixed_unit and self.unit not in (None, self.fixed_unit):
            raise ValueError(f"{self.text!r} is not a {DIMENSIONS[self.fixed_unit]}")
        if self.value is not None and self.value < 0 and self.unit not in ("degC", "pH"):
            raise ValueError(f"{self.text!r} has a value below zero")
        return self

    @property
    def dimension(self) -> str | None:
        """What is measured: "volume", "mass", "amount", "temperature" and so on."""
        return DIMENSIONS[self.unit] if self.unit else None

    def replace(self, **changes: Any) -> Self:
        """A validated copy with some fields changed. New words get their own number."""
        kept = {"origin": self.origin, "span": self.span} if "text" in changes else dict(self)
        return type(self)(**{**kept, **changes})

    def __str__(self) -> str:
        return self.text


# Type checkers make up a keyword-only `__init__` for each model that does not declare its own.
class Temperature(Quantity):
    """A temperature, such as "−78 °C", "60-65 °C" or "room temperature"."""

    fixed_unit = "degC"

    if TYPE_CHECKING:

        def __init__(self, text: str | None = None, **fields: Any) -> None: ...


class Duration(Quantity):
    """A length of time, such as "30 min", "2-3 h" or "overnight"."""

    fixed_unit = "s"

    if TYPE_CHECKING:

        def __init__(self, text: str | None = None, **fields: Any) -> None: ...


class Pressure(Quantity):
    """A pressure, such as "50 psi" or "reduced pressure"."""

    fixed_unit = "bar"

    if TYPE_CHECKING:

        def __init__(self, text: str | None = None, **fields: Any) -> None: ...


class Volume(Quantity):
    """A volume, such as "250 mL" or "half its volume"."""

    fixed_unit = "mL"

    if TYPE_CHECKING:

        def __init__(self, text: str | None = None, **fields: Any) -> None: ...


class Acidity(Quantity):
    """A pH, such as "3", "8-9", "acidic", "basic" or "neutral"."""

    fixed_unit = "pH"

    if TYPE_CHECKING:

        def __init__(self, text: str | None = None, **fields: Any) -> None: ...

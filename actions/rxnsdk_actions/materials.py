"""What actions work with: chemicals, mixtures made earlier, and vessels."""

from typing import Annotated, Any

from pydantic import Discriminator, Field, Tag, model_validator

from rxnsdk_actions.quantities import Quantity, Volume
from rxnsdk_actions.values import Origin, Span, Value

UNKNOWN = "unknown"
"""The notation's word for a value that the text omits, and the name of an unnamed chemical."""


class Chemical(Value):
    """A substance, or a ready-made solution such as "2 M HCl in ether", with its amounts.

    >>> Chemical("iodobenzene", "4 g", "20 mmol").quantity("mmol").value
    20.0
    """

    name: str = Field(
        min_length=1,
        description="As written, with grade and concentration; no articles or cross-references.",
    )
    quantities: tuple[Quantity, ...] = Field(
        default=(), description="Its mass, volume, moles or equivalents, in the order written."
    )
    smiles: str | None = Field(default=None, description="The structure, where it is known.")
    origin: Origin = Field(default="stated", description="Where the name came from.")
    span: Span | None = Field(default=None, description="Where the text names it.")

    def __init__(self, name: str | None = None, *amounts: Quantity | str, **fields: Any) -> None:
        if name is not None:
            fields["name"] = name
        super().__init__(**{"quantities": amounts} if amounts else {}, **fields)

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data

    def quantity(self, unit: str) -> Quantity | None:
        """The first of its quantities that has a number in this unit."""
        return next((q for q in self.quantities if q.unit == unit and q.value is not None), None)

    def __str__(self) -> str:
        amounts = ", ".join(quantity.text for quantity in self.quantities)
        return f"{self.name} ({amounts})" if amounts else self.name


class Mixture(Value):
    """Something that an earlier action made and labelled: a solution, a layer or a filtrate."""

    label: str = Field(min_length=1, description="The label that the earlier action gave it.")
    quantities: tuple[Quantity, ...] = Field(
        default=(), description="How much of it is taken. Empty for all of it."
    )
    span: Span | None = Field(default=None, description="Where the text refers to it.")

    def __init__(self, label: str | None = None, *amounts: Quantity | str, **fields: Any) -> None:
        if label is not None:
            fields["label"] = label
        super().__init__(**{"quantities": amounts} if amounts else {}, **fields)

    def __str__(self) -> str:
        amounts = ", ".join(quantity.text for quantity in self.quantities)
        return f"{self.label} ({amounts})" if amounts else self.label


def _kind(data: Any) -> str:
    labelled = isinstance(data, Mixture) or (isinstance(data, dict) and "label" in data)
    return "Mixture" if labelled else "Chemical"


Material = Annotated[
    Annotated[Chemical, Tag("Chemical")] | Annotated[Mixture, Tag("Mixture")], Discriminator(_kind)
]


class Vessel(Value):
    """The glassware that the text names. Its size is never a volume to add."""

    name: str = Field(description='Such as "round-bottom flask" or "microwave vial".')
    size: Volume | None = Field(default=None, description="Its nominal size.")

    def __str__(self) -> str:
        return f"{self.size} {self.name}" if self.size else self.name

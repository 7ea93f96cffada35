"""Text that is not an operation, or that the vocabulary cannot express."""

from typing import Any

from pydantic import Field, JsonValue, model_serializer

from rxnsdk_actions.action import Action
from rxnsdk_actions.materials import Chemical
from rxnsdk_actions.quantities import Quantity


class NonStep(Action):
    """Words that give no operation which can be carried out as read."""


class FollowOtherProcedure(NonStep):
    """The sentence leans on a procedure that is given elsewhere."""

    notation = "FOLLOWOTHERPROCEDURE"

    reference: str | None = Field(default=None, description='Such as "Example 3".')
    materials: tuple[Chemical, ...] = Field(default=(), description="The chemicals that it names.")
    quantities: tuple[Quantity, ...] = Field(default=(), description="Its other figures.")


class InvalidAction(NonStep):
    """An operation that no other class expresses, such as freeze-drying or photolysis."""

    cues = (
        "lyophilized", "lyophilised", "lyophilization", "lyophilisation", "freeze-dried",
        "freeze dried", "spray-dried", "centrifuged", "centrifugation", "photolyzed", "photolysed",
        "electrolyzed", "electrolysed", "dialyzed", "dialysed", "calcined", "milled", "sieved",
        "autoclaved", "freeze-drying", "frozen", "sterilized", "sterilised", "ground", "titrated",
        "pelleted", "ozonized", "ozonolyzed", "ball-milled", "illuminated", "pulverized",
        "repeated",
    )  # fmt: skip
    notation = "INVALIDACTION"

    words: str | None = Field(default=None, description="The words of the operation, quoted.")
    materials: tuple[Chemical, ...] = Field(default=(), description="The chemicals that it names.")
    quantities: tuple[Quantity, ...] = Field(default=(), description="Its other figures.")


class OtherLanguage(NonStep):
    """The sentence is not English."""

    notation = "OTHERLANGUAGE"


class NoAction(NonStep):
    """Nothing is done: a heading, spectra, a melting point or an observation."""

    notation = "NOACTION"


class UnknownAction(Action):
    """A saved action whose class was not supplied. It saves back unchanged, and is blocked."""

    type: str = Field(description="The name of the missing class.")
    saved: dict[str, JsonValue] = Field(description="The action as it was saved.")

    @model_serializer
    def _as_saved(self) -> dict[str, Any]:
        return dict(self.saved)

"""Vessels, and the portions of chemicals that go into them."""

from typing import Literal

from pydantic import Field

from rxnsdk.plans.equipment import CapState, Place
from rxnsdk_actions import Value

Nature = Literal["aqueous", "organic", "cosolvent", "solute", "salt", "insoluble"]


class Portion(Value):
    """An amount of one chemical, with the properties that the dry run needs."""

    name: str
    volume_ml: float = Field(ge=0, description="The room it takes; an estimate for a solid.")
    mass_g: float | None = Field(default=None, ge=0)
    amount_mmol: float | None = Field(default=None, ge=0)
    nature: Nature = Field(
        default="solute",
        description="An aqueous liquid, an organic one that parts from water, a cosolvent that "
        "mixes with it, a solute that follows the organic layer, a salt that follows the aqueous "
        "one, or a solid that stays undissolved.",
    )
    density: float | None = Field(default=None, gt=0, description="In g/mL.")
    boiling_c: float | None = None
    liquid: bool = Field(default=False, description="Whether it is a liquid as it is dosed.")
    known: bool = Field(default=True, description="False if the substance table lacks it.")

    def times(self, factor: float) -> "Portion":
        """The same chemical in another amount."""
        if factor == 1:
            return self
        return self.model_copy(
            update={
                "volume_ml": self.volume_ml * factor,
                "mass_g": None if self.mass_g is None else self.mass_g * factor,
                "amount_mmol": None if self.amount_mmol is None else self.amount_mmol * factor,
            }
        )

    def plus(self, other: "Portion") -> "Portion":
        """Two portions of one chemical as one."""
        masses, amounts = (self.mass_g, other.mass_g), (self.amount_mmol, other.amount_mmol)
        return self.model_copy(
            update={
                "volume_ml": self.volume_ml + other.volume_ml,
                "mass_g": None if None in masses else sum(filter(None, masses)),
                "amount_mmol": None if None in amounts else sum(filter(None, amounts)),
            }
        )


class Vessel(Value):
    """A vial, well or flask, and what it holds before the first step."""

    id: str
    label: str = Field(description="For people: a stock's chemical, or what the vessel is for.")
    role: Literal["reaction", "stock", "workup", "sample"]
    place: Place | None = Field(default=None, description="Empty if it is not on the deck.")
    reaction: str | None = Field(default=None, description="Empty for a stock.")
    load: tuple[Portion, ...] = ()
    preparation: str = Field(default="", description="How to make the load, for the operator.")
    cap: CapState = "open"

    @property
    def load_ml(self) -> float:
        """The volume that it starts with."""
        return sum(portion.volume_ml for portion in self.load)

"""Splitting a mixture into two: liquid from liquid, or solid from liquid."""

from typing import Literal

from pydantic import Field, PositiveInt

from rxnsdk_actions.action import Action
from rxnsdk_actions.materials import Chemical, Material
from rxnsdk_actions.quantities import Temperature


class Separation(Action):
    """The mixture is split in two, and both parts get a label."""


class LayerSeparation(Separation):
    """An organic and an aqueous layer are formed or parted."""

    organic_label: str = Field(default="organic layer", description="The organic layer's label.")
    aqueous_label: str = Field(default="aqueous layer", description="The aqueous layer's label.")

    def makes(self) -> tuple[str, ...]:
        return (self.organic_label, self.aqueous_label)


class Partition(LayerSeparation):
    """Shake the mixture between two liquids that do not mix."""

    cues = ("partitioned", "distributed")
    notation = "PARTITION with {first} and {second}"

    first: Material | None = Field(default=None, description="The liquid named first.")
    second: Material | None = Field(default=None, description="The liquid named second.")


class PhaseSeparation(LayerSeparation):
    """Part the layers, without saying which one is kept."""

    cues = ("separated", "separation")
    notation = "PHASESEPARATION"


class CollectLayer(LayerSeparation):
    """Go on with one layer. Naming it as the subject ("the extracts were dried") is also this."""

    notation = "COLLECTLAYER {layer}"

    layer: Literal["organic", "aqueous"] = Field(description="The layer that is kept.")


class Extract(LayerSeparation):
    """Draw the product out of the mixture into an added solvent."""

    cues = (
        "extracted", "extraction", "re-extracted", "reextracted", "back-extracted",
        "back extracted",
    )  # fmt: skip
    notation = "EXTRACT with {material}[ {repetitions} x]"

    material: Material | None = Field(default=None, description="With the volume of one portion.")
    repetitions: PositiveInt = Field(default=1, description="How many portions are used.")


class Wash(LayerSeparation):
    """Wash a layer, or rinse a solid or filter pad, with one liquid. The product stays behind."""

    cues = ("washed", "rewashed", "back-washed", "backwashed", "rinsed")
    notation = "WASH with {material}[ {repetitions} x]"

    material: Material | None = Field(default=None, description="With the volume of one portion.")
    repetitions: PositiveInt = Field(default=1, description="How many portions are used.")
    temperature: Temperature | None = Field(default=None, description="The liquid's temperature.")
    until: str | None = Field(default=None, description='An end point, as "until neutral".')


class Filter(Separation):
    """Part a solid from a liquid."""

    cues = (
        "filtered", "filtrated", "filtration", "refiltered", "suction-filtered", "vacuum-filtered",
        "collected", "decanted", "decantation", "passed", "clarified", "screened off", "suctioned",
        "sucked off", "suction filtered", "vacuum filtered", "gathered", "harvested",
    )  # fmt: skip
    notation = "FILTER[ keep {keep}]"

    keep: Literal["filtrate", "precipitate"] | None = Field(
        default=None, description="Empty where the sentence does not show which is kept."
    )
    through: Chemical | None = Field(default=None, description="A filter aid, such as Celite.")
    temperature: Temperature | None = Field(default=None, description='Such as "hot".')
    filtrate_label: str = Field(default="filtrate", description="The liquid's label.")
    precipitate_label: str = Field(default="precipitate", description="The solid's label.")

    def makes(self) -> tuple[str, ...]:
        return (self.filtrate_label, self.precipitate_label)

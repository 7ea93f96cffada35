"""Getting the product dry, pure and weighed."""

from pydantic import Field

from rxnsdk_actions.action import Action
from rxnsdk_actions.materials import Chemical, Material
from rxnsdk_actions.quantities import Duration, Pressure, Quantity, Temperature, Volume


class Isolation(Action):
    """Water, solvent or impurities are taken away from the product."""


class DrySolution(Isolation):
    """Dry an organic solution over a desiccant."""

    cues = ("dried", "dehydrated", "dewatered")
    notation = "DRYSOLUTION over {desiccant:name}"

    desiccant: Chemical | None = Field(default=None, description="With its mass, if given.")
    duration: Duration | None = Field(default=None, description="How long it stands over it.")


class DrySolid(Isolation):
    """Dry a solid or an oil, in air, in an oven or under vacuum."""

    cues = (
        "air-dried", "air dried", "vacuum-dried", "vacuum dried", "oven-dried", "sucked dry",
        "pumped", "airdried", "suction-dried", "desiccated",
    )  # fmt: skip
    notation = "DRYSOLID[ for {duration}][ at {temperature}][ under {atmosphere}]"

    duration: Duration | None = Field(default=None, description="Empty if no time is given.")
    temperature: Temperature | None = Field(default=None, description="The drying temperature.")
    atmosphere: str | None = Field(default=None, description='"vacuum", "air" or a gas.')
    pressure: Pressure | None = Field(default=None, description="The depth of the vacuum.")
    desiccant: Chemical | None = Field(default=None, description="Kept beside it, such as P2O5.")


class Concentrate(Isolation):
    """Evaporate or distil off the solvent."""

    cues = (
        "concentrated", "concentration", "reconcentrated", "evaporated", "evaporation",
        "re-evaporated", "removed", "removal", "eliminated", "elimination", "stripped",
        "distilled off", "distilled away", "condensed", "reduced", "freed", "azeotroped",
        "co-evaporated", "coevaporated", "rotavaped", "rotovaped", "rotovapped", "rotavapped",
        "rotoevaporated", "rotary-evaporated", "codistilled", "co-distilled", "blown down",
    )  # fmt: skip
    notation = "CONCENTRATE"

    temperature: Temperature | None = Field(default=None, description="The bath's temperature.")
    pressure: Pressure | None = Field(default=None, description='Also "reduced pressure".')
    to_volume: Volume | None = Field(
        default=None, description="What is left, where it is not taken to dryness."
    )


class Purify(Isolation):
    """Purify by chromatography of any kind, or by distilling the product."""

    cues = (
        "purified", "purification", "repurified", "re-purified", "chromatographed",
        "rechromatographed", "re-chromatographed", "chromatography", "eluted", "elution",
        "distilled", "distillation", "vacuum-distilled", "redistilled", "refined", "resolved",
        "sublimed", "columned", "fractionated", "flash-chromatographed", "chromatograph",
    )  # fmt: skip
    notation = "PURIFY"

    method: str | None = Field(default=None, description='Such as "flash chromatography".')
    sorbent: Chemical | None = Field(default=None, description="Such as silica gel, with its mass.")
    eluent: Chemical | None = Field(default=None, description="With its ratio or gradient.")
    temperature: Temperature | None = Field(default=None, description="Of a distillation.")
    pressure: Pressure | None = Field(default=None, description="Of a distillation.")


class Recrystallize(Isolation):
    """Crystallise or recrystallise from a solvent."""

    cues = (
        "recrystallized", "recrystallised", "recrystallization", "recrystallisation",
        "crystallized", "crystallised", "crystallization", "crystallisation", "re-crystallized",
        "re-crystallised", "reprecipitated",
    )  # fmt: skip
    notation = "RECRYSTALLIZE from {material}"

    material: Material | None = Field(default=None, description="The solvent or solvent mixture.")
    temperature: Temperature | None = Field(default=None, description="Where it crystallises.")


class Triturate(Isolation):
    """Grind or slurry the crude product in a solvent that takes up only its impurities."""

    cues = ("triturated", "trituration", "digested")
    notation = "TRITURATE with {material}"

    material: Material | None = Field(default=None, description="The solvent or solvent mixture.")
    temperature: Temperature | None = Field(default=None, description="The slurry's temperature.")
    duration: Duration | None = Field(default=None, description="How long it is slurried.")


class Yield(Action):
    """What the work gave."""

    cues = (
        "gave", "afforded", "yielded", "provided", "furnished", "obtained", "produced", "delivered",
        "got", "isolated", "recovered", "resulted in", "led to",
    )  # fmt: skip
    notation = "YIELD {material}"

    material: Chemical | None = Field(
        default=None,
        description="The product with its mass and percent yield; with no name, its description.",
    )
    quantities: tuple[Quantity, ...] = Field(
        default=(), description='The figures where no product is named: "Yield: 2.1 g, 80%".'
    )
    appearance: str | None = Field(default=None, description='Such as "white solid".')

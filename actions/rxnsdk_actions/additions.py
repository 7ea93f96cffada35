"""Putting materials together."""

from pydantic import Field, PositiveInt

from rxnsdk_actions.action import Action
from rxnsdk_actions.materials import Material, Vessel
from rxnsdk_actions.quantities import Acidity, Duration, Temperature


class Addition(Action):
    """One material joins the mixture."""

    material: Material | None = Field(
        default=None, description="What is added. Empty if the text does not name it."
    )
    dropwise: bool = Field(default=False, description="A liquid is added dropwise or slowly.")
    portions: PositiveInt | bool = Field(
        default=False, description="Added in portions: their number, or True if it is not given."
    )
    temperature: Temperature | None = Field(
        default=None, description="The mixture's temperature during the addition."
    )
    atmosphere: str | None = Field(default=None, description='The gas over it, as "nitrogen".')
    duration: Duration | None = Field(default=None, description="How long the addition takes.")
    until: str | None = Field(
        default=None, description='An end point judged by eye, as "until the colour persisted".'
    )
    reverse: bool = Field(
        default=False, description="The mixture is poured into the material, not the other way."
    )
    vessel: Vessel | None = Field(default=None, description="The vessel that receives it.")


class Add(Addition):
    """Add a chemical or a prepared solution: also charging, dissolving, diluting, pouring into."""

    cues = (
        "added", "addition", "introduced", "charged", "placed", "put", "poured", "dropped",
        "injected", "loaded", "weighed", "transferred", "cannulated", "dissolved", "redissolved",
        "re-dissolved", "suspended", "resuspended", "re-suspended", "slurried", "dispersed",
        "taken up", "taken", "reconstituted", "diluted", "dilution", "treated", "treatment",
        "combined", "mixed", "admixed", "reacted", "seeded", "saturated with", "layered",
        "metered", "fed", "pipetted", "dispensed", "syringed", "dosed", "pumped in", "filled",
        "packed", "supplemented", "contacted", "solubilized", "solubilised", "transfered",
        "dripped", "coupled", "coupling", "oxidized", "oxidised", "alkylated", "acylated",
        "acetylated", "methylated", "nitrated", "nitration", "brominated", "chlorinated",
        "saponified", "esterified", "deprotected", "deprotection", "diazotized", "diazotised",
        "decolorized", "decolorised", "decolourised", "run in", "inoculated",
    )  # fmt: skip
    notation = (
        "ADD {material}[ dropwise{dropwise}][ at {temperature}][ under {atmosphere}]"
        "[ over {duration}]"
    )


class Quench(Addition):
    """Stop the reaction by adding something that destroys the reagent left over."""

    cues = (
        "quenched", "hydrolyzed", "hydrolysed", "decomposed", "destroyed", "stopped", "terminated",
    )  # fmt: skip
    notation = "QUENCH with {material}[ dropwise{dropwise}][ at {temperature}]"


class PH(Addition):
    """Add acid or base to reach a pH: acidify, basify or neutralise."""

    cues = (
        "acidified", "acidification", "basified", "basification", "alkalized", "alkalinized",
        "neutralized", "neutralised", "neutralization", "neutralisation", "adjusted", "adjustment",
        "made", "rendered", "alkalified", "alkalised", "buffered",
    )  # fmt: skip
    notation = "PH with {material}[ to pH {ph}][ dropwise{dropwise}][ at {temperature}]"

    ph: Acidity | None = Field(
        default=None, description='The pH to reach: a figure, "acidic", "basic" or "neutral".'
    )


class MakeSolution(Action):
    """Make a solution or suspension in a vessel of its own. A later action uses it by its label."""

    notation = "MAKESOLUTION with {materials}"

    materials: tuple[Material, ...] = Field(
        min_length=1, description="The solutes and solvents, in the order written."
    )
    label: str = Field(default="solution", description="What later actions call it.")
    suspension: bool = Field(default=False, description="It is a suspension or slurry.")
    temperature: Temperature | None = Field(default=None, description="Its own temperature.")
    atmosphere: str | None = Field(default=None, description="The gas over it.")
    vessel: Vessel | None = Field(default=None, description="The vessel that it is made in.")

    def makes(self) -> tuple[str, ...]:
        return (self.label,)

"""Holding the mixture under some conditions."""

from pydantic import Field

from rxnsdk_actions.action import Action
from rxnsdk_actions.materials import Vessel
from rxnsdk_actions.quantities import Duration, Pressure, Quantity, Temperature


class Conditioning(Action):
    """The mixture is held under some conditions, and nothing is added or removed."""

    duration: Duration | None = Field(default=None, description="Empty if no time is given.")
    temperature: Temperature | None = Field(
        default=None, description='A figure, or words such as "room temperature".'
    )
    atmosphere: str | None = Field(default=None, description='The gas over it, as "hydrogen".')
    pressure: Pressure | None = Field(default=None, description="The pressure of that gas.")
    sealed: bool = Field(default=False, description="The vessel is sealed.")
    until: str | None = Field(
        default=None, description='An end point judged by eye or by test, as "until dissolved".'
    )
    vessel: Vessel | None = Field(default=None, description="The vessel that it is held in.")


class Stir(Conditioning):
    """Stir or shake. Heating, cooling or hydrogenating for a time is also this."""

    cues = (
        "stirred", "agitated", "agitation", "shaken", "vortexed", "swirled", "kept", "maintained",
        "held", "continued", "aged", "incubated", "hydrogenated", "hydrogenation", "hydrogenolyzed",
        "pressurized", "pressurised", "pursued",
    )  # fmt: skip
    notation = "STIR[ for {duration}][ at {temperature}][ under {atmosphere}]"

    speed: Quantity | None = Field(default=None, description='Such as "600 rpm".')


class Wait(Conditioning):
    """Leave the mixture to stand, or let time pass: "after 2 h"."""

    cues = ("stood", "left", "waited", "settled", "stored", "sat", "rested", "set aside")
    notation = "WAIT for {duration}[ at {temperature}]"


class SetTemperature(Conditioning):
    """Heat or cool to a temperature, with no holding time. A `duration` is the ramp's."""

    cues = (
        "heated", "reheated", "warmed", "rewarmed", "cooled", "recooled", "re-cooled", "chilled",
        "brought", "raised", "lowered", "increased", "reached", "attained", "came", "returned",
        "rose", "immersed", "refrigerated", "elevated", "decreased", "ice-cooled", "submerged",
        "thawed", "ramped",
    )  # fmt: skip
    notation = "SETTEMPERATURE {temperature}"


class Reflux(Conditioning):
    """Boil under a condenser."""

    cues = ("refluxed", "boiled")
    notation = (
        "REFLUX[ for {duration}][ under {atmosphere}][ with Dean-Stark apparatus{dean_stark}]"
    )

    dean_stark: bool = Field(default=False, description="Water is removed in a Dean-Stark trap.")


class Microwave(Conditioning):
    """Heat in a microwave reactor."""

    cues = ("microwaved", "irradiated", "irradiation")
    notation = "MICROWAVE[ for {duration}][ at {temperature}]"

    power: Quantity | None = Field(default=None, description='Such as "150 W".')


class Sonicate(Conditioning):
    """Agitate with ultrasound."""

    cues = ("sonicated", "sonication", "ultrasonicated")
    notation = "SONICATE[ for {duration}][ at {temperature}]"


class Degas(Conditioning):
    """Drive out air by purging or bubbling with the inert gas in `atmosphere`."""

    cues = (
        "degassed", "de-gassed", "deoxygenated", "purged", "sparged", "flushed", "bubbled",
        "evacuated", "backfilled", "back-filled", "refilled", "deaerated", "inerted",
    )  # fmt: skip
    notation = "DEGAS[ with {atmosphere}][ for {duration}]"

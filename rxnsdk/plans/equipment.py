"""The parts of a lab: labware, modules, pipettes and liquid classes."""

import math
from string import ascii_uppercase
from typing import Literal, Self

from pydantic import Field, model_validator

from rxnsdk_actions import Value

CapState = Literal["open", "vented", "sealed"]
Role = Literal["reaction", "stock", "workup", "sample", "tips"]
Options = dict[str, str | int | float | bool]


class Place(Value):
    """One well of one piece of labware."""

    labware: str
    well: str

    def __str__(self) -> str:
        return f"{self.labware} {self.well}"


class Labware(Value):
    """A rack of vials, a plate, a reservoir or a box of tips, standing in a slot."""

    id: str
    role: Role
    slot: str = Field(description="Where it stands, in the robot's own terms: '3', 'D1'.")
    model: str | None = Field(default=None, description="The vendor's name; empty if custom.")
    module: str | None = Field(default=None, description="The id of the module under it.")
    rows: int = Field(default=1, ge=1, le=16)
    columns: int = Field(default=1, ge=1, le=24)
    pitch_mm: float | None = Field(default=None, gt=0)
    capacity_ml: float = Field(default=0, ge=0, description="One well, full to the brim.")
    working_ml: float = Field(default=0, ge=0, description="The most that a plan puts in a well.")
    dead_ml: float = Field(default=0, ge=0, description="What a tip cannot draw from a well.")
    diameter_mm: float | None = Field(default=None, gt=0, description="Inside, of a round well.")
    depth_mm: float = Field(default=0, ge=0, description="Inside, from floor to rim.")
    material: str = "polypropylene"
    caps: tuple[Literal["vented", "sealed"], ...] = Field(
        default=(), description="The closures that the lab has for it."
    )
    calibrated: bool = Field(default=False, description="Whether it was measured on this robot.")
    options: Options = Field(default_factory=dict, description="For the target's adapter.")

    @model_validator(mode="after")
    def _holds_liquid(self) -> Self:
        if self.role == "tips":
            return self
        if not (self.dead_ml < self.working_ml <= self.capacity_ml and self.depth_mm):
            raise ValueError(
                f"labware {self.id!r} needs a depth_mm, and dead_ml < working_ml <= capacity_ml"
            )
        return self

    @property
    def wells(self) -> list[str]:
        """Well names in the order that they are filled: down each column."""
        rows = ascii_uppercase[: self.rows]
        return [f"{row}{column}" for column in range(1, self.columns + 1) for row in rows]

    @property
    def ml_per_mm(self) -> float:
        """The volume of a millimetre of depth, taking the well's walls as straight."""
        if self.diameter_mm:
            return math.pi * (self.diameter_mm / 2) ** 2 / 1000
        return self.capacity_ml / self.depth_mm

    def height_mm(self, volume_ml: float) -> float:
        """How high a volume stands above the floor."""
        return volume_ml / self.ml_per_mm


class Module(Value):
    """A heater, cooler or shaker. Everything on it shares one temperature and speed."""

    id: str
    model: str
    slot: str
    min_c: float | None = Field(default=None, description="The lowest set point, if it has any.")
    max_c: float | None = None
    min_rpm: int | None = Field(default=None, description="Empty if it does not shake.")
    max_rpm: int | None = None
    heating_c_per_min: float = Field(default=5, gt=0, description="For the dry run's clock.")
    cooling_c_per_min: float = Field(default=1.5, gt=0)
    options: Options = Field(default_factory=dict)

    def holds(self, temperature_c: float) -> bool:
        """Whether it can be set to this temperature."""
        if self.min_c is None or self.max_c is None:
            return False
        return self.min_c <= temperature_c <= self.max_c

    def shakes(self, rpm: int | None) -> bool:
        """Whether it can shake at this speed or, given none, at all."""
        if self.min_rpm is None:
            return False
        return rpm is None or self.min_rpm <= rpm <= (self.max_rpm or rpm)

    def nearest_rpm(self, rpm: int) -> int:
        """The speed within its range that is closest to this one."""
        return min(max(rpm, self.min_rpm or 0), self.max_rpm or max(rpm, self.min_rpm or 0))


class Pipette(Value):
    """A pipette, or a set of channels, with one size of tip."""

    id: str
    model: str
    mount: str | None = None
    channels: int = Field(default=1, ge=1, le=16)
    independent: bool = Field(
        default=False, description="Whether each channel has its own position and volume."
    )
    min_ul: float = Field(gt=0)
    max_ul: float = Field(gt=0, description="The most that a tip holds, air gap included.")
    tips: tuple[str, ...] = Field(min_length=1, description="The ids of its tip racks.")
    reach_mm: float = Field(gt=0, description="How far below a vessel's rim its tip can go.")
    tip_material: str = "polypropylene"
    options: Options = Field(default_factory=dict)

    @property
    def works_alone(self) -> bool:
        """Whether it can serve one well without entering its neighbours."""
        return self.channels == 1 or self.independent

    @model_validator(mode="after")
    def _can_split(self) -> Self:
        if self.max_ul < 3 * self.min_ul:
            raise ValueError(f"pipette {self.id!r} needs a max_ul of at least 3 x min_ul")
        return self


class LiquidClass(Value):
    """How one liquid is pipetted."""

    speed: float = Field(
        default=0.5, gt=0, le=2, description="Flow, as a share of the pipette's own default."
    )
    prewet: int = Field(default=0, ge=0, le=20, description="Wetting strokes for a fresh tip.")
    air_gap_ul: float = Field(default=0, ge=0, description="Never more than a tenth of the tip.")
    delay_s: float = Field(default=0, ge=0, description="The pause after drawing and dispensing.")
    correction: float = Field(
        default=1, ge=0.8, le=1.25, description="The volume to ask for, per volume wanted."
    )
    vendor_class: str | None = None
    calibrated: bool = False

"""A lab: what stands on the deck, what the robot may do, and the house defaults."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from rxnsdk.errors import InputError, explain
from rxnsdk.files import read_text
from rxnsdk.plans.equipment import Labware, LiquidClass, Module, Options, Pipette, Role
from rxnsdk_actions import Value

VERSION = 1
MAX_LAB_BYTES = 1_000_000

Ability = Literal[
    "transfer", "add-solid", "cap", "heat", "reflux", "mix", "wait", "separate",
    "filter", "wash-solid", "evaporate", "dry", "purge", "purify",
]  # fmt: skip


class Limits(Value):
    """What the lab's hands and instruments can measure, and its safety margins."""

    least_mass_mg: float = Field(default=1, gt=0, description="The least that can be weighed.")
    least_volume_ul: float = Field(default=1, gt=0, description="The least measured by hand.")
    most_volume_ml: float | None = Field(
        default=None, gt=0, description="The largest vessel off the deck."
    )
    interface_margin_mm: float = Field(default=1.5, ge=0, description="Left beside an interface.")
    floor_clearance_mm: float = Field(default=0.5, ge=0, description="A tip's lowest height.")
    boiling_margin_c: float = Field(default=5, ge=0, description="Heating stays this far below.")
    open_below_c: float = Field(default=35, description="A warmer vessel is capped.")
    open_hold_s: float = Field(default=1800, ge=0, description="A longer hold is capped.")
    volatile_hold_s: float = Field(default=300, ge=0, description="The same, if volatile.")
    cosolvent_share: float = Field(
        default=0.15, ge=0, le=1, description="With more THF, methanol or DMF, a split is checked."
    )


class Defaults(Value):
    """The named values that stand in where a text gives none. A plan lists each use."""

    room_temperature_c: float = 22
    overnight_s: float = Field(default=57600, gt=0)
    wait_s: float = Field(default=600, gt=0, description="A stir or wait with no time.")
    dropwise_s: float = Field(default=120, gt=0, description="A slow addition with no time.")
    mix_s: float = Field(default=30, gt=0)
    settle_s: float = Field(default=120, gt=0)
    shake_rpm: int = Field(default=500, gt=0)
    concentration_mol_l: float = Field(default=0.2, gt=0, description="Sets a solvent's volume.")
    solvent_ml: float = Field(default=2, gt=0, description="The same, if no moles are known.")
    dilution_volumes: float = Field(default=1, gt=0, description="Per volume of the reaction.")
    extraction_volumes: float = Field(default=1, gt=0, description="Per volume of the reaction.")
    wash_volumes: float = Field(default=1, gt=0, description="Per volume of the reaction.")
    layer_mm: float = Field(
        default=6, gt=0, description="The depth of a layer that a tip can part."
    )
    drop_ml: float = Field(default=0.03, gt=0)
    sample_ml: float = Field(default=0.5, gt=0, description="A diluted sample's volume.")
    sample_solvent: str = "acetonitrile"


class Layout(Value):
    """Labware for more reactions at once. It replaces what has the same slot or id."""

    labware: tuple[Labware, ...]


class Lab(Value):
    """One robot and its surroundings. `Lab.load("my-lab.toml")` reads one from a file."""

    version: int = VERSION
    name: str
    kind: str = Field(description="The target that its plans are emitted for.")
    description: str = ""
    deck: str | None = Field(default=None, description="The deck's model; empty if it has none.")
    commands: tuple[Ability, ...] = Field(description="What the robot can do.")
    fit_for: tuple[str, ...] = Field(default=(), description="The hazards that it may handle.")
    forbids_flammables: bool = Field(default=False, description="The maker's rule, if it has one.")
    labware: tuple[Labware, ...] = ()
    layouts: tuple[Layout, ...] = ()
    modules: tuple[Module, ...] = ()
    pipettes: tuple[Pipette, ...] = ()
    liquid_classes: dict[str, LiquidClass] = Field(default_factory=dict)
    limits: Limits = Limits()
    defaults: Defaults = Defaults()
    options: Options = Field(default_factory=dict, description="For the target's adapter.")

    @classmethod
    def load(cls, path: str | Path) -> "Lab":
        """Read a lab file. With `extends = "pylabrobot"` it lists only what differs."""
        try:
            data = tomllib.loads(re.sub(r"\r\n?", "\n", read_text(path, limit=MAX_LAB_BYTES)))
            if "extends" in data:
                from rxnsdk.targets.discovery import builtin_lab

                data = _overlay(builtin_lab(str(data.pop("extends")).lower()).model_dump(), data)
            return cls.model_validate(data)
        except ValidationError as error:
            raise InputError(f"The lab file {path} is not valid: {explain(error)}.") from None
        except InputError:
            raise
        except (ValueError, RecursionError) as error:
            raise InputError(f"The lab file {path} cannot be read: {error}.") from None

    def arrangements(self) -> Iterator["Lab"]:
        """This lab as it stands, then in each of its layouts."""
        for labware in (self.labware, *map(self._with, self.layouts)):
            yield self.model_copy(update={"labware": labware, "layouts": ()})

    def racks(self, role: Role) -> list[Labware]:
        """The labware that has this role."""
        return [rack for rack in self.labware if rack.role == role]

    def rack(self, labware_id: str) -> Labware:
        """The labware with this id."""
        return {rack.id: rack for rack in self.labware}[labware_id]

    def module_under(self, rack: Labware) -> Module | None:
        """The module that a piece of labware stands on."""
        return next((module for module in self.modules if module.id == rack.module), None)

    def pipette(self, pipette_id: str) -> Pipette:
        """The pipette with this id."""
        return {pipette.id: pipette for pipette in self.pipettes}[pipette_id]

    def _with(self, layout: Layout) -> tuple[Labware, ...]:
        slots = {rack.slot for rack in layout.labware}
        ids = {rack.id for rack in layout.labware}
        kept = (rack for rack in self.labware if rack.slot not in slots and rack.id not in ids)
        return (*layout.labware, *kept)

    @model_validator(mode="before")
    @classmethod
    def _known_version(cls, data: object) -> object:
        version = data.get("version", VERSION) if isinstance(data, dict) else VERSION
        if not isinstance(version, int):
            raise ValueError(f"its version is {version!r}; write a whole number with no quotes")
        if version != VERSION:
            raise ValueError(
                f"its version is {version!r}, and this rxnsdk reads up to {VERSION}; upgrade rxnsdk"
            )
        return data

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        for labware in (self.labware, *map(self._with, self.layouts)):
            self._check_deck(labware)
        single = any(pipette.works_alone for pipette in self.pipettes)
        if self.deck and not (single and self.racks("reaction") and self.racks("stock")):
            raise ValueError(
                "a deck needs a pipette that can serve one well, "
                "and labware for reactions and for stocks"
            )
        return self

    def _check_deck(self, labware: tuple[Labware, ...]) -> None:
        for key in ("id", "slot"):
            for name, count in Counter(getattr(rack, key) for rack in labware).items():
                if count > 1:
                    raise ValueError(f"two pieces of labware have the {key} {name!r}")
        modules = {module.id for module in self.modules}
        for rack in labware:
            if rack.module is not None and rack.module not in modules:
                raise ValueError(f"labware {rack.id!r} is on an unknown module {rack.module!r}")
        tip_racks = {rack.id for rack in labware if rack.role == "tips"}
        for pipette in self.pipettes:
            if not tip_racks.issuperset(pipette.tips):
                raise ValueError(f"pipette {pipette.id!r} names a tip rack that is not listed")


def _overlay(base: Any, change: Any) -> Any:
    """Tables merge by key, and lists of tables by id; anything else is replaced."""
    if isinstance(base, dict) and isinstance(change, dict):
        return base | {key: _overlay(base.get(key), value) for key, value in change.items()}
    if isinstance(base, tuple) and isinstance(change, list) and change:
        parts = [*base, *change]
        if all(isinstance(part, dict) and isinstance(part.get("id"), str) for part in parts):
            by_id = [{part["id"]: part for part in side} for side in (base, change)]
            return list(_overlay(*by_id).values())
    return change

"""Typed bench operations on vessel ids. The robot and the operator use the same ones."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from rxnsdk.plans.equipment import CapState, Place
from rxnsdk.plans.vessels import Portion
from rxnsdk_actions import Value

Layer = Literal["organic", "aqueous"]
Kept = Literal["filtrate", "precipitate"]


class Stroke(Value):
    """How a pipette makes one move. Heights are above the vessel's floor."""

    pipette: str
    tip: Place
    channel: int = Field(default=0, ge=0)
    liquid_class: str = Field(description="A key of the plan's `lab.liquid_classes`.")
    prewet: int = Field(default=0, ge=0, description="Wetting strokes in the source, first.")
    air_gap_ul: float = Field(default=0, ge=0)
    draw_mm: float = Field(ge=0)
    dispense_mm: float = Field(ge=0)
    pause_s: float = Field(default=0, ge=0, description="After it, to meter a slow addition.")


class Move(Value):
    """Liquid from one vessel to another. On a deck, a robot's move fits one tip."""

    source: str
    destination: str
    volume_ml: float | None = Field(gt=0, description="Empty for everything in the source.")
    stroke: Stroke | None = None


class Pipetting(Value):
    """A command made of moves. Its tips are thrown away when it ends."""

    moves: tuple[Move, ...]

    def batches(self) -> Iterator[list[Move]]:
        """The moves, grouped into those that a pipette's channels make at once."""
        batch: list[Move] = []
        for move in self.moves:
            before, now = batch[-1].stroke if batch else None, move.stroke
            together = (
                before and now and before.pipette == now.pipette and before.channel < now.channel
            )
            if batch and not together:
                yield batch
                batch = []
            batch.append(move)
        if batch:
            yield batch


class Transfer(Pipetting):
    """Move liquid."""

    type: Literal["transfer"] = "transfer"
    dropwise: bool = False
    duration_s: float | None = Field(default=None, ge=0, description="The time to spread it over.")


class Separate(Pipetting):
    """Draw one settled layer off; the other stays where it is."""

    type: Literal["separate"] = "separate"
    layer: Layer
    position: Literal["top", "bottom"] | None = Field(description="Empty if it is not known.")


class AddSolid(Value):
    """Tip in a weighed portion."""

    type: Literal["add-solid"] = "add-solid"
    vessel: str
    portion: Portion
    duration_s: float | None = Field(default=None, ge=0)


class Cap(Value):
    """Close, vent or open vessels."""

    type: Literal["cap"] = "cap"
    vessels: tuple[str, ...]
    state: CapState


class Heat(Value):
    """Bring vessels to a temperature, wait until they are there, and hold it."""

    type: Literal["heat"] = "heat"
    vessels: tuple[str, ...]
    temperature_c: float | None = Field(description="Empty: switch off and reach room temperature.")
    reflux: bool = False
    module: str | None = None
    ramp_s: float = Field(default=0, ge=0, description="The time expected for getting there.")


class Mix(Value):
    """Shake or stir for a time, then stop; or, with moves, mix by pipetting up and down."""

    type: Literal["mix"] = "mix"
    vessels: tuple[str, ...]
    duration_s: float = Field(ge=0)
    module: str | None = None
    rpm: int | None = None
    moves: tuple[Move, ...] = Field(default=(), description="Each from a vessel back into it.")
    repetitions: int = Field(default=1, ge=1, description="How often each move is made.")


class Wait(Value):
    """Let time pass."""

    type: Literal["wait"] = "wait"
    duration_s: float = Field(ge=0)


class Filter(Value):
    """Filter a vessel: the liquid goes to `filtrate`, the solid stays."""

    type: Literal["filter"] = "filter"
    vessel: str
    filtrate: str
    keep: Kept | None = None


class WashSolid(Value):
    """Rinse a solid with liquid from a stock, into `filtrate`."""

    type: Literal["wash-solid"] = "wash-solid"
    vessel: str
    source: str
    volume_ml: float = Field(gt=0)
    filtrate: str


class Evaporate(Value):
    """Take the solvents off."""

    type: Literal["evaporate"] = "evaporate"
    vessel: str
    temperature_c: float | None = None
    pressure_bar: float | None = None


class Dry(Value):
    """Dry a solid or, with a desiccant, a solution."""

    type: Literal["dry"] = "dry"
    vessel: str
    desiccant: str | None = None
    duration_s: float | None = Field(default=None, ge=0)
    temperature_c: float | None = None
    pressure_bar: float | None = None
    vacuum: bool = False


class Purge(Value):
    """Fill a vessel with a gas, or bubble it through."""

    type: Literal["purge"] = "purge"
    vessel: str
    gas: str | None = None
    duration_s: float | None = Field(default=None, ge=0)


class Purify(Value):
    """Isolate the product in `destination`; everything else is set aside."""

    type: Literal["purify"] = "purify"
    vessel: str
    destination: str
    method: str | None = None
    eluent: str | None = None


class MakeUp(Value):
    """Add a liquid up to a mark, so that a volume judged by eye is known again."""

    type: Literal["make-up"] = "make-up"
    vessel: str
    portion: Portion = Field(description="What the dry run expects it to take.")
    mark_ml: float = Field(gt=0)


class Manual(Value):
    """Work that no other command describes; the step's instruction says what it is."""

    type: Literal["manual"] = "manual"
    vessel: str
    duration_s: float | None = Field(default=None, ge=0)
    adds: tuple[Portion, ...] = Field(default=(), description="Estimates, for the dry run.")
    changes_volume: bool = Field(default=False, description="By an amount that is not known.")


class ExpectProduct(Value):
    """Nothing moves: from here the product is taken to favour this layer."""

    type: Literal["expect-product"] = "expect-product"
    vessel: str
    layer: Layer | None = Field(description="Empty if it cannot be told, as after a change of pH.")


class Confirm(Value):
    """The robot waits until the operator says yes; no stops the run."""

    type: Literal["confirm"] = "confirm"
    vessels: tuple[str, ...]
    question: str


class ReplaceTips(Value):
    """Put full racks in place of used ones."""

    type: Literal["replace-tips"] = "replace-tips"
    racks: tuple[str, ...]


Command = Annotated[
    Transfer | Separate | AddSolid | Cap | Heat | Mix | Wait | Filter | WashSolid | Evaporate
    | Dry | Purge | Purify | MakeUp | Manual | ExpectProduct | Confirm | ReplaceTips,
    Field(discriminator="type"),
]  # fmt: skip


def moves_of(command: Command) -> tuple[Move, ...]:
    """The moves that a command makes, if any."""
    return command.moves if isinstance(command, Transfer | Separate | Mix) else ()


def vessels_of(command: Command) -> list[str]:
    """The ids of every vessel that a command touches."""
    ids = [*getattr(command, "vessels", ())]
    for key in ("vessel", "source", "filtrate", "destination"):
        if key in command.__dict__:
            ids.append(command.__dict__[key])
    for move in moves_of(command):
        ids += (move.source, move.destination)
    return list(dict.fromkeys(ids))

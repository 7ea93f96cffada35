"""The effect of each command on the vessels. Planning and the dry run both rest on it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from rxnsdk.plans import Lab, Labware, Vessel
from rxnsdk.plans import commands as do
from rxnsdk.plans.equipment import CapState
from rxnsdk.plans.vessels import Portion
from rxnsdk.simulation.contents import LIQUIDS, Contents

_EVAPORATES_BELOW_C = 150  # a liquid reagent that boils lower leaves with the solvent


@dataclass
class Held:
    """The state of one vessel."""

    temperature_c: float
    contents: Contents = field(default_factory=Contents)
    rack: Labware | None = None
    cap: CapState = "open"
    volume_known: bool = True

    def copy(self) -> "Held":
        """The same state, to be changed on its own."""
        return replace(self, contents=self.contents.copy())


class Bench:
    """Every vessel's state, changed by one command at a time. It judges nothing."""

    def __init__(self, lab: Lab, vessels: Iterable[Vessel] = ()) -> None:
        self.lab = lab
        self.room_c = lab.defaults.room_temperature_c
        self.vessels: dict[str, Held] = {}
        self.heaters: dict[str, float] = {}
        """The set point of each module that the robot has switched on."""
        racks = {rack.id: rack for rack in lab.labware}
        reactions: set[str | None] = set()
        for vessel in vessels:
            first = vessel.role == "reaction" and vessel.reaction not in reactions
            if first:
                reactions.add(vessel.reaction)
            contents = Contents(vessel.load, product=float(first))
            rack = racks[vessel.place.labware] if vessel.place else None
            self.vessels[vessel.id] = Held(self.room_c, contents, rack, vessel.cap)

    def apply(self, command: do.Command, *, robot: bool) -> None:
        """Carry out a command."""
        match command:
            case do.Transfer() | do.Separate():
                for move in command.moves:
                    self.move(command, move)
            case do.AddSolid():
                self.vessels[command.vessel].contents.add(command.portion)
            case do.Cap():
                for vessel in command.vessels:
                    self.vessels[vessel].cap = command.state
            case do.Heat():
                self._heat(command, robot)
            case do.Manual():
                held = self.vessels[command.vessel]
                held.contents.receive(Contents(command.adds))
                held.volume_known &= not command.changes_volume
            case do.MakeUp():
                self._make_up(command)
            case do.ExpectProduct():
                self.vessels[command.vessel].contents.favours = command.layer
            case _:
                self._isolate(command)

    def move(self, command: do.Pipetting, move: do.Move) -> None:
        """Carry out one move of a command."""
        source, destination = self.vessels[move.source], self.vessels[move.destination]
        if isinstance(command, do.Separate):
            taken = source.contents.take_layer(command.layer, move.volume_ml)
        else:
            taken = source.contents.take_volume(move.volume_ml)
        destination.contents.receive(taken)
        destination.volume_known &= move.volume_ml is not None or source.volume_known

    def heated_by(self, command: do.Heat, *, robot: bool) -> list[str]:
        """The vessels that a command heats: on a deck, all that stand on its module."""
        if not (robot and self.lab.deck and command.module):
            return list(command.vessels)
        return [
            name
            for name, held in self.vessels.items()
            if name in command.vessels or (held.rack and held.rack.module == command.module)
        ]

    def _heat(self, command: do.Heat, robot: bool) -> None:
        target = command.temperature_c
        for vessel in self.heated_by(command, robot=robot):
            self.vessels[vessel].temperature_c = self.room_c if target is None else target
        if robot and command.module:
            self.heaters.pop(command.module, None)
            if target is not None:
                self.heaters[command.module] = target

    def _make_up(self, command: do.MakeUp) -> None:
        held = self.vessels[command.vessel]
        short = command.mark_ml - held.contents.volume_ml
        if short > 0 and command.portion.volume_ml:
            held.contents.add(command.portion, short / command.portion.volume_ml)
        held.volume_known = True

    def _isolate(self, command: do.Command) -> None:
        match command:
            case do.Filter():
                self._filter(command)
            case do.WashSolid():
                filtrate = self.vessels[command.filtrate]
                rinse = self.vessels[command.source].contents.take_volume(command.volume_ml)
                filtrate.contents.receive(rinse)
                filtrate.volume_known = False
            case do.Evaporate() | do.Dry(desiccant=None):
                held = self.vessels[command.vessel]
                held.contents.take(_evaporates, product=0)
                held.volume_known = True
            case do.Dry():
                self.vessels[command.vessel].volume_known = False
            case do.Purify():
                crude, pure = self.vessels[command.vessel], self.vessels[command.destination]
                pure.contents.receive(crude.contents.take(_is_solute, product=1))
                crude.volume_known = False

    def _filter(self, command: do.Filter) -> None:
        held, filtrate = self.vessels[command.vessel], self.vessels[command.filtrate]
        solid_kept = command.keep == "precipitate"
        stays = {"insoluble"}
        if "aqueous" not in held.contents.layers():
            stays.add("salt")
        if solid_kept:
            stays.add("solute")
        passed = held.contents.take(lambda p: p.nature not in stays, product=not solid_kept)
        filtrate.contents.receive(passed)
        held.volume_known = filtrate.volume_known = False


def _evaporates(portion: Portion) -> bool:
    boils = portion.boiling_c is not None and portion.boiling_c < _EVAPORATES_BELOW_C
    return portion.nature in LIQUIDS or (portion.liquid and boils)


def _is_solute(portion: Portion) -> bool:
    return portion.nature == "solute" and not _evaporates(portion)

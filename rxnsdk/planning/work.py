"""The state of one reaction while it is drafted, and the moves that every kind of step shares."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, fields, replace
from typing import Literal

from rxnsdk.planning.doses import Dose
from rxnsdk.planning.drafts import COOLING, READYING, ByHand, DraftStep
from rxnsdk.planning.outline import Operation, Outline
from rxnsdk.plans import Module, Place, Question, Return, Vessel, Weighing
from rxnsdk.plans import commands as do
from rxnsdk.plans.amounts import temperature_text
from rxnsdk.plans.equipment import CapState
from rxnsdk.simulation.bench import Bench, Held
from rxnsdk.simulation.contents import TRACE_ML
from rxnsdk_actions import Finding, Severity

AMBIENT_SPAN_C = 5
"""A temperature this close to the room's needs no heating or cooling."""


@dataclass(frozen=True)
class Terms:
    """What one reaction is drafted under."""

    places: tuple[Place, ...]
    """Its own on the deck; the reaction starts in the first."""
    scale: float = 1
    workup_scale: float = 1
    workup_on_deck: bool = True
    dose_only: bool = False
    among_others: bool = False
    dilution: float | None = None
    by_hand: Mapping[int, str] = field(default_factory=dict)
    """Actions that are the operator's, with the reason."""
    weighed_g: Mapping[str, float] = field(default_factory=dict)


@dataclass
class Notes:
    """All that a step can change besides the vessels' contents, so that it can be undone."""

    current: str = ""
    vessels: dict[str, Vessel] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    solutions: dict[str, tuple[Dose, bool]] = field(default_factory=dict)
    """By label: what is still to be dosed, and whether it makes the solution in the reactor."""
    layers: dict[do.Layer, str] = field(default_factory=dict)
    kept: dict[str, do.Layer] = field(default_factory=dict)
    """The layer that a parted vessel stands for, whatever is left of the other."""
    filtered: tuple[str, str] | None = None
    """The solid and the filtrate, while washes go through the filter."""
    away: set[str] = field(default_factory=set)
    cloudy: set[str] = field(default_factory=set)
    unmeasured_heat: dict[str, str] = field(default_factory=dict)
    """The words for a vessel's temperature, where they give no figure."""
    untouched: bool = True
    """Whether the reactor has had only solids and solvent, so that a solid can go in first."""
    held: bool = False
    fill: float = 0
    steps: list[DraftStep] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    weighings: list[Weighing] = field(default_factory=list)
    remarks: list[Finding] = field(default_factory=list)

    def copy(self) -> "Notes":
        return Notes(*(copy(getattr(self, each.name)) for each in fields(self)))


class Work:
    """A virtual bench for one reaction. With `robot` set, what it cannot do raises `ByHand`."""

    operation: Operation
    step: DraftStep

    def __init__(self, outline: Outline, terms: Terms) -> None:
        self.outline, self.terms, self.lab = outline, terms, outline.lab
        self.bench = Bench(self.lab)
        self.notes = Notes()
        self.robot = False
        self.idle = False
        """Set by a step that moves nothing, and so belongs to whoever did the last one."""
        self.afterwards = ""
        """Words that close the step's instruction."""
        self.found_at_c = self.lab.defaults.room_temperature_c
        """The vessel's temperature as the step begins, before any heater is switched off for it."""
        self.touched: dict[str, None] = {}
        self.reactor = self.notes.current = self.new_vessel("reactor", "reaction", "shaker")
        self.bench.vessels[self.reactor].contents.product = 1

    @property
    def pipetting(self) -> bool:
        """Whether a robot with a deck is at work, so that tips and reach matter."""
        return self.robot and self.lab.deck is not None

    def __getitem__(self, vessel: str) -> Held:
        return self.bench.vessels[vessel]

    def name(self, vessel: str) -> str:
        """What an instruction calls a vessel."""
        return f"the {self.notes.vessels[vessel].label}"

    def is_empty(self, vessel: str) -> bool:
        return self[vessel].contents.volume_ml <= TRACE_ML

    def is_ambient(self, temperature_c: float) -> bool:
        return abs(temperature_c - self.bench.room_c) <= AMBIENT_SPAN_C

    def module_of(self, vessel: str) -> Module | None:
        """What heats and shakes a vessel. Without a deck, that is the lab's first module."""
        if self.lab.deck is None:
            return next(iter(self.lab.modules), None)
        rack = self[vessel].rack
        return self.lab.module_under(rack) if rack else None

    def new_vessel(
        self,
        label: str,
        role: Literal["reaction", "workup", "sample"],
        where: Literal["shaker", "rack", "bench"],
    ) -> str:
        """An empty vessel: on the deck if that is asked for and there is room, else off it."""
        taken = {vessel.place for vessel in self.notes.vessels.values()}
        free = [
            (self.lab.rack(place.labware), place)
            for place in (self.terms.places if where != "bench" else ())
            if place not in taken
        ]
        free = [pair for pair in free if (pair[0].role == "sample") == (role == "sample")]
        if where == "rack":
            free.sort(key=lambda pair: pair[0].module is not None)
        rack, place = free[0] if free else (None, None)
        labels = {vessel.label for vessel in self.notes.vessels.values()}
        numbered = (f"{label} {number}" for number in range(2, len(labels) + 2))
        label = next(each for each in (label, *numbered) if each not in labels)
        name = label.replace(" vessel", "").replace(" ", "-") + (
            f"-{self.outline.name}" * self.terms.among_others
        )
        self.notes.vessels[name] = Vessel(
            id=name, label=label, role=role, place=place, reaction=self.outline.name
        )
        self.bench.vessels[name] = Held(self.bench.room_c, rack=rack)
        return name

    def say(self, words: str) -> None:
        self.step.words.append(words)

    def need(self, ability: str, doing: str) -> None:
        if self.robot and ability not in self.lab.commands:
            raise ByHand(f"this lab's robot cannot {doing}")

    def by_hand(self, reason: str) -> None:
        """Give the step to the operator, if it is not theirs yet."""
        if self.robot:
            raise ByHand(reason)

    def perform(self, command: do.Command) -> None:
        """Carry out a command as part of the step."""
        self.bench.apply(command, robot=self.robot)
        self.step.commands.append(command)
        self.touch(*do.vessels_of(command))

    def touch(self, *vessels: str) -> None:
        """Note that the step has changed these vessels."""
        for vessel in vessels:
            self.touched[vessel] = None
            rack = self[vessel].rack
            if most_ml := rack.working_ml if rack else self.lab.limits.most_volume_ml:
                fill = self[vessel].contents.volume_ml / most_ml
                self.notes.fill = max(self.notes.fill, fill)

    def remark(self, code: str, severity: Severity, message: str, remedy: str) -> None:
        index = self.operation.index
        self.notes.remarks.append(
            Finding(
                code=code,
                severity=severity,
                message=message,
                remedy=remedy,
                reaction=self.outline.name,
                action=index,
                span=self.outline.procedure.actions[index].span,
            )
        )

    def assume(
        self, key: str, about: str, value: str, default: str | None, severity: Severity = "warning"
    ) -> None:
        """Record a value that the text does not give."""
        self.ask(key, about, value, default)
        source = f" (the lab's default {default})" if default else ""
        message = f"{about[0].upper()}{about[1:]} is taken as {value}{source}."
        self.remark("assumed-value", severity, message, f'To change it, override "{key}".')

    def ask(self, key: str, about: str, value: str | None, default: str | None = None) -> None:
        question = Question(
            key=key,
            reaction=self.outline.name,
            action=self.operation.index,
            about=about,
            assumed=value,
            default=default,
        )
        self.notes.questions.append(question)

    def comes_back(self, vessel: str) -> Return:
        """A vessel's state as the operator leaves it."""
        held = self[vessel]
        return Return(
            vessel=vessel,
            place=None if vessel in self.notes.away else self.notes.vessels[vessel].place,
            volume_ml=round(held.contents.volume_ml, 9) if held.volume_known else None,
            temperature_c=held.temperature_c,
            cap=held.cap,
        )

    def ramp_s(self, vessel: str, target_c: float) -> float:
        """The time that a vessel's module takes to bring it to a temperature."""
        module, rise = self.module_of(vessel), target_c - self[vessel].temperature_c
        if module is None:
            return 0
        rate = module.heating_c_per_min if rise > 0 else module.cooling_c_per_min
        return round(60 * abs(rise) / rate)

    def switch_off(self) -> None:
        """Have the robot switch its heaters off, in a step before this one."""
        for module, vessels in self._heated().items():
            ramp_s = self.ramp_s(vessels[0], self.bench.room_c)
            command = do.Heat(vessels=vessels, temperature_c=None, module=module, ramp_s=ramp_s)
            words = "Switch the temperature control off, and wait for room temperature."
            self._set_up(COOLING, command, words)

    def to_ambient(self, vessel: str) -> None:
        """Bring a vessel to room temperature before this step."""
        self.switch_off()
        words = self.notes.unmeasured_heat.pop(vessel, None)
        if words or self[vessel].temperature_c != self.bench.room_c:
            before = words or temperature_text(self[vessel].temperature_c)
            command = do.Heat(vessels=(vessel,), temperature_c=None)
            words = f"Let {self.name(vessel)} come from {before} to room temperature."
            self._set_up(READYING, command, words)

    def ready(self, vessel: str, cap: CapState) -> None:
        """Have a vessel in its place with this cap, for the robot to work on."""
        if self.lab.deck and self[vessel].rack is None:
            raise ByHand(f"{self.name(vessel)} is not on the deck")
        if self[vessel].cap != cap:
            command = do.Cap(vessels=(vessel,), state=cap)
            if "cap" in self.lab.commands and vessel not in self.notes.away:
                self.perform(command)
            else:
                self._set_up(READYING, command, cap_words(self.name(vessel), cap))
        if vessel in self.notes.away:
            self.notes.away.remove(vessel)
            self._set_up(READYING, do.Manual(vessel=vessel), f"Put {self.name(vessel)} back.")

    def ready_for_liquid(self, vessel: str) -> None:
        """Make sure that the robot can add to a vessel, or draw from it."""
        if self.pipetting:
            held = self[vessel]
            if held.rack and not held.volume_known:
                raise ByHand(f"the volume in {self.name(vessel)} is no longer known")
            if held.temperature_c > self.lab.limits.open_below_c:
                raise ByHand(f"{self.name(vessel)} is too hot to stand open")
        if self.robot:
            self.ready(vessel, "open" if self.lab.deck else self[vessel].cap)

    def pour(self, source: str, destination: str) -> None:
        """Move everything, and let every name for the mixture follow it."""
        notes = self.notes
        move = do.Move(source=source, destination=destination, volume_ml=None)
        if self.is_empty(destination):
            self[destination].temperature_c = self[source].temperature_c
        self.perform(do.Transfer(moves=(move,)))
        self.follow(source, destination)
        if source in notes.cloudy:
            notes.cloudy.add(destination)

    def follow(self, source: str, destination: str) -> None:
        """Let every name for one vessel's mixture mean another vessel."""
        notes = self.notes
        notes.labels = {k: destination if v == source else v for k, v in notes.labels.items()}
        notes.layers = {k: destination if v == source else v for k, v in notes.layers.items()}
        if notes.current == source:
            notes.current = destination

    def leave_deck(self, vessel: str) -> str:
        """The operator's glassware for a mixture, since a vial would limit the work by hand."""
        if self[vessel].rack is None:
            return vessel
        flask = self.new_vessel("flask", "workup", "bench")
        self.say(f"Pour {self.name(vessel)} into {self.name(flask)}.")
        self.pour(vessel, flask)
        if vessel in self.notes.kept:
            self.notes.kept[flask] = self.notes.kept[vessel]
        return flask

    def save(self) -> tuple[Notes, dict[str, Held], dict[str, float]]:
        """The state as it is, for `restore`."""
        vessels = {name: held.copy() for name, held in self.bench.vessels.items()}
        return self.notes.copy(), vessels, dict(self.bench.heaters)

    def restore(self, saved: tuple[Notes, dict[str, Held], dict[str, float]]) -> None:
        self.notes, self.bench.vessels, self.bench.heaters = saved

    def _heated(self) -> dict[str, tuple[str, ...]]:
        warm = [
            (self.module_of(name), name)
            for name, held in self.bench.vessels.items()
            if held.temperature_c != self.bench.room_c
        ]
        return {
            heater: tuple(name for module, name in warm if module and module.id == heater)
            or (self.reactor,)
            for heater in self.bench.heaters
        }

    def _set_up(self, rank: int, command: do.Command, words: str) -> None:
        """Add to a set-up step before this one: the robot's if it cools, else the operator's."""
        if self.robot and any(not isinstance(c, do.ExpectProduct) for c in self.step.commands):
            raise ByHand("the operator would be needed in the middle of it")
        steps, slot = self.notes.steps, (self.step.slot[0], rank)
        if not (steps and steps[-1].slot == slot):
            steps.append(DraftStep(slot, None, "robot" if rank == COOLING else "operator"))
        step = steps[-1]
        self.bench.apply(command, robot=rank == COOLING)
        steps[-1] = step = replace(
            step, words=[*step.words, words], commands=[*step.commands, command]
        )
        if rank != COOLING:
            vessels = dict.fromkeys(v for c in step.commands for v in do.vessels_of(c))  # type: ignore[arg-type]
            step.returns = [self.comes_back(vessel) for vessel in vessels]
            step.reason = "the robot's next step needs it"


def cap_words(name: str, cap: CapState) -> str:
    """The instruction to put a vessel's cap in this state."""
    return {
        "open": f"Take the cap off {name}.",
        "vented": f"Close {name} with a vented cap.",
        "sealed": f"Seal {name}.",
    }[cap]

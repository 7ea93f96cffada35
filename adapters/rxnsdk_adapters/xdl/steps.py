"""Turns the robot's commands into XDL steps, and notes the hardware and reagents that they need."""

from collections.abc import Iterator
from dataclasses import dataclass

from rxnsdk.plans import Plan, Step
from rxnsdk.plans import commands as bench
from rxnsdk.plans.amounts import figure
from rxnsdk.plans.run import VesselState
from rxnsdk_adapters.wording import one_line

SEPARATOR = "separator"
OTHER_PHASE = {"top": "bottom", "bottom": "top"}


class Inexpressible(Exception):
    """XDL cannot say what a command asks."""


@dataclass(frozen=True)
class XdlStep:
    tag: str
    attributes: dict[str, str]


def xdl_step(tag: str, **attributes: str | bool | None) -> XdlStep:
    """A step without the attributes that have no value."""
    given = {key: value for key, value in attributes.items() if value is not None}
    return XdlStep(tag, {k: v if isinstance(v, str) else str(v).lower() for k, v in given.items()})


def measure(number: float | None, unit: str) -> str | None:
    """A plain decimal and its unit: XDL refuses exponents."""
    return None if number is None else f"{figure(number, 4) or 0} {unit}"


def time_text(seconds: float | None) -> str | None:
    if not seconds:
        return None
    size, unit = next(
        (size, unit)
        for size, unit in ((3600, "h"), (60, "min"), (1, "s"))
        if size == 1 or seconds % size == 0
    )
    return f"{figure(seconds / size, 7)} {unit}"


class Translator:
    """Follows a plan step by step. A mixture moves to a filter or an evaporator as it needs one."""

    def __init__(self, plan: Plan, dialect: str) -> None:
        self.plan, self.dialect = plan, dialect
        self.components: dict[str, str] = {}
        self.reagents: dict[str, bool] = {}  # whether each is a solid
        self.homes: dict[str, str] = {}
        self.heated: set[str] = set()
        self._stocks = {
            vessel.id: vessel.label for vessel in plan.vessels if vessel.role == "stock"
        }

    def translate(self, step: Step, states: dict[str, VesselState]) -> list[XdlStep]:
        """The XDL for one of the robot's steps, given how the dry run left its vessels."""
        return [made for command in step.commands for made in self._command(command, states)]

    def switch_off(self) -> list[XdlStep]:
        """Stop every heater that is still on."""
        steps = [xdl_step("StopHeatChill", vessel=name) for name in sorted(self.heated)]
        self.heated.clear()
        return steps

    def home(self, vessel: str) -> str:
        """The component that holds a vessel's contents now."""
        if vessel not in self.homes:
            kind = "reactor" if self.plan.vessel(vessel).role == "reaction" else "flask"
            self.homes[vessel] = self._component(one_line(vessel).replace(" ", "_"), kind)
        return self.homes[vessel]

    def _command(self, command: bench.Command, states: dict[str, VesselState]) -> Iterator[XdlStep]:
        match command:
            case bench.Transfer():
                yield from self._transfer(command)
            case bench.AddSolid():
                yield self._add_solid(command)
            case bench.Heat():
                for vessel in command.vessels:
                    yield from self._heat(self.home(vessel), command)
            case bench.Mix():
                for vessel in command.vessels if command.duration_s else ():
                    yield xdl_step(
                        "Stir",
                        vessel=self.home(vessel),
                        time=time_text(command.duration_s),
                        stir_speed=measure(command.rpm, "RPM"),
                    )
            case bench.Wait():
                if command.duration_s:
                    yield xdl_step("Wait", time=time_text(command.duration_s))
            case bench.Separate():
                yield from self._separate(command, states)
            case bench.Filter():
                yield from self._move_to(command.vessel, "filter")
                vessel, filtrate = self.home(command.vessel), self.home(command.filtrate)
                yield xdl_step("Filter", vessel=vessel, filtrate_vessel=filtrate)
            case bench.WashSolid():
                yield from self._move_to(command.vessel, "filter")
                yield xdl_step(
                    "WashSolid",
                    vessel=self.home(command.vessel),
                    solvent=self._reagent(self.plan.vessel(command.source).label),
                    volume=measure(command.volume_ml, "mL"),
                    filtrate_vessel=self.home(command.filtrate),
                )
            case bench.Evaporate():
                yield from self._move_to(command.vessel, "rotavap")
                yield xdl_step("Evaporate", vessel=self.home(command.vessel), **_vacuum(command))
            case bench.Dry(desiccant=str(desiccant)):
                source = self.home(command.vessel)
                self.homes[command.vessel] = dried = self._component(f"{source}_dried", "flask")
                through = self._reagent(desiccant, solid=True)
                yield xdl_step(
                    "FilterThrough", from_vessel=source, to_vessel=dried, through=through
                )
            case bench.Dry():
                time = time_text(command.duration_s)
                yield xdl_step(
                    "Dry", vessel=self.home(command.vessel), time=time, **_vacuum(command)
                )
            case bench.Purge():
                gas = command.gas and self._reagent(command.gas)
                time = time_text(command.duration_s)
                yield xdl_step("Purge", vessel=self.home(command.vessel), gas=gas, time=time)
            case bench.Cap(state="open" | "vented") | bench.ExpectProduct() | bench.Confirm():
                pass  # Tubing keeps a flask closed and vented; the document writes the questions.
            case bench.Cap():
                raise Inexpressible("XDL has no step that seals a vessel.")
            case _:
                raise Inexpressible(f"XDL has no step for the command {command.type!r}.")

    def _transfer(self, command: bench.Transfer) -> Iterator[XdlStep]:
        time = time_text(command.duration_s)
        for move in command.moves:
            volume, vessel = measure(move.volume_ml, "mL"), self.home(move.destination)
            if move.source not in self._stocks:
                ends = {"from_vessel": self.home(move.source), "to_vessel": vessel}
                yield xdl_step("Transfer", **ends, volume=volume or "all", time=time)
                continue
            yield xdl_step(
                "Add",
                vessel=vessel,
                reagent=self._reagent(self._stocks[move.source]),
                volume=volume or measure(self.plan.vessel(move.source).load_ml, "mL"),
                dropwise=command.dropwise or None,
                time=time,
                stir=command.dropwise or None,
            )

    def _add_solid(self, command: bench.AddSolid) -> XdlStep:
        portion = command.portion
        mass = measure(portion.mass_g, "g")
        if mass is None:
            raise Inexpressible(f"XDL needs a mass for {portion.name}; its molar mass is unknown.")
        common = {
            "vessel": self.home(command.vessel),
            "reagent": self._reagent(portion.name, solid=True),
            "time": time_text(command.duration_s),
        }
        if self.dialect == "0.5":
            return xdl_step("AddSolid", **common, mass=mass)
        return xdl_step("Add", **common, amount=mass)

    def _heat(self, vessel: str, command: bench.Heat) -> Iterator[XdlStep]:
        if command.temperature_c is not None:
            self.heated.add(vessel)
            temp = measure(command.temperature_c, "°C")
            yield xdl_step("HeatChillToTemp", vessel=vessel, temp=temp, continue_heatchill=True)
        elif command.reflux:
            raise Inexpressible("XDL needs a temperature for reflux; the boiling point is unknown.")
        else:
            self.heated.discard(vessel)
            room = measure(self.plan.lab.defaults.room_temperature_c, "°C")
            yield xdl_step("HeatChillToTemp", vessel=vessel, temp=room, continue_heatchill=False)

    def _separate(
        self, command: bench.Separate, states: dict[str, VesselState]
    ) -> Iterator[XdlStep]:
        if command.position is None:
            raise Inexpressible("XDL must be told which layer is on top, and that is not known.")
        for source, drawn in dict.fromkeys((m.source, m.destination) for m in command.moves):
            # XDL names the layer that holds the product, where the plan names the one drawn off.
            phase, kept, other = command.position, drawn, source
            if states[source].product > states[drawn].product:
                phase, kept, other = OTHER_PHASE[phase], source, drawn  # type: ignore[assignment]
            yield xdl_step(
                "Separate",
                purpose="extract",
                product_phase=phase,
                from_vessel=self.home(source),
                separation_vessel=self._component(SEPARATOR, "separator"),
                to_vessel=self.home(kept),
                waste_phase_to_vessel=self.home(other),
            )

    def _move_to(self, vessel: str, kind: str) -> Iterator[XdlStep]:
        source = self.home(vessel)
        if self.components[source] == kind:
            return
        if source in self.heated:  # The temperature would be lost on the way.
            self.components[source] = kind
            return
        self.homes[vessel] = target = self._component(f"{source}_{kind}", kind)
        yield xdl_step("Transfer", from_vessel=source, to_vessel=target, volume="all")

    def _component(self, name: str, kind: str) -> str:
        self.components.setdefault(name, kind)
        return name

    def _reagent(self, name: str, *, solid: bool = False) -> str:
        name = one_line(name)
        if name.lower() in ("", "none", "true", "false"):  # XDL would read these as values
            name = f"reagent {name}".strip()
        self.reagents.setdefault(name, solid)
        return name


def _vacuum(command: bench.Evaporate | bench.Dry) -> dict[str, str | None]:
    millibar = None if command.pressure_bar is None else command.pressure_bar * 1000
    return {"temp": measure(command.temperature_c, "°C"), "pressure": measure(millibar, "mbar")}

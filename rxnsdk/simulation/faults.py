"""What can go wrong with one command, judged on the state just before it."""

from collections.abc import Iterator
from typing import NamedTuple

from rxnsdk.plans import Labware, Pipette, Place
from rxnsdk.plans import commands as do
from rxnsdk.plans.amounts import figure, temperature_text, volume_text
from rxnsdk.simulation.bench import Bench, Held
from rxnsdk.simulation.contents import other_layer
from rxnsdk_actions import Severity

SLACK_ML = 1e-6
SLACK_MM = 0.02
_LITTLE_PRODUCT = 0.25
_BOOKKEEPING = (do.ExpectProduct, do.Confirm, do.ReplaceTips)


class Fault(NamedTuple):
    """A finding, before it is tied to a step."""

    code: str
    vessel: str | None
    message: str
    remedy: str = "Plan again, or undo the edit that caused it."
    severity: Severity = "error"


def overflow(name: str, held: Held, off_deck_ml: float | None) -> Iterator[Fault]:
    """A vessel that holds more than its working volume."""
    most_ml = held.rack.working_ml if held.rack else off_deck_ml
    if most_ml and held.contents.volume_ml > most_ml + SLACK_ML:
        holds, wanted = volume_text(most_ml), volume_text(held.contents.volume_ml)
        yield Fault(
            "overflow",
            name,
            f"{name} takes {holds}, and the plan brings it to {wanted}.",
            "Ask for a smaller scale, or for none to get the largest that fits.",
        )


def command_faults(bench: Bench, command: do.Command, *, robot: bool) -> Iterator[Fault]:
    """The faults of a command as a whole."""
    if robot and not isinstance(command, _BOOKKEEPING):
        yield from _beyond_the_robot(bench, command)
    match command:
        case do.Heat() if robot:
            yield from _heating(bench, command)
        case do.Mix() if robot and not command.moves:
            yield from _shaking(bench, command)
        case do.Dry() | do.Evaporate() | do.Purify():
            yield from _product_left_behind(bench, command)


def _beyond_the_robot(bench: Bench, command: do.Command) -> Iterator[Fault]:
    wanted = "reflux" if isinstance(command, do.Heat) and command.reflux else command.type
    if wanted not in bench.lab.commands:
        message = f"The lab {bench.lab.name!r} has no command {wanted!r}."
        yield Fault("unsupported-command", None, message, "Give the step to the operator.")
    for name in do.vessels_of(command) if bench.lab.deck else ():
        if bench.vessels[name].rack is None:
            yield Fault("out-of-reach", name, f"{name} is not on the deck.")


def _off_the_module(bench: Bench, command: do.Heat | do.Mix) -> Iterator[Fault]:
    for name in command.vessels if bench.lab.deck else ():
        rack = bench.vessels[name].rack
        if rack and (command.module is None or rack.module != command.module):
            yield Fault("module-limit", name, f"{name} stands on no module that can do this.")


def _heating(bench: Bench, command: do.Heat) -> Iterator[Fault]:
    yield from _off_the_module(bench, command)
    if (target := command.temperature_c) is None:
        return
    degrees = temperature_text(target)
    for module in bench.lab.modules:
        if module.id == command.module and not module.holds(target):
            yield Fault("module-limit", None, f"The module {module.id!r} cannot hold {degrees}.")
    for name in bench.heated_by(command, robot=True):
        held = bench.vessels[name]
        solvent = held.contents.first_to_boil() if held.contents.volume_ml > SLACK_ML else None
        contained = command.reflux or (held.cap == "sealed" and "pressure" in bench.lab.fit_for)
        if solvent and solvent.boiling_c and target >= solvent.boiling_c and not contained:
            yield Fault(
                "above-boiling-point",
                name,
                f"{name} is heated to {degrees}, and {solvent.name} boils at "
                f"{temperature_text(solvent.boiling_c)}.",
                "Lower the temperature, or give the step to the operator.",
            )
        if solvent and held.rack and held.cap == "open" and target > bench.lab.limits.open_below_c:
            yield Fault("open-vessel", name, f"{name} is heated to {degrees} with no cap.")


def _shaking(bench: Bench, command: do.Mix) -> Iterator[Fault]:
    yield from _off_the_module(bench, command)
    for module in bench.lab.modules:
        if module.id == command.module and not module.shakes(command.rpm):
            speed = f" at {command.rpm} rpm" if command.rpm else ""
            yield Fault("module-limit", None, f"The module {module.id!r} cannot shake{speed}.")


def _product_left_behind(
    bench: Bench, command: do.Dry | do.Evaporate | do.Purify
) -> Iterator[Fault]:
    name, contents = command.vessel, bench.vessels[command.vessel].contents
    remedy = "Check which layer the text keeps; the other one is set aside, not discarded."
    phases = contents.phases()
    watery = phases.get("aqueous", 0) > phases.get("organic", 0) == contents.volume_of("cosolvent")
    if isinstance(command, do.Dry) and command.desiccant and watery:
        message = f"{name} holds an aqueous layer, which {command.desiccant} cannot dry."
        yield Fault("wrong-layer", name, message, remedy, "warning")
    elif contents.product < _LITTLE_PRODUCT:
        message = f"The work goes on with {name}, but most of the product is expected elsewhere."
        yield Fault("wrong-layer", name, message, remedy, "warning")


def move_faults(
    bench: Bench, command: do.Command, move: do.Move, *, robot: bool
) -> Iterator[Fault]:
    """The faults of one move."""
    source = bench.vessels[move.source]
    on_deck = robot and bench.lab.deck is not None
    dead_ml = source.rack.dead_ml if on_deck and source.rack else 0
    if (move.volume_ml or 0) > source.contents.volume_ml - dead_ml + SLACK_ML:
        left = volume_text(max(source.contents.volume_ml - dead_ml, 0))
        message = f"{move.source} has {left} to give, not {volume_text(move.volume_ml or 0)}."
        yield Fault("empty-source", move.source, message, "Load more, or plan again.")
    elif isinstance(command, do.Separate):
        yield from _layer_faults(source, command, move)
    if not on_deck:
        return
    if move.stroke is None or move.volume_ml is None:
        yield Fault(
            "pipette-range", move.source, f"A move from {move.source} has no tip or volume."
        )
        return
    pipette = bench.lab.pipette(move.stroke.pipette)
    correction = bench.lab.liquid_classes[move.stroke.liquid_class].correction
    volume_ul = move.volume_ml * 1000
    too_full = volume_ul * correction + move.stroke.air_gap_ul > pipette.max_ul + 1e-3
    if too_full or volume_ul < pipette.min_ul - 1e-3:
        message = f"The pipette {pipette.id!r} cannot move {volume_text(move.volume_ml)} at once."
        yield Fault("pipette-range", move.source, message)
    yield from _entry_faults(move.source, source, pipette, move.stroke.draw_mm)
    destination = bench.vessels[move.destination]
    yield from _entry_faults(move.destination, destination, pipette, move.stroke.dispense_mm)
    yield from _draw_faults(source, command, move, move.stroke)


def _entry_faults(name: str, held: Held, pipette: Pipette, height_mm: float) -> Iterator[Fault]:
    if held.cap != "open":
        yield Fault("capped-vessel", name, f"A tip would enter {name} while it is capped.")
    if not held.volume_known:
        yield Fault("unknown-volume", name, f"A tip would enter {name}, whose volume is unknown.")
    if held.rack and held.rack.depth_mm - height_mm > pipette.reach_mm + SLACK_MM:
        message = f"The tip of {pipette.id!r} does not reach {figure(height_mm)} mm in {name}."
        yield Fault("out-of-reach", name, message)


def _draw_faults(
    source: Held, command: do.Command, move: do.Move, stroke: do.Stroke
) -> Iterator[Fault]:
    name, contents = move.source, source.contents
    phases = contents.phases()
    if "solid" in phases:
        yield Fault("suspension", name, f"A tip would draw from {name}, which holds a solid.")
    elif isinstance(command, do.Transfer) and len(phases) > 1:
        yield Fault("wrong-layer", name, f"{name} has two layers, and the move names neither.")
    left_ml = contents.volume_ml - (move.volume_ml or 0)
    if source.rack and left_ml > 0 and stroke.draw_mm > source.rack.height_mm(left_ml) + SLACK_MM:
        yield Fault("empty-source", name, f"The tip would draw air: {name} falls below it.")


def _layer_faults(source: Held, command: do.Separate, move: do.Move) -> Iterator[Fault]:
    name, layer, phases = move.source, command.layer, source.contents.phases()
    there = phases.get(layer, 0)
    if there + SLACK_ML < (move.volume_ml or 0):
        message = f"The {layer} layer of {name} is {volume_text(there)}, less than is drawn."
        yield Fault("wrong-layer", name, message)
    if other_layer(layer) not in phases or not there:
        return
    position = source.contents.position(layer)
    if position and command.position not in (position, None):
        message = f"The {layer} layer of {name} lies at the {position}, not the {command.position}."
        yield Fault("wrong-layer", name, message)
    elif move.stroke and source.rack:
        lower_ml = (
            phases[other_layer(layer)] if position == "top" else there - (move.volume_ml or 0)
        )
        if position is None or not _on_its_side(source.rack, move.stroke, lower_ml, position):
            message = f"At {figure(move.stroke.draw_mm)} mm the tip is not in the {layer} layer."
            yield Fault("wrong-layer", name, f"{message[:-1]} of {name}.")


def _on_its_side(rack: Labware, stroke: do.Stroke, lower_ml: float, position: str) -> bool:
    above_mm = stroke.draw_mm - rack.height_mm(lower_ml)
    return above_mm >= -SLACK_MM if position == "top" else above_mm <= SLACK_MM


class Tips:
    """Which tips are gone, and what the ones on the pipettes have touched."""

    def __init__(self) -> None:
        self.used: dict[str, int] = {}
        self._gone: set[Place] = set()
        self._mounted: dict[int, tuple[Place, str]] = {}

    def use(self, pipette: Pipette, move: do.Move, stroke: do.Stroke) -> Iterator[Fault]:
        """Take a move's tip, unless its channel has it already."""
        tip, source = self._mounted.get(stroke.channel, (None, None))
        if tip == stroke.tip and source != move.source:
            message = f"A tip would carry liquid from {source} into {move.source}."
            yield Fault("tip-reuse", move.source, message)
        elif tip != stroke.tip:
            if stroke.tip in self._gone or stroke.tip.labware not in pipette.tips:
                yield Fault("no-tip", None, f"There is no tip for {pipette.id!r} at {stroke.tip}.")
            self._gone.add(stroke.tip)
            self.used[pipette.id] = self.used.get(pipette.id, 0) + 1
        self._mounted[stroke.channel] = (stroke.tip, move.source)

    def drop(self) -> None:
        """Throw the mounted tips away, as every command does when it ends."""
        self._mounted.clear()

    def replace(self, racks: tuple[str, ...]) -> None:
        """Put full racks in."""
        self._gone = {tip for tip in self._gone if tip.labware not in racks}

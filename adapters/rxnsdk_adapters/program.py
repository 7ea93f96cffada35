"""A deck plan as calls on a `Robot`, the small class that each emitted script carries.

The PyLabRobot and Opentrons scripts print these calls, and the in-process runner makes them.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rxnsdk.plans import Place, Plan, Step
from rxnsdk.plans import commands as bench
from rxnsdk.simulation.api import simulate
from rxnsdk_actions import Finding
from rxnsdk_adapters.python_source import Call
from rxnsdk_adapters.wording import visit_text

PIPETTING = (bench.Transfer, bench.Separate, bench.Mix)
UNDERSTOOD = (
    *PIPETTING, bench.Heat, bench.Wait, bench.Confirm, bench.ReplaceTips, bench.ExpectProduct,
)  # fmt: skip


@dataclass(frozen=True)
class Section:
    """One of the robot's steps, or one visit by the operator."""

    steps: list[int]
    calls: list[Call]


class Program:
    """What a liquid handler does for a plan, between its preparation and its hand-off."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.places = {vessel.id: vessel.place for vessel in plan.vessels if vessel.place}
        self._left_by = {moment.step: moment.vessels for moment in simulate(plan).timeline}

    def volumes_before(self, step: int) -> dict[Place, float]:
        """Each deck vessel's volume in µL when the run reaches this step."""
        prepared, running, _ = self.plan.stages()
        loads = {v.place: _microlitres(v.load_ml) for v in self.plan.vessels if v.place}
        return loads | self._volumes_after([*prepared, *(i for i in running if i < step)])

    def sections(self, start_at: int = 0) -> Iterator[Section]:
        """The run's steps in order, with adjacent operator steps as one visit."""
        visits = {visit[-1]: visit for visit in self.plan.visits()}
        for index in self.plan.stages()[1]:
            step = self.plan.steps[index]
            if index < start_at:
                continue
            if step.by == "robot":
                yield Section([index], [c for cmd in step.commands for c in self._calls(cmd)])
            elif index in visits:
                yield self._visit([number for number in visits[index] if number >= start_at])

    def heating_before(self, step: int) -> list[Call]:
        """The calls that bring each module to where it is when the run reaches this step."""
        latest = {
            command.module: command
            for earlier in self.plan.steps[:step]
            for command in earlier.commands
            if earlier.by == "robot" and isinstance(command, bench.Heat) and command.module
        }
        hot = (heat for heat in latest.values() if heat.temperature_c is not None)
        return [call for heat in hot for call in self._calls(heat)]

    def _visit(self, indices: list[int]) -> Section:
        calls = [Call("pause", (visit_text(self.plan, indices),))]
        for index in indices:
            for command in self.plan.steps[index].commands:
                if isinstance(command, bench.ReplaceTips):
                    calls.append(Call("tips_replaced", command.racks))
        if volumes := self._volumes_after(indices):
            calls.append(Call("set_volumes", (volumes,)))
        return Section(indices, calls)

    def _volumes_after(self, indices: Iterable[int]) -> dict[Place, float]:
        return {
            self.places[vessel]: _microlitres(state.volume_ml)
            for index in indices
            for vessel, state in self._left_by.get(index, {}).items()
            if vessel in self.places
        }

    def _calls(self, command: bench.Command) -> Iterator[Call]:
        match command:
            case bench.Mix(moves=moves) if moves:
                yield Call("mix", self._moves(moves), {"times": command.repetitions})
            case bench.Transfer() | bench.Separate():
                yield Call("transfer", self._moves(command.moves))
            case bench.Mix(module=str(module)):
                rpm = command.rpm or self.plan.lab.defaults.shake_rpm
                yield Call(
                    "shake", (module,), {"rpm": rpm, "seconds": round(command.duration_s, 1)}
                )
            case bench.Mix() | bench.Wait():
                yield Call("wait", options={"seconds": round(command.duration_s, 1)})
            case bench.Heat(module=None):
                yield Call("wait", options={"seconds": round(command.ramp_s)})
            case bench.Heat(temperature_c=None):
                options: dict[str, object] = {
                    "seconds": round(command.ramp_s),
                    "below_celsius": self.plan.lab.limits.open_below_c,
                }
                yield Call("cool", (command.module,), options)
            case bench.Heat():
                yield Call("heat", (command.module,), {"celsius": command.temperature_c})
            case bench.Confirm():
                yield Call("pause", (command.question,))
            case bench.ReplaceTips():
                yield Call("pause", (f"Put full tip racks in: {', '.join(command.racks)}.",))
                yield Call("tips_replaced", command.racks)

    def _moves(self, moves: Iterable[bench.Move]) -> tuple[Call, ...]:
        calls = []
        for move in moves:
            stroke = move.stroke
            assert stroke and move.volume_ml, "`unpipettable` refuses any other move"
            special = {
                "channel": stroke.channel,
                "prewet": stroke.prewet,
                "air_ul": round(stroke.air_gap_ul, 1),
                "pause_s": round(stroke.pause_s, 1),
            }
            options = {
                "ul": _microlitres(move.volume_ml),
                "tip": stroke.tip,
                "mm": (round(stroke.draw_mm, 1), round(stroke.dispense_mm, 1)),
                "liquid": stroke.liquid_class,
                **{key: value for key, value in special.items() if value},
            }
            ends = (self.places[move.source], self.places[move.destination])
            calls.append(Call("Move", ends, options))
        return tuple(calls)


def used_liquids(plan: Plan) -> list[str]:
    """The liquid classes that the plan's moves use."""
    moves = (m for step in plan.steps for c in step.commands for m in bench.moves_of(c))
    return list(dict.fromkeys(move.stroke.liquid_class for move in moves if move.stroke))


def unpipettable(plan: Plan) -> Iterator[Finding]:
    """The robot's commands that a liquid handler's script cannot express."""
    on_deck = {vessel.id for vessel in plan.vessels if vessel.place}
    for step in plan.steps:
        for command in step.commands if step.by == "robot" else ():
            if not isinstance(command, UNDERSTOOD):
                yield unsupported(step, f"This target has no {command.type!r} command.")
            elif not all(
                move.stroke and move.volume_ml and {move.source, move.destination} <= on_deck
                for move in bench.moves_of(command)
            ):
                yield unsupported(step, "A move has no tip, no volume or no place on the deck.")


def unsupported(step: Step, message: str) -> Finding:
    """An error on a step that the target cannot write."""
    return Finding(
        code="unsupported-command",
        severity="error",
        message=message,
        remedy="Take the command out of the lab file's `commands`, or give the step to the "
        "operator in the overrides.",
        reaction=step.reactions[0],
        action=step.action,
    )


def _microlitres(volume_ml: float) -> float:
    return round(volume_ml * 1000, 2)

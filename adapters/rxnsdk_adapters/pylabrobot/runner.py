"""Runs a plan in this process, on your own `LiquidHandler`."""

from collections.abc import Callable, Mapping, Sequence
from inspect import isawaitable
from pathlib import Path
from typing import Any

from pylabrobot import resources
from pylabrobot.heating_shaking import HeaterShakerChatterboxBackend
from pylabrobot.liquid_handling import LiquidHandler
from pylabrobot.liquid_handling.backends import LiquidHandlerChatterboxBackend
from pylabrobot.liquid_handling.backends.hamilton.STAR_chatterbox import STARChatterboxBackend

from rxnsdk.errors import Error, InputError
from rxnsdk.plans import Place, Plan
from rxnsdk.plans.amounts import volume_text
from rxnsdk.targets.api import Refused, cleared
from rxnsdk_adapters.program import Program, unpipettable
from rxnsdk_adapters.pylabrobot import runtime
from rxnsdk_adapters.pylabrobot.deck import carriers, deck_faults, liquid_settings, module_top_mm
from rxnsdk_adapters.pylabrobot.record import RunRecord
from rxnsdk_adapters.python_source import Call, mapped
from rxnsdk_adapters.racks import shape_faults, shape_of, unmeasured, used_racks
from rxnsdk_adapters.wording import start_text

__all__ = ["RunFailed", "RunRecord", "build_deck", "run"]


class RunFailed(Error):
    """A run stopped early, with heaters and shakers off. `step` is the one that did not finish."""

    def __init__(self, message: str, record: RunRecord, step: int | None) -> None:
        super().__init__(message)
        self.record, self.step = record, step


def build_deck(plan: Plan, *, module_backends: Mapping[str, Any] | None = None) -> resources.Deck:
    """The plan's deck. A module that has no back end in `module_backends` only prints."""
    if faults := [*shape_faults(plan), *deck_faults(plan)]:
        raise Refused(faults)
    deck: resources.Deck = getattr(resources, str(plan.lab.deck))()
    for layout in carriers(plan):
        modules = {
            site: runtime.heater_shaker(
                module.id,
                (module_backends or {}).get(module.id) or HeaterShakerChatterboxBackend(),
                top_mm=module_top_mm(module),
            )
            for site, module in layout.modules.items()
        }
        name = f"carrier at rail {layout.rail}"
        carrier = getattr(resources, layout.model)(name, *([modules] if modules else []))
        for site, rack in layout.racks.items():
            make: Any = getattr(resources, rack.model) if rack.model else runtime.vial_rack
            carrier[site].assign_child_resource(
                make(rack.id, **{} if rack.model else shape_of(rack))
            )
        deck.assign_child_resource(carrier, rails=layout.rail)
    return deck


async def run(
    plan: Plan,
    handler: LiquidHandler,
    *,
    ask: Callable[[str], bool] | None = None,
    record: str | Path | None = None,
    start_at: int | None = None,
    rehearsal: bool = False,
    accept_predicted: bool = False,
) -> RunRecord:
    """Carry out a plan. On one of PyLabRobot's chatterbox back ends it does not wait.

    Args:
        plan: It is checked afresh, as by `emit`.
        handler: Already set up, as its modules are. Its deck names racks and modules by their ids
            in the lab file, as `build_deck` does.
        ask: Shows the operator a message and returns whether to go on. On hardware the default
            asks at the terminal.
        record: A JSON Lines file for the run's record.
        start_at: The index of the step to go on from. The operator confirms the deck's state.
        rehearsal: Run with water, no heat and short waits.
        accept_predicted: You have reviewed the predicted procedure in this plan.

    Raises:
        RunFailed: A command failed, or the operator said no.
    """
    log = RunRecord(cleared_plan := _cleared(plan, accept_predicted), record)
    live = not isinstance(handler.backend, LiquidHandlerChatterboxBackend | STARChatterboxBackend)
    _check_handler(cleared_plan, handler, live=live)
    if start_at is not None and start_at not in (steps := plan.stages()[1]):
        raise InputError(f"start_at must be one of the run's steps: {', '.join(map(str, steps))}.")
    session = _Session(cleared_plan, log, ask or (runtime.ask_at_terminal if live else None))
    robot = runtime.Robot(
        handler, liquid_settings(plan), live=live, rehearsal=rehearsal, ask=session.ask
    )
    log.add("start", start_at=start_at, rehearsal=rehearsal, live=live)
    try:
        async with robot.guarded():
            await session.carry_out(robot, start_at)
    except BaseException as error:
        cause = f"{type(error).__name__}: {error}"
        log.add("failed", step=session.step, error=cause, last_finished=log.last_finished)
        if not isinstance(error, Exception):
            raise
        raise RunFailed(session.failure_text(cause), log, session.step) from error
    log.add("end")
    return log


class _Session:
    """One attempt at a plan, with every command and answer noted."""

    def __init__(self, plan: Plan, log: RunRecord, ask: Callable[[str], bool] | None) -> None:
        self.plan, self.log, self._ask = plan, log, ask
        self.program = Program(plan)
        self.step: int | None = None

    def ask(self, message: str) -> bool:
        answer = True if self._ask is None else self._ask(message)
        if not isinstance(answer, bool):
            raise TypeError(f"`ask` must return True or False, not {answer!r}.")
        self.log.add("answer", step=self.step, question=message, answer=answer)
        return answer

    async def carry_out(self, robot: runtime.Robot, start_at: int | None) -> None:
        wells = {rack.id: robot.rack(rack.id) for rack in used_racks(self.plan)}
        vessel_ids = {wells[p.labware][p.well].name: id_ for id_, p in self.program.places.items()}

        def real(value: object) -> Any:
            if isinstance(value, Call) and value.function == "Move":
                return runtime.Move(*value.args, **value.options)  # type: ignore[arg-type]
            return wells[value.labware][value.well] if isinstance(value, Place) else value

        async def make(call: Call) -> None:
            call = real(mapped(call, real))
            outcome = getattr(robot, call.function)(*call.args, **call.options)
            if isawaitable(outcome):
                await outcome

        def dispensed(moves: Sequence[runtime.Move]) -> None:
            words = [
                f"{m.ul:g} µL from {vessel_ids[m.source.name]} to {vessel_ids[m.destination.name]}"
                for m in moves
            ]
            self.log.add("dispensed", step=self.step, moves=words)

        robot.dispensed = dispensed
        await robot.pause(start_text(self.plan) if start_at is None else self._resuming(start_at))
        await make(Call("set_volumes", (self.program.volumes_before(start_at or 0),)))
        await robot.discard_tips()
        robot.tips_replaced(*(rack.id for rack in used_racks(self.plan) if rack.role == "tips"))
        for call in self.program.heating_before(start_at or 0):
            await make(call)
        for section in self.program.sections(start_at or 0):
            self.step = section.steps[0]
            for number, call in enumerate(section.calls):
                await make(call)
                self.log.add("command", step=self.step, number=number, command=call.function)

    def failure_text(self, cause: str) -> str:
        last = self.log.last_finished
        where = "before its first step" if self.step is None else f"in step {self.step}"
        finished = f"{last['command']} in step {last['step']}" if last else "none"
        text = f"The run stopped {where} ({cause}). The last finished command: {finished}."
        if self.step is not None and (partial := self.log.dispensed_since(self.step)):
            text += f" This step had already dispensed: {'; '.join(partial)}."
        return text

    def _resuming(self, step: int) -> str:
        lines = [f"Going on from step {step}. Put in full tip racks, and check these volumes:"]
        volumes = self.program.volumes_before(step)
        lines += [
            f"- {vessel} at {place}: {volume_text(volumes[place] / 1000)}"
            for vessel, place in self.program.places.items()
        ]
        if twice := self.log.dispensed_since(step):
            lines.append(f"These were dispensed already, and WILL BE AGAIN: {'; '.join(twice)}.")
        return "\n".join(lines)


def _cleared(plan: Plan, accept_predicted: bool) -> Plan:
    # `json` takes any lab: the deck is the handler's own, and may be one that no script builds.
    plan = cleared(plan, "json", accept_predicted=accept_predicted, strict=False)
    if faults := list(unpipettable(plan)):
        raise Refused(faults)
    return plan


def _check_handler(plan: Plan, handler: LiquidHandler, *, live: bool) -> None:
    racks = used_racks(plan)
    names = [rack.id for rack in racks] + [rack.module for rack in racks if rack.module]
    if missing := [name for name in names if not handler.deck.has_resource(name)]:
        raise InputError(
            f"The handler's deck has nothing named {', '.join(missing)}. "
            "Name its racks and modules by their ids in the lab file, or use build_deck(plan)."
        )
    if not live:
        return
    if racks_unmeasured := unmeasured(plan):
        raise InputError(
            f"A live run refuses labware that was never measured: {', '.join(racks_unmeasured)}. "
            "Give its sizes and `calibrated = true` in your lab file."
        )
    for module in runtime.modules_on(handler.deck):
        if module.name in names and isinstance(module.backend, HeaterShakerChatterboxBackend):
            raise InputError(
                f"The module {module.name!r} only prints, so it would neither heat nor shake. "
                "Pass its real back end to build_deck(plan, module_backends=...)."
            )

"""Follow a plan on a virtual clock."""

from collections.abc import Iterable

from rxnsdk.errors import InputError
from rxnsdk.plans import Plan, Run, Step
from rxnsdk.plans import commands as do
from rxnsdk.plans.run import Moment, Phase, VesselState
from rxnsdk.simulation.bench import Bench, Held
from rxnsdk.simulation.faults import Fault, Tips, command_faults, move_faults, overflow
from rxnsdk_actions import Finding

# Round figures for the clock; no robot was timed.
_STROKE_S = 10
_WETTING_S = 2
_HANDLING_S = 60


def simulate(plan: Plan) -> Run:
    """Dry-run a plan. It always returns: what would go wrong is in `run.findings`.

    >>> import rxnsdk
    >>> plan = rxnsdk.plan(rxnsdk.Procedure.from_notation("ADD water (2 mL); STIR for 5 min."))
    >>> run = rxnsdk.simulate(plan)
    >>> run.ok, run.vessels["reactor"].volume_ml
    (True, 2.0)
    """
    if not isinstance(plan, Plan):
        raise InputError(f"simulate takes a Plan, not a {type(plan).__name__}; call plan first.")
    rehearsal = _DryRun(plan)
    timeline = []
    for number, step in enumerate(plan.steps):
        start = rehearsal.clock_s
        touched = rehearsal.follow(step)
        states = {name: _state(rehearsal.bench.vessels[name]) for name in touched}
        timeline.append(Moment(step=number, start_s=start, end_s=rehearsal.clock_s, vessels=states))
    return Run(
        plan=plan,
        findings=tuple(rehearsal.finish()),
        vessels={name: _state(held) for name, held in rehearsal.bench.vessels.items()},
        duration=rehearsal.clock_s,
        timeline=tuple(timeline),
        tips=rehearsal.tips.used,
    )


def dry_run_findings(plan: Plan) -> list[Finding]:
    """The findings of `simulate`, without the cost of its timeline."""
    rehearsal = _DryRun(plan)
    for step in plan.steps:
        rehearsal.follow(step)
    return rehearsal.finish()


class _DryRun:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.bench = Bench(plan.lab, plan.vessels)
        self.tips = Tips()
        self.clock_s = 0.0
        self._owners = {vessel.id: vessel.reaction for vessel in plan.vessels}
        self._procedures = {reaction.id: reaction.procedure for reaction in plan.reactions}
        self._stocks = {vessel.id for vessel in plan.vessels if vessel.role == "stock"}
        self._findings: dict[object, Finding] = {}
        for name, held in self.bench.vessels.items():
            self._report(overflow(name, held, None), None)

    def follow(self, step: Step) -> list[str]:
        """Carry out a step, and name the vessels that it touched."""
        if step.by == "blocked":
            for reaction in step.reactions:
                fault = Fault(step.code or "blocked-step", None, step.reason, step.remedy)
                self._findings[id(step), reaction] = self._finding(fault, step, reaction)
        touched: dict[str, None] = {}
        for command in step.commands:
            names = do.vessels_of(command)
            if isinstance(command, do.Heat):
                names = self.bench.heated_by(command, robot=step.by == "robot")
            touched |= dict.fromkeys(names)
            self._carry_out(command, step)
            self.clock_s += _seconds(command, robot=step.by == "robot")
            for name in names:
                off_deck_ml = None if name in self._stocks else self.bench.lab.limits.most_volume_ml
                self._report(overflow(name, self.bench.vessels[name], off_deck_ml), step)
        return list(touched)

    def finish(self) -> list[Finding]:
        """Every finding, once the last step is done."""
        for module in self.bench.heaters:
            message = f"The module {module!r} is still on when the run ends."
            self._report([Fault("heater-left-on", None, message)], None)
        return list(self._findings.values())

    def _carry_out(self, command: do.Command, step: Step) -> None:
        robot = step.by == "robot"
        self._report(command_faults(self.bench, command, robot=robot), step)
        for move in do.moves_of(command):
            self._report(move_faults(self.bench, command, move, robot=robot), step)
            if move.stroke and robot:
                pipette = self.plan.lab.pipette(move.stroke.pipette)
                self._report(self.tips.use(pipette, move, move.stroke), step)
            if isinstance(command, do.Pipetting):
                self.bench.move(command, move)
        self.tips.drop()
        if isinstance(command, do.ReplaceTips):
            self.tips.replace(command.racks)
        elif not isinstance(command, do.Pipetting):
            self.bench.apply(command, robot=robot)

    def _report(self, faults: Iterable[Fault], step: Step | None) -> None:
        """Keep the first fault of each kind in each vessel: the later ones follow from it."""
        for fault in faults:
            key = (fault.code, fault.severity, fault.vessel or fault.message)
            if key not in self._findings:
                reaction = self._owners.get(fault.vessel or "")
                if reaction is None and step and len(step.reactions) == 1:
                    reaction = step.reactions[0]
                self._findings[key] = self._finding(fault, step, reaction)

    def _finding(self, fault: Fault, step: Step | None, reaction: str | None) -> Finding:
        span = None
        if step and step.action is not None:
            span = self._procedures[reaction or step.reactions[0]].actions[step.action].span
        return Finding(
            code=fault.code,
            severity=fault.severity,
            message=fault.message,
            remedy=fault.remedy or None,
            reaction=reaction,
            action=step.action if step else None,
            span=span,
        )


def _seconds(command: do.Command, *, robot: bool) -> float:
    match command:
        case do.Pipetting() if robot and any(move.stroke for move in command.moves):
            strokes = [batch[-1].stroke for batch in command.batches()]
            return sum(_STROKE_S + s.prewet * _WETTING_S + s.pause_s for s in strokes if s)
        case do.Mix() | do.Wait():
            return command.duration_s
        case do.Heat():
            return command.ramp_s
        case do.ExpectProduct():
            return 0
    return getattr(command, "duration_s", None) or _HANDLING_S


def _state(held: Held) -> VesselState:
    contents = held.contents
    volumes, shares = contents.phases(), contents.product_shares()
    order = ["organic", "aqueous", "solid"]
    if len(volumes) > 1 and contents.position("organic") == "bottom":
        order = ["aqueous", "organic", "solid"]
    return VesselState(
        volume_ml=round(contents.volume_ml, 9),
        volume_known=held.volume_known,
        temperature_c=held.temperature_c,
        cap=held.cap,
        contents=contents.portions(),
        phases=tuple(
            Phase(
                kind=kind, volume_ml=volumes[kind], product=contents.product * shares.get(kind, 0)
            )
            for kind in sorted(volumes, key=order.index)
        ),
        product=contents.product,
    )

"""A plan's findings, worked out from the plan alone, since it may have been edited."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import rxnsdk_actions as act
from rxnsdk.checks.api import procedure_findings
from rxnsdk.checks.labware import flammables_finding, labware_findings
from rxnsdk.chemistry import HAZARDS, Stage, follow, substances_from
from rxnsdk.chemistry.phases import is_hold
from rxnsdk.planning.doses import listed
from rxnsdk.plans import Plan, Reaction, Step
from rxnsdk.simulation.api import dry_run_findings
from rxnsdk_actions import Finding

_FOLLOW_FROM_OVERFLOW = ("out-of-reach", "pipette-range", "empty-source")
_ORDER = {"error": 0, "warning": 1, "note": 2}


def fresh_findings(plan: Plan) -> list[Finding]:
    """Those of the procedures, the checks, the planner and the dry run, the gravest first."""
    table = substances_from(plan.substances)
    steps_of: dict[str, dict[int, Step]] = defaultdict(dict)
    for step in plan.steps:
        for name in step.reactions if step.action is not None else ():
            steps_of[name][step.action or 0] = step
    findings: list[Finding] = []
    for reaction in plan.reactions:
        stages, steps = follow(reaction.procedure, table), steps_of[reaction.id]
        own = (
            *procedure_findings(reaction.procedure, table, stages),
            *_unplanned(reaction, steps),
            *_beyond_the_lab(plan, reaction, stages, steps),
            *_mostly_manual(plan, reaction, stages, steps),
        )
        findings += (finding.model_copy(update={"reaction": reaction.id}) for finding in own)
    findings += plan.remarks
    said = {(f.code, f.reaction, f.action) for f in findings if f.severity == "error"}
    findings += (f for f in dry_run_findings(plan) if (f.code, f.reaction, f.action) not in said)
    if any(finding.code == "overflow" for finding in findings):
        findings = [finding for finding in findings if finding.code not in _FOLLOW_FROM_OVERFLOW]
    findings += [*flammables_finding(plan, table), *labware_findings(plan, table)]
    return sorted(_once(findings, len(plan.reactions)), key=lambda f: _ORDER[f.severity])


def _unplanned(reaction: Reaction, steps: dict[int, Step]) -> Iterator[Finding]:
    actions = reaction.procedure.actions
    operations = [i for i, action in enumerate(actions) if not isinstance(action, act.NoAction)]
    if not operations:
        yield Finding(
            code="no-steps",
            severity="error",
            message="No operation was found in the text.",
            remedy="Give the text of an experimental procedure.",
        )
    for index in operations:
        if index not in steps:
            yield Finding(
                code="lost-step",
                severity="error",
                message=f"The action {index} ({actions[index].type}) has no step in the plan.",
                remedy="Plan again, or take the action out of the procedure too.",
                action=index,
                span=actions[index].span,
            )


def _beyond_the_lab(
    plan: Plan, reaction: Reaction, stages: Sequence[Stage], steps: dict[int, Step]
) -> Iterator[Finding]:
    """A robot's step that the lab is not fit for, and what an open deck cannot keep."""
    told: set[str] = set()
    for index, step in steps.items():
        unfit = stages[index].hazards - {"cold", *plan.lab.fit_for}
        span = reaction.procedure.actions[index].span
        if unfit and step.by == "robot":
            yield Finding(
                code="hazard",
                severity="error",
                message=f"The robot has a step that the lab is not declared fit for: "
                f"{listed(sorted(unfit))}.",
                remedy="Give the step to the operator.",
                action=index,
                span=span,
            )
        for hazard in sorted(unfit & {"inert-gas", "pressure"} - told) if plan.lab.deck else ():
            told.add(hazard)
            yield Finding(
                code="hazard",
                severity="warning",
                message=f"This needs {HAZARDS[hazard]}, which an open deck does not give, so the "
                "operator has the vessel while it lasts.",
                remedy=f'If your robot is equipped for it, add "{hazard}" to the lab\'s fit_for.',
                action=index,
                span=span,
            )


def _mostly_manual(
    plan: Plan, reaction: Reaction, stages: Sequence[Stage], steps: dict[int, Step]
) -> Iterator[Finding]:
    actions = reaction.procedure.actions
    reacting = [index for index in steps if not stages[index].workup]
    holds = [index for index in reacting if is_hold(actions[index])]
    deciding = [index for index in reacting if isinstance(actions[index], act.Addition)][-1:]
    if holds and plan.mode == "full":
        deciding = [max(holds, key=lambda index: _seconds(steps[index]))]
    if any(step.by == "blocked" for step in steps.values()):
        return
    by_hand = [index for index in deciding if steps[index].by == "operator"]
    robots = sum(step.by == "robot" for step in steps.values())
    if by_hand or (steps and not robots):
        why = f", since {steps[by_hand[0]].reason}" if by_hand else ""
        yield Finding(
            code="mostly-manual",
            severity="warning",
            message=f"The operator runs the reaction itself{why}. "
            f"The robot does {robots} of the {len(steps)} steps.",
            remedy="Use the plan as a scaled bench sheet, or plan for a lab that is fit for it.",
            action=by_hand[0] if by_hand else None,
        )


def _seconds(step: Step) -> float:
    timed = [getattr(command, "duration_s", 0) for command in step.commands]
    # A hold with no time lasts until the operator sees its end: it is the reaction.
    return sum(float("inf") if seconds is None else seconds for seconds in timed)


def _once(findings: Iterable[Finding], reactions: int) -> list[Finding]:
    """Each finding once. One that holds for every well of a plate names no well."""
    alike: dict[object, dict[str | None, Finding]] = defaultdict(dict)
    for each in findings:
        alike[each.code, each.severity, each.message, each.action, each.span][each.reaction] = each
    kept: list[Finding] = []
    for by_well in alike.values():
        everywhere = len(by_well) == reactions > 1
        first = next(iter(by_well.values()))
        kept += [first.model_copy(update={"reaction": None})] if everywhere else by_well.values()
    return kept

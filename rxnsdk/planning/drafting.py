"""Draft one reaction: try each step as the robot's, and fall back to the operator."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Any

import rxnsdk_actions as act
from rxnsdk.planning import additions, conditions, isolation, layers
from rxnsdk.planning.doses import listed
from rxnsdk.planning.drafts import OWN, Blocked, ByHand, Draft, DraftStep
from rxnsdk.planning.merging import SAMPLING
from rxnsdk.planning.outline import Operation, Outline
from rxnsdk.planning.sampling import take_sample
from rxnsdk.planning.work import Terms, Work
from rxnsdk_actions.vocabulary import is_built_in

_HANDLERS: dict[type[act.Action], Callable[[Work, Any, str], None]] = {
    act.MakeSolution: additions.make_solution,
    act.Addition: additions.add,
    act.Conditioning: conditions.hold,
    act.Partition: layers.partition,
    act.PhaseSeparation: layers.collect,
    act.CollectLayer: layers.collect,
    act.Extract: layers.extract,
    act.Wash: isolation.wash,
    act.Filter: isolation.filter_off,
    act.DrySolution: isolation.dry_solution,
    act.DrySolid: isolation.dry_solid,
    act.Concentrate: isolation.concentrate,
    act.Purify: isolation.purify,
    act.Recrystallize: isolation.crystallise,
    act.Triturate: isolation.crystallise,
    act.Yield: isolation.weigh_product,
}
_CHARGING = (act.Addition, act.MakeSolution)


def draft(outline: Outline, terms: Terms) -> Draft:
    """One reaction's steps at the scale of `terms`."""
    work = Work(outline, terms)
    sampled_before = _sampling_point(outline) if terms.dilution else None
    for index, group in groupby(outline.operations, key=lambda operation: operation.index):
        operations = list(group)
        if index == sampled_before:
            _sample(work, index)
        _decide(work, operations)
    end = len(outline.procedure.actions)
    if outline.operations and sampled_before == end:
        _sample(work, end)
    work.robot, work.step = False, DraftStep((end, OWN), None, "robot")
    work.switch_off()
    notes = work.notes
    return Draft(
        outline.name,
        terms.scale,
        terms.workup_scale,
        terms.workup_on_deck,
        list(notes.vessels.values()),
        notes.steps,
        list(dict.fromkeys(notes.questions)),
        notes.weighings,
        list(dict.fromkeys(notes.remarks)),
        notes.fill,
    )


def _decide(work: Work, operations: list[Operation]) -> None:
    """Draft the one step of an action, which a user's class may expand to several operations."""
    index = operations[0].index
    action = work.outline.procedure.actions[index]
    stages = [operation.stage for operation in operations]
    hazards = {hazard for stage in stages for hazard in stage.hazards} - {"cold"}
    hazards |= {h for op in operations for item in op.items.values() for h in item.reagent.hazards}
    charging = isinstance(action, _CHARGING) and not (work.notes.held or stages[0].workup)
    reason = work.terms.by_hand.get(index) or _unfit(work, hazards)
    if not reason and not is_built_in(action) and action.expand() is None:
        reason = f"{action.type} does not say what it amounts to"
    if not reason and work.terms.dose_only and not charging:
        reason = "in dose-only mode the robot stops once it has dosed"

    def carry_out() -> None:
        for work.operation in operations:
            _carry_out(work)

    work.operation = operations[0]
    step = _attempt(work, (index, OWN), index, reason, carry_out)
    step.alone = charging and not getattr(action, "temperature", None)
    step.urgent = step.by == "operator" and any(stage.quenches for stage in stages)
    if step.by == "blocked":
        for operation in operations:
            work.operation = operation
            for item in operation.items.values():
                if item.missing:
                    work.ask(item.key, f"the amount of {item.chemical.name}", None)
    if not isinstance(action, _CHARGING):
        work.notes.untouched = False
        work.notes.held |= not isinstance(action, act.Degas | act.SetTemperature)


def _attempt(
    work: Work, slot: tuple[float, int], action: int | None, reason: str, act: Callable[[], None]
) -> DraftStep:
    """Try a step as the robot's unless there is a reason not to, then as the operator's."""
    earlier = (step.by for step in reversed(work.notes.steps) if not step.ahead)
    follows_robot = next(earlier, None) == "robot"
    while True:
        saved = work.save()
        work.robot, work.idle, work.afterwards, work.touched = not reason, False, "", {}
        step = work.step = DraftStep(slot, action, "operator" if reason else "robot", reason=reason)
        try:
            act()
            if work.idle and not step.commands and not follows_robot:
                work.by_hand("it goes on from the operator's last step")
        except ByHand as refusal:
            work.restore(saved)
            reason = str(refusal)
            continue
        except Blocked as block:
            work.restore(saved)
            step = DraftStep(slot, action, "blocked", [block.reason], reason=block.reason)
            step.code, step.remedy = block.code, block.remedy
        break
    if step.by == "operator":
        _hand_back(work, step)
    work.notes.steps.append(step)
    return step


def _carry_out(work: Work) -> None:
    action, notes = work.operation.action, work.notes
    if isinstance(action, act.FollowOtherProcedure):
        where = f" ({action.reference})" if action.reference else ""
        reason = f"The text leans on a procedure that is given elsewhere{where}."
        raise Blocked("other-procedure", reason, "Write that procedure's steps into the text.")
    if isinstance(action, act.OtherLanguage):
        raise Blocked("unread-text", "This sentence is not in English.", "Translate it.")
    if isinstance(action, act.UnknownAction):
        reason = f"The class of the action {action.type!r} was not supplied."
        raise Blocked("unknown-action", reason, "Load it with extra_actions, or with --actions.")
    vessel = notes.labels.get(action.on or "", notes.current)
    if action.on and action.on not in notes.labels:
        work.by_hand(f'no earlier step makes a "{action.on}"')
        work.say(f'The text does this to "{action.on}", which is taken to be {work.name(vessel)}.')
    elif notes.vessels[vessel].role != "reaction" or vessel in notes.kept:
        notes.current = vessel  # a solution made on the side does not become the mixture
    work.found_at_c = work[vessel].temperature_c
    handler = next((_HANDLERS[k] for k in type(action).__mro__ if k in _HANDLERS), None)
    if not work.robot and work.operation.stage.hazards - {"cold"}:
        work.switch_off()
    if handler and not is_built_in(action):
        work.say(f"{action.type}:")
    (handler or isolation.as_written)(work, action, vessel)


def _unfit(work: Work, hazards: set[str] | frozenset[str]) -> str:
    unfit = sorted(hazards - set(work.lab.fit_for))
    return f"this lab is not declared fit for: {listed(unfit)}" if unfit else ""


def _hand_back(work: Work, step: DraftStep) -> None:
    """Say what the operator leaves. A vessel in a bath, or with a hazard, stays off the deck."""
    notes = work.notes
    if work.afterwards:
        step.words.append(work.afterwards)
    unfit = _unfit(work, work.operation.stage.lasting - {"cold"})
    for vessel in work.touched or (notes.current,):
        module = work.module_of(vessel)
        heated = module is not None and module.id in work.bench.heaters
        in_bath = vessel in notes.unmeasured_heat or not work.is_ambient(work[vessel].temperature_c)
        if work[vessel].rack and not step.ahead:
            away = (in_bath and not heated) or (unfit and not work.is_empty(vessel))
            notes.away.add(vessel) if away else notes.away.discard(vessel)
        if work.touched or not step.ahead:
            step.returns.append(work.comes_back(vessel))


def _sampling_point(outline: Outline) -> int:
    """The action before which the sample is taken: the first that parts or isolates."""
    parting = (act.Separation, act.Isolation, act.Yield)
    first = (op.index for op in outline.operations if isinstance(op.action, parting))
    return next(first, len(outline.procedure.actions))


def _sample(work: Work, before: int) -> None:
    assert work.terms.dilution is not None
    earlier = [op for op in work.outline.operations if op.index < before]
    work.operation = (earlier or work.outline.operations)[-1]
    reason = work.terms.by_hand.get(SAMPLING) or _unfit(
        work, work.operation.stage.lasting - {"cold"}
    )
    _attempt(
        work, (before - 0.5, OWN), None, reason, partial(take_sample, work, work.terms.dilution)
    )

"""Steps in an impossible order, and steps that cannot be carried out as read."""

from collections.abc import Iterator

import rxnsdk_actions as act
from rxnsdk.checks.subject import Subject
from rxnsdk.chemistry.phases import is_hold
from rxnsdk.plates.placeholders import placeholders_in
from rxnsdk_actions import Finding
from rxnsdk_actions.values import parts_of
from rxnsdk_actions.vocabulary import is_built_in

_REMEDY = "Check the text against the actions read: a step may be missing or misplaced."
_NEED_A_LIQUID = (act.DrySolution, act.PhaseSeparation, act.CollectLayer)


def out_of_order(subject: Subject) -> Iterator[Finding]:
    """Work on what is not there yet, or no longer."""
    charged, dry = False, None
    made: set[str] = set()
    labels = {label for action in subject.procedure.actions for label in action.makes()}
    for index, action, _ in subject.steps():
        works = is_hold(action) or isinstance(action, act.Separation | act.Isolation | act.Quench)
        early = [m.label for m in parts_of(action, act.Mixture) if m.label in labels - made]
        words = None
        if works and not charged and is_built_in(action):
            words = f"This {action.type} comes before anything is put into the vessel."
        elif early:
            words = f'"{early[0]}" is used before the step that makes it.'
        elif dry and isinstance(action, _NEED_A_LIQUID) and not action.on:
            words = f"This {action.type} needs a liquid, and the {dry} before it left none."
        if words:
            yield subject.finding("impossible-order", "warning", words, _REMEDY, index)
        made.update(action.makes())
        if isinstance(action, act.NoAction):
            continue
        charged |= not isinstance(action, act.Degas | act.SetTemperature)
        to_dryness = isinstance(action, act.Concentrate) and not action.to_volume
        dry = action.type if to_dryness or isinstance(action, act.DrySolid) else None


def not_carried_out(subject: Subject) -> Iterator[Finding]:
    """Steps that are given elsewhere, and placeholders that nothing has filled."""
    for index, action, _ in subject.steps():
        if isinstance(action, act.FollowOtherProcedure):
            where = f" ({action.reference})" if action.reference else ""
            yield subject.finding(
                "other-procedure",
                "error",
                f"The text leans on a procedure that is given elsewhere{where}.",
                "Write that procedure's steps into the text, or read the whole document.",
                index,
            )
        words = [c.name for c in action.all_chemicals()] + [q.text for q in action.all_quantities()]
        for name in dict.fromkeys(name for each in words for name in placeholders_in(each)):
            if not isinstance(action, act.Yield | act.NoAction):
                yield subject.finding(
                    "placeholder",
                    "error",
                    f"The placeholder {{{name}}} has no value.",
                    "Give a table with a column of that name (--vary).",
                    index,
                )

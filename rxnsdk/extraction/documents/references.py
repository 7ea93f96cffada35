"""Filling in a procedure that leans on another of the same document."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from pydantic import BaseModel

from rxnsdk.extraction.documents.finding import Passage
from rxnsdk.extraction.documents.headings import is_step_label, labels_in
from rxnsdk.extraction.documents.substitution import Ambiguous, substitutions
from rxnsdk_actions import (
    Action,
    Addition,
    Chemical,
    DrySolid,
    Finding,
    FollowOtherProcedure,
    MakeSolution,
    NoAction,
    Procedure,
    Purify,
    Quantity,
    Recrystallize,
    Triturate,
    Yield,
)

_FINISHING = (Purify, Recrystallize, Triturate, DrySolid)
_DEPARTS = re.compile(r"(?i:\b(?:except\w*|modifi\w+|omitt\w+|without(?! further)|adapt\w+|but)\b)")
_ONLY_SWAPS = re.compile(r"(?i:in (?:place|lieu) of|instead of|substitut|replac)")
_JOINT = "\n\n"


def leaning_action(procedure: Procedure) -> FollowOtherProcedure | None:
    return next((a for a in procedure.actions if isinstance(a, FollowOtherProcedure)), None)


def target_of(procedure: Procedure, passages: Sequence[Passage], own: int) -> int:
    """The index of the passage that a procedure refers to. Raises `Ambiguous` if there is none."""
    action = leaning_action(procedure)
    assert action
    here = passages[own]
    wanted = set(labels_in(action.reference or ""))
    if not wanted:
        raise Ambiguous("it names no example, method or general procedure")
    if all(map(is_step_label, wanted)):
        wanted |= {label for label in here.labels if not is_step_label(label)}
    others = [
        index
        for index, passage in enumerate(passages)
        if index != own and passage.paragraphs[0].part == here.paragraphs[0].part
    ]
    found = [index for index in others if wanted <= passages[index].labels]
    if len(found) > 1:  # the runs that follow a general procedure often stand under its heading
        found = [index for index in found if wanted & {*labels_in(passages[index].title or "")}]
        if any(is_step_label(label) for i in found for label in passages[i].labels - wanted):
            raise Ambiguous(f"{action.reference} has several steps, and it does not say which")
    if len(found) != 1:
        number = "more than one" if found else "no"
        raise Ambiguous(f"the document has {number} procedure called {action.reference}")
    return found[0]


def resolve(own: Procedure, target: Procedure) -> Procedure:
    """The target's steps with this procedure's chemicals, followed by its own last steps.

    The target's text is appended to its own, so that each inherited value points to its words.
    """
    leaning = leaning_action(own)
    assert leaning
    later = _own_steps(own, leaning, target)
    shift, sentence_shift = len(own.text) + len(_JOINT), len(own.sentences)
    kept = _inherited_steps(target, finishes=any(isinstance(a, _FINISHING) for a in later))
    inherited = [_inherit(target.actions[index], shift, sentence_shift) for index in kept]
    charged = [
        chemical
        for action in inherited
        if isinstance(action, Addition | MakeSolution)
        for chemical in action.all_chemicals()
    ]
    replaced = substitutions(leaning.materials, own.text, charged)
    steps = [_mapped(action, lambda value: _swap(value, replaced)) for action in inherited]
    changes = "".join(f"; {new.name} stands for {old.name}" for old, new in replaced.items())
    findings = [
        Finding(
            code="inherited",
            severity="warning",
            message=f"The first {len(steps)} steps are those of {leaning.reference}{changes}.",
            remedy="Check them against the text, which does not spell them out.",
            span=leaning.span,
        ),
        *_carried_over(target, kept, 0, shift),
        *_carried_over(own, [own.actions.index(action) for action in later], len(steps), 0),
    ]
    return Procedure(
        text=own.text + _JOINT + target.text,
        actions=(*steps, *later),
        findings=tuple(findings),
        sentences=(*own.sentences, *((a + shift, b + shift) for a, b in target.sentences)),
    )


def _own_steps(own: Procedure, leaning: FollowOtherProcedure, target: Procedure) -> list[Action]:
    if leaning_action(target):
        raise Ambiguous("that leans on another procedure in turn")
    sentence = own.sentence_of(leaning)
    if leaning.quantities or (_DEPARTS.search(sentence) and not _ONLY_SWAPS.search(sentence)):
        raise Ambiguous("it departs from that procedure in a way that was not read")
    later = [action for action in own.actions if action is not leaning]
    for action in later:
        if not isinstance(action, (*_FINISHING, Yield, NoAction)):
            words = own.words(action.span)
            raise Ambiguous(f"it is not clear where {words[:80]!r} goes among the steps of that")
    return later


def _inherited_steps(target: Procedure, *, finishes: bool) -> list[int]:
    """All but its outcome, and its purification where the leaning text gives one of its own."""
    kept = [i for i, a in enumerate(target.actions) if not isinstance(a, Yield | NoAction)]
    while finishes and kept and isinstance(target.actions[kept[-1]], _FINISHING):
        kept.pop()
    return kept


def _inherit(action: Action, shift: int, sentence_shift: int) -> Action:
    def moved(value: BaseModel) -> BaseModel:
        changes: dict[str, Any] = {}
        if span := getattr(value, "span", None):
            changes["span"] = (span[0] + shift, span[1] + shift)
        if isinstance(value, Chemical | Quantity) and value.origin == "stated":
            changes["origin"] = "derived"
        if isinstance(value, Action):
            changes["sentence"] = value.sentence + sentence_shift
        return value.model_copy(update=changes)

    inherited: Action = _mapped(action, moved)
    return inherited


def _swap(value: BaseModel, replaced: dict[Chemical, Chemical]) -> BaseModel:
    return replaced.get(value, value) if isinstance(value, Chemical) else value


def _mapped(value: Any, change: Callable[[BaseModel], BaseModel]) -> Any:
    """A copy with `change` applied to every value inside, innermost first."""
    if isinstance(value, tuple):
        return tuple(_mapped(part, change) for part in value)
    if not isinstance(value, BaseModel):
        return value
    return change(value.model_copy(update={name: _mapped(part, change) for name, part in value}))


def _carried_over(source: Procedure, kept: list[int], first: int, shift: int) -> list[Finding]:
    places = {old: new for new, old in enumerate(kept, start=first)}
    return [
        finding.replace(
            action=None if finding.action is None else places[finding.action],
            span=finding.span and (finding.span[0] + shift, finding.span[1] + shift),
        )
        for finding in source.findings
        if finding.action is None or finding.action in places
    ]

"""Like steps of many reactions as one step, in the written order within each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rxnsdk.planning.doses import listed
from rxnsdk.planning.drafts import OWN, Draft, Drafted, DraftStep
from rxnsdk.planning.outline import Outline
from rxnsdk.plans import commands as do
from rxnsdk.plans.amounts import duration_text, temperature_text
from rxnsdk_actions import Conditioning

SAMPLING = -1
"""The sampling step's key among the actions that are the operator's."""
_SHARED = (do.Heat, do.Mix, do.Wait)
_MOST_VARIANTS_SHOWN = 3


@dataclass
class Joint:
    """One step of one or more reactions."""

    members: dict[str, DraftStep]
    instruction: str

    @property
    def first(self) -> DraftStep:
        return next(iter(self.members.values()))

    def rounds(self) -> Iterator[list[Drafted]]:
        """The commands, grouped into those that the reactions take side by side."""
        stretches = [_stretches(step) for step in self.members.values()]
        for stretch in zip_longest(*stretches, fillvalue=[]):
            for commands in zip_longest(*stretch):
                by_kind: dict[object, list[Drafted]] = defaultdict(list)
                for command in filter(None, commands):
                    by_kind[type(command), getattr(command, "kind", None)].append(command)
                yield from by_kind.values()


def disagreements(drafts: Sequence[Draft]) -> dict[int, str]:
    """The actions that the robot could do in some wells only, though the wells share a rack."""
    found = {}
    for slot, members in _by_slot(drafts).items() if len(drafts) > 1 else ():
        by_hand = [(name, step) for name, step in members.items() if step.by == "operator"]
        robots = [step for step in members.values() if step.by == "robot"]
        apart = all(step.alone for step in members.values())
        if slot[1] == OWN and by_hand and robots and not apart:
            name, step = by_hand[0]
            found[SAMPLING if step.action is None else step.action] = f"in {name}, {step.reason}"
    return found


def merge(drafts: Sequence[Draft], outline: Outline) -> list[Joint]:
    """Every step, joined with those of other reactions that can be done with it."""
    joints = []
    for _, members in sorted(_by_slot(drafts).items()):
        alike: dict[object, dict[str, DraftStep]] = defaultdict(dict)
        for name, step in members.items():
            conditions = _conditions(step) if step.by == "robot" else ()
            blocker = step.reason if step.by == "blocked" else ""
            alike[step.by, step.ahead, conditions, blocker][name] = step
        groups = sorted(alike.values(), key=lambda group: next(iter(group.values())).by == "robot")
        if outline.lab.deck and (clash := _clash(groups, outline)):
            groups = [clash]
        joints += [Joint(group, _instruction(group, len(drafts))) for group in groups]
    return joints


def wells_text(names: Sequence[str], among: int) -> str:
    """Some wells of a plate, in words."""
    return "Every well" if len(names) == among else ", ".join(names)


def _by_slot(drafts: Sequence[Draft]) -> dict[tuple[float, int], dict[str, DraftStep]]:
    slots: dict[tuple[float, int], dict[str, DraftStep]] = defaultdict(dict)
    for each in drafts:
        for step in each.steps:
            slots[step.slot][each.name] = step
    return slots


def _stretches(step: DraftStep) -> list[list[Drafted]]:
    """A step's commands, cut around each one that a whole rack undergoes at once."""
    stretches: list[list[Drafted]] = [[]]
    for command in step.commands:
        if isinstance(command, _SHARED):
            stretches += [[command], []]
        else:
            stretches[-1].append(command)
    return stretches


def _conditions(step: DraftStep) -> tuple[str, ...]:
    return tuple(_condition(c) for c in step.commands if isinstance(c, _SHARED))


def _condition(command: do.Heat | do.Mix | do.Wait) -> str:
    if isinstance(command, do.Heat):
        degrees = command.temperature_c
        return "room temperature" if degrees is None else temperature_text(degrees)
    speed = f" at {command.rpm} rpm" if isinstance(command, do.Mix) and command.rpm else ""
    return duration_text(command.duration_s) + speed


def _clash(groups: list[dict[str, DraftStep]], outline: Outline) -> dict[str, DraftStep] | None:
    """The steps, blocked, if they ask one module for several conditions."""
    robots = [group for group in groups if next(iter(group.values())).by == "robot"]
    firsts = [next(iter(group.items())) for group in robots]
    if len(firsts) < 2 or (index := firsts[0][1].action) is None:
        return None
    heats = any(isinstance(c, do.Heat) for _, step in firsts for c in step.commands)
    if not (heats or isinstance(outline.procedure.actions[index], Conditioning)):
        return None
    asked = [
        f"{name} needs {', '.join(_conditions(step)) or 'no change'}" for name, step in firsts[:3]
    ]
    reason = f"The wells share one module, which holds one condition at a time: {listed(asked)}."
    blocked = DraftStep(firsts[0][1].slot, index, "blocked", [reason], reason=reason)
    blocked.code, blocked.remedy = "module-limit", "Give each condition a plate of its own."
    return {name: blocked for group in groups for name in group}


def _instruction(group: dict[str, DraftStep], among: int) -> str:
    variants: dict[str, list[str]] = defaultdict(list)
    for name, step in group.items():
        variants[" ".join(step.words)].append(name)
    if among == 1:
        return next(iter(variants))
    lines = [f"{wells_text(names, among)}: {words}" for words, names in variants.items()]
    if next(iter(group.values())).by == "robot" and len(lines) > _MOST_VARIANTS_SHOWN:
        return f"{lines[0]} Likewise the other wells, each with its own chemicals."
    return "\n".join(lines)

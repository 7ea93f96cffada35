"""Which actions run the reaction and which work it up, and what limits it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rxnsdk.chemistry.amounts import equivalents_of
from rxnsdk.chemistry.table import Substances
from rxnsdk_actions import (
    PH,
    Action,
    Addition,
    Chemical,
    Conditioning,
    Degas,
    Isolation,
    MakeSolution,
    Procedure,
    Quench,
    Reflux,
    Separation,
    SetTemperature,
    Yield,
)

_LONGEST_WORKUP_HOLD_S = 3600
_CATALYTIC_BELOW = 0.3
_HELPERS = {"catalyst", "aid", "supported", "inert-gas"}
_EARLIER_MATERIAL = re.compile(
    r"(?i)(?:(?:the|this|crude|resulting|resultant|obtained|reaction|oily|solid|combined) )*"
    r"(?:residue|mixture|solution|suspension|product|material|oil|solid|filtrate|crude)s?"
)


class Limiting(NamedTuple):
    """The reactant that sets the scale."""

    action: int
    chemical: Chemical
    mmol: float


def charged(action: Action) -> Iterator[Chemical]:
    """The chemicals that an action puts into a vessel to stay."""
    if isinstance(action, Addition | MakeSolution):
        yield from action.all_chemicals()


def is_earlier_material(chemical: Chemical) -> bool:
    """Whether a name such as "crude product" only points to what is at hand."""
    return bool(_EARLIER_MATERIAL.fullmatch(chemical.name))


def is_hold(action: Action) -> bool:
    return isinstance(action, Conditioning) and not isinstance(action, Degas | SetTemperature)


def _ends_reaction(action: Action) -> bool:
    return isinstance(action, Separation | Isolation | Quench | Yield)


def workup_flags(actions: Sequence[Action], table: Substances) -> list[bool]:
    """For each action, whether it belongs to a work-up. A second reaction may follow one."""
    ahead, reaction_ahead = False, []
    reagents = [
        not isinstance(action, PH)
        and any(not (r.is_wash or r.is_aid) for r in map(table.resolve, charged(action)))
        for action in actions
    ]
    hold_ahead = False
    for action, is_reagent in zip(reversed(actions), reversed(reagents), strict=True):
        if _ends_reaction(action):
            ahead = hold_ahead = False
        else:
            hold_ahead |= is_hold(action)
            ahead |= _is_long_hold(action) or (is_reagent and hold_ahead)
        reaction_ahead.append(ahead)
    flags: list[bool] = []
    reacted = workup = False
    for action, ahead in zip(actions, reversed(reaction_ahead), strict=True):
        if _ends_reaction(action):
            workup = reacted = True
        elif isinstance(action, Addition | MakeSolution):
            dosed = any(c.quantity("mmol") or c.quantity("equiv") for c in charged(action))
            stays_workup = workup and not dosed and isinstance(action, PH)
            workup = reacted and (stays_workup or not (ahead or (dosed and not workup)))
        reacted |= is_hold(action)
        flags.append(workup)
    return flags


def _is_long_hold(action: Action) -> bool:
    if not isinstance(action, Conditioning) or not is_hold(action):
        return False
    warm = action.temperature and (action.temperature.value or 0) > 35
    seconds = action.duration.value if action.duration else 0
    return bool(isinstance(action, Reflux) or warm or seconds is None) or (
        (seconds or 0) > _LONGEST_WORKUP_HOLD_S
    )


def limiting_reactant(procedure: Procedure, table: Substances) -> Limiting | None:
    """The reactant marked as one equivalent, or else the scarcest that is no catalyst."""
    found: dict[str, Limiting] = {}
    flags = workup_flags(procedure.actions, table)
    for index, action in enumerate(procedure.actions):
        if flags[index] and found:
            break
        for chemical in charged(action):
            reagent, amounts = table.resolve(chemical), table.amounts(chemical)
            if reagent.tags & _HELPERS or (reagent.is_solvent and not chemical.quantity("mmol")):
                continue
            if amounts.g and not amounts.mmol:
                amounts = table.amounts(table.identify(chemical))
            if amounts.mmol and (mmol := amounts.mmol.value):
                if equivalents_of(chemical) == 1:
                    return Limiting(index, chemical, mmol)
                if (equivalents_of(chemical) or 1) < _CATALYTIC_BELOW:
                    continue
                first = found.get(reagent.label, Limiting(index, chemical, 0))
                found[reagent.label] = first._replace(mmol=first.mmol + mmol)
    if not found:
        return None
    # The substrate is nearly always named early, so what is far scarcer than that is a catalyst.
    early = min(candidate.mmol for candidate in list(found.values())[:2])
    reactants = (c for c in found.values() if c.mmol >= _CATALYTIC_BELOW * early)
    return min(reactants, key=lambda candidate: candidate.mmol)

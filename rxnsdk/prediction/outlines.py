"""What choosing among precedents needs to know of each, worked out when it is indexed."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Self

from rxnsdk.chemistry import substances_from
from rxnsdk.prediction.linking import PARTICULAR
from rxnsdk.prediction.molecules import largest_fragment, molar_mass
from rxnsdk.prediction.parts import SUBSTRATE, Change, Part
from rxnsdk.prediction.reagents import function_of, is_medium
from rxnsdk.prediction.steps import CHARGES, HOLDS, used_chemicals
from rxnsdk_actions import (
    PH,
    Action,
    Add,
    Chemical,
    Conditioning,
    FollowOtherProcedure,
    InvalidAction,
    Isolation,
    OtherLanguage,
    Quench,
    Separation,
    Yield,
)

WORKUP = (Quench, PH, Separation, Isolation, Yield)

_CURRENT_MIXTURE = re.compile(r"\b(crude|residue|mixture|oil|solid|material|filtrate|extract)s?\b")


class Outline(NamedTuple):
    parts: Sequence[Part]
    """The chemicals that its steps use."""
    marks: Sequence[str]
    """Its `Change.marks`."""
    steps: Sequence[str]
    """Short words for what it does, by which precedents are compared."""
    end: int
    """The index of the first action of the work-up."""
    mmol: float | None
    """Of product, at most: the scale to which equivalents refer."""
    flaws: dict[str, int]
    product: str

    def write(self) -> str:
        return json.dumps(self, separators=(",", ":"))

    @classmethod
    def read(cls, text: str) -> Self:
        parts, *rest = json.loads(text)
        return cls([Part(*part) for part in parts], *rest)


def make_outline(actions: Sequence[Action], change: Change) -> Outline:
    end = _end_of_reaction(actions, change)
    uses: dict[tuple[str, bool], list[Chemical]] = defaultdict(list)
    unknown = 0
    for index, chemical in used_chemicals(actions):
        late = is_late(actions[index], index, end)
        if not chemical.smiles:
            unknown += not is_reusable(chemical, late=late) and not is_current_mixture(chemical)
        elif largest_fragment(chemical.smiles).smiles != change.product.smiles:
            if not (late and _is_substrate(chemical, change)):
                uses[chemical.smiles, late].append(chemical)
    parts = {change.part(smiles, late=late): used for (smiles, late), used in uses.items()}
    moles = {part: sum(millimoles(c) or 0 for c in used) for part, used in parts.items()}
    dosed = [n / part.copies for part, n in moles.items() if n and part.function == SUBSTRATE]
    mmol = min(dosed, default=None)
    early = actions[:end]
    flaws = {
        "defers": sum(isinstance(a, FollowOtherProcedure | OtherLanguage) for a in actions),
        "unread step": sum(isinstance(action, InvalidAction) for action in actions),
        "unknown chemical": unknown,
        "no scale": mmol is None,
        "no time": not any(isinstance(a, HOLDS) and a.duration for a in early),
        "no solvent": not any(is_medium(function_of(p.smiles)) and not p.late for p in parts),
        "no work-up": not any(isinstance(a, Separation | Isolation) for a in actions[end:]),
        "several stages": sum(isinstance(a, Separation | Isolation | Yield) for a in early)
        + sum(isinstance(a, HOLDS) and bool(a.duration) for a in actions[end:]),
    }
    return Outline(
        parts=[
            part._replace(equivalents=_equivalents(used, moles[part], mmol))
            for part, used in parts.items()
        ],
        marks=change.marks,
        steps=_step_words(actions, end),
        end=end,
        mmol=mmol,
        flaws={flaw: int(count) for flaw, count in flaws.items() if count},
        product=change.product.smiles,
    )


def is_late(action: Action, index: int, end: int) -> bool:
    return index >= end or not isinstance(action, CHARGES)


def is_reusable(chemical: Chemical, *, late: bool) -> bool:
    """Whether a chemical with no structure is safe to carry over to another reaction."""
    reagent = substances_from(None).resolve(chemical.name)
    if reagent.known:
        return True
    return (late or reagent.is_solvent) and not (
        PARTICULAR.search(chemical.name)
        or is_current_mixture(chemical)
        or chemical.quantity("mmol")
    )


def is_current_mixture(chemical: Chemical) -> bool:
    return bool(_CURRENT_MIXTURE.search(chemical.name)) and len(chemical.name.split()) < 4


def millimoles(chemical: Chemical) -> float | None:
    """As stated, or from the table, or from its mass and its own structure."""
    table = substances_from(None)
    grams, stated = chemical.quantity("g"), chemical.quantity("mmol")
    weighed = None
    if grams and grams.value and chemical.smiles and table.resolve(chemical).form == "unknown":
        weighed = 1000 * grams.value / (molar_mass(chemical.smiles) or 1)
    if stated and stated.value:
        # Patents often write mol for mmol, and the mass then tells.
        return weighed if weighed and not 0.2 < weighed / stated.value < 5 else stated.value
    amount = table.amounts(chemical).mmol
    return amount.value if amount and amount.value else weighed


def _equivalents(used: Sequence[Chemical], moles: float, scale: float | None) -> float | None:
    if moles and scale:
        return float(f"{moles / scale:.4g}")
    stated = [q.value for chemical in used if (q := chemical.quantity("equiv")) and q.value]
    stated += [q.value / 100 for chemical in used if (q := chemical.quantity("mol%")) and q.value]
    return sum(stated) or None


def _is_substrate(chemical: Chemical, change: Change) -> bool:
    return any(piece in change.substrates for piece in (chemical.smiles or "").split("."))


def _end_of_reaction(actions: Sequence[Action], change: Change) -> int:
    """After the last substrate is in, the reaction runs to its last hold before any work-up."""
    first_uses: dict[str, int] = {}
    for index, chemical in used_chemicals(actions):
        if isinstance(actions[index], CHARGES) and _is_substrate(chemical, change):
            first_uses.setdefault(chemical.smiles or "", index)
    charged = max(first_uses.values(), default=0)
    end = None
    for index, action in enumerate(actions[charged:], charged):
        if isinstance(action, WORKUP) and (end or not isinstance(action, PH)):
            return end or index
        if end and isinstance(action, Add) and _dilutes(action):
            return end
        if isinstance(action, HOLDS):
            end = index + 1
        elif isinstance(action, CHARGES):
            end = end and (index + 1 if _holds_again(actions[index:]) else end)
    return end or len(actions)


def _dilutes(action: Add) -> bool:
    material = action.material
    if not isinstance(material, Chemical) or material.quantity("mmol"):
        return False
    reagent = substances_from(None).resolve(material.name)
    return reagent.is_solvent or (reagent.is_wash and (action.reverse or not material.quantities))


def _holds_again(rest: Sequence[Action]) -> bool:
    return isinstance(next((a for a in rest if isinstance(a, HOLDS + WORKUP)), None), HOLDS)


def _step_words(actions: Sequence[Action], end: int) -> list[str]:
    kinds = [action.type for action in actions]
    words = {*kinds, *(f"{first}>{second}" for first, second in pairwise(kinds))}
    for index, action in enumerate(actions):
        if index >= end and not isinstance(action, Yield):
            words |= {f"{action.type} {c.smiles}" for c in action.all_chemicals() if c.smiles}
        elif isinstance(action, Conditioning):
            if action.temperature and action.temperature.value is not None:
                words.add(f"{30 * round(action.temperature.value / 30)} degC")
            if action.duration and action.duration.value:
                words.add("long" if action.duration.value > 6 * 3600 else "short")
    return sorted(words)

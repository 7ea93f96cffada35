"""Liquids that the deck's labware, or the robot's maker, does not allow."""

from collections import defaultdict
from collections.abc import Iterator

from rxnsdk.chemistry import Substances
from rxnsdk.plans import Plan
from rxnsdk.plans import commands as do
from rxnsdk_actions import Finding
from rxnsdk_actions.findings import Severity

_DISSOLVE_POLYSTYRENE = frozenset({"halogenated", "aromatic", "ketone", "ester", "ether", "amide"})
_SWELL_POLYOLEFINS = frozenset({"halogenated", "aromatic", "ketone"})
ATTACKED_BY: dict[str, tuple[frozenset[str], Severity]] = {
    "polystyrene": (_DISSOLVE_POLYSTYRENE, "error"),
    "polycarbonate": (_DISSOLVE_POLYSTYRENE, "error"),
    "acrylic": (_DISSOLVE_POLYSTYRENE, "error"),
    "polypropylene": (_SWELL_POLYOLEFINS, "warning"),
    "polyethylene": (_SWELL_POLYOLEFINS, "warning"),
    "glass": (frozenset({"hydrogen-fluoride"}), "error"),
    "ptfe": (frozenset(), "note"),
}
_SHORT_NAMES = {"pp": "polypropylene", "ps": "polystyrene", "pc": "polycarbonate"}
_MOST_NAMED = 4


def labware_findings(plan: Plan, table: Substances) -> Iterator[Finding]:
    """Each rack whose material is attacked by something that the plan puts into it."""
    for labware, names in _chemicals_by_rack(plan).items():
        material = plan.lab.rack(labware).material.casefold()
        material = _SHORT_NAMES.get(material, material)
        if material not in ATTACKED_BY:
            message = f"What {material} ({labware}) withstands is not known, so it was not checked."
            yield Finding(code="incompatible-labware", severity="note", message=message)
            continue
        tags, severity = ATTACKED_BY[material]
        attackers = [
            reagent.name
            for reagent in map(table.resolve, names)
            if tags
            & reagent.hazards.union(*(s.tags for s in reagent.liquids if "solvent" in s.tags))
        ]
        if attackers:
            yield Finding(
                code="incompatible-labware",
                severity=severity,
                message=f"The {material} of {labware} is attacked by {_some(attackers)}.",
                remedy="Give the lab labware of another material, or change the solvent.",
            )


def flammables_finding(plan: Plan, table: Substances) -> Iterator[Finding]:
    """The maker's rule against flammable liquids, if the plan puts one on the deck."""
    if not plan.lab.forbids_flammables:
        return
    names = dict.fromkeys(name for each in _chemicals_by_rack(plan).values() for name in each)
    if flammable := [name for name in names if table.resolve(name).flammable]:
        yield Finding(
            code="flammable",
            severity="warning",
            message=f"This robot's maker forbids flammable liquids in it: {_some(flammable)}.",
            remedy="Run it only if your own safety review allows that, or choose another robot.",
        )


def _chemicals_by_rack(plan: Plan) -> dict[str, dict[str, None]]:
    held = {v.id: dict.fromkeys(portion.name for portion in v.load) for v in plan.vessels}
    for command in (command for step in plan.steps for command in step.commands):
        for move in do.moves_of(command):
            held[move.destination] |= held[move.source]
        if isinstance(command, do.AddSolid):
            held[command.vessel][command.portion.name] = None
    racks: dict[str, dict[str, None]] = defaultdict(dict)
    for vessel in plan.vessels:
        if vessel.place:
            racks[vessel.place.labware] |= held[vessel.id]
    return racks


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")

"""What the operator prints: the preparation sheet, the plate map and the hand-off note."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from rxnsdk.planning.merging import wells_text
from rxnsdk.plans import Plan, Return, Step
from rxnsdk.plans.amounts import figure, mass_text, moles_text, temperature_text, volume_text
from rxnsdk.plans.commands import moves_of

_CAPS = {"open": "no cap", "vented": "a vented cap", "sealed": "sealed"}


def preparation_sheet(plan: Plan) -> str:
    """Everything to do and to know before the robot starts."""
    stocks = [vessel for vessel in plan.vessels if vessel.role == "stock"]
    before, during, _ = plan.stages()
    sections = {
        "Scale": _scales(plan),
        "Plate map": (f"{well}: {words}" for well, words in plate_map(plan).items()),
        "Stocks on the deck, dead volume included": (
            f"[ ] {stock.place}: {stock.preparation}" for stock in stocks if stock.place
        ),
        "Have at hand": (f"[ ] {stock.preparation}" for stock in stocks if not stock.place),
        "Weigh, each into a vial of its own": _weighings(plan),
        "Clean, dry vessels": _vessels(plan),
        "Tips": _tips(plan),
        "Not in the substance table: confirm identity, solubility and hazards": _unknown(plan),
        "Values that the text does not give": _assumptions(plan),
        "Before the run": _steps(plan, before),
        "Pauses that cannot wait": (
            f"Step {index}: {plan.steps[index].instruction}"
            for index in during
            if plan.steps[index].urgent
        ),
    }
    lines = ["PREPARATION"]
    for title, entries in sections.items():
        if listed := [line for entry in entries for line in entry.splitlines()]:
            lines += ["", f"{title}:", *listed]
    return "\n".join(lines) + "\n"


def hand_off_note(plan: Plan) -> str:
    """What is left for the operator once the heaters are off."""
    before, during, after = plan.stages()
    if not during:
        return "HAND-OFF\n\nThe robot has no step: all are on the preparation sheet.\n" * bool(
            before
        )
    lines = [f"[ ] {_numbered(index, plan.steps[index])}" for index in after]
    return "\n".join(["HAND-OFF", "", *(lines or ["Nothing is left to do."])]) + "\n"


def plate_map(plan: Plan) -> dict[str, str]:
    """What sets each well of a plate apart: the chemicals and conditions that not all share."""
    if len(plan.reactions) < 2:
        return {}
    words = {
        reaction.id: [
            (index, str(value))
            for index, action in enumerate(reaction.procedure.actions)
            for value in (
                *action.all_chemicals(),
                *filter(
                    None, (getattr(action, name, None) for name in ("temperature", "duration"))
                ),
            )
        ]
        for reaction in plan.reactions
    }
    counts = Counter(entry for entries in words.values() for entry in set(entries))
    return {
        well: "; ".join(text for index, text in entries if counts[index, text] < len(words))
        for well, entries in words.items()
    }


def return_text(plan: Plan, back: Return) -> str:
    """The state in which the operator leaves one vessel."""
    vessel = plan.vessel(back.vessel)
    name = vessel.label + f" of {vessel.reaction}" * bool(vessel.reaction and plan.reactions[1:])
    where = f"goes to {back.place}" if back.place else "stays off the deck"
    volume = "volume unknown" if back.volume_ml is None else volume_text(back.volume_ml)
    return (
        f"The {name} {where}: {volume}, {temperature_text(back.temperature_c)}, {_CAPS[back.cap]}."
    )


def returns_text(plan: Plan, steps: Iterable[Step]) -> list[str]:
    """What comes back after these steps. Vessels of a plate that are left alike share a line."""
    latest = {back.vessel: back for step in steps for back in step.returns}
    if len(plan.reactions) == 1:
        return [return_text(plan, back) for back in latest.values()]
    vessels = {vessel.id: vessel for vessel in plan.vessels}
    alike: dict[object, list[Return]] = defaultdict(list)
    for back in latest.values():
        rack = back.place and back.place.labware
        alike[vessels[back.vessel].label, rack, back.temperature_c, back.cap].append(back)
    return [_shared_return(plan, backs) for backs in alike.values()]


def _shared_return(plan: Plan, backs: list[Return]) -> str:
    first = backs[0]
    if len(backs) == 1:
        return return_text(plan, first)
    volumes = sorted(back.volume_ml or 0 for back in backs)
    volume = " to ".join(dict.fromkeys(map(volume_text, (volumes[0], volumes[-1]))))
    if any(back.volume_ml is None for back in backs):
        volume = "volumes unknown"
    where = (
        f"go to their own wells of {first.place.labware}" if first.place else "stay off the deck"
    )
    return (
        f"{len(backs)} vessels ({plan.vessel(first.vessel).label}) {where}: {volume}, "
        f"{temperature_text(first.temperature_c)}, {_CAPS[first.cap]}."
    )


def _scales(plan: Plan) -> Iterator[str]:
    alike: dict[str, list[str]] = defaultdict(list)
    for reaction in plan.reactions:
        words = f"{figure(reaction.scale)} × the written amounts"
        if figure(reaction.workup_scale) != figure(reaction.scale):
            words += f"; work-up liquids {figure(reaction.workup_scale)} ×"
        alike[words].append(reaction.id)
    for words, names in alike.items():
        yield f"{wells_text(names, len(plan.reactions))}: {words}" if plan.reactions[1:] else words


def _weighings(plan: Plan) -> Iterator[str]:
    for weighing in plan.weighings:
        if weighing.vessel is None:
            mass, moles = weighing.mass_g, weighing.amount_mmol
            figures = filter(None, [mass and mass_text(mass), moles and moles_text(moles)])
            well = f" in {weighing.reaction}" * (len(plan.reactions) > 1)
            yield f"[ ] {weighing.name} ({', '.join(map(str, figures))}), to add{well} later"


def _vessels(plan: Plan) -> Iterator[str]:
    wells: dict[tuple[str, str], list[str]] = defaultdict(list)
    for vessel in plan.vessels:
        if vessel.place and vessel.role != "stock":
            wells[vessel.place.labware, vessel.label].append(vessel.place.well)
    for (labware, label), names in wells.items():
        rack = plan.lab.rack(labware)
        kind = f"{volume_text(rack.capacity_ml)} {rack.material}, slot {rack.slot}"
        yield f"[ ] {labware} {', '.join(names)}: {label} ({kind})"


def _tips(plan: Plan) -> Iterator[str]:
    moves = (move for step in plan.steps for c in step.commands for move in moves_of(c))
    racks = Counter(tip.labware for tip in {move.stroke.tip for move in moves if move.stroke})
    for rack in plan.lab.racks("tips"):
        if rack.id in racks:
            yield f"[ ] {rack.id}, slot {rack.slot}: a full rack; the run takes {racks[rack.id]}"


def _unknown(plan: Plan) -> Iterator[str]:
    loads = (portion for vessel in plan.vessels for portion in vessel.load)
    solids = (getattr(c, "portion", None) for step in plan.steps for c in step.commands)
    names = (p.name for p in (*loads, *solids) if p and not p.known)
    return (f"[ ] {name}" for name in dict.fromkeys(names))


def _assumptions(plan: Plan) -> Iterable[str]:
    return dict.fromkeys(
        f"{question.about.rstrip(',')}: {question.assumed or 'STILL OPEN'} ({question.key})"
        for question in plan.questions
    )


def _steps(plan: Plan, indices: list[int]) -> Iterator[str]:
    for index in indices:
        yield f"[ ] {_numbered(index, plan.steps[index])}"
    if plan.stages()[1]:
        yield from returns_text(plan, (plan.steps[i] for i in indices if not plan.steps[i].ahead))


def _numbered(index: int, step: Step) -> str:
    return f"Step {index}{' (BLOCKED)' * (step.by == 'blocked')}: {step.instruction}"

"""Getting one dose into a vessel: by tip, by hand or weighed in before the run."""

from dataclasses import replace

from rxnsdk.planning.doses import Dose, Part
from rxnsdk.planning.drafts import Blocked, Pour
from rxnsdk.planning.outline import Item, usable_layer_ml
from rxnsdk.planning.work import Work
from rxnsdk.plans import Weighing
from rxnsdk.plans import commands as do
from rxnsdk.plans.amounts import figure, mass_text, volume_text

_WEIGHING_TOLERANCE = 0.05
_DILUTED_UL = 10  # a diluted dose is at least this large
_SPOILT_BY_PROTIC = {"acylating", "water-reactive"}


def dose_of(work: Work, item: Item) -> tuple[Dose, float] | None:
    """An item's dose and the factor on it. None leaves the amount to the operator's eye."""
    if item.missing:
        raise Blocked(
            "missing-amount",
            f"The text gives no amount of {item.chemical.name}.",
            f'Give one in the text, or override "{item.key}".',
        )
    if item.dose is None:
        return None
    if item.reagent.form == "solvent-mixture" and not item.reagent.label.endswith(")"):
        message = f"The text gives no ratio for {item.chemical.name}; the plan takes equal parts."
        work.remark("assumed-value", "warning", message, "Write the ratio in the text, as (4:1).")
    factor = factor_of(work, item)
    if item.default:
        bulk = work.outline.is_workup_volume(work.operation, item)
        written_ml = (
            item.dose.volume_ml * factor / (work.terms.workup_scale if bulk else work.terms.scale)
        )
        about = f"the volume of {item.chemical.name}, at the written scale,"
        work.assume(item.key, about, volume_text(written_ml), item.default)
    return item.dose, factor


def factor_of(work: Work, item: Item) -> float:
    """The factor on a dose. A work-up's default follows the reaction, but makes a usable layer."""
    terms = work.terms
    if not work.outline.is_workup_volume(work.operation, item):
        return terms.scale
    if not item.default:
        return terms.workup_scale
    return max(terms.scale, usable_layer_ml(work.lab) / work.outline.workup_ml())


def put(
    work: Work,
    dose: Dose,
    factor: float,
    vessel: str,
    *,
    slow_s: float | None = None,
    dropwise: bool = False,
) -> str:
    """Put a dose into a vessel, and return the words for what went in."""
    dose = measurable(work, dose, factor)
    work.notes.kept.pop(vessel, None)
    if not dose.liquid:
        return _put_solid(work, dose.carrier, factor, vessel, slow_s)
    work.need("transfer", "move liquids")
    if dose.unpipettable:
        work.by_hand(dose.unpipettable)
    work.ready_for_liquid(vessel)
    pour = replace(drawn(dose, factor, vessel), slow_s=slow_s, dropwise=dropwise)
    deliver(work, pour)
    return dose.text(factor)


def drawn(dose: Dose, factor: float, destination: str) -> Pour:
    """The pour of a dose from its stock, to the nearest 10 nL."""
    reagent = dose.carrier.reagent
    return Pour(
        "transfer",
        dose,
        destination,
        max(round(dose.volume_ml * factor, 5), 1e-5),
        reagent.liquid_class or "unknown",
        volatile=reagent.volatile or not reagent.liquid_class,
        viscous=reagent.viscous,
    )


def deliver(work: Work, pour: Pour) -> None:
    """Carry out a pour from a stock."""
    assert isinstance(pour.source, Dose)
    for portion in pour.source.portions:
        work[pour.destination].contents.add(portion, pour.volume_ml / pour.source.volume_ml)
    work.step.commands.append(pour)
    work.touch(pour.destination)


def measurable(work: Work, dose: Dose, factor: float) -> Dose:
    """The dose, diluted if it is less than the lab can pipette or weigh."""
    limits, part = work.lab.limits, dose.carrier
    least_ul = limits.least_volume_ul
    if work.pipetting:
        least_ul = min(pipette.min_ul for pipette in work.lab.pipettes if pipette.works_alone)
    if dose.liquid and dose.volume_ml * factor * 1000 >= least_ul:
        return dose
    if not (dose.liquid or too_light(work, part, factor)):
        return dose
    volume_ml = max(least_ul * 1.25, _DILUTED_UL) / 1000
    solvent = part if len(dose.parts) > 1 else work.outline.solvent
    if (
        solvent
        and solvent.reagent.is_solvent
        and _dissolves(work, dose, solvent, volume_ml / factor)
    ):
        work.remark(
            "diluted-dose",
            "note",
            f"{dose.text(factor)} is too little to measure, so it is given as "
            f"{volume_text(volume_ml)} of a stock in {solvent.name}.",
            "Ask for a larger scale to avoid the extra solvent.",
        )
        return dose.diluted(solvent, volume_ml / factor)
    if dose.liquid:
        work.by_hand(f"{volume_text(dose.volume_ml * factor)} is less than its pipettes can move")
    least = volume_text(least_ul / 1000) if dose.liquid else mass_text(limits.least_mass_mg / 1000)
    raise Blocked(
        "below-minimum",
        f"{dose.text(factor)} is less than the {least} that this lab can measure, "
        "and it is not known to dissolve in the reaction's solvent.",
        "Ask for a larger scale, or write it as a solution.",
    )


def too_light(work: Work, part: Part, factor: float) -> bool:
    """Whether a part is weighed, and is less than the balance can take."""
    if part.liquid or part.mass_g is None:
        return False
    return part.mass_g * factor * 1000 < work.lab.limits.least_mass_mg * (1 - 1e-9)


def weigh_ahead(work: Work, part: Part, vessel: str) -> str:
    """Put a solid into its vessel before the run, and return the words for it."""
    factor = weigh(work, part, work.terms.scale, vessel)
    portions = tuple(portion.times(factor) for portion in part.portions)
    notes = work.notes
    notes.vessels[vessel] = notes.vessels[vessel].model_copy(
        update={"load": (*notes.vessels[vessel].load, *portions)}
    )
    for portion in portions:
        work[vessel].contents.add(portion)
    # The solid is there from the start, so every earlier hand-over has its volume too.
    room_ml = part.volume_ml * factor
    for number, step in enumerate(notes.steps):
        returns = [
            back.model_copy(update={"volume_ml": back.volume_ml + room_ml})
            if back.vessel == vessel and back.volume_ml is not None
            else back
            for back in step.returns
        ]
        notes.steps[number] = replace(step, returns=returns)
    work.step.ahead = True
    work.touch(vessel)
    return part.text(factor)


def weigh(work: Work, part: Part, factor: float, vessel: str | None) -> float:
    """List a weighing, and return the factor that its actual weight amounts to."""
    key = part.key.replace("amount", "weighed")
    actual_g = work.terms.weighed_g.get(key)
    if actual_g and part.mass_g:
        ratio = actual_g / (part.mass_g * factor)
        if abs(ratio - 1) > _WEIGHING_TOLERANCE:
            message = (
                f"{part.name} was weighed as {mass_text(actual_g)}, "
                f"{figure(ratio * 100)}% of the {mass_text(part.mass_g * factor)} planned."
            )
            remedy = "Weigh it again, or accept the other ratio."
            work.remark("weight-off-target", "warning", message, remedy)
        factor *= ratio
    weighing = Weighing(
        key=key,
        reaction=work.outline.name,
        action=work.operation.index,
        name=part.name,
        mass_g=actual_g or (part.mass_g and part.mass_g * factor),
        amount_mmol=part.amount_mmol and part.amount_mmol * factor,
        vessel=vessel,
        origin="given" if actual_g else "derived",
    )
    work.notes.weighings.append(weighing)
    return factor


def _put_solid(work: Work, part: Part, factor: float, vessel: str, slow_s: float | None) -> str:
    if part.reagent.state == "gas":
        work.by_hand(f"{part.name} is a gas")
        work.perform(do.Manual(vessel=vessel, duration_s=slow_s, changes_volume=True))
        return part.text(factor)
    work.need("add-solid", "weigh")
    if part.mass_g is None:
        work.by_hand(f"the molar mass of {part.name} is not known")
    if part.reagent.state == "liquid" or Dose((part,)).unpipettable:
        work.by_hand(f"{part.name} is no powder, and is measured by weight")
    work.ready_for_liquid(vessel)
    factor = weigh(work, part, factor, None)
    for portion in part.portions:
        work.perform(do.AddSolid(vessel=vessel, portion=portion.times(factor), duration_s=slow_s))
    return part.text(factor)


def _dissolves(work: Work, dose: Dose, solvent: Part, volume_ml: float) -> bool:
    if len(dose.parts) > 1:
        return True
    part = dose.carrier
    if part.reagent.label == solvent.reagent.label:
        return False
    if "protic" in solvent.reagent.tags and _SPOILT_BY_PROTIC & {*part.reagent.tags}:
        return False
    if part.liquid and part.reagent.known:
        return not dose.diluted(solvent, volume_ml).unpipettable and (
            dose.layer == Dose((solvent,)).layer
        )
    mol_l = (part.amount_mmol or 0) / volume_ml
    return bool(mol_l) and work.outline.table.dissolves(part.reagent, solvent.reagent, mol_l)

"""A diluted sample of a reaction, for LC-MS."""

from rxnsdk.errors import InputError
from rxnsdk.planning import dosing
from rxnsdk.planning.doses import Dose, Part
from rxnsdk.planning.drafts import Pour
from rxnsdk.planning.work import Work
from rxnsdk.plans import commands as do
from rxnsdk.plans.amounts import figure, volume_text


def take_sample(work: Work, dilution: float) -> None:
    """Put diluent into the reaction's well of the sample plate, then a little of the mixture."""
    lab, vessel = work.lab, work.notes.current
    held = work[vessel]
    well = work.new_vessel("sample well", "sample", "rack")
    rack = work[well].rack
    if work.robot:
        work.to_ambient(vessel)
        work.ready_for_liquid(vessel)
        if vessel in work.notes.cloudy or len(held.contents.phases()) != 1:
            work.by_hand(f"{work.name(vessel)} is not one clear phase")
    work.switch_off()
    depth_mm = held.rack.depth_mm - held.rack.height_mm(held.rack.dead_ml) if held.rack else 0
    least = [p.min_ul for p in lab.pipettes if p.works_alone and p.reach_mm >= depth_mm]
    least_ul = min(least) if work.pipetting and least else lab.limits.least_volume_ul
    sample_ml = round(max(lab.defaults.sample_ml / dilution, least_ul / 1000), 5)
    if rack and sample_ml * dilution > rack.working_ml:
        work.by_hand(f"its pipettes cannot dilute {figure(dilution)}-fold in one well")
        raise InputError(f"A {figure(dilution)}-fold dilution does not fit the sample plate.")
    spare_ml = held.contents.volume_ml - (held.rack.dead_ml if held.rack else 0)
    if sample_ml > spare_ml / 2:
        work.by_hand("the mixture is too shallow for a tip")
        sample_ml = min(sample_ml, held.contents.volume_ml / 10) or sample_ml
    name = lab.defaults.sample_solvent
    diluent = Part(work.outline.table.resolve(name), name, True, sample_ml * (dilution - 1))
    added = dosing.put(work, Dose((diluent,)), 1, well)
    if work.pipetting:
        work[well].contents.receive(held.contents.take_volume(sample_ml))
        solvent = work.outline.solvent
        liquid = (solvent and solvent.reagent.liquid_class) or "unknown"
        volatile = solvent is None or solvent.reagent.volatile
        work.step.commands.append(Pour("transfer", vessel, well, sample_ml, liquid, volatile))
        work.touch(well)
    else:
        if held.cap != "open":
            work.perform(do.Cap(vessels=(vessel,), state="open"))
        work.perform(
            do.Transfer(moves=(do.Move(source=vessel, destination=well, volume_ml=sample_ml),))
        )
    work.say(
        f"Sample: put {added} and {volume_text(sample_ml)} from {work.name(vessel)} into "
        f"{work.name(well)}, a {figure(dilution)}-fold dilution."
    )

"""Chemicals that are unknown or hazardous, alone or together."""

from collections.abc import Iterator

from rxnsdk.checks.subject import Subject
from rxnsdk.chemistry import HAZARDS
from rxnsdk.chemistry.phases import is_earlier_material
from rxnsdk.plates.placeholders import placeholders_in
from rxnsdk_actions import Finding

_BY_HAND = "A robot gets this step only if its lab file lists the hazard under fit_for."


def unknown(subject: Subject) -> Iterator[Finding]:
    """Names that the substance table lacks: they are not checked, which is not to say safe."""
    seen = set()
    for index, chemical, reagent in subject.inputs:
        if reagent.known or reagent.label in seen or is_earlier_material(chemical):
            continue
        seen.add(reagent.label)
        if placeholders_in(chemical.name):
            continue
        both = chemical.quantity("mmol") and (chemical.quantity("g") or chemical.quantity("mL"))
        weighed = chemical.quantity("g") and subject.table.identify(chemical).smiles
        unchecked = ", and its amounts could not be cross-checked" if both and not weighed else ""
        yield subject.finding(
            "unknown-substance",
            "warning",
            f"{chemical.name} is not in the substance table, so its hazards are not known"
            f"{unchecked}.",
            "Confirm it when you load it, or add it to your own substances (--substances).",
            index,
            chemical,
        )


def hazardous(subject: Subject) -> Iterator[Finding]:
    """Additions that are dangerous in themselves."""
    seen = set()
    for index, chemical, reagent in subject.inputs:
        hazards = sorted(reagent.hazards - {"inert-gas", "cold"})
        if reagent.label in seen or not (hazards or "gives-gas" in reagent.tags):
            continue
        seen.add(reagent.label)
        if hazards:
            message = f"{chemical.name} is {'; '.join(HAZARDS[hazard] for hazard in hazards)}."
            yield subject.finding("hazard", "warning", message, _BY_HAND, index, chemical)
        else:
            message = f"{chemical.name} gives off gas as it reacts."
            yield subject.finding("hazard", "note", message, "Never seal it.", index, chemical)
    for index, _, stage in subject.steps():
        if stage.atmosphere and "reactive-gas" in stage.hazards and stage.atmosphere not in seen:
            seen.add(stage.atmosphere)
            message = f"The mixture is under {stage.atmosphere}, which is no inert gas."
            yield subject.finding("hazard", "warning", message, _BY_HAND, index)


def dangerous_pairs(subject: Subject) -> Iterator[Finding]:
    """Chemicals that meet in one vessel and make something worse."""
    seen = set()
    for index, _, stage in subject.steps():
        for meeting in stage.meetings:
            pair = meeting.pair
            if pair in seen:
                continue
            seen.add(pair)
            mild = pair.first == "carbonate"
            yield subject.finding(
                "hazard",
                "note" if mild else "warning",
                f"Together, {meeting.first} and {meeting.second} {pair.outcome}.",
                _BY_HAND if pair.hazard else "Add slowly, and keep the vessel vented.",
                index,
            )

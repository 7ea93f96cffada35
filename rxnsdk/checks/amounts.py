"""Amounts that disagree, are missing or cannot be."""

from collections.abc import Iterator

import rxnsdk_actions as act
from rxnsdk.checks.subject import Subject
from rxnsdk.chemistry import Reagent, limiting_reactant
from rxnsdk.chemistry.amounts import mmol_per_g, mmol_per_ml, stated
from rxnsdk.plans.amounts import figure, mass_text, moles_text
from rxnsdk_actions import Finding

TOLERANCE = 1.25
"""Rounding, purity and a bottle's true strength explain a smaller ratio between two figures."""
GRAVE = 2
_NOMINAL_TOLERANCE = 1.6
_YIELD_MARGIN = 1.15


def disagreeing(subject: Subject) -> Iterator[Finding]:
    """Mass, volume, strength and moles that do not describe the same amount."""
    for index, chemical, reagent in subject.inputs:
        if reagent.form == "unknown" and chemical.quantity("g") and chemical.quantity("mmol"):
            reagent = subject.table.resolve(subject.table.identify(chemical))
        if mismatch := _mismatch(chemical, reagent):
            ratio, words = mismatch
            yield subject.finding(
                "amount-mismatch",
                "error" if ratio >= GRAVE else "warning",
                f"The figures for {chemical} disagree: {words}.",
                "Find out which is right, and correct the text or override the amount. "
                "A plan measures the volume or mass as written.",
                index,
                chemical,
            )


def missing(subject: Subject) -> Iterator[Finding]:
    """Reactants, reagents and catalysts with no amount."""
    for index, _, stage in subject.steps():
        for chemical in stage.unmeasured:
            yield subject.finding(
                "missing-amount",
                "error",
                f"The text gives no amount of {chemical.name}.",
                "Add it to the text, or answer the plan's questions (--questions, --overrides).",
                index,
                chemical,
            )


def impossible_yields(subject: Subject) -> Iterator[Finding]:
    """More product than the reactants can give."""
    for index, action, _ in subject.steps():
        if not isinstance(action, act.Yield):
            continue
        figures = {q.unit: q for q in action.all_quantities() if q.value}
        words = None
        if share := figures.get("%"):
            words = f"The yield is given as {share.text}." if (share.value or 0) > 100 else None
        elif moles := figures.get("mmol"):
            limiting = limiting_reactant(subject.procedure, subject.table)
            if limiting and (moles.value or 0) > _YIELD_MARGIN * limiting.mmol:
                start = f"{moles_text(limiting.mmol)} of {limiting.chemical.name}"
                words = f"{moles.text} of product cannot come from {start}."
        if words:
            remedy = "The product may hold solvent or salts, or an amount is miswritten."
            yield subject.finding("impossible-yield", "warning", words, remedy, index)


def _mismatch(chemical: act.Chemical, reagent: Reagent) -> tuple[float, str] | None:
    """The ratio by which two of its figures differ, and the words for that."""
    units = [q.unit for q in chemical.quantities if q.unit in ("g", "mL", "mmol")]
    if len(units) != len(set(units)) or any(q.upper for q in chemical.quantities):
        return None  # two masses may be the dispersion's and its content's
    g, ml, mmol = (stated(chemical, unit) for unit in ("g", "mL", "mmol"))
    tolerance = _NOMINAL_TOLERANCE if reagent.nominal else TOLERANCE
    comparisons = []
    if g and mmol and (readings := _moles_in(g, reagent)):
        words = f"{mass_text(g)} is {moles_text(readings[0])}"
        comparisons.append((_gap(mmol, readings, chemical.quantity("mmol")), words))
    if ml and mmol and (per_ml := mmol_per_ml(reagent)) and not _may_be_diluted(reagent):
        words = f"{chemical.quantity('mL')} is {moles_text(ml * per_ml)}"
        comparisons.append((_gap(mmol, [ml * per_ml], chemical.quantity("mmol")), words))
    if g and ml and reagent.form == "neat" and reagent.state == "liquid" and reagent.density:
        words = f"{chemical.quantity('mL')} weighs {mass_text(ml * reagent.density)}"
        comparisons.append((_gap(g, [ml * reagent.density], chemical.quantity("g")), words))
    ratio, words = max(comparisons, default=(1, ""))
    return (ratio, f"{words}, a factor of {figure(ratio, 2)} off") if ratio > tolerance else None


def _moles_in(g: float, reagent: Reagent) -> list[float]:
    """The moles that a mass can fairly be read as, the plainest reading first."""
    per_g, mass, substance = mmol_per_g(reagent), reagent.molar_mass, reagent.substance
    if not (per_g and mass) or "supported" in reagent.tags:
        return []
    readings = [g * per_g, 1000 * g / mass]  # a dispersion's mass may be its content's
    if substance and reagent.form == "neat":
        if "sold-dissolved" in reagent.tags:
            return []
        if assay := substance.tag_number("assay"):
            readings += [g * per_g * share for share in (assay / 100, assay / 120)]
            readings.append(g * per_g * (assay + 100) / 200)  # mCPBA is sold at 50% and at 75%
        if waters := substance.tag_number("hydrate"):
            readings.append(1000 * g / (mass + 18.015 * waters))
    return readings


def _may_be_diluted(reagent: Reagent) -> bool:
    """A volume of what is often sold as a solution says nothing without a strength."""
    return reagent.form == "neat" and bool(reagent.tags & {"sold-dissolved", "sold-in-water"})


def _gap(written: float, expected: list[float], quantity: act.Quantity | None) -> float:
    """The least ratio between a figure and its readings, beyond its own rounding."""
    digits = "".join(c for c in (quantity.text if quantity else "") if c.isdigit()).lstrip("0")
    slack = 0.5 / int(digits) if len(digits) == 1 else 0
    low, high = written * (1 - slack), written * (1 + slack)
    ratios = [max(written / each, each / written) for each in expected]
    return 1 if any(low <= each <= high for each in expected) else min(ratios)

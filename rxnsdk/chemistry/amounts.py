"""Mass, volume and moles, each worked out from the others."""

from typing import NamedTuple

from rxnsdk.chemistry.reagent import Reagent
from rxnsdk_actions import Chemical, Quantity


class Amounts(NamedTuple):
    """How much of a chemical there is. Volume and mass are of the whole, as it is supplied."""

    ml: Quantity | None = None
    g: Quantity | None = None
    mmol: Quantity | None = None


def stated(chemical: Chemical, unit: str) -> float | None:
    """A chemical's own figure in one unit; the lower end of a range."""
    quantity = chemical.quantity(unit)
    return quantity.value if quantity else None


def mmol_per_g(reagent: Reagent) -> float | None:
    """The moles in a gram of the reagent as supplied."""
    if reagent.molar_mass and reagent.mass_fraction:
        return 1000 * reagent.mass_fraction / reagent.molar_mass
    return None


def mmol_per_ml(reagent: Reagent) -> float | None:
    """The moles in a millilitre of the reagent as supplied."""
    if reagent.molarity:
        return reagent.molarity
    per_gram = mmol_per_g(reagent)
    # The density of an organic solution is only its solvent's: too rough for a dose.
    neat = reagent.form == "neat" and reagent.state != "gas"
    return per_gram * reagent.density if per_gram and reagent.density and neat else None


def amounts_of(
    chemical: Chemical, reagent: Reagent, limiting_mmol: float | None, drop_ml: float | None
) -> Amounts:
    """Keep what is stated, and derive the rest where the reagent's properties allow."""
    ml, g, mmol = (stated(chemical, unit) for unit in ("mL", "g", "mmol"))
    per_g, per_ml = mmol_per_g(reagent), mmol_per_ml(reagent)
    if ml is None and g is None and drop_ml and (drops := stated(chemical, "drop")):
        ml = drops * drop_ml
    if mmol is None:
        if g is not None and per_g:
            mmol = g * per_g
        elif ml is not None and per_ml:
            mmol = ml * per_ml
        elif limiting_mmol and (equivalents := equivalents_of(chemical)):
            mmol = equivalents * limiting_mmol
    if ml is None and g is None and mmol is not None and not _is_sold_weaker(reagent):
        ml = mmol / per_ml if per_ml and reagent.state == "liquid" else None
        g = mmol / per_g if per_g and ml is None else None
    if reagent.density and reagent.state == "liquid" and not _is_solute_mass(reagent, g, mmol):
        # The density of an unknown solute's solution is only its solvent's: it is weighed.
        if ml is None and g is not None and (reagent.known or reagent.form != "solution"):
            ml = g / reagent.density
        elif g is None and ml is not None:
            g = ml * reagent.density
    figures = {"mL": ml, "g": g, "mmol": mmol}
    return Amounts(*(chemical.quantity(u) or _derived(value, u) for u, value in figures.items()))


def equivalents_of(chemical: Chemical) -> float | None:
    """Its equivalents, whether written so or as a mole percentage."""
    return stated(chemical, "equiv") or (stated(chemical, "mol%") or 0) / 100 or None


def _is_sold_weaker(reagent: Reagent) -> bool:
    """Sodium hydride or mCPBA with no stated assay, or butyllithium with no strength."""
    if reagent.form != "neat" or not reagent.substance or reagent.mass_fraction != 1:
        return False
    assay = reagent.substance.tag_number("assay")
    return "sold-dissolved" in reagent.tags or (assay is not None and assay < 80)


def _is_solute_mass(reagent: Reagent, g: float | None, mmol: float | None) -> bool:
    """In "aqueous NaOH (0.4 g, 10 mmol)" the mass is the solute's, and gives no volume."""
    if reagent.form != "solution" or not (g and mmol and reagent.molar_mass):
        return False
    return (reagent.mass_fraction or 0) < 0.8 and 0.9 < 1000 * g / reagent.molar_mass / mmol < 1.1


def _derived(value: float | None, unit: str) -> Quantity | None:
    if value is None:
        return None
    return Quantity(f"{value:.4g} {unit}", value=value, unit=unit, origin="derived")

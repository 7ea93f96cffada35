"""Amounts, worked out from equivalents and molar masses."""

import re
from collections.abc import Sequence

from rxnsdk.chemistry import substances_from
from rxnsdk.prediction.molecules import largest_fragment, molar_mass
from rxnsdk.prediction.parts import SUBSTRATE, Part
from rxnsdk.prediction.reagents import family_of, function_of
from rxnsdk_actions import Chemical, Quantity

DEFAULT_MMOL = 1.0
SOLVENT_ML_PER_MMOL = 4.0
DEFAULT_EQUIVALENTS = {
    SUBSTRATE: 1.0,
    "catalyst": 0.05,
    "ligand": 0.1,
    "initiator": 0.05,
    "base": 2.0,
}
OTHER_EQUIVALENTS = 1.2
# Past this, a precedent's reagent was its solvent, or its amount was misread.
MAX_EQUIVALENTS = 12.0

_FORM_BEFORE = re.compile(
    r"(?:(?:[\d.]+ ?-?(?:%|[MN]\b)|aq\b\.?|aqueous|sat\b\.?|saturated|conc\b\.?|concentrated"
    r"|dilute|glacial|(?:m?ethanol|ethere)[a-z]+) )+"
)


def default_equivalents(part: Part) -> float:
    return DEFAULT_EQUIVALENTS.get(family_of(part.function), OTHER_EQUIVALENTS) * part.copies


def weighed(name: str, smiles: str, mmol: float) -> Chemical:
    """A chemical with its moles, and the mass or volume of it as supplied."""
    table = substances_from(None)
    moles = Quantity(f"{figure(mmol)} mmol")
    chemical = Chemical(name, moles, smiles=smiles)
    reagent, mmol = table.resolve(chemical), moles.value or mmol
    if reagent.known and reagent.form != "neat":
        amounts = table.amounts(chemical)
        supplied = [volume(amounts.ml.value)] if amounts.ml and amounts.ml.value else []
        supplied = supplied or ([mass(amounts.g.value)] if amounts.g and amounts.g.value else [])
    elif reagent.state == "gas" or function_of(smiles) == "strong base/organolithium":
        supplied = []  # It is sold in solution, at a strength that is not known here.
    else:
        # The table knows of a hydrate's water, which a reaction SMILES often leaves out.
        tabled = reagent.molar_mass if reagent.known and _same(reagent.smiles, smiles) else None
        supplied = [mass(mmol * (tabled or molar_mass(smiles)) / 1000)]
    return Chemical(name, *supplied, moles, smiles=smiles)


def _same(tabled: str | None, smiles: str) -> bool:
    return largest_fragment(smiles).smiles in (tabled or "").split(".")


def renamed(chemical: Chemical, name: str) -> Chemical:
    """A solution under the user's name for its solute, if that leaves it the same solution."""
    form = _FORM_BEFORE.match(chemical.name)
    table = substances_from(None)
    for words in (name, f"{form[0]}{name}" if form else name):
        candidate = chemical.model_copy(update={"name": words})
        if table.resolve(candidate).label == table.resolve(chemical).label:
            return candidate
    return chemical


def in_units(quantities: Sequence[Quantity], *units: str) -> tuple[Quantity, ...]:
    return tuple(quantity for quantity in quantities if quantity.unit in units)


def amount(value: float, unit: str) -> Quantity:
    if unit == "mmol":
        return Quantity(f"{figure(value)} mmol")
    return mass(value) if unit == "g" else volume(value)


def mass(grams: float) -> Quantity:
    return Quantity(f"{figure(grams)} g" if grams >= 1 else f"{figure(grams * 1000)} mg")


def volume(ml: float, digits: int = 3) -> Quantity:
    return Quantity(f"{figure(ml, digits)} mL" if ml >= 0.1 else f"{figure(ml * 1000, digits)} μL")


def figure(value: float, digits: int = 3) -> str:
    """Three significant figures, never with an exponent."""
    return f"{float(f'{value:.{digits}g}'):.9f}".rstrip("0").rstrip(".")

"""How much of each of the query's compounds goes where a precedent used its own."""

from rxnsdk.chemistry import substances_from
from rxnsdk.prediction.adapting import doses
from rxnsdk.prediction.adapting.consensus import Custom
from rxnsdk.prediction.molecules import molar_mass
from rxnsdk.prediction.outlines import millimoles
from rxnsdk.prediction.parts import SUBSTRATE, Part
from rxnsdk.prediction.query import Query
from rxnsdk.prediction.reagents import function_of, is_medium
from rxnsdk_actions import Chemical, Quantity

SMALLEST_MMOL, LARGEST_MMOL = 0.05, 200.0
# Outside this range of dilution, the precedent's scale or its volume was misread.
LEAST_ML_PER_MMOL, MOST_ML_PER_MMOL = 0.05, 150.0
MAIN_SUBSTRATE_EXCESS = 1.5
CATALYST_G_PER_G = 0.1


class Doser:
    """Keeps the precedent's scale where that is a bench's, and its equivalents throughout."""

    def __init__(self, query: Query, precedent_mmol: float | None, custom: Custom) -> None:
        self.query, self.custom, self.table = query, custom, substances_from(None)
        self.mmol = min(max(precedent_mmol or doses.DEFAULT_MMOL, SMALLEST_MMOL), LARGEST_MMOL)
        self.factor = self.mmol / precedent_mmol if precedent_mmol else None
        self.substrates = [p for p in query.parts if p.function == SUBSTRATE and not is_liquor(p)]

    def rescaled(self, quantities: tuple[Quantity, ...]) -> tuple[Quantity, ...]:
        """Amounts at this scale. Where the precedent's own is unknown, they mean nothing."""
        kept = []
        for quantity in quantities:
            if quantity.unit not in ("mL", "g", "mmol"):
                kept += [quantity] if quantity.unit not in (None, "part") else []
            elif self.factor == 1:
                kept.append(quantity)
            elif self.factor and quantity.value:
                kept.append(doses.amount(quantity.value * self.factor, quantity.unit))
        return tuple(kept)

    def carried(self, chemical: Chemical, ours: Part | None = None) -> Chemical:
        """The precedent's own chemical, under the user's name for it if there is one."""
        chemical = chemical.model_copy(update={"quantities": self.rescaled(chemical.quantities)})
        if ours is None:
            return chemical
        chemical = chemical.model_copy(update={"smiles": ours.smiles})
        named = ours.smiles in self.query.given
        return doses.renamed(chemical, self.query.name(ours.smiles)) if named else chemical

    def in_place_of(self, chemical: Chemical, ours: Part, theirs: Part, share: float) -> Chemical:
        """`share` is the part of the precedent's whole dose that this addition holds."""
        reagent = self.table.resolve(chemical)
        same = ours.key == theirs.key
        by_volume = is_liquor(theirs) and (theirs.function != SUBSTRATE or not _is_dose(theirs))
        if is_liquor(ours) and (by_volume or ours.function != SUBSTRATE):
            solvent = self.solvent(ours, self._volume(chemical), share)
            if same and reagent.form == "solvent-mixture":
                return solvent.model_copy(update={"name": chemical.name})
            return solvent
        if same and (ours.function != SUBSTRATE or reagent.form == "solution"):
            kept = self.carried(chemical, ours)
            neat = reagent.form in ("neat", "unknown")
            if reagent.known and not neat and doses.in_units(kept.quantities, "mL", "g"):
                return kept
            if not _is_dose(theirs) and (bulk := doses.in_units(kept.quantities, "mL", "g")):
                return Chemical(self._name(ours, chemical), bulk[0], smiles=ours.smiles)
        equivalents = self._equivalents(ours, theirs) * share
        if same and reagent.known and reagent.form != "neat" and not _is_supported(ours):
            return doses.weighed(
                self.carried(chemical, ours).name, ours.smiles, equivalents * self.mmol
            )
        return self._dose(ours, self._name(ours, chemical if same else None), equivalents)

    def fresh(self, part: Part) -> Chemical:
        """A compound that the precedent does not use."""
        if is_liquor(part):
            return self.solvent(part)
        return self._dose(part, self.query.name(part.smiles), self._equivalents(part, None))

    def solvent(self, part: Part, ml: float | None = None, share: float = 1) -> Chemical:
        ml = ml or float(doses.figure(self.mmol * doses.SOLVENT_ML_PER_MMOL * share, 2))
        return Chemical(self._name(part, None), doses.volume(ml), smiles=part.smiles)

    def _dose(self, part: Part, name: str, equivalents: float) -> Chemical:
        if _is_supported(part) and self.substrates:
            grams = self.mmol * molar_mass(self.substrates[0].smiles) / 1000 * CATALYST_G_PER_G
            return Chemical(name, doses.mass(float(doses.figure(grams, 2))), smiles=part.smiles)
        return doses.weighed(name, part.smiles, equivalents * self.mmol)

    def _name(self, part: Part, same: Chemical | None) -> str:
        if part.smiles in self.query.names:
            return self.query.names[part.smiles]
        if same and self.table.resolve(same).form == "neat":
            return same.name
        return self.table.name_of(part.smiles) or part.smiles

    def _volume(self, chemical: Chemical) -> float | None:
        stated = self.table.amounts(chemical).ml
        ml = stated.value * self.factor if stated and stated.value and self.factor else 0
        return ml if LEAST_ML_PER_MMOL <= ml / self.mmol <= MOST_ML_PER_MMOL else None

    def _equivalents(self, ours: Part, theirs: Part | None) -> float:
        if self.substrates == [ours]:
            return ours.copies
        if theirs and theirs.equivalents and _is_dose(theirs) and theirs.function == ours.function:
            equivalents = theirs.equivalents * ours.copies / theirs.copies
        else:
            equivalents = self.custom.equivalents(ours) or doses.default_equivalents(ours)
        if ours.function == SUBSTRATE:
            # The largest building block is the precious one, whatever its counterpart was.
            most = MAIN_SUBSTRATE_EXCESS if self.substrates[:1] == [ours] else doses.MAX_EQUIVALENTS
            return min(max(equivalents, ours.copies), most * ours.copies)
        return min(equivalents, doses.MAX_EQUIVALENTS)


def is_liquor(part: Part) -> bool:
    """A common solvent, even where it is also built into the product."""
    return is_medium(function_of(part.smiles))


def share_of(chemical: Chemical, additions: list[Chemical]) -> float:
    """By moles where they are known; an addition with no amount beside them gets none."""
    amounts = [millimoles(addition) or 0 for addition in additions]
    if sum(amounts):
        return (millimoles(chemical) or 0) / sum(amounts)
    return float(chemical is additions[0])


def _is_dose(part: Part) -> bool:
    return 0 < (part.equivalents or 0) <= doses.MAX_EQUIVALENTS


def _is_supported(part: Part) -> bool:
    """A metal on a support is weighed against the substrate, not counted in moles."""
    return part.function == "catalyst/heterogeneous"

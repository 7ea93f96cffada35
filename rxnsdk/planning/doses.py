"""Measured chemicals, at the written scale."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from rxnsdk.chemistry import Reagent
from rxnsdk.plans import Portion
from rxnsdk.plans.amounts import figure, mass_text, moles_text, volume_text
from rxnsdk.plans.commands import Layer
from rxnsdk.plans.vessels import Nature
from rxnsdk.simulation.contents import LIQUIDS, Contents

# For the room that a weighed substance takes, where nothing better is known.
_USUAL_DENSITY = 1.2
_USUAL_MOLAR_MASS = 250
_TEMPERED = re.compile(
    r"\b(ice|iced|cold|(pre-?)?(chilled|cooled|heated)|hot|warm|boiling)\b", re.I
)


@dataclass(frozen=True)
class Part:
    """One chemical of a dose. A liquid is measured by volume, and anything else is weighed."""

    reagent: Reagent
    name: str
    liquid: bool
    volume_ml: float
    mass_g: float | None = None
    amount_mmol: float | None = None
    key: str = ""
    """Its name in `overrides`, such as "3.amount"."""

    def text(self, factor: float) -> str:
        """Its name and its amounts, scaled."""
        figures = [volume_text(self.volume_ml * factor)] if self.liquid else []
        if self.mass_g and not self.liquid:
            figures.append(mass_text(self.mass_g * factor))
        if self.amount_mmol and not (self.reagent.is_solvent or self.reagent.nominal):
            figures.append(moles_text(self.amount_mmol * factor))
        return f"{self.name} ({', '.join(figures)})"

    @cached_property
    def portions(self) -> tuple[Portion, ...]:
        """What the dry run follows: one portion, or one for each solvent of a mixture."""
        reagent = self.reagent
        if reagent.form == "solvent-mixture" and reagent.solvents:
            return tuple(
                Portion(
                    name=solvent.name,
                    volume_ml=self.volume_ml * share,
                    nature=solvent.nature,
                    density=solvent.density,
                    boiling_c=solvent.boiling_c,
                    liquid=True,
                )
                for solvent, share in reagent.solvents
            )
        flows = self.liquid or reagent.state == "liquid"
        portion = Portion(
            name=self.name,
            volume_ml=self.volume_ml,
            mass_g=self.mass_g,
            amount_mmol=self.amount_mmol,
            nature=_nature(reagent, flows),
            density=reagent.density if flows else None,
            boiling_c=reagent.boiling_c if flows else None,
            liquid=flows,
            known=reagent.known or bool(reagent.solvents),
        )
        return (portion,)


@dataclass(frozen=True)
class Dose:
    """What is added as one: a chemical, or a solution of several."""

    parts: tuple[Part, ...]

    @cached_property
    def volume_ml(self) -> float:
        return sum(part.volume_ml for part in self.parts)

    @cached_property
    def portions(self) -> tuple[Portion, ...]:
        """Its portions. In a solution, what the text calls dissolved is no solid."""
        portions = tuple(portion for part in self.parts for portion in part.portions)
        if len(self.parts) == 1 or "solid" not in Contents(portions).phases():
            return portions
        return tuple(p.replace(nature="solute") if p.nature == "salt" else p for p in portions)

    @property
    def liquid(self) -> bool:
        return any(part.liquid for part in self.parts)

    @cached_property
    def carrier(self) -> Part:
        """The part that decides how it pipettes: its largest liquid."""
        return max(self.parts, key=lambda part: (part.liquid, part.volume_ml))

    @cached_property
    def solutes(self) -> list[Part]:
        """Every part but the carrier."""
        return [part for part in self.parts if part is not self.carrier]

    @cached_property
    def label(self) -> str:
        """What to write on its bottle."""
        if len(self.parts) == 1:
            return self.carrier.name
        names = [
            f"{part.name} ({figure(part.amount_mmol / self.volume_ml)} M)"
            if part.amount_mmol and not part.reagent.is_solvent
            else part.name
            for part in self.solutes
        ]
        return f"{listed(names)} in {self.carrier.name}"

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """Equal for doses that one stock can give."""
        if len(self.parts) > 1:
            return tuple(
                (part.reagent.label, figure((part.mass_g or part.volume_ml) / self.volume_ml, 5))
                for part in self.parts
            )
        part = self.carrier
        # Two solutions of one name differ if the text gives them different moles per volume.
        open_strength = part.reagent.form != "neat" and not part.reagent.molarity
        strength = (part.amount_mmol or 0) / part.volume_ml if open_strength else 0
        return (part.reagent.label, figure(strength, 2))

    @cached_property
    def layer(self) -> Layer:
        """The layer that it forms or joins."""
        phases = Contents(self.portions).phases()
        return "aqueous" if phases.get("aqueous", 0) > phases.get("organic", 0) else "organic"

    @cached_property
    def unpipettable(self) -> str:
        """Why no tip may draw it from a stock; empty if one may."""
        for part in self.parts:
            if _TEMPERED.search(part.name):
                return f"{part.name} is not at room temperature"
            if part.reagent.suspension or part.reagent.state == "gas":
                return f"{part.name} is no clear liquid"
        if len(Contents(self.portions).phases()) > 1:
            return f"{self.label} is not one clear phase"
        return ""

    def text(self, factor: float) -> str:
        """Its chemicals and their amounts, scaled."""
        if len(self.parts) == 1:
            return self.carrier.text(factor)
        solutes = listed([part.text(factor) for part in self.solutes])
        return f"{solutes} in {self.carrier.name}, {volume_text(self.volume_ml * factor)} in all"

    def diluted(self, solvent: Part, volume_ml: float) -> "Dose":
        """The same chemicals made up to a larger volume."""
        kept = [part for part in self.parts if part.reagent.label != solvent.reagent.label]
        filler = volume_ml - sum(part.volume_ml for part in kept)
        return Dose((*kept, replace(solvent, volume_ml=filler, mass_g=None, amount_mmol=None)))


def measured_part(
    reagent: Reagent, name: str, key: str, *, ml: float | None, g: float | None, mmol: float | None
) -> Part | None:
    """A chemical with whichever amounts are known; None if there is none to measure it by."""
    if ml:
        return Part(reagent, name, True, ml, g, mmol, key)
    if not (g or mmol):
        return None
    room = (g or (mmol or 0) * _USUAL_MOLAR_MASS / 1000) / (reagent.density or _USUAL_DENSITY)
    return Part(reagent, name, False, 0 if reagent.state == "gas" else room, g, mmol, key)


def listed(names: list[str]) -> str:
    """Names joined as in a sentence."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _nature(reagent: Reagent, flows: bool) -> Nature:
    if reagent.suspension:
        return "insoluble"
    if not flows or reagent.nature in LIQUIDS:
        return reagent.nature
    if reagent.solvents:
        return max(reagent.solvents, key=lambda pair: pair[1])[0].nature
    return "cosolvent" if reagent.nature == "salt" else "solute"  # a liquid is never a deposit

"""A chemical as it comes out of the bottle."""

from dataclasses import dataclass
from typing import Literal

from rxnsdk.chemistry.substance import State, Substance
from rxnsdk.plans.vessels import Nature

Form = Literal["neat", "solution", "solvent-mixture", "dispersion", "unknown"]

VOLATILE_BELOW_C = 90


@dataclass(frozen=True)
class Reagent:
    """What a name stands for: a substance, a solution, a solvent mixture or a dispersion.

    `density`, `state` and `nature` are those of the whole, and `molar_mass` is the solute's.
    """

    name: str
    label: str
    """Equal labels mean the same bottle."""
    known: bool = False
    form: Form = "unknown"
    substance: Substance | None = None
    smiles: str | None = None
    molar_mass: float | None = None
    molarity: float | None = None
    mass_fraction: float | None = None
    nominal: bool = False
    """The strength is from a convention ("conc.", "sat.") or a percentage of no stated kind."""
    state: State | None = None
    density: float | None = None
    nature: Nature = "solute"
    solvents: tuple[tuple[Substance, float], ...] = ()
    """Each solvent, with its share of their volume."""
    suspension: bool = False
    is_solvent: bool = False
    is_wash: bool = False
    """A solvent or an everyday aqueous liquid, which a work-up may use in a default volume."""
    tags: frozenset[str] = frozenset()
    hazards: frozenset[str] = frozenset()

    @property
    def liquids(self) -> tuple[Substance, ...]:
        """Its solvents, the main one first, or itself if it is a neat liquid."""
        if self.solvents:
            return tuple(s for s, _ in sorted(self.solvents, key=lambda pair: -pair[1]))
        neat = self.form == "neat" and self.state == "liquid"
        return (self.substance,) if neat and self.substance else ()

    @property
    def liquid_class(self) -> str | None:
        """The name of the liquid that decides how it is pipetted."""
        return self.liquids[0].name if self.liquids else None

    @property
    def boiling_c(self) -> float | None:
        """The lowest boiling point among its liquids."""
        return min((s.boiling_c for s in self.liquids if s.boiling_c is not None), default=None)

    @property
    def melting_c(self) -> float | None:
        """The lowest melting point among its liquids, or the solid's own."""
        parts = self.liquids or ((self.substance,) if self.substance else ())
        return min((s.melting_c for s in parts if s.melting_c is not None), default=None)

    @property
    def flammable(self) -> bool:
        """Whether it is a flammable liquid, or holds one."""
        return any("flammable" in s.tags for s in self.liquids) or (
            self.state == "liquid" and not self.liquids and "flammable" in self.tags
        )

    @property
    def volatile(self) -> bool:
        """Whether it drips from a tip, and is lost from an open vial."""
        if self.boiling_c is not None and self.boiling_c < VOLATILE_BELOW_C:
            return True
        return "volatile" in self.tags or any("volatile" in s.tags for s in self.liquids)

    @property
    def viscous(self) -> bool:
        return any("viscous" in s.tags for s in self.liquids[:1])

    @property
    def is_aid(self) -> bool:
        """A desiccant, sorbent or filter aid."""
        return "aid" in self.tags and self.state == "solid"

    @property
    def is_aqueous(self) -> bool:
        """Whether water is among its solvents."""
        return any(s.name == "water" for s in self.liquids)

    @property
    def acidity(self) -> Literal["acid", "base"] | None:
        if self.tags & {"acid", "mild-acid"}:
            return "acid"
        return "base" if "base" in self.tags else None

"""From the parts of a name to a reagent."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rxnsdk.chemistry import aqueous
from rxnsdk.chemistry.hazards import hazards_of, tags_in_name
from rxnsdk.chemistry.reagent import Reagent
from rxnsdk.chemistry.structures import structure_of
from rxnsdk.chemistry.substance import Substance
from rxnsdk.chemistry.wording import MAX_NAME_LENGTH, Wording
from rxnsdk.plans.vessels import Nature

WATER_MOLAR_MASS = 18.015
Solvents = tuple[tuple[Substance, float], ...]

_DISSOLVED = {"aqueous", "saturated", "concentrated", "dilute", "solution"}
_WASH_TAGS = {"acid", "mild-acid", "base", "sulfite"}
_NO_WASH_TAGS = {"oxidiser", "cyanide", "azide", "sulfide", "nitrite", "fluoride", "formaldehyde"}
_PURITY_FROM = 0.9  # "98% aniline" is a grade, and no solution


def reagent_from(
    name: str, wording: Wording, smiles: str | None, index: Mapping[str, Substance]
) -> Reagent:
    """The reagent that a name describes. Any word that is not understood makes it unknown."""
    water = index["water"]
    solutes = [s for s in wording.substances if "solvent" not in s.tags]
    solvents = [s for s in wording.substances if "solvent" in s.tags]
    linked = wording.marks & {"joined", "in", "solution"} or wording.strengths or wording.ratio
    understood = wording.substances and (linked or len(wording.substances) == 1)
    if wording.left or len(solutes) > 1 or not understood:
        return _unknown(name, wording, smiles, water)
    if not solutes and (_strength(wording, "mol/L", "eq/L") or "saturated" in wording.marks):
        solutes = [s for s in solvents if s.tags & {"acid", "base"}][:1]  # "1 M acetic acid"
        solvents = [s for s in solvents if s not in solutes]
    if not solutes:
        return _solvent(name, solvents, wording, water)
    solute = solutes[0]
    if solute.name == "ammonium hydroxide":  # its strength is always given as ammonia's
        solute, solvents = index["ammonia"], solvents or [water]
    if "aqueous" in wording.marks and water not in solvents:
        solvents.append(water)
    if solvents or _is_dissolved(solute, wording):
        if not solvents and _is_in_water(solute, wording):
            solvents = [water]
        return _solution(name, solute, _shares(solvents, wording), wording)
    return _neat(name, solute, wording)


def _strength(wording: Wording, *units: str) -> float | None:
    for quantity in wording.strengths:
        if quantity.unit in units and quantity.value:
            return (quantity.value + (quantity.upper or quantity.value)) / 2
    return None


def _share(wording: Wording) -> float | None:
    percent = _strength(wording, "%")
    return percent / 100 if percent and percent <= 100 else None


def _is_dissolved(solute: Substance, wording: Wording) -> bool:
    marks, share = wording.marks, _share(wording)
    if marks & {"gas", "solid", "dispersion"} or "supported" in solute.tags:
        return False
    if "dry" in marks and "sold-in-water" in solute.tags:
        return False
    if marks & _DISSOLVED or _strength(wording, "mol/L", "eq/L", "g/L"):
        return True
    if share is None:
        return "sold-in-water" in solute.tags or (
            "sold-dissolved" in solute.tags and not solute.density and solute.state != "solid"
        )
    if solute.tags & {"sold-in-water", "sold-dissolved", "fuming-acid"}:
        return True
    assay = solute.tag_number("assay") if solute.state == "solid" else None
    return (
        share < (min(assay / 100, 0.8) if assay else _PURITY_FROM) and "hydride" not in solute.tags
    )


def _is_in_water(solute: Substance, wording: Wording) -> bool:
    """Whether a solution that names no solvent is aqueous by convention."""
    if "sold-in-water" in solute.tags or "named-as-aqueous" in wording.marks:
        return True
    reactive = {"hydride", "water-reactive", "alkoxide", "sold-dissolved", "strong-base"}
    return (solute.nature == "salt" or "protic" in solute.tags) and not solute.tags & reactive


def _shares(solvents: Sequence[Substance], wording: Wording) -> Solvents:
    parts = wording.ratio
    if len(parts) != len(solvents) or not all(parts):
        parts = (1,) * len(solvents)
    return tuple((s, part / sum(parts)) for s, part in zip(solvents, parts, strict=True))


def _nature(solvents: Solvents) -> Nature:
    natures = dict.fromkeys(("aqueous", "organic", "cosolvent"), 0.0)
    for solvent, share in solvents:
        natures[solvent.nature if solvent.nature in natures else "cosolvent"] += share
    if natures["organic"] and natures["organic"] >= natures["aqueous"]:
        return "organic"
    return "aqueous" if natures["aqueous"] >= 0.5 else "cosolvent"


def _density(solvents: Solvents) -> float | None:
    if solvents and all(s.density for s, _ in solvents):
        return sum((s.density or 0) * share for s, share in solvents)
    return None


def _listed(solvents: Solvents, *, shares: bool) -> str:
    names = "/".join(s.name for s, _ in solvents)
    ratio = ":".join(f"{100 * share:.3g}" for _, share in solvents)
    return f"{names} ({ratio})" if shares and len(solvents) > 1 else names


def _solvent(name: str, parts: list[Substance], wording: Wording, water: Substance) -> Reagent:
    share = _share(wording)
    watered = wording.marks & {"aqueous", "dilute"} or (share and share < 0.98 and len(parts) == 1)
    if watered and water not in parts:
        parts = [*parts, water]
    if len(parts) == 1:
        return _neat(name, parts[0], wording)
    if share and share < 1 and len(parts) == 2:
        wording = replace(wording, ratio=(share, 1 - share))
    solvents = _shares(parts, wording)
    tags = frozenset().union(*(s.tags for s in parts))
    return Reagent(
        name,
        _listed(solvents, shares=len(wording.ratio) == len(parts)),
        known=True,
        form="solvent-mixture",
        state="liquid",
        density=_density(solvents),
        nature=_nature(solvents),
        solvents=solvents,
        is_solvent=True,
        is_wash=True,
        tags=tags,
        hazards=hazards_of(tags),
    )


def _neat(name: str, substance: Substance, wording: Wording) -> Reagent:
    share, waters = _share(wording), wording.waters
    if "hydrate" in wording.marks:
        waters = substance.tag_number("hydrate") or 1
    dispersed = "dispersion" in wording.marks or "supported" in substance.tags
    dispersed |= share is not None and share < _PURITY_FROM
    state = "gas" if "gas" in wording.marks else substance.state
    is_solvent = "solvent" in substance.tags
    label = substance.name + (f"·{waters:g}H2O" if waters else "")
    tags = substance.tags
    if state == "liquid" and "strong-acid" in tags:
        tags |= {"corrosive-liquid"}
    return Reagent(
        name,
        f"{share:.0%} {label}" if share and dispersed else label,
        known=True,
        form="dispersion" if dispersed else "neat",
        substance=substance,
        smiles=substance.smiles,
        molar_mass=substance.molar_mass and substance.molar_mass + waters * WATER_MOLAR_MASS,
        mass_fraction=share or (None if dispersed else 1),
        state=state,
        density=substance.density if state == substance.state else None,
        nature=substance.nature,
        solvents=((substance, 1),) if is_solvent and state == "liquid" else (),
        suspension="suspension" in wording.marks,
        is_solvent=is_solvent,
        is_wash=is_solvent,
        tags=tags,
        hazards=hazards_of(tags, gas=state == "gas"),
    )


def _molarity(solute: Substance | None, wording: Wording) -> float | None:
    if normality := _strength(wording, "eq/L"):
        if solute and "polybasic" in solute.tags:
            return None  # chemists write "2 N Na2CO3" for both 1 M and 2 M
        return normality / (2 if solute and "dibasic" in solute.tags else 1)
    grams = _strength(wording, "g/L")
    if "per-volume" in wording.marks and (share := _share(wording)):
        grams = 1000 * share
    if grams and solute and solute.molar_mass:
        return _strength(wording, "mol/L") or grams / solute.molar_mass
    return _strength(wording, "mol/L")


def _grade(solute: Substance, wording: Wording) -> float | None:
    """The share by mass that "saturated" or "concentrated" stands for, in water."""
    grades = {"saturated": aqueous.SATURATED, "concentrated": aqueous.CONCENTRATED}
    for mark, table in grades.items():
        if mark in wording.marks and solute.name in table:
            return table[solute.name].percent / (200 if "half" in wording.marks else 100)
    return None


def _solution(name: str, solute: Substance, solvents: Solvents, wording: Wording) -> Reagent:
    in_water = [s.name for s, _ in solvents] == ["water"]
    molarity, share, mass = _molarity(solute, wording), _share(wording), solute.molar_mass
    nominal, density = molarity is None, _density(solvents)
    if solute.state == "liquid" and solute.density and not in_water:
        # Between two liquids, a percentage or a ratio is by volume as often as by mass.
        nominal, share = True, None if molarity is None else share
    if wording.marks & {"by-volume", "per-volume"}:
        share = None
    if in_water:
        if molarity and mass:
            share = aqueous.mass_fraction_at(solute.name, molarity * mass / 1000, solute.density)
        elif not wording.strengths:
            share = _grade(solute, wording)
        density = aqueous.density_at(solute.name, share or 0.05, solute.density)
        if share and mass and not molarity:
            molarity = 1000 * share * density / mass
    tags = solute.tags.union(*(s.tags & {"acid", "base", "protic"} for s, _ in solvents))
    weak = in_water or "dilute" in wording.marks
    unmeasured_acid = molarity is None and bool(wording.marks & {"concentrated", "fuming"})
    if solute.state == "liquid" and "strong-acid" in tags:
        tags |= {"corrosive-liquid"}
    hazards = hazards_of(
        tags, diluted=weak and not unmeasured_acid, molarity=molarity, mass_fraction=share
    ).union(*(hazards_of(s.tags) for s, _ in solvents))
    if solute.state == "gas" and not (in_water and (molarity or 0) < 3):
        tags |= {"volatile"}
    undissolved = solute.nature == "insoluble" and solute.state == "solid"
    everyday = solute.name in aqueous.SATURATED or (solute.tags & _WASH_TAGS)
    words = sorted(wording.marks & {"half", "saturated", "concentrated", "dilute", "fuming"})
    strength = " ".join([*(_written(q.value, q.unit) for q in wording.strengths[:1]), *words])
    if wording.ratio and len(wording.ratio) != len(solvents):
        strength += " " + ":".join(f"{part:g}" for part in wording.ratio)
    medium = _listed(solvents, shares=len(wording.ratio) == len(solvents))
    return Reagent(
        name,
        f"{strength} {solute.name} {f'in {medium}' if medium else 'solution'}".strip(),
        known=True,
        form="solution",
        substance=solute,
        smiles=solute.smiles,
        molar_mass=mass,
        molarity=molarity,
        mass_fraction=share,
        nominal=nominal,
        state="liquid",
        density=density,
        nature=_nature(solvents) if solvents else "solute",
        solvents=solvents,
        suspension="suspension" in wording.marks or (undissolved and not molarity),
        is_wash=bool(in_water and everyday and not solute.tags & _NO_WASH_TAGS and not hazards),
        tags=tags,
        hazards=hazards,
    )


def _written(value: float | None, unit: str | None) -> str:
    return f"{value or 0:g}" + {"mol/L": " M", "eq/L": " N", "%": "%"}.get(unit or "", f" {unit}")


def _unknown(name: str, wording: Wording, smiles: str | None, water: Substance) -> Reagent:
    """Nothing is taken from a near match, but every sign of danger is kept."""
    structure = structure_of(smiles) if smiles else None
    tags = tags_in_name(name[:MAX_NAME_LENGTH]) | (structure.tags if structure else frozenset())
    for part in wording.substances:
        # "Sodium benzoate" holds no sodium metal, nor "hydrogen maleate" any gas.
        element = part.smiles is not None and part.name.isalpha() and part.state != "liquid"
        if not (wording.left and element):
            tags |= part.tags - {"solvent", "aid", "flammable", "volatile", "inert-gas", "cold"}
    carriers = [s for s in wording.carriers if "solvent" in s.tags]
    if not carriers and ("aqueous" in wording.marks or "buffer" in name.casefold()):
        carriers = [water]
    solvents, molarity = _shares(carriers, wording), _molarity(None, wording)
    dissolved = bool(solvents or molarity or wording.marks & {"solution", "saturated"})
    suspension = "suspension" in wording.marks
    hazards = hazards_of(tags, diluted=carriers == [water], gas="gas" in wording.marks)
    return Reagent(
        name,
        " ".join(name.replace("\u200c", "").split()),
        form="solution" if dissolved else "unknown",
        smiles=structure.smiles if structure else None,
        molar_mass=structure.molar_mass if structure else None,
        molarity=molarity,
        mass_fraction=_share(wording) or (None if dissolved else 1),
        state="liquid" if dissolved else None,
        density=_density(solvents),
        nature=_nature(solvents) if solvents else "solute",
        solvents=solvents,
        suspension=suspension,
        is_wash=carriers == [water] and "buffer" in name.casefold() and not hazards,
        tags=tags,
        hazards=hazards,
    )

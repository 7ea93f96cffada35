"""The substance table: the built-in rows, with a user's own over them."""

import csv
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from rxnsdk.chemistry import aqueous, opsin
from rxnsdk.chemistry.amounts import Amounts, amounts_of
from rxnsdk.chemistry.own import Entry, own_substance, read_entries, saved_entries, to_saved
from rxnsdk.chemistry.reagent import Reagent
from rxnsdk.chemistry.resolving import reagent_from
from rxnsdk.chemistry.structures import structure_of
from rxnsdk.chemistry.substance import Substance, name_key
from rxnsdk.chemistry.wording import Wording, read_name
from rxnsdk.errors import InputError
from rxnsdk_actions import Chemical, Quantity

SOLUBLE_TO_MOL_L = 0.5
"""How far a solid is taken to dissolve in the solvents that the table lists for it."""
_SATURATION_MARGIN = 0.8
_STRENGTH_UNITS = ("mol/L", "eq/L", "g/L", "%")
_VAGUE_AMOUNT = re.compile(r"(?i)excess|\bcat|trace|few|drop|amount|portion|\bg\b|[{}]")
_DISSOLVED = re.compile(r"(?i)\b(?:sol(?:utio)?n|aq|aqueous|in)\b")


class Substances:
    """Looks up names. `Substances.load("ours.csv")` adds a user's own substances and stocks.

    >>> round(substances_from(None).resolve("conc. HCl").molarity)
    12
    """

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._entries = tuple(entries)
        self._index = dict(_builtin_index())
        self._stocks: dict[str, str] = {}
        for entry in self._entries:
            self._add(entry)
        self._resolve = lru_cache(maxsize=8192)(self._read)
        for entry in self._entries:
            if entry.stock and not self.resolve(entry.name).known:
                raise InputError(
                    f"The stock {entry.name!r} is described as {entry.stock!r}, which is not "
                    "understood. Write it like '0.5 M NAME in DMSO', and give NAME a row "
                    "of its own."
                )

    @classmethod
    def load(cls, path: str | Path) -> "Substances":
        """Read a CSV file or an Excel workbook of substances and stocks."""
        return cls(read_entries(path))

    def saved(self) -> JsonValue:
        """The user's own rows, as a plan keeps them. None for the built-in table."""
        return to_saved(self._entries) if self._entries else None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._entries,)

    @cached_property
    def substances(self) -> tuple[Substance, ...]:
        """Every substance in the table."""
        return tuple(dict.fromkeys(self._index.values()))

    def by_smiles(self, smiles: str) -> Substance | None:
        """The substance that has this structure."""
        if smiles in self._by_smiles:
            return self._by_smiles[smiles]
        structure = structure_of(smiles)
        return self._by_smiles.get(structure.smiles) if structure else None

    def name_of(self, smiles: str) -> str | None:
        """The table's name for a structure."""
        substance = self.by_smiles(smiles)
        return substance.name if substance else None

    def resolve(self, chemical: Chemical | str) -> Reagent:
        """What a name stands for. A name that is not wholly understood is not `known`."""
        if isinstance(chemical, str):
            return self._resolve(chemical, (), (), None)
        return self._resolve(
            chemical.name, _strengths(chemical), _remarks(chemical), chemical.smiles
        )

    def describe(self, chemical: Chemical) -> str:
        """Its name with all that its brackets say of its make-up: "HCl (2 M)", for a label."""
        remarks = _remarks(chemical)
        has_strength = bool(_strengths(chemical)) and not (
            self.resolve(chemical).is_solvent and not chemical.quantity("%")
        )
        kept = [
            q.text
            for q in chemical.quantities
            if q.text in remarks or (has_strength and q.unit in _STRENGTH_UNITS)
        ]
        return f"{chemical.name} ({', '.join(kept)})" if kept else chemical.name

    def identify(self, chemical: Chemical) -> Chemical:
        """The chemical with its structure, if only OPSIN can tell that from its name."""
        if chemical.smiles or self.resolve(chemical).form != "unknown":
            return chemical
        smiles = opsin.smiles_of(chemical.name)
        return chemical.model_copy(update={"smiles": smiles}) if smiles else chemical

    def amounts(
        self,
        chemical: Chemical,
        *,
        limiting_mmol: float | None = None,
        drop_ml: float | None = None,
    ) -> Amounts:
        """Its volume, mass and moles, as far as they are stated or follow from what is."""
        found = amounts_of(chemical, self.resolve(chemical), limiting_mmol, drop_ml)
        if found.mmol and not (found.g or found.ml):
            reagent = self.resolve(self.identify(chemical))
            return amounts_of(chemical, reagent, limiting_mmol, drop_ml)
        return found

    def dissolves(self, solute: Reagent, solvent: Reagent, mol_l: float) -> bool:
        """Whether a stock of this strength is known to be a clear solution that keeps."""
        substance, liquids = solute.substance, solvent.liquids
        if not (solute.known and solvent.is_solvent and liquids) or solute.suspension:
            return False
        if solute.tags & {"acylating", "water-reactive", "hydride", "organometallic"} and any(
            liquid.tags & {"protic", "base", "amide"} or liquid.name == "dimethyl sulfoxide"
            for liquid in liquids
            if not (substance and liquid.name in substance.soluble_in)
        ):
            return False
        if solute.state == "liquid":
            return all(_mix(one, other) for one in solute.liquids for other in liquids) and bool(
                solute.liquids and (solute.form != "solution" or solute.liquids == liquids)
            )
        if not substance or solute.form != "neat":
            return False
        if solvent.label == "water" and (grade := aqueous.SATURATED.get(substance.name)):
            most = 10 * grade.percent * grade.density / (substance.molar_mass or float("inf"))
            return mol_l <= _SATURATION_MARGIN * most
        listed = {self.resolve(name).label for name in substance.soluble_in}
        return mol_l <= SOLUBLE_TO_MOL_L and all(liquid.name in listed for liquid in liquids)

    @cached_property
    def _by_smiles(self) -> dict[str, Substance]:
        # Palladium on carbon is not what [Pd] means.
        pure = (s for s in reversed(self.substances) if "supported" not in s.tags)
        return {s.smiles: s for s in pure if s.smiles}

    def _add(self, entry: Entry) -> None:
        keys = [name_key(name) for name in (entry.name, *entry.synonyms)]
        if entry.stock:
            self._stocks |= dict.fromkeys(keys, entry.stock)
            return
        old = self._index.get(keys[0])
        if (
            old
            and entry.smiles
            and (new := structure_of(entry.smiles))
            and new.smiles != old.smiles
        ):
            old = None  # the user's "TEA" is another substance than ours
        substance = own_substance(entry, old)
        if old:
            keys += [key for key, other in self._index.items() if other is old]
        self._index |= dict.fromkeys(keys, substance)

    def _read(
        self, name: str, strengths: tuple[str, ...], remarks: tuple[str, ...], smiles: str | None
    ) -> Reagent:
        words = self._stocks.get(name_key(name), name)
        wording = read_name(words, self._index)
        for remark in remarks:  # "4:1" or "in THF" adds to a name; "lot 7" does not spoil it
            fuller = read_name(f"{words} {remark}", self._index)
            if not (fuller.left or wording.left):
                words, wording = f"{words} {remark}", fuller
        if wording.left and smiles and not wording.strengths and (same := self.by_smiles(smiles)):
            wording = Wording([same], marks=wording.marks, carriers=wording.carriers)
            wording.substances += [s for s in wording.carriers if s is not same]
        if not all("solvent" in s.tags for s in wording.substances) or wording.left:
            wording.strengths += map(Quantity, strengths)  # a solvent's "0.2 M" is the reaction's
        return replace(reagent_from(name, wording, smiles, self._index), name=name)


def substances_from(source: "Substances | str | Path | JsonValue") -> Substances:
    """The built-in table for None; otherwise that of a file, or of what a plan has saved."""
    if source is None:
        return _builtin()
    if isinstance(source, Substances):
        return source
    if isinstance(source, str | Path):
        return Substances.load(source)
    return _with_entries(saved_entries(source))


def _strengths(chemical: Chemical) -> tuple[str, ...]:
    """The strengths among its quantities. Older texts write "0.05 M" and "3 mM" for moles."""
    found = [q for q in chemical.quantities if q.unit in _STRENGTH_UNITS and q.value]
    if found and not _DISSOLVED.search(" ".join([chemical.name, *(q.text for q in found)])):
        weighed = chemical.quantity("g") is not None
        found = [q for q in found if q.unit != "mol/L" or not (weighed or "mM" in q.text)]
    return tuple(f"{q.value} {'N' if q.unit == 'eq/L' else q.unit}" for q in found)


def _remarks(chemical: Chemical) -> tuple[str, ...]:
    """What its brackets hold besides amounts and bare strengths: "4:1", "4 M in dioxane"."""
    return tuple(
        q.text
        for q in chemical.quantities
        if (q.unit is None and q.value is None and not _VAGUE_AMOUNT.search(q.text))
        or (q.unit in _STRENGTH_UNITS and _DISSOLVED.search(q.text))
    )


def _mix(one: Substance, other: Substance) -> bool:
    """Whether two liquids mix in any ratio."""
    if one is other:
        return True
    for first, second in ((one, other), (other, one)):
        if first.name == "water":
            return second.nature == "cosolvent" or "miscible" in second.tags
        if "alkane" in first.tags:
            return bool(second.tags & {"alkane", "aromatic", "halogenated", "ether", "ester"})
    return not any(s.nature == "salt" or "viscous" in s.tags for s in (one, other))


@cache
def _builtin() -> Substances:
    return Substances()


@lru_cache(maxsize=8)
def _with_entries(entries: tuple[Entry, ...]) -> Substances:
    return Substances(entries)


@cache
def _builtin_index() -> Mapping[str, Substance]:
    with Path(__file__).with_name("substances.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    substances = map(_from_row, rows)
    return {name_key(name): s for s in substances for name in (s.name, *s.synonyms)}


def _from_row(row: Mapping[str, str]) -> Substance:
    fields: dict[str, Any] = {column: cell for column, cell in row.items() if cell}
    for column in fields.keys() & {"molar_mass", "density", "melting_c", "boiling_c"}:
        fields[column] = float(row[column])
    for column in fields.keys() & {"soluble_in", "synonyms"}:
        fields[column] = tuple(row[column].split(";"))
    fields["tags"] = frozenset(row["tags"].split())
    return Substance(**fields)

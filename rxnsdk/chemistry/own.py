"""A user's own substances and stocks: reading their file, and keeping it in a plan."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self

from pydantic import Field, JsonValue, ValidationError, field_validator, model_validator

from rxnsdk.chemistry.hazards import HAZARDS, tags_in_name
from rxnsdk.chemistry.structures import structure_of
from rxnsdk.chemistry.substance import State, Substance, name_key
from rxnsdk.errors import InputError, explain
from rxnsdk.plans.vessels import Nature
from rxnsdk.tables import column_key, read_table
from rxnsdk_actions import Value
from rxnsdk_actions.numerals import plain_number

VERSION = 1
MAX_ENTRIES = 20_000
PROPERTIES = (
    "solvent", "flammable", "volatile", "viscous", "miscible", "protic", "acid", "base", "catalyst",
    "carbonate", "cyanide", "azide", "sulfide", "oxidiser", "reducer", "halogenated", "aromatic",
    "ketone", "ether", "ester", "amide", "alkane", "aid",
)  # fmt: skip


class Entry(Value):
    """One row: a substance, a change to a built-in one, or a stock."""

    name: str = Field(min_length=1, max_length=400)
    synonyms: tuple[str, ...] = ()
    stock: str | None = None
    cas: str | None = None
    smiles: str | None = None
    molar_mass: float | None = Field(default=None, gt=0)
    state: State | None = None
    density: float | None = Field(default=None, gt=0.3, lt=25)
    melting_c: float | None = Field(default=None, gt=-273)
    boiling_c: float | None = Field(default=None, gt=-273)
    nature: Nature | None = None
    tags: tuple[str, ...] = ()
    soluble_in: tuple[str, ...] = ()

    @field_validator("molar_mass", "density", "melting_c", "boiling_c", mode="before")
    @classmethod
    def _number(cls, cell: Any) -> Any:
        if not isinstance(cell, str):
            return cell
        number = plain_number(cell.lstrip("-−–"))
        if number is None:
            raise ValueError(f"{cell!r} is not a plain number; write it with a point and no unit")
        return -number if cell[0] in "-−–" else number

    @field_validator("synonyms", "soluble_in", mode="before")
    @classmethod
    def _names(cls, cell: Any) -> Any:
        if not isinstance(cell, str):
            return cell
        return tuple(filter(None, map(str.strip, re.split(r"[;|\n]|, ", cell))))

    @field_validator("state", "nature", mode="before")
    @classmethod
    def _word(cls, cell: Any) -> Any:
        return cell.casefold() if isinstance(cell, str) else cell

    @field_validator("tags", mode="before")
    @classmethod
    def _tags(cls, cell: Any) -> Any:
        if isinstance(cell, str):
            cell = re.findall(r"[^\s;,|]+", cell.casefold().replace("oxidizer", "oxidiser"))
        for tag in cell if isinstance(cell, list) else ():
            if tag not in (*PROPERTIES, *HAZARDS):
                raise ValueError(f"{tag!r} is not one of {', '.join((*PROPERTIES, *HAZARDS))}")
        return cell

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        if self.model_fields_set == {"name"}:
            raise ValueError(f"it says nothing about {self.name!r}; fill it in or delete it")
        if self.stock and (extra := self.model_fields_set - {"name", "synonyms", "stock"}):
            raise ValueError(f"a stock takes no {min(extra)}; give that on its solute's row")
        if self.smiles:
            structure = structure_of(self.smiles)
            if not structure:
                raise ValueError(f"the SMILES {self.smiles!r} cannot be read")
            if self.molar_mass and abs(self.molar_mass / structure.molar_mass - 1) > 0.01:
                raise ValueError(
                    f"the molar mass is {self.molar_mass:g}, but its SMILES gives "
                    f"{structure.molar_mass:g}; put any salt or water in the SMILES"
                )
        return self


_OTHER_HEADINGS = {
    "hazards": "tags", "hazard": "tags", "mw": "molar_mass", "molecular weight": "molar_mass",
    "boiling point": "boiling_c", "bp": "boiling_c", "melting point": "melting_c",
    "mp": "melting_c", "cas number": "cas", "molar mass (g/mol)": "molar_mass",
    "density (g/ml)": "density",
}  # fmt: skip


def read_entries(path: str | Path) -> list[Entry]:
    """The rows of a user's file. Columns that are no concern of ours are passed over."""
    table = read_table(path, expected=[*Entry.model_fields, *_OTHER_HEADINGS])
    fields = _fields_of(table.columns, path)
    entries: list[Entry] = []
    rows_of: dict[str, int] = {}
    for row in table.rows:
        if row.fault:
            raise InputError(f"In {path}, {row.fault}.")
        if len(entries) == MAX_ENTRIES:
            raise InputError(f"{path} has too many rows: the limit is {MAX_ENTRIES:,}.")
        written = {field: row.cells[column] for column, field in fields.items()}
        cells = {field: cell.replace("\xa0", " ") for field, cell in written.items() if cell}
        try:
            entry = Entry.model_validate(cells)
        except ValidationError as error:
            raise InputError(f"In {path}, row {row.number}: {explain(error)}.") from None
        for name in (entry.name, *entry.synonyms):
            if (first := rows_of.setdefault(name_key(name), row.number)) != row.number:
                raise InputError(f"In {path}, rows {first} and {row.number} both name {name!r}.")
        entries.append(entry)
    if not entries:
        raise InputError(f"{path} lists no substances.")
    return entries


def _fields_of(columns: Sequence[str], path: str | Path) -> dict[str, str]:
    ours = {name: name for name in Entry.model_fields} | _OTHER_HEADINGS
    fields = {column: ours[column] for column in columns if column in ours}
    if "name" not in fields:
        raise InputError(f"{path} needs a column 'name'; it has {', '.join(columns):.200}.")
    if len(set(fields.values())) < len(fields):
        raise InputError(f"{path} has two columns for the same property. Keep one.")
    for column in columns:
        bare = re.sub(r" ?[(\[].*", "", column_key(column))
        near = get_close_matches(bare, ours, n=1, cutoff=0.8)
        if near and ours[near[0]] not in fields.values():
            raise InputError(f"{path} has a column {column!r}. Is {ours[near[0]]!r} meant?")
    return fields


def own_substance(entry: Entry, old: Substance | None) -> Substance:
    """The substance of a row. Over a built-in one it changes figures, and takes no hazard away."""
    base = old or Substance(entry.name, tags=tags_in_name(entry.name))
    changes = entry.model_dump(exclude_defaults=True, exclude={"name", "stock"})
    tags = base.tags.union(entry.tags)
    if structure := structure_of(entry.smiles) if entry.smiles else None:
        changes |= structure._asdict()
        tags |= structure.tags
    if "strong-acid" in entry.tags:
        tags |= {"acid", "fuming-acid"}
    if "solvent" in entry.tags and not old:
        if entry.nature not in ("organic", "cosolvent"):
            raise InputError(f"The solvent {entry.name!r} needs a nature: organic or cosolvent.")
        changes.setdefault("state", "liquid")
    changes["synonyms"] = base.synonyms + entry.synonyms
    changes["soluble_in"] = base.soluble_in + entry.soluble_in
    changes["tags"] = tags
    return replace(base, **changes)


def to_saved(entries: Sequence[Entry]) -> JsonValue:
    rows: list[JsonValue] = [e.model_dump(mode="json", exclude_defaults=True) for e in entries]
    return {"version": VERSION, "entries": rows}


def saved_entries(saved: object) -> tuple[Entry, ...]:
    if not isinstance(saved, dict) or not isinstance(saved.get("entries"), list):
        raise InputError("substances= takes the path of a table, or a Substances.")
    if saved.get("version") != VERSION:
        raise InputError(f"The saved substances are not of version {VERSION}. Upgrade rxnsdk.")
    try:
        return tuple(map(Entry.model_validate, saved["entries"]))
    except ValidationError as error:
        raise InputError(f"The saved substances are not valid: {explain(error)}.") from None

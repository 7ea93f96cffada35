"""Putting one row's chemicals and figures into the procedure."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import rxnsdk_actions as act
from rxnsdk.chemistry import Substances, limiting_reactant
from rxnsdk.chemistry.amounts import equivalents_of
from rxnsdk.chemistry.structures import structure_of
from rxnsdk.errors import InputError
from rxnsdk.planning.edits import AMOUNT_UNITS, edited, given_quantity, with_amounts
from rxnsdk.plates.columns import Column
from rxnsdk.plates.placeholders import PLACEHOLDER, placeholders_in
from rxnsdk_actions.numerals import plain_number
from rxnsdk_actions.values import Value

_NOTHING = re.compile(r"(?i)|[-–—]+|none|n/?a|blank|nan|#\w+[!?]|#N/A")
_BARE_NUMBER = re.compile(r"[-−]?[\d.,]+(?:[eE][-+]?\d{1,2})?")
_LOOKS_LIKE_SMILES = re.compile(r"[A-Za-z0-9@+\-\[\]()=#/\\.%]{5,}")
_OWN_AMOUNTS = re.compile(r"(.+) \(([^()]+)\)")
_UNITS = {act.Temperature: ("degC",), act.Duration: ("s",)}


class Exchange:
    """Makes each well's procedure from the written one."""

    def __init__(self, procedure: act.Procedure, table: Substances, columns: Sequence[Column]):
        self._procedure, self._table, self._columns = procedure, table, columns
        limiting = limiting_reactant(procedure, table)
        self._limiting_mmol = limiting.mmol if limiting else None
        self._cells: dict[str, dict[str, str]] = {}

    def apply(self, cells: Mapping[str, str]) -> act.Procedure:
        """The procedure with one row's values. Its text and spans stay as written."""
        self._cells, keyed = {}, {}
        for column in self._columns:
            cell = cells[column.heading]
            if _NOTHING.fullmatch(cell):
                if column.detail in ("smiles", "molar_mass"):
                    continue
                raise InputError(f"the column {column.heading!r} has no value ({cell!r}).")
            if column.unit and column.detail != "molar_mass" and _BARE_NUMBER.fullmatch(cell):
                cell = f"{cell} {column.unit}"
            if column.key:
                keyed[column.key] = cell
            else:
                self._cells.setdefault(column.subject, {})[column.detail] = cell
        actions = tuple(
            # The written product and its yield are not this well's.
            act.Yield(span=action.span, sentence=action.sentence)
            if isinstance(action, act.Yield)
            else self._changed(action)
            for action in self._procedure.actions
        )
        procedure = self._procedure.model_copy(update={"actions": actions})
        for key, cell in keyed.items():
            procedure = edited(procedure, key, cell)
        return procedure

    def _changed(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(self._changed, value))
        if isinstance(value, act.Quantity):
            return self._figure(value) if placeholders_in(value.text) else value
        if not isinstance(value, Value):
            return value
        changes = {name: self._changed(field) for name, field in value if field and name != "span"}
        value = value.model_copy(update=changes)
        return self._chemical(value) if isinstance(value, act.Chemical) else value

    def _figure(self, old: act.Quantity) -> act.Quantity:
        name = placeholders_in(old.text)[0]
        cell = self._cells[name]["name"]
        words = self._filled(old.text) if _BARE_NUMBER.fullmatch(cell) else cell
        units = _UNITS.get(type(old), (*AMOUNT_UNITS, "mol/L", "eq/L", "%"))
        return type(old)(given_quantity(name, words, units).text, origin="given", span=old.span)

    def _filled(self, text: str) -> str:
        def cell(match: re.Match[str]) -> str:
            details = self._cells.get(match[1], {})
            if not (words := details.get("name") or details.get("smiles")):
                raise InputError(f"{match[0]} has no value.")
            return words

        return PLACEHOLDER.sub(cell, text)

    def _chemical(self, old: act.Chemical) -> act.Chemical:
        holders = placeholders_in(old.name)
        subject = holders[-1] if holders else self._named(old)
        if subject is None:
            return old
        details = dict(self._cells.get(subject, {}))
        name = self._filled(old.name) if holders else details.get("name", details.get("smiles"))
        if name and not holders and _is_amount(name):
            details["amount"], name = name, None
        elif name and (own := _OWN_AMOUNTS.fullmatch(name)) and _is_amount(own[2]):
            name, details["amount"] = own.groups()
        new = old if name is None else self._in_place_of(old, name, details.get("smiles"))
        if "amount" in details:
            new = with_amounts(new, subject, details["amount"])
        elif new is not old:
            new = new.replace(quantities=self._same_dose(old, new))
        return self._weighed(new, details["molar_mass"]) if "molar_mass" in details else new

    def _named(self, chemical: act.Chemical) -> str | None:
        """The column's subject that is this chemical, however the text spells it here."""
        label = self._table.resolve(chemical.name).label
        own = (s for s in self._cells if f"{{{s}}}" not in self._procedure.text)
        return next((s for s in own if self._table.resolve(s).label == label), None)

    def _in_place_of(self, old: act.Chemical, name: str, smiles: str | None) -> act.Chemical:
        if _BARE_NUMBER.fullmatch(name) and not placeholders_in(old.name):
            raise InputError(f"{name!r} is neither a chemical nor an amount with its unit.")
        if smiles and not structure_of(smiles):
            raise InputError(f"the SMILES {smiles!r} cannot be read.")
        reagent = self._table.resolve(name)
        if not (smiles or reagent.known) and _LOOKS_LIKE_SMILES.fullmatch(name):
            smiles = name if structure_of(name) else None
        if smiles and reagent.smiles and structure_of(smiles) != structure_of(reagent.smiles):
            raise InputError(f"the SMILES {smiles!r} is not that of {name}.")
        return act.Chemical(name, smiles=smiles, origin="given", span=old.span)

    def _same_dose(self, old: act.Chemical, new: act.Chemical) -> tuple[act.Quantity, ...]:
        """A solvent keeps its volume, and anything else its moles."""
        is_holder = bool(placeholders_in(old.name))
        strength = [q for q in old.quantities if is_holder and q.unit in ("mol/L", "eq/L", "%")]
        molar = [q for q in old.quantities if q.unit in ("mmol", "equiv", "mol%")]
        if self._table.resolve(old).label == self._table.resolve(new).label or not old.quantities:
            return old.quantities
        if molar:
            return (*strength, *molar)
        if is_holder:
            return old.quantities
        amounts = self._table.amounts(self._table.identify(old))
        if amounts.ml and self._table.resolve(old).is_solvent:
            return (amounts.ml,)
        if amounts.mmol is None:
            raise InputError(
                f"{new.name} cannot replace {old}, whose moles are not known. "
                f"Give them in the text, or add a column '{old.name} mmol'."
            )
        return (amounts.mmol,)

    def _weighed(self, chemical: act.Chemical, cell: str) -> act.Chemical:
        """The chemical with the mass that its molar mass, as the table gives it, leads to."""
        molar_mass = plain_number(cell.removesuffix("g/mol").strip())
        if not molar_mass:
            raise InputError(f"{cell!r} is not a molar mass, such as 107.15.")
        moles = chemical.quantity("mmol")
        mmol = (
            moles.value if moles else (equivalents_of(chemical) or 0) * (self._limiting_mmol or 0)
        )
        if not mmol or chemical.quantity("g") or self._table.resolve(chemical).form == "solution":
            return chemical
        mass = act.Quantity(f"{mmol * molar_mass:.4f} mg", origin="derived")
        return chemical.replace(quantities=(*chemical.quantities, mass))


def _is_amount(words: str) -> bool:
    return all(act.Quantity(each or "?").unit in AMOUNT_UNITS for each in words.split(", "))

"""What each column of a table of variations changes in the procedure."""

import re
from dataclasses import dataclass
from typing import Literal

import rxnsdk_actions as act
from rxnsdk.chemistry import Substances
from rxnsdk.chemistry.phases import is_hold
from rxnsdk.chemistry.substance import name_key
from rxnsdk.errors import InputError
from rxnsdk.planning.edits import KEY
from rxnsdk.plates.placeholders import placeholders_in
from rxnsdk.tables import column_key

Detail = Literal["name", "amount", "smiles", "molar_mass"]

_DETAILS: dict[str, tuple[Detail, str]] = {
    "name": ("name", ""), "amount": ("amount", ""), "mass": ("amount", ""),
    "volume": ("amount", ""), "smiles": ("smiles", ""), "mw": ("molar_mass", ""),
    "molar mass": ("molar_mass", ""), "eq": ("amount", "equiv"), "equiv": ("amount", "equiv"),
    "equivalents": ("amount", "equiv"), "mol%": ("amount", "mol%"), "mmol": ("amount", "mmol"),
    "umol": ("amount", "µmol"), "μmol": ("amount", "µmol"), "mg": ("amount", "mg"),
    "g": ("amount", "g"), "ml": ("amount", "mL"), "ul": ("amount", "µL"), "μl": ("amount", "µL"),
}  # fmt: skip
_CONDITIONS = {
    "temperature": "temperature", "temp": "temperature", "time": "duration", "duration": "duration",
}  # fmt: skip
_BRACKETED = re.compile(r"(.+?) ?[(\[]([^()\[\]]{1,12})[)\]]")


@dataclass(frozen=True)
class Column:
    """A column that changes chemicals, a figure that is a placeholder, or an action's `key`."""

    heading: str
    subject: str
    """The placeholder's name, or the chemical's as the text has it."""
    detail: Detail = "name"
    unit: str = ""
    key: str | None = None


class Columns:
    """Matches headings to what a procedure names."""

    def __init__(self, procedure: act.Procedure, table: Substances) -> None:
        self._procedure, self._table = procedure, table
        operations = [a for a in procedure.actions if not isinstance(a, act.Yield | act.NoAction)]
        names = [chemical.name for action in operations for chemical in action.all_chemicals()]
        figures = [quantity.text for action in operations for quantity in action.all_quantities()]
        self.placeholders = list(
            dict.fromkeys(p for w in names + figures for p in placeholders_in(w))
        )
        self.chemicals = list(dict.fromkeys(name for name in names if not placeholders_in(name)))

    def expected(self) -> list[str]:
        """The headings that a table is likely to have."""
        return [*self.placeholders, *self.chemicals, *_CONDITIONS]

    def read(self, heading: str) -> Column | None:
        """What a column changes; None if it names nothing in the procedure."""
        if (
            (match := KEY.fullmatch(heading))
            and match["field"] != "by"
            and "weighed" not in heading
        ):
            return Column(heading, heading, key=heading)
        if subject := self._subject(heading):
            return Column(heading, subject)
        bracketed = _BRACKETED.fullmatch(heading)
        stem, unit = bracketed.groups() if bracketed else (heading, "")
        if (subject := self._subject(stem)) and column_key(unit) not in _DETAILS:
            return Column(heading, subject, unit=unit)
        if field := _CONDITIONS.get(column_key(stem)):
            return Column(heading, heading, unit=unit, key=self._condition_key(heading, field))
        for words in (column_key(f"{stem} {unit}"), column_key(stem)):
            for suffix, (detail, own_unit) in _DETAILS.items():
                if words.endswith(f" {suffix}") and (
                    subject := self._subject(words[: -len(suffix)])
                ):
                    return Column(heading, subject, detail, own_unit or unit)
        return None

    def _subject(self, words: str) -> str | None:
        words = words.strip()
        for name in self.placeholders:
            if column_key(name) == column_key(words):
                return name
        reagent = self._table.resolve(words) if words else None
        for name in self.chemicals:
            same_bottle = (
                reagent and reagent.known and self._table.resolve(name).label == reagent.label
            )
            if same_bottle or name_key(name).casefold() == name_key(words).casefold():
                return name
        return None

    def _condition_key(self, heading: str, field: str) -> str:
        holds = [i for i, action in enumerate(self._procedure.actions) if is_hold(action)]
        stated = [i for i in holds if getattr(self._procedure.actions[i], field)] or holds
        if len(stated) != 1:
            choices = " or ".join(f'"{index}.{field}"' for index in stated) or f'"INDEX.{field}"'
            raise InputError(
                f"The column {heading!r} does not say which step it changes. Name it {choices}."
            )
        return f"{stated[0]}.{field}"

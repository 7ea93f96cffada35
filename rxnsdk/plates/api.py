"""A procedure for each row of a table of variations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import rxnsdk_actions as act
from rxnsdk.chemistry import Substances
from rxnsdk.errors import InputError
from rxnsdk.plates.columns import Column, Columns
from rxnsdk.plates.exchanging import Exchange
from rxnsdk.plates.placeholders import placeholders_in
from rxnsdk.plates.rows import Variations, read_rows
from rxnsdk.tables import column_key

__all__ = ["Variations", "Well", "vary_procedure"]

_FOR_PEOPLE = re.compile(r"|id|no\.?|entry|row|notes?|comments?|remarks?|product|sample( id)?")


@dataclass(frozen=True)
class Well:
    """One reaction. With no name it takes the next free well."""

    name: str | None
    procedure: act.Procedure


def vary_procedure(
    procedure: act.Procedure, vary: Variations | None, table: Substances
) -> tuple[list[Well], list[act.Finding]]:
    """The wells, and a warning for each column that changes nothing."""
    if vary is None:
        return [Well(None, procedure)], []
    known = Columns(procedure, table)
    rows = read_rows(vary, known.expected())
    read = {heading: known.read(heading) for heading in rows[0].cells}
    columns = [column for column in read.values() if column]
    _check_columns(procedure, known, columns, list(read))
    exchange, wells = Exchange(procedure, table, columns), []
    for row in rows:
        try:
            wells.append(Well(row.well, exchange.apply(row.cells)))
        except InputError as error:
            raise InputError(f"{row.where}: {error}") from None
    return wells, list(_unused(read))


def _check_columns(
    procedure: act.Procedure, known: Columns, columns: list[Column], headings: list[str]
) -> None:
    has = f"The table has the columns {', '.join(headings):.300}."
    filled = {column.subject for column in columns if column.detail in ("name", "smiles")}
    for name in known.placeholders:
        if name not in filled:
            raise InputError(f"The placeholder {{{name}}} has no column. {has}")
    for name in placeholders_in(procedure.text):
        is_column = column_key(name) in map(column_key, headings)
        if (
            is_column
            and name not in known.placeholders
            and not _FOR_PEOPLE.fullmatch(column_key(name))
        ):
            raise InputError(
                f"The placeholder {{{name}}} was not read as a chemical or a figure of any "
                "step. Write a value in the text, and name the column for what it changes."
            )
    if not columns:
        raise InputError(f"No column names a placeholder or a chemical of the procedure. {has}")
    meanings = [(column.key or column.subject, column.detail) for column in columns]
    for column, meaning in zip(columns, meanings, strict=True):
        if meanings.count(meaning) > 1:
            raise InputError(f"The column {column.heading!r} and another change the same thing.")


def _unused(read: dict[str, Column | None]) -> Iterator[act.Finding]:
    for heading, column in read.items():
        if column is None and not _FOR_PEOPLE.fullmatch(column_key(heading)):
            yield act.Finding(
                code="unused-column",
                severity="warning",
                message=(
                    f"The column {heading!r} names nothing in the procedure, so it is not used."
                ),
                remedy="Check its spelling, or name it 'notes'.",
            )

"""Rows of a CSV file or a workbook."""

from pathlib import Path

from rxnsdk.errors import InputError
from rxnsdk.prediction.sources.fields import SPELLINGS, Placed
from rxnsdk.tables import read_table


def read_table_rows(path: str | Path) -> Placed:
    table = read_table(path, expected=[name for names in SPELLINGS.values() for name in names])
    for names in (SPELLINGS["reaction"], SPELLINGS["text"] + SPELLINGS["notation"]):
        if not any(map(table.column, names)):
            raise InputError(
                f"{path} has no column named {names[0]!r}; "
                f"its columns are {', '.join(table.columns):.200}."
            )
    for row in table.rows:
        yield f"row {row.number}", row.fault or row.cells

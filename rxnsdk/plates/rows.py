"""The rows of a table of variations: from a file, a list of dicts or a grid."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path

from rxnsdk.errors import InputError
from rxnsdk.tables import column_key, read_table

Variations = str | Path | Sequence[Mapping[str, object]] | Mapping[str, Sequence[object]]

MAX_WELLS = 96
WELL_COLUMNS = ("well", "position", "well id")
_WELL = re.compile(r"([A-Pa-p]) ?0*([1-9]\d?)")


@dataclass(frozen=True)
class Row:
    """One well's cells, by column. `where` names the row in a message."""

    where: str
    well: str | None
    cells: dict[str, str]


def read_rows(vary: Variations, expected: Iterable[str]) -> list[Row]:
    """Every row. The header of a file is found by the `expected` column names."""
    if isinstance(vary, str | Path):
        found = []
        for row in islice(
            read_table(vary, expected=[*WELL_COLUMNS, *expected]).rows, MAX_WELLS + 1
        ):
            if row.fault:
                raise InputError(f"In {vary}, {row.fault}.")
            found.append((f"In {vary}, row {row.number}", row.cells))
    else:
        found = [(f"In row {n} of vary", cells) for n, cells in enumerate(_dicts(vary), start=1)]
    if not 0 < len(found) <= MAX_WELLS:
        count = f"more than {MAX_WELLS}" if found else "no"
        raise InputError(f"The table has {count} rows; a plate takes 1 to {MAX_WELLS}.")
    rows = [_row(where, cells) for where, cells in found]
    taken: dict[str, Row] = {}
    for each in rows:
        if each.cells.keys() != rows[0].cells.keys():
            raise InputError(f"{each.where}: its columns are not those of the first row.")
        if each.well and taken.setdefault(each.well, each) is not each:
            raise InputError(f"{each.where}: the well {each.well} is listed twice.")
    return rows


def _dicts(vary: object) -> list[dict[str, str]]:
    if isinstance(vary, Mapping):
        lists = [
            v if isinstance(v, Iterable) and not isinstance(v, str) else [v] for v in vary.values()
        ]
        values = [list(islice(each, MAX_WELLS + 1)) for each in lists]
        if (size := math.prod(map(len, values))) > MAX_WELLS:
            raise InputError(f"The grid has {size} wells or more; a plate takes {MAX_WELLS}.")
        vary = [dict(zip(vary, cells, strict=True)) for cells in product(*values)]
    if not (isinstance(vary, Sequence) and all(isinstance(row, Mapping) for row in vary)):
        raise InputError("vary is a CSV or xlsx file, a list of dicts, or a dict of lists.")
    return [{str(k): "" if v is None else str(v).strip() for k, v in row.items()} for row in vary]


def _row(where: str, cells: dict[str, str]) -> Row:
    column = next((name for name in cells if column_key(name) in WELL_COLUMNS), None)
    others = {name: " ".join(cell.split()) for name, cell in cells.items() if name != column}
    if column is None:
        return Row(where, None, others)
    if not (match := _WELL.fullmatch(cells[column])):
        raise InputError(f"{where}: {cells[column]!r} is not a well, such as A1.")
    return Row(where, match[1].upper() + match[2], others)

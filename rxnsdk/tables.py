"""Tables as people save them: CSV with any usual separator, or an Excel workbook."""

import csv
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from rxnsdk.errors import InputError
from rxnsdk.files import MAX_FILE_BYTES, read_lines

MAX_ROWS_ABOVE_HEADER = 50
MAX_WORKBOOK_BYTES = 512 * 2**20  # unpacked
_NO_SEPARATOR = "\x1f"
_SEPARATORS = (_NO_SEPARATOR, ",", ";", "\t", "|")

Cells = tuple[int, list[str]]
"""A row's number in the file, from 1, and its cells."""


@dataclass(frozen=True)
class Row:
    """One row, by column. `fault` says why its cells cannot be trusted, if they cannot."""

    number: int
    cells: dict[str, str]
    fault: str | None = None


@dataclass(frozen=True)
class Table:
    """A header, and rows that are read as they are iterated, once."""

    columns: tuple[str, ...]
    rows: Iterator[Row]
    separator: str | None
    """None for a workbook, or for a single column."""

    def column(self, name: str) -> str | None:
        """The column of this name, whatever its letter case and spacing."""
        return next((c for c in self.columns if column_key(c) == column_key(name)), None)


@dataclass(frozen=True)
class _Reading:
    """One way to split a file into cells: by one separator, or as one sheet."""

    name: str
    separator: str | None
    rows: Callable[[], Iterator[Cells]]


def column_key(name: str) -> str:
    """What stays the same however a column's name is typed."""
    return re.sub(r"[\s_\-{}#\ufeff]+", " ", name).strip().casefold()


def read_table(path: str | Path, *, expected: Iterable[str] = ()) -> Table:
    """Open a table. The header is the row with the most `expected` names, or else the widest.

    A column that is expected takes the expected spelling. Rows above the header, empty rows and
    repeats of the header are left out.
    """
    spellings = {column_key(name): name for name in expected}
    is_workbook = Path(path).suffix.lower() in (".xlsx", ".xlsm")
    if Path(path).suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path} is in a format that is not read. Save it as .xlsx or CSV.")
    readings = _sheets(path) if is_workbook else _splittings(path)
    found = [(best, r) for r in readings if (best := _best_header(r, spellings))]
    if not found:
        raise InputError(f"{path} holds no table.")
    (rank, number, header), reading = max(found, key=lambda pair: pair[0][0])
    rivals = [other.name for (own, *_), other in found if rank[0] and own[0] == rank[0]]
    if is_workbook and len(rivals) > 1:
        raise InputError(f"{path} has the table on several sheets ({', '.join(rivals)}). Keep one.")

    columns = [spellings.get(column_key(cell), cell.strip()) for cell in header]
    for name, count in Counter(filter(None, columns)).items():
        if count > 1:
            raise InputError(f"{path} has {count} columns named {name!r}. Keep one.")
    below = (row for row in reading.rows() if row[0] > number)
    separator = None if reading.separator == _NO_SEPARATOR else reading.separator
    return Table(tuple(filter(None, columns)), _rows(below, columns, separator), separator)


def _best_header(
    reading: _Reading, spellings: dict[str, str]
) -> tuple[tuple[int, ...], int, list[str]] | None:
    """The likeliest header under one reading: its rank, its row number and its cells."""
    top = list(islice(reading.rows(), MAX_ROWS_ABOVE_HEADER))
    widths = Counter(len(cells) for _, cells in top)

    def rank(row: Cells) -> tuple[int, ...]:
        keys = {column_key(cell) for cell in row[1]} - {""}
        if known := len(keys & spellings.keys()):
            return known, len(keys), -row[0]
        return 0, widths[len(row[1])] * (len(keys) > 1), len(keys), -row[0]

    header = max(top, key=rank, default=None)
    return header and (rank(header), *header)


def _rows(rows: Iterable[Cells], columns: Sequence[str], separator: str | None) -> Iterator[Row]:
    header = [column_key(name) for name in columns]
    for number, cells in rows:
        if max(map(len, cells)) < 200 and [column_key(cell) for cell in cells] == header:
            continue
        named = dict.fromkeys(filter(None, columns), "")
        named |= {name: cell.strip() for name, cell in zip(columns, cells, strict=False) if name}
        fault = None
        if any(cell.strip() for cell in cells[len(columns) :]):
            fault = f"row {number} has {len(cells)} cells, and the header has {len(columns)}"
            if separator:
                fault += f"; put quotes around a value that holds {separator!r}"
        yield Row(number, named, fault)


def _splittings(path: str | Path) -> list[_Reading]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    return [_Reading(repr(mark), mark, partial(_split, path, mark)) for mark in _SEPARATORS]


def _split(path: str | Path, separator: str) -> Iterator[Cells]:
    reader = csv.reader(read_lines(path), delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path} cannot be read at line {number}: {error}.") from error


def _sheets(path: str | Path) -> list[_Reading]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > MAX_WORKBOOK_BYTES:
            raise ValueError(f"it unpacks to over {MAX_WORKBOOK_BYTES:,} bytes")
        book = load_workbook(path, read_only=True, data_only=True)
    except Exception as error:  # openpyxl lets every parser's own errors through
        raise InputError(f"{path} cannot be read as an Excel workbook: {error}.") from error
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    return [_Reading(sheet.title, None, partial(_sheet_rows, path, sheet)) for sheet in shown]


def _sheet_rows(path: str | Path, sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # some programs record a size that leaves rows out
    try:
        for number, row in enumerate(sheet.iter_rows(), start=1):
            cells = [_shown(cell) for cell in row]
            if any(cell.strip() for cell in cells):
                yield number, cells
    except Exception as error:
        raise InputError(f"The sheet {sheet.title!r} of {path} is damaged: {error}.") from error


def _shown(cell: Any) -> str:
    """A cell as its author sees it, where the stored value would mislead: 5% is kept as 0.05."""
    if isinstance(cell.value, bool) or not isinstance(cell.value, int | float):
        return "" if cell.value is None else str(cell.value)
    if cell.number_format.endswith("%"):
        return f"{cell.value * 100:.12g}%"
    return f"{cell.value:.15g}"

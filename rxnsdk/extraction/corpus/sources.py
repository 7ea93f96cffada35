"""The inputs of a run, streamed from folders, tables and single files."""

import json
import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rxnsdk.errors import InputError
from rxnsdk.extraction.documents.formats import DOCUMENT_SUFFIXES, TEXT_SUFFIXES
from rxnsdk.extras import require
from rxnsdk.files import read_lines, read_text
from rxnsdk.tables import column_key, read_table

Id = str | int | float
PARQUET_ROWS_AT_ONCE = 1024


@dataclass(frozen=True, slots=True)
class Item:
    """One input: its text, or the file that holds it, or why there is neither."""

    id: Id
    text: str | None = None
    path: str | None = None
    error: str | None = None


@dataclass(frozen=True)
class Columns:
    """Where a table keeps each row's id and text. Without a named id, `id` is used if present."""

    id: str | None = None
    text: str = "text"

    @property
    def id_name(self) -> str:
        return self.id or "id"

    def find(self, names: Iterable[str], path: Path) -> tuple[str | None, str]:
        """The id and text columns as this table spells them."""
        present = list(names)
        id_name, text_name = _spelling(self.id_name, present), _spelling(self.text, present)
        if text_name is not None and (id_name is not None or self.id is None):
            return id_name, text_name
        wanted, flag = (self.text, "text") if text_name is None else (self.id, "id")
        raise InputError(
            f"{path} has no column {wanted!r}; it has {', '.join(present[:20])[:300] or 'none'}. "
            f"Name the right one with --{flag}-column."
        )


def _spelling(wanted: str, names: Iterable[str]) -> str | None:
    if wanted in names:
        return wanted
    return next((name for name in names if column_key(name) == column_key(wanted)), None)


@dataclass(frozen=True)
class Source:
    """One file of the run. `named` tells that the user gave it, not its folder."""

    path: Path
    label: str
    named: bool


def is_table(path: str | Path) -> bool:
    """Whether the file holds one text a row."""
    return _table_reader(Path(path)) is not None


def list_sources(paths: Iterable[str | Path], *, output: Path | None) -> tuple[list[Source], int]:
    """The files to read, in order, and how many others the folders hold."""
    given = [Path(path) for path in paths]
    own = output and output.resolve()
    sources, others = [], 0
    for path in given:
        if path.is_dir():
            for file in _files_under(path):
                if own and file.name.startswith(own.name) and file.resolve().parent == own.parent:
                    continue
                if is_table(file) or file.suffix.lower() in DOCUMENT_SUFFIXES | TEXT_SUFFIXES:
                    label = file.relative_to(path) if len(given) == 1 else file
                    sources.append(Source(file, label.as_posix(), named=False))
                else:
                    others += 1
        elif path.resolve() == own:
            raise InputError(f"{path} is both an input and the output. Choose another output.")
        elif path.exists() or str(path) == "-":
            sources.append(Source(path, path.as_posix(), named=True))
        else:
            raise InputError(f"Cannot read {path}: No such file or directory.")
    if not sources:
        raise InputError(f"There is no text, table or document in {', '.join(map(str, given))}.")
    return sources, others


def _files_under(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.")

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        # "~$" starts the lock file that Word keeps beside an open document.
        shown = (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
        yield from (path for path in shown if path.is_file() or not path.exists())


def check_tables(sources: Iterable[Source], columns: Columns) -> None:
    """Refuse, before any work, a table given by name that lacks the columns or cannot be opened."""
    for source in sources:
        if source.named and (reader := _table_reader(source.path)):
            next(reader(source, columns), None)


def read_items(sources: Iterable[Source], columns: Columns) -> Iterator[Item]:
    """Every input, in order. A table that breaks off ends in one item with the error."""
    for source in sources:
        if str(source.path) == "-":
            yield Item("-", text=read_text("-"))
        elif reader := _table_reader(source.path):
            try:
                yield from reader(source, columns)
            except InputError as error:
                yield Item(source.label, error=f"{error} The rest of this file was not read.")
        else:
            yield Item(source.label, path=str(source.path))


def count_items(sources: Iterable[Source]) -> int | None:
    """About how many inputs there are, for the progress bar; None where counting is slow."""
    total = 0
    for source in sources:
        reader = _table_reader(source.path)
        try:
            if reader is None:
                total += 1
            elif reader is _parquet_rows:
                total += _open_parquet(source.path).metadata.num_rows
            elif reader is _json_rows and source.path.suffix.lower() != ".gz":
                with source.path.open("rb") as file:
                    total += sum(not line.isspace() for line in file)
            else:
                return None
        except (InputError, OSError):
            total += 1  # It will give one row, which holds the error.
    return total


def _table_reader(path: Path) -> Callable[[Source, Columns], Iterator[Item]] | None:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in (".jsonl", ".ndjson"):
        return _json_rows
    if suffix in (".csv", ".tsv", ".xlsx"):
        return _separated_rows
    return _parquet_rows if suffix in (".parquet", ".pq") else None


def _json_rows(source: Source, columns: Columns) -> Iterator[Item]:
    _check_json_columns(source.path, columns)
    for number, line in enumerate(read_lines(source.path), start=1):
        if line.strip():
            place = f"{source.label}:{number}"
            try:
                row = _json_object(line)
            except InputError as error:
                yield Item(place, error=f"Line {number} {error}")
                continue
            names = _spelling(columns.id_name, row), _spelling(columns.text, row)
            yield _item(row, *names, place=place, columns=columns)


def _json_object(line: str) -> dict[str, Any]:
    try:
        # Files that were joined end to end keep a byte order mark at each join.
        row = json.loads(line.lstrip("\ufeff"), strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not valid JSON: {getattr(error, 'msg', error)}.") from None
    if not isinstance(row, dict):
        raise InputError('is not a JSON object, such as {"id": "1", "text": "…"}.')
    return row


def _check_json_columns(path: Path, columns: Columns, lines_to_see: int = 200) -> None:
    """A key that none of the first rows has is a wrong name, not a run of bad rows."""
    names: dict[str, None] = {}
    seen = False
    for _, line in zip(range(lines_to_see), read_lines(path), strict=False):
        seen = seen or bool(line.strip())
        try:
            names |= dict.fromkeys(_json_object(line))
        except InputError:
            continue
    if seen and not names:
        raise InputError(f"{path} is not JSON Lines: each line must be one whole JSON object.")
    if seen:
        columns.find(names, path)


def _separated_rows(source: Source, columns: Columns) -> Iterator[Item]:
    table = read_table(source.path, expected=[columns.id_name, columns.text])
    id_name, text_name = columns.find(table.columns, source.path)
    for row in table.rows:
        place = f"{source.label}:{row.number}"
        item = _item(row.cells, id_name, text_name, place=place, columns=columns)
        yield Item(item.id, error=f"In {source.label}, {row.fault}.") if row.fault else item


def _open_parquet(path: Path) -> Any:
    parquet = require("pyarrow.parquet", extra="corpus")
    try:
        return parquet.ParquetFile(path, buffer_size=2**20, pre_buffer=False)
    except (OSError, require("pyarrow", extra="corpus").ArrowException) as error:
        raise InputError(f"{path} cannot be read as Parquet: {error}") from error


def _parquet_rows(source: Source, columns: Columns) -> Iterator[Item]:
    with _open_parquet(source.path) as file:
        id_name, text_name = columns.find(file.schema_arrow.names, source.path)
        wanted = list({text_name, id_name or text_name})
        batches = file.iter_batches(PARQUET_ROWS_AT_ONCE, columns=wanted, use_threads=False)
        rows = (row for batch in batches for row in batch.to_pylist())
        try:
            for number, row in enumerate(rows, start=1):
                place = f"{source.label}:{number}"
                yield _item(row, id_name, text_name, place=place, columns=columns)
        except (OSError, ValueError, require("pyarrow", extra="corpus").ArrowException) as error:
            raise InputError(f"{source.path} is damaged: {error}") from error


def _item(
    row: Mapping[str, Any],
    id_name: str | None,
    text_name: str | None,
    *,
    place: str,
    columns: Columns,
) -> Item:
    """A row's item. One with no id is known by its place."""
    given = row.get(id_name or "")
    if given is None or given == "" or (isinstance(given, float) and not math.isfinite(given)):
        given = place
    key = given if isinstance(given, Id) else str(given)
    text = row.get(text_name or "")
    if isinstance(text, str) and text.strip():
        return Item(key, text=text)
    if text is None or isinstance(text, str):
        return Item(key, error=f"The row has no text in {columns.text!r}.")
    return Item(key, error=f"The row's {columns.text!r} is {type(text).__name__}, not text.")

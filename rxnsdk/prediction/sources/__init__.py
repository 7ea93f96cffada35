"""Reading reactions with their procedures from JSON Lines, tables, ORD and OpenExp files."""

from collections.abc import Iterator
from pathlib import Path

from rxnsdk.errors import InputError
from rxnsdk.prediction.records import Row, Skipped
from rxnsdk.prediction.sources.fields import to_row
from rxnsdk.prediction.sources.json_rows import read_json_rows
from rxnsdk.prediction.sources.ord_dataset import read_ord
from rxnsdk.prediction.sources.table_rows import read_table_rows

_READERS = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), read_json_rows),
    **dict.fromkeys((".csv", ".tsv", ".txt", ".xlsx"), read_table_rows),
    **dict.fromkeys((".pb", ".binpb", ".pbtxt", ".txtpb"), read_ord),
}


def file_kind(path: str | Path) -> str:
    """The suffix that tells how a file is read; an error if it is absent or has no reader."""
    suffix = Path(str(path).lower().removesuffix(".gz")).suffix
    if not Path(path).is_file():
        raise InputError(f"Cannot read {path}: there is no such file.")
    if suffix not in _READERS:
        raise InputError(f"{path} must end in one of {', '.join(_READERS)}, or that and .gz.")
    return suffix


def read_placed_rows(path: str | Path) -> Iterator[tuple[str, Row | Skipped]]:
    """Stream a file's rows, each with the words that locate it."""
    for place, fields in _READERS[file_kind(path)](path):
        where = f"{Path(path).name} {place}"
        yield where, Skipped(where, fields) if isinstance(fields, str) else to_row(fields, where)


def read_rows(path: str | Path) -> Iterator[Row | Skipped]:
    """Stream a file's rows. Their SMILES are not yet checked, and no text is read into actions."""
    return (row for _, row in read_placed_rows(path))

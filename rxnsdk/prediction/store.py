"""A library on disk: one SQLite file, and a manifest whose replacement makes a save atomic."""

import json
import re
import secrets
import sqlite3
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field, ValidationError

from rxnsdk.errors import InputError, explain
from rxnsdk.files import atomic_path, read_text, write_text

SCHEMA_VERSION = 1
MANIFEST = "library.json"

_DATA_FILE = r"rows-[0-9a-f]{16}\.sqlite"
_TABLES = """
CREATE TABLE vectors (position INTEGER PRIMARY KEY, id TEXT, patent TEXT, vector BLOB);
CREATE TABLE records (position INTEGER PRIMARY KEY, digest BLOB UNIQUE, outline TEXT, record BLOB);
CREATE TABLE names (smiles TEXT, name TEXT, uses INTEGER, PRIMARY KEY (smiles, name)) WITHOUT ROWID;
CREATE TABLE compressed (rows INTEGER, checksum INTEGER, data BLOB);
"""


class Manifest(BaseModel):
    schema_version: int = SCHEMA_VERSION
    name: str
    fingerprint: str
    rows: int = Field(ge=0)
    data: str = Field(pattern=f"^{_DATA_FILE}$")


class Store:
    """The tables. A saved file is never changed: the first write goes to a private copy."""

    def __init__(self, file: Path | None = None) -> None:
        self.source = file
        self._shared = file is not None
        self._turn = threading.RLock()
        with self._guarded():
            self._db = self._connect(f"{file.as_uri()}?mode=ro&immutable=1" if file else "")
            if file is None:
                self._db.executescript(_TABLES)

    @classmethod
    def open(cls, folder: Path) -> tuple[Self, Manifest]:
        manifest = read_manifest(folder)
        return cls(folder.resolve() / manifest.data), manifest

    def select(self, statement: str, values: Sequence[Any] = ()) -> list[Any]:
        with self._guarded():
            return self._db.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._guarded():
            if self._shared:
                saved, self._db, self._shared = self._db, self._connect(""), False
                saved.backup(self._db)
            with self._db:
                yield self._db

    def save(self, folder: Path, *, name: str, fingerprint: str, rows: int) -> None:
        previous = prepare_folder(folder)
        reloaded = previous and self.source and self.source.parent == previous.parent
        if reloaded and previous != self.source:
            raise InputError(f"The library in {folder} changed after it was loaded. Load it again.")
        file = folder.resolve() / f"rows-{secrets.token_hex(8)}.sqlite"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with (
                self._turn,
                atomic_path(file) as scratch,
                closing(sqlite3.connect(scratch)) as copy,
            ):
                self._db.backup(copy)
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"Cannot write the library to {folder}: {error}.") from error
        manifest = Manifest(name=name, fingerprint=fingerprint, rows=rows, data=file.name)
        write_text(folder / MANIFEST, manifest.model_dump_json(indent=2) + "\n")
        self.source = file
        if previous:
            with suppress(OSError):  # Windows keeps a file that a reader has open.
                previous.unlink()

    def _connect(self, uri: str) -> sqlite3.Connection:
        # With no name, SQLite makes a private file that it keeps in memory while it is small.
        connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
        weakref.finalize(self, connection.close)
        connection.execute("PRAGMA trusted_schema = OFF")
        return connection

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._turn:
                yield
        except sqlite3.Error as error:
            where = f" in {self.source.parent}" if self.source else ""
            raise InputError(f"The library{where} is damaged or has no room: {error}.") from error


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise InputError(
            f"{folder} is not a library: it holds no {MANIFEST}. "
            "Build one with `rxnsdk index FILE -o FOLDER`."
        )
    text = read_text(folder / MANIFEST, limit=2**20)
    try:
        version = json.loads(text)["schema_version"]
        if version != SCHEMA_VERSION:
            raise InputError(
                f"The library in {folder} has version {version!r}, and this rxnsdk reads version "
                f"{SCHEMA_VERSION}. Upgrade rxnsdk, or build the library again."
            )
        return Manifest.model_validate_json(text)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        cause = explain(error) if isinstance(error, ValidationError) else repr(error)
        raise InputError(f"{folder / MANIFEST} is damaged: {cause}.") from None


def prepare_folder(folder: Path) -> Path | None:
    """Refuse a place that cannot take a library, and return the data file that it holds now."""
    nearest = next(place for place in (folder, *folder.resolve().parents) if place.exists())
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file, and a library is a folder.")
    if not (folder / MANIFEST).exists():
        return None
    with suppress(InputError):
        return folder.resolve() / read_manifest(folder).data
    # A damaged library, or one of another version, can be built again; a stranger's file is kept.
    if not any(re.fullmatch(_DATA_FILE, file.name) for file in folder.iterdir()):
        raise InputError(f"{folder / MANIFEST} is not a library's. Choose another folder.")
    return None

"""The library of precedents: known reactions with their procedures, searched by fingerprint."""

import json
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Self

from rxnsdk.errors import InputError
from rxnsdk.prediction.fingerprints import get_fingerprint
from rxnsdk.prediction.indexing import Entry, make_entry
from rxnsdk.prediction.outlines import Outline
from rxnsdk.prediction.reactions import Reaction, parse_reaction
from rxnsdk.prediction.records import Precedent, Record, Row, Skipped
from rxnsdk.prediction.sources import file_kind, read_placed_rows
from rxnsdk.prediction.store import MANIFEST, Store
from rxnsdk.prediction.vectors import Hit, Vectors
from rxnsdk.progress import track

Paths = str | Path | Iterable[str | Path]

MAX_NEIGHBOURS = 1_000
STARTER_NAME = "starter (model-written illustrations)"


class Library:
    """Known reactions with their written procedures.

    >>> Library.starter().search("CC(=O)Cl.NCc1ccccc1>>CC(=O)NCc1ccccc1", k=1)[0].id
    'starter-amide-acid-chloride'
    """

    def __init__(self, *, name: str = "library", fingerprint: str = "rdkit") -> None:
        self.name = name
        self.skipped: list[Skipped] = []
        """The rows that the latest `build` or `add` left out, each with its place and reason."""
        self._fingerprint = get_fingerprint(fingerprint)
        self._attach(Store())

    @classmethod
    def build(
        cls,
        paths: Paths,
        *,
        fingerprint: str = "rdkit",
        name: str | None = None,
        jobs: int = 1,
        ray: str | None = None,
    ) -> Self:
        """Index JSON Lines, CSV, ORD or OpenExp files. Bad rows are listed in `skipped`."""
        files = _files(paths)
        others = f" and {len(files) - 1} more" if len(files) > 1 else ""
        library = cls(name=name or files[0].name + others, fingerprint=fingerprint)
        library.add(files, jobs=jobs, ray=ray)
        if not len(library):
            cause = f" {library.skipped[0]}" if library.skipped else ""
            raise InputError(f"No reaction could be read from {files[0]}{others}.{cause}")
        return library

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        """Open a saved library. Rows stay on disk until they are wanted."""
        store, manifest = Store.open(Path(folder))
        library = cls(name=manifest.name, fingerprint=manifest.fingerprint)
        library._attach(store)
        if len(library) != manifest.rows:
            raise InputError(f"The library in {folder} is damaged: rows are missing.")
        return library

    @staticmethod
    def is_in(folder: str | Path) -> bool:
        return Path(folder, MANIFEST).exists()

    @classmethod
    def starter(cls) -> Self:
        """The built-in library: model-written illustrations of common reactions, never run."""
        from rxnsdk.prediction.starter import starter_rows

        library = cls(name=STARTER_NAME)
        library.add_rows((row.id, row) for row in starter_rows())
        return library

    def save(self, folder: str | Path) -> None:
        """Write it to a folder. A library already there is replaced whole or not at all."""
        if self._vectors.compressed:
            self._vectors.compressed_bytes()
        self._store.save(Path(folder), name=self.name, fingerprint=self.fingerprint, rows=len(self))

    def add(self, paths: Paths, *, jobs: int = 1, ray: str | None = None) -> int:
        """Append the rows of more files, and return their number. Repeats are skipped."""
        rows = (row for file in _files(paths) for row in read_placed_rows(file))
        return self.add_rows(rows, jobs=jobs, ray=ray)

    def add_rows(
        self, rows: Iterable[tuple[str, Row | Skipped]], *, jobs: int = 1, ray: str | None = None
    ) -> int:
        from rxnsdk.extraction.corpus.parallel import parallel_map

        self._fingerprint.encode(parse_reaction("C>>C"))  # Missing weights fail before the work.
        work = partial(make_entry, fingerprint=self.fingerprint)
        entries = parallel_map(work, rows, jobs=jobs, ray=ray, on_crash=_crashed)
        return self.add_entries(track(entries, "Indexing"))

    def add_entries(self, entries: Iterable[Entry | Skipped]) -> int:
        """Store all of them or, after an error, none."""
        before = position = len(self)
        skipped = []
        with self._store.transaction() as db:
            for entry in entries:
                if isinstance(entry, Skipped):
                    skipped.append(entry)
                elif entry.insert(db, position):
                    position += 1
                else:
                    skipped.append(Skipped(entry.where, "It is already in the library."))
        self.skipped = skipped
        self._attach(self._store)
        return position - before

    @property
    def fingerprint(self) -> str:
        return self._fingerprint.name

    @property
    def close_similarity(self) -> float:
        """Below this similarity a precedent is often another kind of reaction."""
        return self._fingerprint.close

    def search(
        self,
        reaction: str | Reaction,
        *,
        k: int = 5,
        exclude_id: str | None = None,
        exclude_patent: str | None = None,
    ) -> list[Precedent]:
        """The `k` most similar reactions, the nearest first."""
        hits = self.nearest(reaction, k, exclude_id=exclude_id, exclude_patent=exclude_patent)
        return [self.precedent(hit) for hit in hits]

    def nearest(
        self,
        reaction: str | Reaction,
        k: int,
        *,
        exclude_id: str | None = None,
        exclude_patent: str | None = None,
    ) -> list[Hit]:
        if not isinstance(k, int) or not 0 <= k <= MAX_NEIGHBOURS:
            raise InputError(f"k must be a whole number from 0 to {MAX_NEIGHBOURS}, not {k!r}.")
        vector = self._fingerprint.encode(parse_reaction(reaction))
        return self._vectors.nearest(
            vector, k, exclude_id=exclude_id, exclude_patent=exclude_patent
        )

    def precedent(self, hit: Hit) -> Precedent:
        fields = self._stored(hit.position)
        del fields["actions"]
        return Precedent.model_validate({**fields, "similarity": hit.similarity})

    def outlines(self, hits: Sequence[Hit]) -> list[Outline]:
        statement = "SELECT outline FROM records WHERE position = ?"
        try:
            return [Outline.read(self._store.select(statement, hit[:1])[0][0]) for hit in hits]
        except (ValueError, LookupError, TypeError):
            raise self._damaged() from None

    def name_of(self, smiles: str) -> str | None:
        """What the library's rows most often call a compound, given in canonical SMILES."""
        statement = "SELECT name FROM names WHERE smiles = ? ORDER BY uses DESC, name LIMIT 1"
        return next((name for (name,) in self._store.select(statement, (smiles,))), None)

    def patents(self) -> set[str]:
        statement = "SELECT DISTINCT patent FROM vectors WHERE patent IS NOT NULL"
        return {patent for (patent,) in self._store.select(statement)}

    def __len__(self) -> int:
        return self._vectors.rows

    def __getitem__(self, position: int) -> Record:
        return Record.model_validate(self._stored(range(len(self))[position]))

    def __iter__(self) -> Iterator[Record]:
        return (self[position] for position in range(len(self)))

    def __repr__(self) -> str:
        return f"<Library {self.name!r}: {len(self):,} reactions, {self.fingerprint} fingerprints>"

    def _attach(self, store: Store) -> None:
        self._store = store
        rows = store.select("SELECT coalesce(max(position) + 1, 0) FROM vectors")[0][0]
        self._vectors = Vectors(store, rows, self._fingerprint.width)

    def _stored(self, position: int) -> dict[str, object]:
        found = self._store.select("SELECT record FROM records WHERE position = ?", (position,))
        try:
            return dict(json.loads(zlib.decompress(found[0][0])))
        except (ValueError, LookupError, TypeError, zlib.error):
            raise self._damaged() from None

    def _damaged(self) -> InputError:
        return InputError(f"The library {self.name!r} has a damaged row. Build it again.")


def as_library(library: Library | str | Path | None) -> Library:
    """A library, a saved one's folder, or None for the starter library."""
    if library is None:
        return _shared_starter()
    if isinstance(library, str | os.PathLike):
        return Library.load(library)
    if not isinstance(library, Library):
        raise InputError(f"library= takes a Library or its folder, not {type(library).__name__}.")
    return library


@cache
def _shared_starter() -> Library:
    return Library.starter()


def _files(paths: Paths) -> list[Path]:
    listed = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    files = [Path(path) for path in listed if isinstance(path, str | os.PathLike)]
    if not files or len(files) < len(listed):
        raise InputError("A library is built from the paths of one or more files.")
    for file in files:
        file_kind(file)
    return files


def _crashed(placed: tuple[str, Row | Skipped]) -> Skipped:
    return Skipped(placed[0], "The process that read it died.")

"""The work of indexing one row, which any process may do."""

import hashlib
import re
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from rxnsdk.errors import InputError
from rxnsdk.prediction.fingerprints import get_fingerprint
from rxnsdk.prediction.linking import link
from rxnsdk.prediction.molecules import ReactionError, canonical
from rxnsdk.prediction.outlines import make_outline
from rxnsdk.prediction.parts import Change
from rxnsdk.prediction.reactions import Reaction, parse_reaction
from rxnsdk.prediction.records import Compound, Record, Row, Skipped, one_line
from rxnsdk.prediction.salts import group_ions
from rxnsdk.prediction.vectors import STORED_TYPE
from rxnsdk_actions import Action, NoAction, Procedure

MAX_TEXT_CHARACTERS = 50_000
MAX_COMPOUNDS = 200

# Such a name means something only in its own document.
_LABEL = re.compile(
    r"\b(compounds?|examples?|intermediates?|titled?|products?|step|formula|desired|crude)\b|^.{0,3}$",
    re.IGNORECASE,
)


class Entry(NamedTuple):
    """A row in the form in which it is stored."""

    where: str
    id: str
    patent: str | None
    digest: bytes
    vector: bytes
    outline: str
    record: bytes
    names: Sequence[tuple[str, str]]

    def insert(self, db: sqlite3.Connection, position: int) -> bool:
        """False if the same reaction with the same procedure is there already."""
        values = (position, self.digest, self.outline, self.record)
        if not db.execute("INSERT OR IGNORE INTO records VALUES (?, ?, ?, ?)", values).rowcount:
            return False
        db.execute(
            "INSERT INTO vectors VALUES (?, ?, ?, ?)", (position, self.id, self.patent, self.vector)
        )
        db.executemany(
            "INSERT INTO names VALUES (?, ?, 1) "
            "ON CONFLICT (smiles, name) DO UPDATE SET uses = uses + 1",
            self.names,
        )
        return True


def make_entry(placed: tuple[str, Row | Skipped], *, fingerprint: str) -> Entry | Skipped:
    where, row = placed
    if isinstance(row, Skipped):
        return row
    where = where if row.id == where else f"{where} ({row.id:.60})"
    try:
        if max(len(row.text), len(row.notation)) > MAX_TEXT_CHARACTERS:
            raise InputError(f"Its procedure has over {MAX_TEXT_CHARACTERS:,} characters.")
        if len(row.compounds) > MAX_COMPOUNDS:
            raise InputError(f"It lists over {MAX_COMPOUNDS} compounds.")
        reaction = parse_reaction(row.reaction)
        return _entry(where, row, reaction, _actions(row), fingerprint)
    except InputError as error:
        return Skipped(where, str(error))


def _actions(row: Row) -> Sequence[Action]:
    from rxnsdk.extraction.api import extract

    if isinstance(row, Record):
        return row.actions
    if row.notation:
        try:
            return Procedure.from_notation(row.notation).actions
        except InputError:
            if not row.text.strip():
                raise
    return extract(row.text).actions


def _entry(
    where: str, row: Row, reaction: Reaction, actions: Sequence[Action], fingerprint: str
) -> Entry:
    from rxnsdk.prediction.adapting.prose import describe

    compounds = tuple(_canonical(row.compounds))
    change = Change(reaction)
    named = [compound.smiles for compound in compounds if compound.role != "workup"]
    parts = [change.part(smiles) for smiles in group_ions(reaction.inputs, named)]
    steps = [action for action in actions if not isinstance(action, NoAction)]
    linked = link(steps, compounds, parts, change.product.smiles)
    record = Record(
        id=row.id,
        reaction=reaction.smiles,
        text=row.text if row.text.strip() else describe(linked),
        patent=row.patent,
        compounds=compounds,
        notation=one_line(Procedure(actions=linked)),
        actions=linked,
    )
    return Entry(
        where=where,
        id=row.id,
        patent=row.patent,
        digest=hashlib.sha256(f"{reaction.key}\n{record.text}".encode()).digest()[:16],
        vector=get_fingerprint(fingerprint).encode(reaction).astype(STORED_TYPE).tobytes(),
        outline=make_outline(linked, change).write(),
        record=zlib.compress(record.model_dump_json().encode()),
        names=[(s, name) for s, name in record.names.items() if not _LABEL.search(name)],
    )


def _canonical(compounds: Sequence[Compound]) -> Iterator[Compound]:
    """A compound that cannot be read only loses its name; the reaction itself is checked."""
    for compound in compounds:
        with suppress(ReactionError):
            yield compound.model_copy(update={"smiles": canonical(compound.smiles.strip())})

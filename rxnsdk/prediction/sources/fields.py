"""From the named fields of a row, however they are spelled, to a `Row`."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, get_args

from pydantic import ValidationError

from rxnsdk.errors import explain
from rxnsdk.prediction.records import Role, Row, Skipped
from rxnsdk.tables import column_key

Placed = Iterator[tuple[str, Mapping[str, Any] | str]]
"""Each row's place in its file, with its fields or the reason that it has none."""

SPELLINGS = {
    "reaction": ("reaction", "reaction smiles", "reactionsmiles", "rxn smiles", "rxn", "smiles"),
    "text": ("text", "procedure", "procedure details", "paragraph", "description", "caption"),
    "notation": ("actions", "notation"),
    "id": ("id", "reaction id"),
    "patent": ("patent", "patent number"),
    "compounds": ("compounds",),
}


def to_row(fields: Mapping[str, Any], where: str) -> Row | Skipped:
    given = {column_key(key): value for key, value in fields.items() if value not in (None, "")}
    found = {
        field: given[keys[0]]
        for field, spellings in SPELLINGS.items()
        if (keys := [key for key in spellings if key in given])
    }
    for label in ("id", "patent"):
        if isinstance(found.get(label), int):
            found[label] = str(found[label])
    place = f"{where} ({found['id']!s:.60})" if "id" in found else where
    if "reaction" not in found:
        return Skipped(place, "It has no reaction SMILES, under the name 'reaction'.")
    if not any(str(found.get(field, "")).strip() for field in ("text", "notation")):
        return Skipped(place, "It has no written procedure, under the name 'text' or 'actions'.")
    if isinstance(lines := found.get("notation"), list) and all(isinstance(x, str) for x in lines):
        found["notation"] = "\n".join(lines)
    try:
        found["compounds"] = _compounds(found.get("compounds", []))
        row = Row.model_validate({"id": where, "text": "", **found})
        row.model_dump_json()  # JSON lets half a surrogate pair through, which cannot be stored.
    except ValidationError as error:
        return Skipped(place, f"{explain(error)}.")
    except (ValueError, RecursionError) as error:
        return Skipped(place, f"It cannot be read: {error}.")
    return row


def _compounds(listed: Any) -> list[dict[str, Any]]:
    if isinstance(listed, str):
        listed = json.loads(listed)
    if not isinstance(listed, list) or not all(isinstance(item, dict) for item in listed):
        raise ValueError("'compounds' must list objects with a name, smiles and role")
    entries = [{column_key(key): value for key, value in item.items()} for item in listed]
    return [
        {"name": entry.get("name") or None, "smiles": entry["smiles"], "role": _role(entry)}
        for entry in entries
        if entry.get("smiles")
    ]


def _role(entry: Mapping[str, Any]) -> str:
    role = column_key(str(entry.get("role"))).replace(" ", "")
    return role if role in get_args(Role) else "reactant"

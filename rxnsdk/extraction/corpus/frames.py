"""The output of a run as a pandas table."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rxnsdk.errors import InputError
from rxnsdk.extras import require
from rxnsdk.files import read_lines
from rxnsdk_actions import Action, Procedure
from rxnsdk_actions.notation_writer import write_notation
from rxnsdk_actions.vocabulary import ActionClasses, vocabulary

if TYPE_CHECKING:
    import pandas

_AMOUNTS = {"mass_g": "g", "volume_ml": "mL", "amount_mmol": "mmol", "equivalents": "equiv"}
_CONDITIONS = {"temperature_c": "temperature", "duration_s": "duration", "pressure_bar": "pressure"}
_COLUMNS = (
    *("id", "title", "index", "type", "notation", "words", "chemicals"),
    *(*_AMOUNTS, *_CONDITIONS, "action"),
)


def load_actions(path: str | Path, *, extra_actions: ActionClasses = ()) -> "pandas.DataFrame":
    """Load the output of `extract_corpus` with one row for each action.

    Amounts are filled in where the action has exactly one chemical; a range gives its first figure.
    The `action` column holds the whole object. Rows that hold an error have no actions, and are
    listed by id in `frame.attrs["errors"]`.
    """
    pandas = require("pandas", extra="corpus")
    classes = list(vocabulary(extra_actions).values())
    records, errors = [], {}
    for row, procedure in _rows(path, classes):
        if procedure is None:
            errors[row["id"]] = row["error"]
            continue
        for index, action in enumerate(procedure.actions):
            place = {"id": row["id"], "title": row.get("title"), "index": index}
            records.append(place | {"words": procedure.words(action.span)} | _record(action))
    frame = pandas.DataFrame.from_records(records, columns=_COLUMNS)
    frame = frame.astype(dict.fromkeys(_AMOUNTS | _CONDITIONS, float))
    frame.attrs["errors"] = errors
    return frame


def _rows(
    path: str | Path, classes: ActionClasses
) -> Iterator[tuple[Mapping[str, Any], Procedure | None]]:
    for number, line in enumerate(read_lines(path), start=1):
        if not line.strip():
            continue
        try:
            row = dict(json.loads(line))
            if "id" not in row or not {"procedure", "error"} & row.keys():
                raise ValueError("it needs an id, and a procedure or an error")
            saved = json.dumps(row["procedure"]) if "procedure" in row else None
            yield row, Procedure.from_json(saved, extra_actions=classes) if saved else None
        except (ValueError, TypeError, RecursionError) as error:
            raise InputError(f"Line {number} of {path} is not a row of results: {error}") from error


def _record(action: Action) -> dict[str, Any]:
    chemicals = list(action.all_chemicals())
    amounts = {
        column: chemicals[0].quantity(unit) if len(chemicals) == 1 else None
        for column, unit in _AMOUNTS.items()
    }
    conditions = {column: getattr(action, name, None) for column, name in _CONDITIONS.items()}
    return {
        "type": action.type,
        "notation": write_notation([action]).removesuffix("."),
        "chemicals": [chemical.name for chemical in chemicals],
        "action": action,
    } | {column: getattr(found, "value", None) for column, found in (amounts | conditions).items()}

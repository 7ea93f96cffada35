"""Records of OpenExp (Liu et al., 2024), whose actions hold tokens in place of values."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ValidationError

from rxnsdk.errors import explain
from rxnsdk_actions.notation_writer import NAME_BRACKET

_TOKEN = re.compile(r"\$-?\d+\$|#\d+#|@\d+@")


class _Record(BaseModel):
    index: int | str | None = None
    REACTANT: list[str]
    PRODUCT: list[str]
    CATALYST: list[str] = []
    SOLVENT: list[str] = []
    actions: str = ""
    source: str | None = None
    extracted_molecules: dict[str, str] = {}
    extracted_temperature: dict[str, str] = {}
    extracted_duration: dict[str, str] = {}
    molecules: dict[str, str] = {}


def openexp_fields(value: Mapping[str, Any]) -> Mapping[str, Any] | str:
    try:
        record = _Record.model_validate(value)
    except ValidationError as error:
        return f"It is not an OpenExp record: {explain(error)}."
    names = {smiles: name for name, smiles in record.molecules.items()}
    meanings = {
        token: names.get(words, words).replace(" (", NAME_BRACKET)
        for words, token in record.extracted_molecules.items()
    }
    for phrases in (record.extracted_temperature, record.extracted_duration):
        meanings |= {token: words for words, token in phrases.items()}
    if unknown := [token for token in _TOKEN.findall(record.actions) if token not in meanings]:
        return f"Its actions use {unknown[0]}, which it does not define."
    roles = {
        "reactant": record.REACTANT,
        "catalyst": record.CATALYST,
        "solvent": record.SOLVENT,
        "product": record.PRODUCT,
    }
    sides = (record.REACTANT, record.CATALYST + record.SOLVENT, record.PRODUCT)
    return {
        "id": None if record.index is None else f"openexp-{record.index}",
        "reaction": ">".join(".".join(side) for side in sides),
        "text": record.source,
        "actions": _TOKEN.sub(lambda token: meanings[token[0]], record.actions),
        "compounds": [
            {"name": names.get(smiles), "smiles": smiles, "role": role}
            for role, listed in roles.items()
            for smiles in listed
        ],
    }

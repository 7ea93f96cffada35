"""Reactions of an Open Reaction Database `Dataset` message, in binary or text form."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rxnsdk.errors import InputError
from rxnsdk.extras import require
from rxnsdk.files import decode
from rxnsdk.prediction.sources.fields import Placed

MAX_DATASET_BYTES = 2**31 - 1  # Protocol Buffers' own limit

_INPUT_ROLES = ("reagent", "solvent", "catalyst", "workup")


def read_ord(path: str | Path) -> Placed:
    for number, reaction in enumerate(_dataset(path).reactions, 1):
        compounds = [compound for compound in _compounds(reaction) if compound["smiles"]]
        written = _identifier(reaction, "REACTION_CXSMILES", "REACTION_SMILES")
        fields = {
            "id": reaction.reaction_id,
            "reaction": written or _assembled(compounds),
            "text": reaction.notes.procedure_details,
            "patent": reaction.provenance.patent,
            "compounds": compounds,
        }
        yield f"reaction {number}", fields


def _dataset(path: str | Path) -> Any:
    dataset = require("ord_schema.proto.dataset_pb2", extra="ord").Dataset()
    text_format = require("google.protobuf.text_format", extra="ord")
    faults = (text_format.Error, require("google.protobuf.message", extra="ord").Error)
    name = str(path).lower()
    try:
        with (gzip.open if name.endswith(".gz") else open)(path, "rb") as file:
            data = b""
            while len(data) <= MAX_DATASET_BYTES and (block := file.read(len(data) + 2**20)):
                data += block
        if len(data) > MAX_DATASET_BYTES:
            raise InputError(f"{path} unpacks to over {MAX_DATASET_BYTES:,} bytes. Split it.")
        if name.removesuffix(".gz").endswith((".pbtxt", ".txtpb")):
            text_format.Parse(decode(data, name=str(path)), dataset, allow_unknown_field=True)
        else:
            dataset.ParseFromString(data)
    except (OSError, EOFError, RecursionError, zlib.error, *faults) as error:
        raise InputError(f"{path} cannot be read as an ORD Dataset: {error!s:.200}") from None
    return dataset


def _compounds(reaction: Any) -> Iterator[dict[str, str]]:
    for key in sorted(reaction.inputs):
        for component in reaction.inputs[key].components:
            role = _enum_name(component, "reaction_role").lower()
            if not role.endswith("standard"):
                yield _compound(component, role if role in _INPUT_ROLES else "reactant")
    for workup in reaction.workups:
        yield from (_compound(component, "workup") for component in workup.input.components)
    for outcome in reaction.outcomes[:1]:
        for product in outcome.products:
            if _enum_name(product, "reaction_role") in ("PRODUCT", "UNSPECIFIED"):
                yield _compound(product, "product")


def _compound(message: Any, role: str) -> dict[str, str]:
    smiles = _identifier(message, "SMILES", "CXSMILES").partition(" ")[0]
    return {"name": _identifier(message, "NAME", "IUPAC_NAME"), "smiles": smiles, "role": role}


def _identifier(message: Any, *types: str) -> str:
    """The longest of these types: a compound's short names are labels such as "product"."""
    values = [str(i.value) for i in message.identifiers if _enum_name(i, "type") in types]
    return max(values, key=len, default="")


def _enum_name(message: Any, field: str) -> str:
    values = message.DESCRIPTOR.fields_by_name[field].enum_type.values_by_number
    return str(getattr(values.get(getattr(message, field)), "name", ""))


def _assembled(compounds: list[dict[str, str]]) -> str:
    sides = (("reactant",), ("reagent", "solvent", "catalyst"), ("product",))
    return ">".join(
        ".".join(dict.fromkeys(c["smiles"] for c in compounds if c["role"] in roles))
        for roles in sides
    )

"""The rows of the built-in library."""

import tomllib
from collections.abc import Iterator
from importlib.resources import files

from rxnsdk.prediction.records import Compound, Row


def starter_rows() -> Iterator[Row]:
    """Model-written illustrations of common reaction types. None was run."""
    saved = tomllib.loads(files("rxnsdk.prediction").joinpath("starter.toml").read_text("utf-8"))
    for name, entry in saved["reactions"].items():
        sides = {"reactant": entry["inputs"], "product": entry["product"]}
        yield Row(
            id=f"starter-{name}",
            reaction=">>".join(".".join(side.values()) for side in sides.values()),
            text="",
            compounds=tuple(
                Compound.model_validate({"name": name, "smiles": smiles, "role": role})
                for role, side in sides.items()
                for name, smiles in side.items()
            ),
            notation=f"{entry['actions']}YIELD {next(iter(entry['product']))}.",
        )

"""One row of the substance table."""

import re
from dataclasses import dataclass
from typing import Literal

from rxnsdk.plans.vessels import Nature

State = Literal["solid", "liquid", "gas"]

_SPELLINGS = {
    "sulph": "sulf", "aluminium": "aluminum", "caesium": "cesium", "tert": "t", "′": "'", "’": "'",
}  # fmt: skip
_VARIANT = re.compile("|".join(_SPELLINGS))
_NO_MEANING = re.compile(r"[\s\-‐‑–—−·•.×*/()\[\]{}\u200c]")


@dataclass(frozen=True)
class Substance:
    """A pure substance, or a commercial grade such as petroleum ether. Empty means not known."""

    name: str
    cas: str | None = None
    smiles: str | None = None
    formula: str | None = None
    molar_mass: float | None = None
    state: State | None = None
    density: float | None = None
    melting_c: float | None = None
    boiling_c: float | None = None
    nature: Nature = "solute"
    tags: frozenset[str] = frozenset()
    soluble_in: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()

    def tag_number(self, prefix: str) -> float | None:
        """The figure of a tag such as "hydrate-5" or "assay-85"."""
        found = (tag.removeprefix(f"{prefix}-") for tag in self.tags if tag.startswith(prefix))
        return next((float(figure) for figure in found if figure.isdigit()), None)


def name_key(name: str) -> str:
    """What stays the same however a name is spaced, hyphenated, capitalised or spelt."""
    packed = _NO_MEANING.sub("", name)
    if len(packed) <= 2:  # CO is a gas and Co a metal
        return packed
    return _VARIANT.sub(lambda match: _SPELLINGS[match[0]], packed.casefold())

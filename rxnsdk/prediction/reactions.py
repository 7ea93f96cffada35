"""Reaction SMILES, in the forms that databases and drawing programs write them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from rxnsdk.prediction.molecules import Molecule, ReactionError, canonical, molecule
from rxnsdk.prediction.reagents import function_of

MAX_REACTION_CHARACTERS = 20_000
MAX_MOLECULES = 200

# The '>' of a dative bond, '->', is no arrow. No molecule ends in '-', so nothing is ambiguous.
_ARROW = re.compile(r"(?<!-)>")
_EXTENSION = re.compile(r"\s+\|([^|]*)\|$")
_FRAGMENT_GROUPS = re.compile(r"(?:^|,)f:((?:\d+(?:\.\d+)*,?)+)")


@dataclass(frozen=True)
class Reaction:
    """Canonical, sorted molecules. Ions that the input tied together are one entry."""

    reactants: tuple[str, ...]
    agents: tuple[str, ...]
    products: tuple[str, ...]

    @property
    def smiles(self) -> str:
        """`reactants>agents>products`."""
        sides = (self.reactants, self.agents, self.products)
        return ">".join(".".join(fragments(side)) for side in sides)

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.reactants + self.agents

    @property
    def key(self) -> str:
        """What retrieval sees: `A>B>C` as `A.B>>C`."""
        return f"{'.'.join(fragments(self.inputs))}>>{'.'.join(fragments(self.products))}"


def fragments(compounds: Iterable[str]) -> list[str]:
    return sorted(part for compound in compounds for part in compound.split("."))


def parse_reaction(text: str | Reaction) -> Reaction:
    """Read `A.B>>C` or `A>B>C`, with or without atom maps, CXSMILES groups and `~` salts."""
    if isinstance(text, Reaction):
        return text
    if not isinstance(text, str):
        raise ReactionError(f"A reaction is a SMILES string, not {type(text).__name__}.")
    if len(text) > MAX_REACTION_CHARACTERS:
        raise ReactionError(f"A reaction may have at most {MAX_REACTION_CHARACTERS:,} characters.")
    text = text.strip().lstrip("\ufeff")
    extension = _EXTENSION.search(text)
    sides = [
        side.strip() for side in _ARROW.split(text[: extension.start()] if extension else text)
    ]
    if len(sides) != 3:
        found = "no reaction arrow" if len(sides) == 1 else f"{len(sides) - 1} '>' in place of two"
        raise ReactionError(
            f"The reaction has {found}. Write reactants>>products or reactants>agents>products, "
            "in SMILES, with '.' between molecules."
        )
    if not sides[2]:
        raise ReactionError("The reaction has no product after the arrow.")
    if not sides[0] and not sides[1]:
        raise ReactionError("The reaction has no reactant before the arrow.")
    parts = [(n, part.strip()) for n, side in enumerate(sides) if side for part in side.split(".")]
    if len(parts) + text.count("~") > MAX_MOLECULES:
        raise ReactionError(f"A reaction may have at most {MAX_MOLECULES} molecules and ions.")
    if extension:
        parts = _join_groups(parts, extension[1])
    reactants, agents, products = (
        tuple(sorted(canonical(part) for side, part in parts if side == wanted))
        for wanted in range(3)
    )
    return Reaction(reactants, agents, products)


def _join_groups(parts: list[tuple[int, str]], extension: str) -> list[tuple[int, str]]:
    listed = _FRAGMENT_GROUPS.search(extension)
    free = dict(enumerate(parts))
    joined = []
    for group in listed[1].strip(",").split(",") if listed else ():
        members = [free.pop(int(index[:9]), None) for index in group.split(".")]
        found = [member for member in members if member]
        if len(found) < len(members) or len({side == 2 for side, _ in found}) > 1:
            raise ReactionError(f"The CXSMILES group f:{group} does not fit the reaction.")
        joined.append((found[0][0], ".".join(smiles for _, smiles in found)))
    return [*joined, *free.values()]


def find_substrates(inputs: Iterable[str], products: Iterable[str]) -> list[str]:
    """The input fragments that the product's skeleton comes from, the largest share first.

    With no atom mapping to go by, molecules are taken greedily for the atom environments of the
    product that they explain, while the product has carbons left to explain.
    """
    made = [molecule(smiles) for smiles in dict.fromkeys(fragments(products))]
    unexplained: Counter[int] = sum((part.near for part in made), Counter())
    carbons = max(part.elements["C"] for part in made)
    offered = [molecule(smiles) for smiles in dict.fromkeys(fragments(inputs))]
    # A counter-ion or an acid that the product keeps is not part of its skeleton.
    offered = [part for part in offered if part.elements["C"] and part not in made] or offered
    chosen: list[str] = []
    while offered:
        shares = [(part.near & unexplained).total() for part in offered]
        best = max(range(len(offered)), key=lambda n: _merit(offered[n], shares[n]))
        part, share = offered.pop(best), shares[best]
        plainly = share >= 8 and share >= 0.4 * part.size
        if function_of(part.smiles) != "other":
            plainly = False
            wanted = carbons >= part.elements["C"] and share >= 0.2 * part.size
        else:
            wanted = carbons > 0 and share >= max(1, 0.12 * part.size)
        if chosen and not (plainly or wanted):
            continue
        chosen.append(part.smiles)
        unexplained -= part.near
        carbons -= part.elements["C"]
    return chosen


def _merit(part: Molecule, share: int) -> float:
    """Common solvents and reagents are seldom built into the product, and alcohols at times."""
    merit = share * share / max(part.size, 1)
    function = function_of(part.smiles)
    if function in ("solvent/alcohol", "acid/weak"):
        return merit / 1.5
    return merit if function == "other" else merit / 6

"""The reaction that was asked about: its whole compounds, their roles and their names."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from rxnsdk.chemistry import substances_from
from rxnsdk.errors import InputError
from rxnsdk.prediction.molecules import ReactionError, canonical, largest_fragment
from rxnsdk.prediction.parts import SUBSTRATE, Change, Part
from rxnsdk.prediction.reactions import Reaction, parse_reaction
from rxnsdk.prediction.reagents import family_of, identity, is_medium
from rxnsdk.prediction.records import Compound, Role
from rxnsdk.prediction.salts import group_ions
from rxnsdk_actions import Finding

if TYPE_CHECKING:
    from rxnsdk.prediction.library import Library

MAX_NAME_CHARACTERS = 1_000


@dataclass(frozen=True)
class Query:
    reaction: Reaction
    change: Change
    parts: tuple[Part, ...]
    """The inputs, substrates first."""
    product: str
    names: dict[str, str]
    given: frozenset[str]
    """The compounds that the user named."""
    compounds: tuple[Compound, ...]

    def name(self, smiles: str) -> str:
        return self.names.get(smiles, smiles)

    @property
    def findings(self) -> tuple[Finding, ...]:
        unnamed = [compound.smiles for compound in self.compounds if not compound.name]
        note = Finding(
            code="unnamed-compound",
            severity="note",
            message=f"No name is known for {', '.join(unnamed)}, so the SMILES stands in.",
            remedy="Give names={smiles: name}, or --name SMILES=NAME.",
        )
        return (note,) if unnamed else ()


def make_query(
    reaction: str | Reaction, *, names: Mapping[str, str] | None = None, library: "Library"
) -> Query:
    """Names come from `names`, then from the substance table, then from the library."""
    reaction = parse_reaction(reaction)
    given = _canonical_names({} if names is None else names)
    change = Change(reaction)
    parts = [change.part(smiles) for smiles in group_ions(reaction.inputs, given)]
    parts.sort(key=lambda part: (part.function != SUBSTRATE, -largest_fragment(part.smiles).size))
    products = whole_products(reaction, given)
    roles: list[tuple[str, Role]] = [(part.smiles, _role(part)) for part in parts]
    roles += [(smiles, "product") for smiles in products]
    found = {s: given.get(s) or tabled_name(s) or library.name_of(s) for s, _ in roles}
    if products[0] not in given and (base := given.get(change.product.smiles)):
        found[products[0]] = f"{base} salt"
    return Query(
        reaction=reaction,
        change=change,
        parts=tuple(parts),
        product=products[0],
        names={smiles: name for smiles, name in found.items() if name},
        given=frozenset(given),
        compounds=tuple(Compound(name=found[s], smiles=s, role=role) for s, role in roles),
    )


def whole_products(reaction: Reaction, named: Mapping[str, str]) -> list[str]:
    """The main product first. An acid beside it is its salt's, unless that was given a name."""
    products = group_ions(reaction.products, named)
    products.sort(key=lambda smiles: -largest_fragment(smiles).size)
    acids = [s for s in products[1:] if s in ("Cl", "Br", "O=C(O)C(F)(F)F")]
    if acids and products[0] not in named and "N" in products[0].upper():
        salt = ".".join(sorted([products[0], *(s for s in reaction.products if s in acids)]))
        return [salt, *(smiles for smiles in products[1:] if smiles not in acids)]
    return products


def tabled_name(smiles: str) -> str | None:
    if name := substances_from(None).name_of(smiles):
        return name
    return _metal_compounds().get(identity(smiles)) if identity(smiles) != smiles else None


@cache
def _metal_compounds() -> dict[str, str]:
    listed = [s for s in substances_from(None).substances if s.smiles and "[" in s.smiles]
    return {identity(canonical(s.smiles or "")): s.name for s in reversed(listed)}


def _canonical_names(names: Mapping[str, str]) -> dict[str, str]:
    if not isinstance(names, Mapping):
        raise InputError(f"names= maps SMILES to names; it cannot be a {type(names).__name__}.")
    found = {}
    for smiles, name in names.items():
        if not isinstance(smiles, str) or not isinstance(name, str | None):
            raise InputError(f"names= maps SMILES to names, not {smiles!r:.80} to {name!r:.80}.")
        if len(name or "") > MAX_NAME_CHARACTERS:
            raise InputError(f"A name may have at most {MAX_NAME_CHARACTERS:,} characters.")
        try:
            key = canonical(smiles.strip())
        except ReactionError as error:
            raise InputError(f"Each key of names must be a SMILES. {error}") from None
        if words := " ".join((name or "").encode(errors="replace").decode().split()):
            found[key] = words
    return found


def _role(part: Part) -> Role:
    if part.function == SUBSTRATE:
        return "reactant"
    if is_medium(part.function):
        return "solvent"
    return "catalyst" if family_of(part.function) in ("catalyst", "ligand") else "reagent"

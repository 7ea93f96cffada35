"""The part that each compound plays in a reaction, told from the structures alone."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rxnsdk.prediction.groups import groups_in, total_groups
from rxnsdk.prediction.molecules import formula, largest_fragment, molecule
from rxnsdk.prediction.reactions import Reaction, find_substrates, fragments
from rxnsdk.prediction.reagents import function_of, identity

SUBSTRATE = "substrate"
MAX_LOST_ENVIRONMENTS = 24
MAX_COPIES = 4


class Part(NamedTuple):
    """A compound in its place. Queries and precedents are matched part by part."""

    smiles: str
    key: str
    """Its `identity`."""
    function: str
    """`SUBSTRATE` if the product's skeleton comes from it, or else its `function_of`."""
    reacts: Sequence[str] = ()
    """The groups that a substrate loses, or what a reagent gives the product."""
    lost: Sequence[int] = ()
    """Its atom environments that the product lacks."""
    copies: int = 1
    """How many of its molecules are built into one of the product."""
    late: bool = False
    """It is used in the work-up."""
    equivalents: float | None = None


class Change:
    """What a reaction does to its substrates."""

    def __init__(self, reaction: Reaction) -> None:
        self.substrates = find_substrates(reaction.inputs, reaction.products)
        made = sorted(set(fragments(reaction.products)))
        self.product = largest_fragment(".".join(made))
        self.partners = [smiles for smiles in made if smiles != self.product.smiles]
        before, after = total_groups(self.substrates), groups_in(self.product.smiles)
        self.used_up = before - after
        self.gained = self.product.elements - formula(".".join(self.substrates))
        self.marks = sorted(
            [f"-{group}" for group in self.used_up]
            + [f"+{group}" for group in after - before]
            + [f"+{element}" for element in self.gained if element not in ("C", "H", "O")]
            + [f"with {smiles}" for smiles in self.partners]
        )
        """Such as "-amine", "+amide", "+Br", and "with Cl" for a hydrochloride."""

    def part(self, smiles: str, *, late: bool = False) -> Part:
        own = [piece for piece in smiles.split(".") if piece in self.substrates]
        if own:
            reacts = tuple(sorted(groups_in(own[0]) & self.used_up))
            lost, copies = self._lost(own[0]), self._copies(own[0])
            return Part(smiles, identity(smiles), SUBSTRATE, reacts, lost, copies)
        function = function_of(smiles)
        gives = [f"with {piece}" for piece in smiles.split(".") if piece in self.partners]
        if not late and not function.startswith(("solvent", "base", "catalyst")):
            gives += [f"+{element}" for element in formula(smiles) if f"+{element}" in self.marks]
        lost = self._lost(largest_fragment(smiles).smiles) if function == "other" else ()
        return Part(smiles, identity(smiles), function, tuple(gives), lost, late=late)

    def _lost(self, fragment: str) -> tuple[int, ...]:
        lost = molecule(fragment).near - self.product.near
        return tuple(sorted(environment % 2**16 for environment in lost)[:MAX_LOST_ENVIRONMENTS])

    def _copies(self, fragment: str) -> int:
        """More than one where just that would supply the carbon that the product gains."""
        own = molecule(fragment)
        extra, rest = divmod(self.gained["C"], own.elements["C"] or 1)
        if rest or not 0 < extra < MAX_COPIES:
            return 1
        others = sum((molecule(s).near for s in self.substrates if s != fragment), Counter[int]())
        room = self.product.near - others
        kept = own.near & room
        fitting = sum(n for environment, n in kept.items() if room[environment] >= n * (extra + 1))
        return extra + 1 if kept and fitting >= 0.7 * kept.total() else 1

"""Which of a reaction's compounds a procedure's steps really use."""

from collections.abc import Sequence

from rxnsdk.prediction.generative.structure import spelling
from rxnsdk.prediction.linking import tabled_smiles
from rxnsdk.prediction.query import Query
from rxnsdk.prediction.reactions import fragments
from rxnsdk.prediction.reagents import identity
from rxnsdk.prediction.steps import used_chemicals
from rxnsdk_actions import Action, Chemical


def structure_of(chemical: Chemical, query: Query) -> str | None:
    """The query's compound that a chemical's name stands for, if any."""
    tabled = tabled_smiles(chemical.name)
    for compound in query.compounds:
        named = compound.name and spelling(compound.name) == spelling(chemical.name)
        if named or chemical.name == compound.smiles:
            return compound.smiles
        if tabled and identity(tabled) == identity(compound.smiles):
            return compound.smiles
    return None


def unused_reactants(actions: Sequence[Action], query: Query) -> list[str]:
    """The names of the compounds left of the first '>' that no step adds or holds over it."""
    gases = [Chemical(gas) for a in actions if (gas := getattr(a, "atmosphere", None))]
    chemicals = [*(chemical for _, chemical in used_chemicals(actions)), *gases]
    used = {chemical.smiles or structure_of(chemical, query) for chemical in chemicals}
    reactants = set(fragments(query.reaction.reactants))
    return [
        query.name(part.smiles)
        for part in query.parts
        if part.smiles not in used and reactants & set(part.smiles.split("."))
    ]

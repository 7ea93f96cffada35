"""What RDKit can tell from a SMILES."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

from rxnsdk.chemistry.hazards import STRUCTURE_TAGS

MAX_SMILES_LENGTH = 2000


class Structure(NamedTuple):
    smiles: str
    """Canonical."""
    formula: str
    molar_mass: float
    tags: frozenset[str]


@lru_cache(maxsize=8192)
def structure_of(smiles: str) -> Structure | None:
    """None if the SMILES cannot be read."""
    from rdkit import Chem, rdBase
    from rdkit.Chem import rdMolDescriptors

    if len(smiles) > MAX_SMILES_LENGTH or len(smiles.split()) != 1:
        return None
    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(smiles)
    if molecule is None or "*" in smiles:
        return None
    found = (tags for pattern, tags in _patterns() if molecule.HasSubstructMatch(pattern))
    return Structure(
        Chem.MolToSmiles(molecule),
        rdMolDescriptors.CalcMolFormula(molecule),
        round(rdMolDescriptors._CalcMolWt(molecule), 2),
        frozenset(" ".join(found).split()),
    )


@cache
def _patterns() -> list[tuple[Any, str]]:
    from rdkit import Chem

    return [(Chem.MolFromSmarts(smarts), tags) for smarts, tags in STRUCTURE_TAGS.items()]

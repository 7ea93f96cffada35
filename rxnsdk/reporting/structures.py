"""Structures and reaction schemes, drawn by RDKit."""

import base64
from collections.abc import Iterable
from typing import Any

from rxnsdk_actions import Procedure, Yield

MOST_STRUCTURES = 60
_LONGEST_SMILES = 1000


def structures_of(procedures: Iterable[Procedure], substances: Any = None) -> dict[str, str]:
    """A picture, by name, of each chemical whose structure is known. Solvents are left out."""
    from rxnsdk.chemistry import substances_from

    table = substances_from(substances)
    known: dict[str, str] = {}
    for procedure in procedures:
        for action in procedure.actions:
            for chemical in action.all_chemicals():
                reagent = table.resolve(chemical)
                smiles = chemical.smiles or reagent.smiles
                if smiles and (isinstance(action, Yield) or not reagent.is_wash):
                    known.setdefault(chemical.name, smiles)
    pictures = {name: _molecule(smiles) for name, smiles in list(known.items())[:MOST_STRUCTURES]}
    return {name: picture for name, picture in pictures.items() if picture}


def scheme_of(reaction: str) -> str | None:
    """A picture of a reaction SMILES, or None if RDKit cannot read it."""
    from rdkit import rdBase
    from rdkit.Chem import rdChemReactions
    from rdkit.Chem.Draw import rdMolDraw2D

    if len(reaction) > 3 * _LONGEST_SMILES:
        return None
    canvas = rdMolDraw2D.MolDraw2DSVG(900, 170)
    try:
        with rdBase.BlockLogs():
            canvas.DrawReaction(rdChemReactions.ReactionFromSmarts(reaction, useSmiles=True))
    except (ValueError, RuntimeError):
        return None
    return _data_uri(canvas)


def _molecule(smiles: str) -> str | None:
    from rdkit import Chem, rdBase
    from rdkit.Chem.Draw import rdMolDraw2D

    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(smiles) if len(smiles) <= _LONGEST_SMILES else None
    if molecule is None:
        return None
    canvas = rdMolDraw2D.MolDraw2DSVG(190, 130)
    canvas.drawOptions().fixedBondLength = 22
    rdMolDraw2D.PrepareAndDrawMolecule(canvas, molecule)
    return _data_uri(canvas)


def _data_uri(canvas: Any) -> str:
    """As an image's source, a drawing is inert whatever labels the SMILES gave its atoms."""
    canvas.FinishDrawing()
    return (
        "data:image/svg+xml;base64," + base64.b64encode(canvas.GetDrawingText().encode()).decode()
    )

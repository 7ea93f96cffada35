"""What prediction needs to know about one molecule, computed once from its SMILES."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

from rxnsdk.errors import InputError

MAX_ATOMS = 2_000
MAX_SMILES_CHARACTERS = 20_000


class ReactionError(InputError):
    """A reaction, or one of its molecules, cannot be read."""


@dataclass(frozen=True)
class Molecule:
    """One connected molecule or ion."""

    smiles: str
    mass: float
    charge: int
    elements: Counter[str]
    near: Counter[int]
    """Counts of each atom, and of each atom with its neighbours."""
    far: Counter[int]
    """The same out to two bonds."""

    @cached_property
    def size(self) -> int:
        return self.near.total()


@lru_cache(maxsize=8192)
def molecule(smiles: str) -> Molecule:
    """Describe a fragment whose SMILES is already canonical."""
    from rdkit.Chem import rdMolDescriptors

    parsed = parse_smiles(smiles)
    formula = rdMolDescriptors.CalcMolFormula(parsed)
    elements = Counter({e: int(n or 1) for e, n in re.findall(r"([A-Z][a-z]?)(\d*)", formula)})
    sign = re.search(r"([+-])(\d*)$", formula)
    near, far = (
        Counter(_morgan(radius).GetSparseCountFingerprint(parsed).GetNonzeroElements())
        for radius in (1, 2)
    )
    charge = int(sign[1] + (sign[2] or "1")) if sign else 0
    return Molecule(smiles, rdMolDescriptors._CalcMolWt(parsed), charge, elements, near, far)


def molar_mass(smiles: str) -> float:
    """Of a compound in canonical SMILES, which may be a salt."""
    return sum(molecule(fragment).mass for fragment in smiles.split("."))


def formula(smiles: str) -> Counter[str]:
    return sum((molecule(fragment).elements for fragment in smiles.split(".")), Counter())


def largest_fragment(smiles: str) -> Molecule:
    return max(map(molecule, smiles.split(".")), key=lambda part: part.size)


@lru_cache(maxsize=8192)
def canonical(smiles: str) -> str:
    """Canonical SMILES with no atom maps and its fragments sorted; `~` may join a salt's ions."""
    from rdkit import Chem

    if len(smiles) > MAX_SMILES_CHARACTERS:
        raise ReactionError(f"A SMILES may have at most {MAX_SMILES_CHARACTERS:,} characters.")
    fragments: list[str] = []
    for part in re.split(r"[.~]", smiles):
        # Atom maps go before parsing, since they sway which centres count as stereocentres.
        parsed = parse_smiles(re.sub(r":\d+\]", "]", part), shown=part)
        fragments.append(Chem.MolToSmiles(parsed))
    return ".".join(sorted(fragments))


def parse_smiles(smiles: str, *, shown: str | None = None) -> Any:
    """RDKit's molecule, or an error that quotes the SMILES and says what is wrong with it."""
    from rdkit import Chem, rdBase

    shown = smiles if shown is None else shown
    shown = shown if len(shown) <= 300 else shown[:300] + "…"
    if not smiles:
        raise ReactionError("A molecule is empty: look for a stray '.' or '~'.")
    if not re.fullmatch(r"[!-~]+", smiles):  # RDKit would read up to the space and drop the rest.
        raise ReactionError(f"Invalid SMILES {shown!r}: it holds a space or a non-ASCII character.")
    if len(smiles) > MAX_ATOMS and len(re.findall(r"\[[^]]*\]|Cl|Br|[A-Za-z]", smiles)) > MAX_ATOMS:
        raise ReactionError(f"A molecule may have at most {MAX_ATOMS:,} atoms: {shown}")
    with rdBase.BlockLogs():
        parsed = Chem.MolFromSmiles(smiles)
        if parsed is not None:
            return parsed
        unchecked = Chem.MolFromSmiles(smiles, sanitize=False)
        problems = [] if unchecked is None else Chem.DetectChemistryProblems(unchecked)
    cause = problems[0].Message() if problems else "check its brackets, ring numbers and symbols"
    raise ReactionError(f"Invalid SMILES {shown}: {cause.strip().rstrip('.')}.")


@cache
def _morgan(radius: int) -> Any:
    from rdkit.Chem import rdFingerprintGenerator

    return rdFingerprintGenerator.GetMorganGenerator(radius=radius)

"""Functional groups: which ones a reaction uses up and makes, and how a name hints at them."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from rxnsdk.prediction.molecules import parse_smiles

# Each group's SMARTS, and the part of a name that announces it.
_GROUPS = {
    "amine": ("[NX3;H2,H1;!$(N[C,S]=[O,S,N])]", r"amin|anilin|hydrazin|piperi|pipera|morpho"),
    "N-H": ("[#7;!H0]", ""),
    "O-H": ("[OX2H,OX1-;$(O[#6]);!$(OC=O)]", r"hydroxy|ol\b"),
    "phenol": ("[OX2H]c", ""),
    "thiol": ("[SX2H]", r"thiol|mercapt"),
    "carboxylic acid": ("C(=O)[OX2H,OX1-]", r"ic acid$|carboxy"),
    "acylating": (
        "[C,S;$(*(=O)[Cl,Br]),$(C(=O)OC=O),$(C(=[O,S])=N)]",
        r"yl chloride|anhydr|cyanate",
    ),
    "sulfonyl chloride": ("S(=O)(=O)Cl", r"sul(f|ph)onyl"),
    "isocyanate": ("N=C=[O,S]", r"cyanate"),
    "alkylating": ("[CX4;$(C[Cl,Br,I]),$(COS(=O)=O)]", r"(brom|chlor|iod)(ide|o(m?eth|prop|but))"),
    "aryl halide": ("c[F,Cl,Br,I,$(OS(=O)=O)]", r"bromo|chloro|iodo|fluoro"),
    "boron": ("[#6]B", r"boron|borol"),
    "organometallic": ("[#6][Li,Mg,Zn,Sn]", r"lithium|magnesium|zinc|stann"),
    "aldehyde": ("[CX3;H1,H2]=O", r"aldehyde|formyl|al\b"),
    "ketone": ("[#6][CX3](=O)[#6]", r"one\b|oxo"),
    "ester": ("[#6]C(=O)O[#6]", r"ate\b|ester"),
    "amide": ("[#6]C(=O)N", r"amid"),
    "sulfonamide": ("S(=O)(=O)N", ""),
    "carbamate": ("NC(=O)O[#6]", r"carbam|boc|oxycarbonyl"),
    "tert-butyl ester": ("O=COC([CH3])([CH3])[CH3]", ""),
    "benzyl": ("[N,O][CH2]c1[cH][cH][cH][cH][cH]1", r"benzyl"),
    "silyl": ("[Si]", r"sil"),
    "ether": ("[#6;!$(C=O)][OX2][#6;!$(C=O)]", r"oxy"),
    "epoxide": ("C1OC1", r"epoxy|oxiran"),
    "nitro": ("[#6][N+](=O)[O-]", r"nitro"),
    "nitrile": ("C#N", r"nitrile|cyano"),
    "azide": ("N=[N+]=[N-]", r"azid"),
    "imine": ("C=[NX2]", r"imin|oxime|hydrazone"),
    "alkene": ("C=C", r"allyl|vinyl|acryl|enyl\b|enoic|enoate"),
    "alkyne": ("C#C", r"yn[eyo]|acetylene|proparg"),
    "sulfide": ("[#6][SX2][#6]", r"thio|sulfanyl"),
    "sulfur oxide": ("[#6][$(S=O),$([S+][O-])][#6]", r"sul(f|ph)(one|oxide|inyl)"),
    "phosphorus": ("P", r"phosph"),
}


@lru_cache(maxsize=8192)
def groups_in(smiles: str) -> Counter[str]:
    parsed = parse_smiles(smiles)
    counts = {name: len(parsed.GetSubstructMatches(query)) for name, query in _queries().items()}
    return +Counter(counts)


def total_groups(compounds: Iterable[str]) -> Counter[str]:
    return sum(map(groups_in, compounds), Counter())


def name_fit(name: str, smiles: str) -> float:
    """From -1 to 1: how well the groups that a name announces agree with a structure."""
    present = groups_in(smiles)
    named = [group for group, (_, hint) in _GROUPS.items() if hint and re.search(hint, name, re.I)]
    return sum(1 if group in present else -1 for group in named) / (len(named) + 1)


@cache
def _queries() -> dict[str, Any]:
    from rdkit import Chem

    return {name: Chem.MolFromSmarts(smarts) for name, (smarts, _) in _GROUPS.items()}

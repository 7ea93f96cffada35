"""What a reagent is for, so that one may take the place of another in a precedent."""

import re
from functools import cache, lru_cache

from rxnsdk.prediction.molecules import canonical, formula, parse_smiles

# A function is "family/kind". Members of a kind swap freely; those of a family at some risk.
_MEMBERS = {
    "water": "O",
    "solvent/alcohol": "CO CCO CCCO CC(C)O CCCCO CC(C)(C)O OCCO COCCO CCOCCO OCC(F)(F)F CCC(C)(C)O",
    "solvent/ether": """C1CCOC1 CC1CCCO1 CCOCC C1COCCO1 COCCOC COCCOCCOC COC(C)(C)C CC(C)OC(C)C
        COC1CCCC1 CCCCOCCCC""",
    "solvent/chlorinated": "ClCCl ClC(Cl)Cl ClCCCl CC(Cl)Cl ClC(Cl)(Cl)Cl Clc1ccccc1 Clc1ccccc1Cl",
    "solvent/hydrocarbon": """Cc1ccccc1 c1ccccc1 Cc1ccccc1C Cc1ccc(C)cc1 Cc1cccc(C)c1 CCCCC CCCCCC
        CCCCCCC C1CCCCC1 FC(F)(F)c1ccccc1 c1ccc(Oc2ccccc2)cc1""",
    "solvent/polar": """CN(C)C=O CC(=O)N(C)C CN1CCCC1=O CS(C)=O CC#N O=S1(=O)CCCC1 C[N+](=O)[O-]
        CN(C)P(=O)(N(C)C)N(C)C""",
    "solvent/carbonyl": "CCOC(C)=O CC(=O)OC(C)C CC(C)=O CCC(C)=O CC(=O)CC(C)C",
    "base/amine": """CCN(CC)CC CCN(C(C)C)C(C)C CN1CCOCC1 c1ccncc1 Cc1cccc(C)n1 C1CCC2=NCCCN2CC1
        C1CN2CCN1CC2 CCCCN(CCCC)CCCC c1c[nH]cn1 CN(C)c1ccccc1 CC(C)NC(C)C Cn1ccnc1""",
    "acid/strong": """Cl Br I O=S(=O)(O)O O=C(O)C(F)(F)F Cc1ccc(S(=O)(=O)O)cc1 CS(=O)(=O)O
        O=P(O)(O)O O=S(=O)(O)C(F)(F)F""",
    "acid/weak": "CC(=O)O O=CO O=C(O)CC(O)(CC(=O)O)C(=O)O [Cl-].[NH4+]",
    "nitrating": "O=[N+]([O-])O",
    "activator/coupling": """C(=NC1CCCCC1)=NC1CCCCC1 CCN=C=NCCCN(C)C CCN=C=NCCCN(C)C.Cl
        CC(C)N=C=NC(C)C O=C(n1ccnc1)n1ccnc1 CCCP1(=O)OP(=O)(CCC)OP(=O)(CCC)O1""",
    "activator/chlorinating": "O=S(Cl)Cl O=C(Cl)C(=O)Cl O=P(Cl)(Cl)Cl ClP(Cl)(Cl)(Cl)Cl ClP(Cl)Cl",
    "azodicarboxylate": "CCOC(=O)N=NC(=O)OCC CC(C)OC(=O)N=NC(=O)OC(C)C",
    "additive": "On1nnc2ccccc21 On1nnc2cccnc21 CN(C)c1ccncc1 O=C1CCC(=O)N1O [I-].[K+] [I-].[Na+]",
    "halogen/imide": "O=C1CCC(=O)N1Br O=C1CCC(=O)N1Cl O=C1CCC(=O)N1I",
    "halogen/element": "BrBr ClCl II ClI O=S(=O)(Cl)Cl",
    "initiator": "CC(C)(C#N)N=NC(C)(C)C#N O=C(OOC(=O)c1ccccc1)c1ccccc1",
    "oxidant/peroxide": "OO O=C(OO)c1cccc(Cl)c1 CC(=O)OO CC(C)(C)OO",
    "hydrogen": "[H][H]",
    "gas": "N#N [Ar] O=O",
    "reductant/metal": "[Fe] [Zn] [Sn] Cl[Sn]Cl [Cl-].[Cl-].[Sn+2]",
    "reductant/mild": "CC[SiH](CC)CC O=S([O-])S(=O)[O-].[Na+].[Na+]",
    "active metal": "[Na] [Li] [K] [Mg]",
    "catalyst/heterogeneous": "[Pd] [C].[Pd] [Pt] [Ni] [Rh] O=[Pt] O=[Pt]=O [OH-].[OH-].[Pd+2]",
    "salt": """[Cl-].[Na+] [Cl-].[Li+] O=S(=O)([O-])[O-].[Na+].[Na+] O=S(=O)([O-])[O-].[Mg+2]
        O=S([O-])O.[Na+] O=S([O-])[O-].[Na+].[Na+] O=S([O-])([O-])=S.[Na+].[Na+] C [C]""",
}

_ALKALI = r"\[(Li|Na|K|Cs|Ba|Ca)[+2]*\]"
# For compounds too various to list: patterns that the canonical SMILES must all hold.
_PATTERNS = (
    ("catalyst/complex", (r"\[(Pd|Ni|Rh|Ru|Ir|Pt)",)),
    ("catalyst/copper", (r"\[Cu",)),
    ("aluminium hydride", (r"\[Al", r"\[H-\]|\[AlH")),
    ("reductant/borohydride", (r"\[BH\d?-\]|^B(\.|$)|\[BH3\]",)),
    ("oxidant/metal", (r"\[(Cr|Mn|Os|Se|Ce|Pb)|\[I\+3\]|I[\d(]",)),
    ("acid/Lewis", (r"\[(Al|Ti|Zn|Sn|Fe)|B\((F|Cl|Br)\)", r"Cl|Br|F")),
    ("activator/coupling", (r"nnc|nn\d", r"\[N\+\]|\[P\+\]|\[n\+\]|\[C\+\]")),
    ("strong base/hydride", (_ALKALI, r"\[H-\]")),
    ("strong base/hydride", (r"^\[(Na|K|Li)H\]$",)),
    ("strong base/amide", (_ALKALI, r"\[N(H2)?-\]|\[N\]", r"^[^=#]*$")),
    ("strong base/organolithium", (r"\[Li\+?\]", r"^[^ONFISPB]*[Cc](?!l)[^ONFISPB]*$")),
    ("base/hydroxide", (_ALKALI, r"\[OH-?\]")),
    ("base/alkoxide", (_ALKALI, r"^[C()]+\[O-\]\.")),
    ("base/carbonate", (_ALKALI, r"^(O\.)*(O=[CP]\(\[O-\]\)|CC\(=O\)\[O-\])")),
    ("fluoride", (r"\[F-\]",)),
    ("additive", (r"CCCC\[N\+\]",)),
    ("ligand", (r"P\(", r"^[^=+]*$")),
)
_METAL = re.compile(r"\[(?!Cl|Br|Si|Se)[A-Z][a-z]")


@lru_cache(maxsize=4096)
def function_of(smiles: str) -> str:
    """Such as "base/amine", for a compound in canonical SMILES; "other" where it is not known."""
    dry = ".".join(part for part in smiles.split(".") if part != "O") or "O"
    if listed := _listed().get(dry):
        return listed
    fits = (name for name, marks in _PATTERNS if all(re.search(mark, dry) for mark in marks))
    return next(fits, "other")


def family_of(function: str) -> str:
    return function.partition("/")[0]


def is_medium(function: str) -> bool:
    return family_of(function) in ("solvent", "water")


@lru_cache(maxsize=4096)
def identity(smiles: str) -> str:
    """The same for the ionic and the covalent way of drawing a metal's compound."""
    if not _METAL.search(smiles):
        return smiles
    elements = formula(smiles)
    if not elements["C"]:
        return "".join(f"{symbol}{count}" for symbol, count in sorted(elements.items()) if count)
    from rdkit import rdBase
    from rdkit.Chem import rdinchi

    with rdBase.BlockLogs():
        layers = rdinchi.MolToInchi(parse_smiles(smiles))[0].split("/")[1:]
    return "/".join(layer for layer in layers if layer[:1] not in ("q", "p")) or smiles


def listed_adducts() -> list[str]:
    return [smiles for smiles in _listed() if "." in smiles]


@cache
def _listed() -> dict[str, str]:
    return {canonical(s): name for name, members in _MEMBERS.items() for s in members.split()}

"""Putting together the ions that a reaction SMILES lists apart."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from math import gcd

from rxnsdk.prediction.molecules import canonical, molecule
from rxnsdk.prediction.reagents import function_of, is_medium, listed_adducts

_DBA = "O=C(/C=C/c1ccccc1)/C=C/c1ccccc1"
# Reagents of several parts that no balance of charges would find.
_ADDUCTS = (
    "[Al+3].[H-].[H-].[H-].[H-].[Li+]",
    f"{_DBA}.{_DBA}.{_DBA}.[Pd].[Pd]",
    f"{_DBA}.{_DBA}.{_DBA}.[Pd].[Pd]".replace("/", ""),
    ".".join(["[Pd]", *["c1ccc(P(c2ccccc2)c2ccccc2)cc1"] * 4]),
    ".".join(["Cl[Pd]Cl", *["c1ccc(P(c2ccccc2)c2ccccc2)cc1"] * 2]),
    "Cl[Pd]Cl.[Fe+2].c1ccc(P(c2ccccc2)[c-]2cccc2)cc1.c1ccc(P(c2ccccc2)[c-]2cccc2)cc1",
    "CCOCC.FB(F)F",
    "B.CSC",
    "Cl.NO",
    "CNOC.Cl",
)
_LIKELY_CATIONS = ("[Na+]", "[K+]", "[Li+]", "[Cs+]")


def group_ions(entries: Sequence[str], named: Iterable[str] = ()) -> list[str]:
    """Whole compounds, each once. Ties in the input come first, then `named` salts, then charge."""
    whole = [entry for entry in entries if "." in entry]
    loose = Counter(entry for entry in entries if "." not in entry)
    offered = set(loose)
    named = set(named)
    for compound in sorted(named, key=lambda smiles: (-smiles.count("."), smiles)):
        parts = Counter(compound.split("."))
        # Writers often list an ion once, however many times the salts need it.
        if "." in compound and offered >= set(parts) and parts & loose:
            whole.append(compound)
            loose -= parts
    for compound in _known_adducts():
        parts = Counter(compound.split("."))
        if parts <= loose and not named & set(parts):
            whole.append(compound)
            loose -= parts
    whole += _balance(loose, [ion for ion in sorted(offered) if molecule(ion).charge > 0])
    used = {part for compound in whole for part in compound.split(".")}
    rest = [part for part in loose if not (molecule(part).charge and part in used)]
    return sorted({part for compound in (*whole, *rest) for part in _unblended(compound)})


def _unblended(compound: str) -> list[str]:
    """Solvents that were listed as one, such as toluene/ethanol, are no compound to be weighed."""
    parts = compound.split(".")
    return parts if all(is_medium(function_of(part)) for part in parts) else [compound]


def _balance(loose: Counter[str], cations: Sequence[str]) -> list[str]:
    """Take neutral salts out of `loose`. A pair whose counts fit exactly is the likeliest."""
    salts: list[str] = []
    while True:
        anions = [ion for ion in sorted(+loose) if molecule(ion).charge < 0]
        options = [_salt(cation, anion) for cation, anion in product(cations, anions)]
        if not options:
            return salts
        best = max(options, key=lambda salt: _likelihood(salt, loose))
        salts.append(".".join(sorted(best.elements())))
        for ion, count in best.items():
            loose[ion] -= count
            if loose[ion] <= 0:
                del loose[ion]


def _salt(cation: str, anion: str) -> Counter[str]:
    plus, minus = molecule(cation).charge, -molecule(anion).charge
    return Counter({cation: minus // gcd(plus, minus), anion: plus // gcd(plus, minus)})


def _likelihood(salt: Counter[str], loose: Counter[str]) -> tuple[bool, bool, bool, int]:
    cation, anion = salt
    halide = anion in ("[F-]", "[Cl-]", "[Br-]", "[I-]")
    # Halides belong with an onium ion or a heavier metal, and other anions with an alkali metal.
    usual = halide != (cation in _LIKELY_CATIONS)
    return salt <= loose, usual, all(loose[ion] == n for ion, n in salt.items()), salt.total()


@cache
def _known_adducts() -> list[str]:
    neutral = [s for s in listed_adducts() if not any(molecule(p).charge for p in s.split("."))]
    return [*map(canonical, _ADDUCTS), *neutral]

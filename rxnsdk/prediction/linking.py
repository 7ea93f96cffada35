"""Telling which compound of a precedent's reaction each chemical in its actions is."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rxnsdk.chemistry import substances_from
from rxnsdk.prediction.groups import name_fit
from rxnsdk.prediction.molecules import ReactionError, canonical, largest_fragment, molar_mass
from rxnsdk.prediction.parts import SUBSTRATE, Part
from rxnsdk.prediction.reagents import identity, is_medium
from rxnsdk.prediction.records import Compound
from rxnsdk.prediction.steps import CHARGES, used_chemicals, with_chemicals
from rxnsdk_actions import Action, Chemical, Yield

# A name of this kind is one particular compound's, and never a solvent's or a wash's.
PARTICULAR = re.compile(
    r"\d[)\]'′]?-[(\[a-z]{3}|yl[)\]-]|\b(?:compounds?|examples?|intermediates?|title|products?|step"
    r"|preparation|formula|derivative|starting|crude|above|isomers?|\d+[a-z])\b",
    re.IGNORECASE,
)
_ELEMENT_WORDS = {"Cl": "chlor", "Br": "brom", "F": "fluor", "I": "iod", "S": "thi|sul|tos|mes"}


def link(
    actions: Sequence[Action], compounds: Sequence[Compound], parts: Sequence[Part], product: str
) -> tuple[Action, ...]:
    """Give chemicals their SMILES: by the row's names, by the substance table, then by likeness."""
    named = {_plain(c.name): c.smiles for c in compounds if c.name}
    own = {part.key: part.smiles for part in parts}
    found: dict[str, str] = {}
    for _, chemical in used_chemicals(actions):
        smiles = named.get(_plain(chemical.name))
        tabled = tabled_smiles(chemical.name)
        # A row's SMILES for a work-up chemical is often wrong, and the table's is not.
        if not smiles or (tabled and identity(smiles) not in own):
            smiles = tabled or _named_within(chemical.name, named)
        if smiles:
            found[chemical.name] = own.get(identity(smiles), _same_skeleton(smiles, parts))
    for action in actions:
        if isinstance(action, Yield) and action.material and action is actions[-1]:
            found.setdefault(action.material.name, product)
    missing = [p for p in parts if p.smiles not in found.values() and not is_medium(p.function)]
    found |= _guess(_strangers(actions, found), missing)

    def linked(chemical: Chemical) -> Chemical:
        return chemical.model_copy(update={"smiles": found.get(chemical.name)})

    return tuple(with_chemicals(action, linked) for action in actions)


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())


@lru_cache(maxsize=8192)
def tabled_smiles(name: str) -> str | None:
    """Of a solvent mixture, that of its first organic solvent."""
    reagent = substances_from(None).resolve(name)
    smiles = reagent.smiles if reagent.known else None
    if reagent.form == "solvent-mixture":
        smiles = next((s.smiles for s, _ in reagent.solvents if s.smiles != "O"), None)
    try:
        return canonical(smiles) if smiles else None
    except ReactionError:
        return None


def _named_within(name: str, named: dict[str, str]) -> str | None:
    """Where the text has more words around the row's name, or breaks it differently."""
    spaced, packed = f" {_plain(name)} ", re.sub(r"\W", "", name.casefold())
    for known in sorted(named, key=len, reverse=True):
        tight = re.sub(r"\W", "", known)
        if f" {known} " in spaced and len(known) > 0.3 * len(name):
            return named[known]
        if min(len(tight), len(packed)) >= 15 and (tight in packed or packed in tight):
            return named[known]
    return None


def _same_skeleton(smiles: str, parts: Iterable[Part]) -> str:
    """The reaction's own form of a compound that is named here as a salt, a hydrate or neither."""
    main = largest_fragment(smiles)
    for part in parts:
        organic = part.function == SUBSTRATE or (main.elements["C"] > 3 and not main.charge)
        if organic and largest_fragment(part.smiles).smiles == main.smiles:
            return part.smiles
    return smiles


def _strangers(actions: Sequence[Action], found: dict[str, str]) -> list[Chemical]:
    table = substances_from(None)
    strangers: dict[str, Chemical] = {}
    for index, chemical in used_chemicals(actions):
        if isinstance(actions[index], CHARGES) and chemical.name not in found:
            reagent = table.resolve(chemical.name)
            if not (reagent.known or reagent.is_solvent):
                strangers.setdefault(chemical.name, chemical)
    return list(strangers.values())


def _guess(strangers: Sequence[Chemical], missing: Sequence[Part]) -> dict[str, str]:
    scored = [
        (_likeness(chemical, part) - 0.05 * order, chemical.name, part.smiles)
        for order, chemical in enumerate(strangers[:20])
        for part in missing
    ]
    guessed: dict[str, str] = {}
    for score, name, smiles in sorted(scored, reverse=True):
        if score > 0 and name not in guessed and smiles not in guessed.values():
            guessed[name] = smiles
    return guessed


def _likeness(chemical: Chemical, part: Part) -> float:
    main = largest_fragment(part.smiles)
    score = (0.7 if part.function == SUBSTRATE else -0.2) + name_fit(chemical.name, main.smiles)
    grams, mmol = chemical.quantity("g"), chemical.quantity("mmol")
    if grams and mmol and grams.value and mmol.value:
        ratio = 1000 * grams.value / mmol.value / molar_mass(part.smiles)
        score += 2 if 0.96 < ratio < 1.04 else -0.4
    for element, word in _ELEMENT_WORDS.items():
        if re.search(word, chemical.name, re.IGNORECASE):
            score += 0.3 if main.elements[element] else -0.3
    # A systematic name has about three letters to an atom; a label stands for a large compound.
    atoms = main.size / 2
    length = 60 if re.search(r"compound|example|product", chemical.name) else len(chemical.name)
    return score + 0.5 * min(length / 3 / atoms, 3 * atoms / length) if atoms else score

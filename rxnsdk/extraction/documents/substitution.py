"""Which chemicals of a procedure are replaced by those that a sentence which leans on it names."""

import itertools
import re
from collections.abc import Sequence

from rxnsdk_actions import Chemical, Quantity

SAME_SCALE = 0.05
"""Amounts that differ by less than this share are the same amount, rounded otherwise."""

# A general procedure names a reactant by its class; these endings show a name to be of that class.
_CLASSES = {
    "boronic acid": r"boronic acid$",
    "acid chloride": r"(?:[oy]yl|carbonyl|acetyl|propionyl|butyryl) chloride$",
    "acyl chloride": r"(?:[oy]yl|carbonyl|acetyl|propionyl|butyryl) chloride$",
    "sulfonyl chloride": r"sul(?:f|ph)onyl chloride$",
    "acid": r"(?<!boron)ic acid$",
    "amine": r"(?:amine|aniline|anisidine|toluidine|piperidine|piperazine|morpholine|pyrrolidine)$",
    "aniline": r"(?:aniline|anisidine|toluidine)$",
    "aldehyde": r"(?:aldehyde|anal|enal|furfural)$",
    "ketone": r"(?:ketone|[ae]none|-one)$",
    "alcohol": r"(?:alcohol|anol|-ol)$",
    "phenol": r"(?:phenol|cresol|naphthol)$",
    "thiol": r"(?:thiol|mercaptan|thiophenol)$",
    "bromide": r"brom(?:o|ide)",
    "iodide": r"iod(?:o|ide)",
    "halide": r"(?:brom|iod|chlor)(?:o|ide)",
    "alkyne": r"(?:yne|acetylene)$",
    "alkene": r"(?:[^z]ene|acrylate)$",
    "isocyanate": r"isocyanate$",
    "ester": r"(?:ester|yl \S*ate)$",
}
_PLACEHOLDER = re.compile(
    r"(?:(?:the|an?|appropriate|corresponding|respective|desired|requisite|substituted|primary"
    r"|secondary|or|aryl|heteroaryl|alkyl|aromatic|carboxylic|terminal|starting) ?)*"
    rf"(?P<kind>{'|'.join(_CLASSES)}|substrate|material)s?(?: derivatives?)?(?: \(?\w{{1,3}}\)?)?"
)
_INSTEAD = re.compile(r"(?i:^\W*(?:\w+ ){0,4}?(?:in (?:place|lieu) of|instead of)\b)")
_SUBSTITUTING = re.compile(r"(?i:substitut\w+ )$")
_REPLACED = re.compile(r"(?i:^\W*(?:(?:was|were|is|being) )?replaced (?:by|with)\b)")
_REPLACING = re.compile(r"(?i:replacing (?:the )?)$")


class Ambiguous(Exception):
    """The text does not settle the substitution. The message says what is missing."""


def substitutions(
    named: Sequence[Chemical], text: str, inherited: Sequence[Chemical]
) -> dict[Chemical, Chemical]:
    """Map each inherited chemical that is replaced to its replacement."""
    pairs = _stated_pairs(named, text)
    stated = {chemical for pair in pairs for chemical in pair}
    replaced = {_only(_same_name(old, inherited), old): new for old, new in pairs}
    for new in (chemical for chemical in named if chemical not in stated):
        free = [old for old in inherited if old not in replaced]
        places = _same_name(new, free) or [old for old in free if _stands_for(old, new)]
        if not places and new.quantities:
            places = [old for old in free if _class_of(old) in ("substrate", "material")]
        replaced[_only(places, new)] = new
    for old in inherited:
        if old not in replaced and _class_of(old):
            raise Ambiguous(f"it does not say which {old.name} was used")
    _check_scale(replaced, inherited)
    return {old: _with_amounts(old, new) for old, new in replaced.items()}


def _stated_pairs(named: Sequence[Chemical], text: str) -> list[tuple[Chemical, Chemical]]:
    """Old and new from "B instead of A", "substituting B for A" and "replacing A with B"."""
    pairs = []
    for first, second in itertools.pairwise(named):
        assert first.span and second.span
        before, between = text[: first.span[0]][-30:], text[first.span[1] : second.span[0]]
        if _INSTEAD.match(between) or (_SUBSTITUTING.search(before) and "for" in between.split()):
            pairs.append((second, first))
        elif _REPLACED.match(between) or _REPLACING.search(before):
            pairs.append((first, second))
    return pairs


def _only(places: Sequence[Chemical], chemical: Chemical) -> Chemical:
    if not places:
        raise Ambiguous(f"it does not say what {chemical.name} stands in for")
    if len(places) > 1:
        choices = " or ".join(place.name for place in places)
        raise Ambiguous(f"{chemical.name} could stand in for {choices}")
    return places[0]


def _same_name(chemical: Chemical, among: Sequence[Chemical]) -> list[Chemical]:
    return [other for other in among if other.name.casefold() == chemical.name.casefold()]


def _class_of(chemical: Chemical) -> str | None:
    match = _PLACEHOLDER.fullmatch(chemical.name.lower())
    return match["kind"] if match else None


def _stands_for(placeholder: Chemical, chemical: Chemical) -> bool:
    kind = _class_of(placeholder)
    if kind not in _CLASSES:
        return False
    return _class_of(chemical) == kind or bool(re.search(_CLASSES[kind], chemical.name.lower()))


def _check_scale(replaced: dict[Chemical, Chemical], inherited: Sequence[Chemical]) -> None:
    """Inherited masses and volumes hold only if this run is as large as the one they come from."""
    fixed = [
        old
        for old in inherited
        if old not in replaced and any(old.quantity(unit) for unit in ("g", "mL", "mmol"))
    ]
    for old, new in replaced.items() if fixed else ():
        if not new.quantities:
            continue
        same = old.name.casefold() == new.name.casefold()
        units = ("mmol", "equiv", "g", "mL") if same else ("mmol", "equiv")
        both = [(was, now) for u in units if (was := old.quantity(u)) and (now := new.quantity(u))]
        if not both and any(old.quantity(unit) for unit in ("g", "mL", "mmol")):
            raise Ambiguous(f"without the moles of {new.name}, the two scales cannot be compared")
        for was, now in both[:1]:
            if abs((now.value or 0) - (was.value or 0)) > SAME_SCALE * (was.value or 0):
                raise Ambiguous(
                    f"it uses {now} of {new.name} where that has {was}, and does not say how "
                    f"much {fixed[0].name} goes with it"
                )


def _with_amounts(old: Chemical, new: Chemical) -> Chemical:
    """A replacement with no amount takes over moles and equivalents, but never another's mass."""
    if new.quantities:
        return new
    same = old.name.casefold() == new.name.casefold()
    kept: list[Quantity] = [
        quantity
        for quantity in old.quantities
        if same or quantity.unit in ("mmol", "equiv", "mol%")
    ]
    if old.quantities and not kept:
        raise Ambiguous(f"it gives no amount for {new.name}")
    return new.replace(quantities=tuple(kept))

"""Pairing the query's compounds with a precedent's, by role and then by structure."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rxnsdk.prediction.outlines import Outline
from rxnsdk.prediction.parts import SUBSTRATE, Part
from rxnsdk.prediction.query import Query
from rxnsdk.prediction.reagents import family_of, function_of, is_medium

# Reaction SMILES from text mining often list these although they belong to the work-up.
_WORKUP_FUNCTIONS = ("water", "solvent", "salt", "acid/strong", "acid/weak", "base/")


@dataclass(frozen=True)
class Match:
    pairs: list[tuple[Part, Part]]
    """The query's part, and the precedent's whose place it takes."""
    unplaced: list[Part]
    """The query's parts that have no place in the precedent."""
    borrowed: list[Part]
    """The precedent's reagents and solvents that fill a gap in the query."""
    dropped: list[Part]
    """The precedent's parts that have no place in this reaction."""

    def faults(self) -> dict[str, float]:
        """How far the precedent must be bent, by kind."""
        faults = dict.fromkeys(("substrate", "solvent", "reagent"), 0.0)
        for ours, theirs in self.pairs:
            faults[_kind(ours)] += 0 if theirs.late else distance(ours, theirs) or 0
        for label in ("unplaced", "borrowed", "dropped"):
            for part in getattr(self, label):
                fault = f"{label} {_kind(part)}"
                faults[fault] = faults.get(fault, 0) + 1
        return faults


def match(query: Query, outline: Outline) -> Match:
    late = {part.key: part for part in outline.parts if part.late}
    free = [part for part in outline.parts if not part.late]
    waiting = list(query.parts)
    options = [
        (cost + 0.25 * (ours.key in late and ours.key != theirs.key), n, m)
        for n, ours in enumerate(waiting)
        for m, theirs in enumerate(free)
        if (cost := distance(ours, theirs)) is not None
    ]
    pairs = []
    for ours, theirs in [(waiting[n], free[m]) for _, n, m in sorted(options)]:
        if ours in waiting and theirs in free:
            pairs.append((ours, theirs))
            waiting.remove(ours)
            free.remove(theirs)
    for ours in [part for part in waiting if part.key in late and may_be_workup(part)]:
        pairs.append((ours, late[ours.key]))
        waiting.remove(ours)
    # Where the query brings a reagent that the precedent lacks, the precedent's would be rivals.
    rivalled = any(_kind(part) == "reagent" and not may_be_workup(part) for part in waiting)
    borrowed = [part for part in free if _may_borrow(part, query, rivalled=rivalled)]
    salts = [part for part in late.values() if not set(part.reacts) <= set(query.change.marks)]
    salts = [part for part in salts if part.key not in [ours.key for ours in query.parts]]
    return Match(pairs, waiting, borrowed, [p for p in free if p not in borrowed] + salts)


def distance(ours: Part, theirs: Part) -> float | None:
    """From 0 for the same compound to 1; None where one cannot take the other's place."""
    if ours.key == theirs.key:
        return 0.0
    functions = {ours.function, theirs.function}
    if functions <= {SUBSTRATE, "other"}:
        likeness = _overlap(ours.lost, theirs.lost)
        if functions == {SUBSTRATE}:
            solvents = {is_medium(function_of(part.smiles)) for part in (ours, theirs)}
            likeness = 0.6 * _overlap(ours.reacts, theirs.reacts) + 0.4 * likeness
            return 0.05 + 0.75 * (1 - likeness) + 0.2 * (len(solvents) - 1)
        alike = likeness >= 0.3 or (ours.reacts and list(ours.reacts) == list(theirs.reacts))
        return 1 - 0.5 * likeness if alike else None
    if len(functions) == 1:
        return 0.3
    return 0.7 if family_of(ours.function) == family_of(theirs.function) else None


def may_be_workup(part: Part) -> bool:
    return part.function.startswith(_WORKUP_FUNCTIONS)


def _may_borrow(part: Part, query: Query, *, rivalled: bool) -> bool:
    if part.function == SUBSTRATE or not set(part.reacts) <= set(query.change.marks):
        return False
    if family_of(part.function) == "solvent":
        return not any(family_of(function_of(ours.smiles)) == "solvent" for ours in query.parts)
    if part.function == "other" and "C" in part.key.replace("Cl", "").upper():
        return False  # It may be a building block that was not recognised as one.
    return not rivalled


def _kind(part: Part) -> str:
    if part.function == SUBSTRATE:
        return "substrate"
    return "solvent" if is_medium(part.function) else "reagent"


def _overlap(first: Collection[object], second: Sequence[object]) -> float:
    either = {*first, *second}
    return len(set(first).intersection(second)) / len(either) if either else 1.0


def change_likeness(query: Query, outline: Outline) -> float:
    """From 0 to 1: how far the two reactions use up and make the same groups."""
    return _overlap(query.change.marks, outline.marks)

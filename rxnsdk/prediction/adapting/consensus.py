"""Choosing the precedent to follow: the one that fits best and that its neighbours bear out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from rxnsdk.prediction.adapting.matching import Match, change_likeness, match
from rxnsdk.prediction.outlines import Outline
from rxnsdk.prediction.parts import Part
from rxnsdk.prediction.query import Query
from rxnsdk.prediction.vectors import Hit

NEIGHBOURS = 40

WEIGHTS = {
    "similarity": 6.0,
    "same change": 2.0,
    "agreement": 8.0,
    # How far the precedent must be bent.
    "substrate": -1.0,
    "solvent": -0.7,
    "reagent": -1.2,
    "unplaced substrate": -1.5,
    "unplaced solvent": -0.3,
    "unplaced reagent": -1.0,
    "borrowed solvent": -0.1,
    "borrowed reagent": -0.4,
    "dropped substrate": -1.0,
    "dropped solvent": -0.2,
    "dropped reagent": -0.8,
    # What its own text lacks.
    "defers": -5.0,
    "unread step": -1.0,
    "unknown chemical": -0.7,
    "no scale": -1.0,
    "no time": -0.8,
    "no solvent": -0.4,
    "no work-up": -1.5,
    "several stages": -0.25,
}


@dataclass(frozen=True)
class Candidate:
    hit: Hit
    outline: Outline
    match: Match
    merits: dict[str, float]

    @property
    def score(self) -> float:
        return sum(WEIGHTS[name] * value for name, value in self.merits.items())


def rank(query: Query, hits: Sequence[Hit], outlines: Sequence[Outline]) -> list[Candidate]:
    """The neighbours, the best to follow first."""
    votes = _votes(hits, outlines)
    support: Counter[str] = Counter()
    for vote, outline in zip(votes, outlines, strict=True):
        support.update(dict.fromkeys(outline.steps, vote))
    usual_length = sum(support.values())
    candidates = []
    for hit, outline in zip(hits, outlines, strict=True):
        matched = match(query, outline)
        shared = sum(support[step] for step in outline.steps)
        merits = {
            "similarity": hit.similarity,
            "same change": change_likeness(query, outline),
            "agreement": 2 * shared / (len(outline.steps) + usual_length or 1),
            **matched.faults(),
            **{flaw: min(count, 3) for flaw, count in outline.flaws.items()},
        }
        candidates.append(Candidate(hit, outline, matched, merits))
    return sorted(candidates, key=lambda candidate: -candidate.score)


def _votes(hits: Sequence[Hit], outlines: Sequence[Outline]) -> list[float]:
    """Nearer neighbours count for more, and the rows of one patent share a vote. They sum to 1."""
    per_patent = Counter(hit.patent for hit in hits if hit.patent)
    votes = [
        max(hit.similarity, 0.01) ** 3 / per_patent.get(hit.patent or "", 1)
        if "defers" not in outline.flaws
        else 1e-9
        for hit, outline in zip(hits, outlines, strict=True)
    ]
    return [vote / sum(votes) for vote in votes]


class Custom:
    """How the neighbours use a compound, for where the chosen precedent does not say."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self._outlines = [candidate.outline for candidate in candidates]

    def takes_long(self) -> bool:
        votes = Counter(step for outline in self._outlines for step in outline.steps)
        return votes["long"] > votes["short"]

    def equivalents(self, part: Part) -> float | None:
        same = [p.equivalents for p in self._uses(part) if p.equivalents and not p.late]
        return median(same) if same else None

    def in_workup(self, part: Part) -> bool | None:
        uses = [use.late for use in self._uses(part)]
        return sum(uses) > len(uses) / 2 if uses else None

    def _uses(self, part: Part) -> list[Part]:
        return [p for outline in self._outlines for p in outline.parts if p.key == part.key]

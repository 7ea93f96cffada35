"""Read a bracket after a name: "(1.6 M in hexanes, 2 × 5 mL, Aldrich)"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rxnsdk.extraction.offline.brackets import pair_brackets
from rxnsdk.extraction.offline.figures import Figure, figures_in
from rxnsdk.extraction.offline.words import SOLVENTS

_SEPARATOR = re.compile(r"[(\[{]|;|,(?!\d)|(?<=[a-zA-Z%]),|:(?= )")
_RATIO = re.compile(
    r"(?:[vw]/[vw][ =]*|[~˜])?\d+(?:\.\d+)?(?: ?[:/] ?\d+(?:\.\d+)?)+"
    r"(?:,? \(?[vw][/:][vw]\)?| by volume)?"
)
_VAGUE = re.compile(r"(?i:cat\.?|catalytic(?: amount)?|excess|trace|(?:a )?few drops|quant\w*\.?)")
_GRADE = re.compile(r"(?i:(?:sat\w*|aq\w*|conc\w*|dry|anhydrous|solution|dilute)\.? ?)+")
_DATA = re.compile(r"(?i:\b(?:[mb]\.? ?p|purity|pure|ee|de|dr|rf|hplc|lcms|melting|boiling)\b)")
_ASSAY = re.compile(r"[1-8]\d(?:\.\d)? ?% (?:purity|pure)|purity:? [1-8]\d ?%")
_YIELD_WORDS = re.compile(r"(?i:yield|theor|steps|overall|crude|\bth\b)")
_COMPOUND_NUMBER = re.compile(r"\d{1,3}[a-fh-z]")
_SOURCE = re.compile(r"(?i:(?:prepared|made|synthesi[sz]ed|obtained|generated|from)\b)")
_LEAD_IN = re.compile(r"[ .]*(?:of )?(?:an? )?")


@dataclass(slots=True)
class Aside:
    """What a bracket says. A `note` belongs to the name, as "60% in oil" does."""

    quantities: list[Figure] = field(default_factory=list)
    conditions: list[Figure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    count: int = 1

    @property
    def has_amount(self) -> bool:
        return any(figure.kind == "amount" for figure in self.quantities)

    @property
    def has_molarity(self) -> bool:
        return any(f.kind == "strength" and f.value[-1:] in "MN" for f in self.quantities)


def read_aside(text: str, start: int, end: int) -> Aside:
    """Read the inside of a bracket."""
    aside = Aside()
    if _COMPOUND_NUMBER.fullmatch(text, start, end):
        return aside
    for first, last in _parts(text, start, end):
        _read_part(aside, text, first, last)
    if len(aside.quantities) == 1 and aside.quantities[0].sense in ("ratio", "grade"):
        aside.notes.append(aside.quantities.pop().value)
    return aside


def _parts(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    pairs = pair_brackets(text, start, end)
    position = start
    while mark := _SEPARATOR.search(text, position, end):
        position = pairs.get(mark.start(), mark.end())
        if mark[0] not in "([{":
            yield start, mark.start()
            start = position
    yield start, end


def _read_part(aside: Aside, text: str, start: int, end: int) -> None:
    words = text[start:end].strip()
    start = text.find(words, start)
    end = start + len(words)
    for sense, pattern in (("ratio", _RATIO), ("vague", _VAGUE), ("grade", _GRADE)):
        if pattern.fullmatch(words):
            aside.quantities.append(Figure("strength", start, end, words, sense))
            return
    medium = words.removeprefix("in ")
    if medium.lower() in SOLVENTS and (medium != words or aside.has_molarity):
        aside.notes.append(f"in {medium}")  # "(4 M, dioxane)"
        return
    figures = figures_in(text, start, end)
    if _SOURCE.match(words) and (len(figures) > 1 or words.endswith(")")):
        return  # The amounts in "prepared from X (2 g)" are those of X.
    if re.search(r"\d (?:m?g|kg) theor|^theor", words):
        return
    if _ASSAY.fullmatch(words):
        aside.notes.append(words)
        return
    if _DATA.search(words):
        figures = [figure for figure in figures if figure.kind == "amount"]
    described_from = start
    for figure in figures:
        if figure.kind == "count":
            aside.count = int(figure.value)
        elif figure.kind == "amount":
            aside.quantities.append(figure)
            described_from = figure.end
        elif figure.kind == "ph":
            aside.conditions.append(figure)
            aside.notes.append(text[figure.start : figure.end])
        elif figure.kind != "strength":
            aside.conditions.append(figure)
        elif _stands_alone(text, described_from, end, figure):
            aside.quantities.append(figure)
        else:
            later = [f for f in figures if f.kind == "amount" and f.start > figure.start]
            note = text[described_from : later[0].start if later else end]
            lead_in = _LEAD_IN.match(note)
            aside.notes.append(note[lead_in.end() if lead_in else 0 :].strip(" (="))
            aside.quantities += later
            return


def _stands_alone(text: str, start: int, end: int, strength: Figure) -> bool:
    rest = text[start : strength.start] + text[strength.end : end]
    if re.match(r"[~˜]\d", rest):
        return True
    return not rest.strip(" .=()") or bool(strength.sense == "%" and _YIELD_WORDS.search(rest))

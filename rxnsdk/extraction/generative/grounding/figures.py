"""Every number with a unit in a stretch of text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rxnsdk_actions.measures import Measure, measure
from rxnsdk_actions.numerals import IN_DIGITS, IN_WORDS, number_from
from rxnsdk_actions.units import SPELLINGS

COUNT = "times"
AMOUNT_UNITS = frozenset({"mL", "g", "mmol", "equiv", "mol%", "drop", "part", "mL/g"})

_SPELLINGS = "|".join(re.escape(s) for s in sorted(SPELLINGS, key=len, reverse=True))
_UNIT = rf"(?i:{_SPELLINGS})(?:(?<![A-Za-z])|(?![A-Za-z])|(?=x\s?\d))"
_NUMBER = rf"(?:{IN_DIGITS}|{IN_WORDS}|(?i:an?(?= (?:hour|minute|day|week|drop)\b)))"
_SIGN = r"(?:[-−–—+] ?|minus )"
_HEDGE = (
    r"(?i:about|approximately|approx\.?|ca\.?|around|at least|at most|"
    r"(?:not? )?(?:below|above|more than|less than)|[~˜∼≈<>≤≥])"
)
_TERM = rf"{_SIGN}?{_NUMBER}[ -]?{_UNIT}"
_TO = r"(?: ?[-−–—~˜∼±] ?| to | and | or )"
_START = r"(?:(?<![\w.^])|(?<=\d[xX])|(?<= [xX])|(?<=[a-z]\.))(?<!\d[,/])"
_FIGURE = re.compile(
    rf"{_START}(?P<hedge>{_HEDGE} ?)?(?P<first>{_SIGN}?{_NUMBER}(?:[ -]?{_UNIT})?)"
    rf"(?:(?P<mark>\.?{_TO}|,? )(?P<last>{_TERM}))?"
)
_PH = re.compile(
    rf"\b(?i:ph)\b(?:[ =:a-z]{{0,45}}?)(?P<value>(?:{_HEDGE} ?)?\d\d?(?:\.\d+)?"
    rf"(?:{_TO}\d\d?(?:\.\d+)?)?)(?![\d.]?\d| ?{_UNIT})|\bpH(?P<glued>\d\d?(?:\.\d+)?)"
)
_SMALL = rf"\d\d?|{IN_WORDS}"
_COUNT = re.compile(
    rf"(?i:\b(?P<word>twice|thrice)\b)|(?<![\w.])(?P<before>{_SMALL})(?: ?[×xX*](?![a-zA-Z])"
    r"|(?: more| further| additional)?[ -]times\b|-?fold (?=extr|wash)|"
    rf"(?= [^,;()]{{0,22}}\b(?:portions|aliquots)\b))"
    rf"|(?:×|(?<![a-zA-Z])[xX]|(?<=m[lL])[xX]) ?(?P<after>\d\d?)(?![\d.]?\d| ?{_UNIT})"
)
# "1H-indole", "(2S)" and the "3H" of a spectrum are not hours or seconds.
_LOCANT = re.compile(r"\d+[HSD]")
_LABEL = re.compile(r"\d{1,2}[a-z]")
_NUMBERED = re.compile(r"(?i:compound|example|step|intermediate|preparation|procedure) $")
_IN_A_NAME = re.compile(r"(?<=[-(\[])[\d,]+-?[a-z](?=\][-\w\[]|\)?-[a-z\[(]{2})")


class Figure(NamedTuple):
    start: int
    end: int
    measure: Measure
    part: bool = False
    """One end of a range, which may also be read alone: "warmed from 0 °C to 20 °C"."""


def find_figures(text: str, start: int, end: int) -> list[Figure]:
    """The figures of `text[start:end]` in order, counts of repeats and pH values among them."""
    found = [*_measures(text, start, end)]
    for match in _PH.finditer(text, start, end):
        group = "value" if match["value"] else "glued"
        found.append(Figure(*match.span(group), measure(match[group], "pH")))
    for match in _COUNT.finditer(text, start, end):
        if not any(f.start <= match.start() < f.end for f in found):
            times = {"twice": 2.0, "thrice": 3.0}.get((match["word"] or "").lower())
            times = times or number_from(match["before"] or match["after"])
            found.append(Figure(*match.span(), Measure(times, None, COUNT)))
    return sorted(_without_labels(found, text), key=lambda figure: figure[:2])


def _measures(text: str, position: int, end: int) -> Iterator[Figure]:
    while match := _FIGURE.search(text, position, end):
        start, first_end = match.start(), match.end("first")
        first = _read(text, start, first_end)
        whole = _read(text, start, match.end()) if match["last"] else None
        # "5 g and 2 g" are two amounts, but "between 0 and 5 °C" is one range.
        listed = match["mark"] in (" and ", " or ") and first and whole and whole.measure.upper
        if whole and (not listed or text.endswith("etween ", 0, start)):
            yield whole
            if whole.measure.upper is not None and (first or text.endswith("from ", 0, start)):
                ends = (first, _read(text, *match.span("last")))
                yield from (figure._replace(part=True) for figure in ends if figure)
        elif first:
            yield first
        position = match.end() if whole and not listed else first_end


def _read(text: str, start: int, end: int) -> Figure | None:
    words = text[start:end]
    is_label = _LABEL.fullmatch(words) and _NUMBERED.search(text, max(0, start - 13), start)
    if is_label or _LOCANT.fullmatch(words) or _IN_A_NAME.match(text, start):
        return None
    read = measure(re.sub(r"\.(?= (?:to|and) )", "", words))
    if read.unit is None and words[0] in "-−–—":  # A dash before an amount is punctuation.
        return _read(text, end - len(words[1:].lstrip()), end)
    return Figure(start, end, read) if read.unit else None


def _without_labels(figures: list[Figure], text: str) -> Iterator[Figure]:
    """In "aldehyde 3g (210 mg)", 3g is a compound's number."""
    unit_at = {figure.start: figure.measure.unit for figure in figures}
    for figure in figures:
        unit, following = figure.measure.unit, unit_at.get(figure.end + 2)
        before_amounts = text.startswith(" (", figure.end) and following in AMOUNT_UNITS
        if not (
            before_amounts
            and _LABEL.fullmatch(text, figure.start, figure.end)
            and unit in (following, "s")
        ):
            yield figure

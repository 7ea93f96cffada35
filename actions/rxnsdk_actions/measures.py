"""From the words of a quantity to its number, range and unit."""

import re
from functools import lru_cache
from typing import NamedTuple

from rxnsdk_actions.numerals import NUMBER, number_from
from rxnsdk_actions.units import Unit, unit_named

MAX_LENGTH = 120
"""Longer text is prose: it keeps its words and gets no number."""


class Measure(NamedTuple):
    value: float | None = None
    upper: float | None = None
    unit: str | None = None


HEDGE = (
    r"(?i:about|approximately|approx\.?|ca\.?|circa|around|roughly|near|nearly|between|from|"
    r"at least|at most|up to|(?:not? )?(?:below|above|more than|less than)|under|over|"
    r"[~˜∼≈<>≤≥≦≧])"
)
_HEDGES = re.compile(rf"(?:{HEDGE} ?)*")
_SIGNED = rf"(?P<sign>[-−–—‐‑+]|(?i:minus ))? ?(?P<number>{NUMBER})"
_TERM = re.compile(rf"{_SIGNED}[ -]?(?P<unit>\D.*|)")
_RANGE_MARK = re.compile(r" ?(?:\b(?i:to|and|or)\b|[-−–—‐‑~˜∼]) ?")
_POWER_OF_TEN = re.compile(r"([\d.]+) ?[x×] ?10\^? ?[-−–] ?(\d) ?(\D.*)")
_TOLERANCE = re.compile(r"(.+?) ?(?:±|\+/[-−]) ?(.+)")
_NEXT_TERM = re.compile(rf",? (?:and )?(?={NUMBER})|(?<=h)(?=\d)")
_QUALIFIER = re.compile(r" (?i:in|on|of|solution|aq|aqueous|dispersion|yield|each|total)\b.*")


@lru_cache(maxsize=8192)
def measure(text: str, bare_unit: str | None = None) -> Measure:
    """Read a whole quantity. What is not wholly understood gives no number at all."""
    if len(text) > MAX_LENGTH:
        return Measure()
    text = " ".join(text.split())
    if hedges := _HEDGES.match(text):
        text = text[hedges.end() :]
    default = Unit(bare_unit) if bare_unit else None
    for words in (text, _QUALIFIER.sub("", text)):
        for reader in (_single, _scientific, _tolerance, _compound_duration, _range):
            if found := reader(words, default):
                return found
    return Measure()


def _term(text: str, default: Unit | None) -> tuple[float, Unit] | None:
    match = _TERM.fullmatch(text)
    if not match:
        return None
    number = number_from(match["number"])
    unit = unit_named(match["unit"]) if match["unit"] else default
    if number is None or unit is None:
        return None
    if match["sign"] and match["sign"] != "+":
        # Only a temperature is ever below zero; elsewhere the dash is a garbled "~".
        return (-number, unit) if unit.symbol == "degC" else None
    return number, unit


def _convert(number: float, unit: Unit) -> float:
    # Twelve digits hide binary noise: 42 μL is 0.042 mL.
    return float(f"{number * unit.factor + unit.offset:.12g}")


def _single(text: str, default: Unit | None) -> Measure | None:
    term = _term(text, default)
    return Measure(_convert(*term), None, term[1].symbol) if term else None


def _scientific(text: str, default: Unit | None) -> Measure | None:
    """As in "2.5 × 10^-3 mol"."""
    match = _POWER_OF_TEN.fullmatch(text)
    return _single(f"{match[1]}e-{match[2]} {match[3]}", default) if match else None


def _range(text: str, default: Unit | None) -> Measure | None:
    for mark in _RANGE_MARK.finditer(text, 1):
        last = _term(text[mark.end() :], default)
        first = last and _term(text[: mark.start()], last[1])
        if first and last and first[1].symbol == last[1].symbol:
            return Measure(_convert(*first), _convert(*last), last[1].symbol)
    return None


def _tolerance(text: str, default: Unit | None) -> Measure | None:
    """The set point of "20 ± 2 °C"."""
    match = _TOLERANCE.fullmatch(text)
    margin = _term(match[2], default) if match else None
    return _single(match[1], margin[1]) if match and margin else None


def _compound_duration(text: str, _: Unit | None) -> Measure | None:
    """One duration in falling units, as in "1 h 30 min"."""
    for gap in _NEXT_TERM.finditer(text):
        first, last = _term(text[: gap.start()], None), _term(text[gap.end() :], None)
        if first and last and first[1].symbol == last[1].symbol == "s":
            falling = first[1].factor > last[1].factor
            return Measure(_convert(*first) + _convert(*last), None, "s") if falling else None
    return None

"""Trace a quantity or a gas: to a figure, to its own words, or to words that imply it."""

import re
from collections.abc import Iterator
from math import isclose

from rxnsdk.extraction.generative.grounding import ownership
from rxnsdk.extraction.generative.grounding.conventions import (
    CHANGES_TEMPERATURE,
    CONVENTIONS,
    Convention,
)
from rxnsdk.extraction.generative.grounding.figures import Figure
from rxnsdk.extraction.generative.grounding.source import overlaps, tidy
from rxnsdk.extraction.generative.grounding.trace import Trace
from rxnsdk_actions import Conditioning, NonStep, Quantity, SetTemperature, Yield
from rxnsdk_actions.values import Origin, Span

_CLAUSE_BREAK = re.compile(r"[,;]|\b(?:and|then|followed|before|after)\b")


def reread(quantity: Quantity) -> Quantity:
    """Only its words count: a number that the model set beside them is dropped."""
    try:
        return type(quantity)(tidy(quantity.text))
    except ValueError:
        return quantity.model_copy(update={"value": None, "upper": None})


def matching(trace: Trace, quantity: Quantity) -> list[Figure]:
    """The figures of the sentence that have this value, in whatever unit they are written."""
    return [figure for figure in trace.figures if _is_same(figure, quantity)]


def accept(trace: Trace, quantity: Quantity, figure: Figure) -> Quantity:
    """The figure in the text's own words, so that "below 5 °C" keeps its "below"."""
    start = figure.start
    if figure.measure.upper is not None and trace.source.text.endswith("between ", 0, start):
        start -= len("between ")
    written = quantity.model_copy(update={"text": trace.source.words((start, figure.end))})
    return _found(trace, written, figure[:2], "stated")


def trace_quantity(trace: Trace, quantity: Quantity) -> Quantity:
    """A condition, or any other quantity that is not tied to a name."""
    source = trace.source
    figures = matching(trace, quantity)
    figures.sort(key=lambda f: (f.part, trace.is_taken(f[:2]), trace.distance(f[:2])))
    faults = [_fault_of(trace, quantity, figure) for figure in figures]
    if None in faults:
        return accept(trace, quantity, figures[faults.index(None)])
    for convention in CONVENTIONS:
        if convention.field_unit == quantity.unit and _expresses(convention, quantity):
            if quantity.value is None and (span := _nearest(trace, convention.synonyms)):
                fault = _fault_of_place(trace, quantity, span)
                return trace.refuse(quantity, fault) if fault else _found(trace, quantity, span)
            if convention.cues and (span := _nearest(trace, convention.cues)):
                return _found(trace, quantity, span, "derived")
    if not figures and (span := _own_words(trace, quantity)):
        return _found(trace, quantity, span)
    goes_on = quantity.unit == "degC" and not isinstance(trace.action, SetTemperature)
    if goes_on and not figures and (span := _carried_over(trace, quantity)):
        return quantity.model_copy(update={"origin": "derived", "span": source.given_span(span)})
    elsewhere = any(_is_same(figure, quantity) for figure in source.figures)
    absent = f"{quantity.text!r} is not in " + ("this step's sentence" if elsewhere else "the text")
    return trace.refuse(quantity, next(filter(None, faults), absent))


def trace_gas(trace: Trace, gas: str) -> None:
    """A gas stays over the mixture, so an earlier sentence may be the one that names it."""
    known = [c for c in CONVENTIONS if c.field_unit is None and c.synonyms.fullmatch(gas)]
    for pattern in (p for c in known for p in (c.synonyms, c.cues) if p):
        if span := _nearest(trace, pattern):
            trace.values.append(span)
            trace.found += 1
            return
    places = trace.source.names.find_whole(tidy(gas))
    if here := [span for span in places if trace.holds(span)]:
        trace.values.append(min(here, key=trace.distance))
        trace.found += 1
    elif not any(span[1] <= trace.bounds[0] for span in places):
        trace.faults.append(f"{gas!r} is not in the text")


def _found(trace: Trace, quantity: Quantity, span: Span, origin: Origin = "stated") -> Quantity:
    trace.values.append(span)
    trace.found += 1
    return quantity.model_copy(update={"origin": origin, "span": trace.source.given_span(span)})


def _is_same(figure: Figure, quantity: Quantity) -> bool:
    value, upper, unit = figure.measure
    if unit != quantity.unit or value is None or quantity.value is None:
        return False
    if upper is None or quantity.upper is None:
        return upper == quantity.upper and isclose(value, quantity.value)
    return isclose(value, quantity.value) and isclose(upper, quantity.upper)


def _expresses(convention: Convention, quantity: Quantity) -> bool:
    meant = Quantity(convention.value)
    if meant.value is not None:
        return (meant.value, meant.upper) == (quantity.value, quantity.upper)
    return bool(convention.synonyms.fullmatch(quantity.text.removeprefix("the ")))


def _nearest(trace: Trace, pattern: re.Pattern[str]) -> Span | None:
    spans = [match.span() for match in pattern.finditer(trace.source.text, *trace.bounds)]
    return min(
        spans,
        key=lambda span: (trace.is_taken(span, Conditioning), trace.distance(span)),
        default=None,
    )


def _fault_of(trace: Trace, quantity: Quantity, figure: Figure) -> str | None:
    if isinstance(trace.action, NonStep | Yield):
        return None
    if trace.source.is_analysis(figure.start):
        return f"{quantity.text!r} is data on the product, not a condition"
    if figure.part and not trace.source.is_ramp(figure):
        return f"{quantity.text!r} is only one end of a range"
    return _fault_of_place(trace, quantity, figure[:2])


def _fault_of_place(trace: Trace, quantity: Quantity, span: Span) -> str | None:
    source = trace.source
    if isinstance(trace.action, Conditioning):
        # A later step may go on at a temperature, but nothing is brought to it twice.
        once = quantity.unit == "s" or isinstance(trace.action, SetTemperature)
        if once and trace.is_taken(span, Conditioning):
            return f"{quantity.text!r} is used more often than the text gives it"
        if quantity.unit == "degC" and (closer := _closer_temperature(trace, span)):
            return f"the text gives this time at {source.words(closer)!r}, not {quantity.text!r}"
    # One temperature may cover several steps, but a time belongs to one.
    if quantity.unit == "s" and (
        rival := ownership.rival_step(source, trace.action, span, chemical=False)
    ):
        return f"the text gives {quantity.text!r} to another step, {source.words(rival)!r}"
    return None


def _closer_temperature(trace: Trace, span: Span) -> Span | None:
    """In "1 h at 0 °C and 2 h at rt", each time has the temperature of its own clause."""
    duration = getattr(trace.action, "duration", None)
    if not (duration and trace.values):
        return None
    time = trace.values[0]

    def is_beside(other: Span) -> bool:
        gap = min(time[1], other[1]), max(time[0], other[0])
        return not _CLAUSE_BREAK.search(trace.source.text, *gap)

    others = (other for other in _temperatures(trace) if not overlaps(other, [span]))
    return None if is_beside(span) else next(filter(is_beside, others), None)


def _temperatures(trace: Trace) -> Iterator[Span]:
    yield from (figure[:2] for figure in trace.figures if figure.measure.unit == "degC")
    (room,) = (each for each in CONVENTIONS if each.value == "room temperature")
    yield from (match.span() for match in room.synonyms.finditer(trace.source.text, *trace.bounds))


def _own_words(trace: Trace, quantity: Quantity) -> Span | None:
    """Words with no number, or a spelling that the search for figures does not know."""
    source = trace.source
    places = [span for span in source.names.find_whole(quantity.text) if trace.holds(span)]
    if quantity.value is not None:  # It must not be a piece of a figure, as in "−78 °C".
        figures = [figure[:2] for figure in trace.figures]
        places = [
            span
            for span in places
            if source.text.startswith(quantity.text, span[0])
            and not overlaps(span, figures)
            and not re.search(r"[-−–—,./\d]$", source.text[max(0, span[0] - 1) : span[0]])
            and quantity.unit != "pH"
        ]
    return min(places, key=trace.distance, default=None)


def _carried_over(trace: Trace, quantity: Quantity) -> Span | None:
    """The last temperature of an earlier sentence holds while no word changes it."""
    source, (start, end) = trace.source, trace.bounds
    temperatures = [f for f in source.figures_in(0, end) if f.measure.unit == "degC"]
    if not temperatures or not _is_same(last := temperatures[-1], quantity) or last.end > start:
        return None
    after = source.sentences[source.sentence_at(last.start)][1]
    changed = CHANGES_TEMPERATURE.search(source.text, after, end) or source.is_analysis(last.start)
    return None if changed else last[:2]

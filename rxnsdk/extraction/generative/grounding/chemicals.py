"""Trace a chemical: its name, and each amount to that very name."""

from dataclasses import replace

from rxnsdk.extraction.generative.grounding import ownership
from rxnsdk.extraction.generative.grounding.figures import AMOUNT_UNITS, Figure
from rxnsdk.extraction.generative.grounding.names import Pieces, rest_of_name
from rxnsdk.extraction.generative.grounding.quantities import accept, matching, trace_quantity
from rxnsdk.extraction.generative.grounding.source import hull, tidy
from rxnsdk.extraction.generative.grounding.trace import Trace
from rxnsdk_actions import Addition, Chemical, NonStep, Quantity, Yield
from rxnsdk_actions.materials import UNKNOWN
from rxnsdk_actions.values import Span

_MOST_PLACES = 12


def trace_chemical(trace: Trace, chemical: Chemical) -> Chemical:
    """Of the places that name it, the one that bears out the most."""
    chemical = chemical.model_copy(update={"smiles": None})
    everywhere = trace.source.names.find(tidy(chemical.name))
    places = [pieces for pieces in everywhere if trace.holds(hull(pieces))]
    if not places and isinstance(trace.action, Yield):  # A heading may name the product.
        places = [pieces for pieces in everywhere if trace.source.is_heading(pieces[0][0])]
    if not places:
        amounts = tuple(trace_quantity(trace, amount) for amount in chemical.quantities)
        unnamed = chemical.model_copy(update={"quantities": amounts, "span": None})
        if chemical.name == UNKNOWN:
            return unnamed.model_copy(update={"origin": "derived"})
        where = "this step's sentence" if everywhere else "the text"
        return trace.refuse(unnamed, f"{chemical.name!r} is not in {where}")

    def merit(pieces: Pieces) -> tuple[int, bool, int, int]:
        trial = replace(trace, names=[*trace.names], values=[*trace.values], faults=[])
        _at(trial, chemical, pieces)
        span = hull(pieces)
        return len(trial.faults), trace.is_taken(span), len(pieces), trace.distance(span)

    places.sort(key=lambda pieces: trace.is_taken(hull(pieces)))
    return _at(trace, chemical, min(places[:_MOST_PLACES], key=merit) if places[1:] else places[0])


def _at(trace: Trace, chemical: Chemical, pieces: Pieces) -> Chemical:
    source, span = trace.source, hull(pieces)
    fault = _fault_of_name(trace, chemical, pieces)
    trace.names += [piece for piece in pieces if trace.holds(piece)]
    trace.found += trace.holds(span)
    amounts = tuple(_trace_amount(trace, a, chemical.name, pieces) for a in chemical.quantities)
    name = tidy(chemical.name)
    if len(pieces) == 1 and name not in source.text[max(0, span[0] - 3) : span[1] + 3]:
        name = source.words(span)  # The match ignores case, and CO is not Co.
    traced = chemical.replace(
        name=name, quantities=amounts, origin="stated", span=source.given_span(span)
    )
    return trace.refuse(traced, fault) if fault else traced


def _fault_of_name(trace: Trace, chemical: Chemical, pieces: Pieces) -> str | None:
    if isinstance(trace.action, NonStep):
        return None
    source, span = trace.source, hull(pieces)
    if isinstance(trace.action, Yield):
        is_used = trace.is_taken(span, Addition) or ownership.is_object_of_step(source, span)
        return f"the text uses {chemical.name!r}, and does not yield it" if is_used else None
    if rest := next(rest_of_name(source.text, span), None):
        return f"{chemical.name!r} is only part of {source.words(hull([span, rest]))!r}"
    if not chemical.quantities and all(trace.is_taken(p, type(trace.action)) for p in pieces):
        return f"{chemical.name!r} is used more often than the text names it"
    if rival := ownership.rival_step(source, trace.action, span, chemical=True):
        return f"the text gives {chemical.name!r} to another step, {source.words(rival)!r}"
    return None


def _trace_amount(trace: Trace, amount: Quantity, name: str, pieces: Pieces) -> Quantity:
    figures = matching(trace, amount)
    if not figures or amount.unit not in AMOUNT_UNITS or isinstance(trace.action, NonStep):
        return trace_quantity(trace, amount)
    shared = [figure for figure in figures if ownership.is_shared(trace.source, figure)]
    own = [figure for figure in figures if _is_its_own(trace, figure, pieces)]
    free = [figure for figure in own if not trace.is_taken(figure[:2], type(trace.action))]
    inside = [figure for figure in own if _lies_in(figure, pieces)]
    if usable := free or inside or shared:
        return accept(trace, amount, min(usable, key=lambda figure: trace.distance(figure[:2])))
    if own:
        return trace.refuse(amount, f"{amount.text!r} is used more often than the text gives it")
    return trace.refuse(amount, f"the text has {amount.text!r}, but not as the amount of {name!r}")


def _is_its_own(trace: Trace, figure: Figure, pieces: Pieces) -> bool:
    if isinstance(trace.action, Yield):  # A product's figures stand anywhere after the last step.
        steps = trace.source.steps(trace.sentence)
        if all(step.start < figure.start for step in steps) and not trace.is_taken(figure[:2]):
            return True
    names: list[Span] = [hull(pieces), *pieces]
    return any(ownership.stands_with(trace.source, figure, name) for name in names)


def _lies_in(figure: Figure, pieces: Pieces) -> bool:
    return any(start <= figure.start < end for start, end in pieces)

"""Trace every field of an action, built in or a user's own, by the type of its value."""

import re
from collections.abc import Collection
from enum import Enum
from math import isclose
from typing import Any, Literal, get_origin

from pydantic import BaseModel

from rxnsdk.extraction.generative.grounding import ownership
from rxnsdk.extraction.generative.grounding.chemicals import trace_chemical
from rxnsdk.extraction.generative.grounding.conventions import FLAG_CUES, KEPT_AGAINST, LAYER_CUES
from rxnsdk.extraction.generative.grounding.figures import COUNT, Figure
from rxnsdk.extraction.generative.grounding.quantities import reread, trace_gas, trace_quantity
from rxnsdk.extraction.generative.grounding.source import hull, tidy
from rxnsdk.extraction.generative.grounding.trace import Trace
from rxnsdk.extraction.generative.shapes import alternatives, written_fields
from rxnsdk_actions import Action, Add, Chemical, Mixture, NonStep, Quantity
from rxnsdk_actions.materials import UNKNOWN
from rxnsdk_actions.numerals import IN_DIGITS, IN_WORDS, number_from

_NUMBER = re.compile(rf"(?<![\w.])(?P<sign>[-−](?=\d))?(?P<number>{IN_DIGITS}|{IN_WORDS})")


def trace_action(trace: Trace, labels: Collection[str]) -> Action:
    """The action with its values in the text's words. `labels` are the mixtures made so far."""
    action = trace.action
    traced: Action = _trace_fields(trace, action, labels)
    if action.on is not None and action.on not in labels:
        trace.faults.append(f"no earlier step made {action.on!r}")
    _trace_verb(trace)
    return traced


def _trace_fields(trace: Trace, model: Any, labels: Collection[str]) -> Any:
    changes: dict[str, Any] = {}
    made = model.makes() if isinstance(model, Action) else ()
    for name, field in written_fields(type(model)).items():
        value = getattr(model, name)
        if name not in model.model_fields_set:
            if isinstance(value, Chemical | Quantity):  # A default of the user's class.
                changes[name] = value.model_copy(update={"origin": "assumed"})
        elif _is_unknown(value) and field.default is None:
            changes[name] = None
        elif isinstance(value, str) and (name == "on" or value in made):
            continue
        elif any(get_origin(member) is Literal for member in alternatives(field.annotation)):
            _trace_choice(trace, name, value)
        elif isinstance(value, BaseModel) or repr(value) != repr(field.default):
            changes[name] = _trace_value(trace, name, value, labels)
    return model.model_copy(update=changes)


def _is_unknown(value: object) -> bool:
    """The notation's word for a value that the text omits."""
    return isinstance(value, str | Chemical | Quantity) and str(value).lower() == UNKNOWN


def _trace_value(trace: Trace, name: str, value: Any, labels: Collection[str]) -> Any:
    match value:
        case Chemical():
            amounts = tuple(map(reread, value.quantities))
            return trace_chemical(trace, value.model_copy(update={"quantities": amounts}))
        case Quantity():
            return trace_quantity(trace, reread(value))
        case Mixture():
            if value.label not in labels:
                trace.faults.append(f"no earlier step made {value.label!r}")
            amounts = tuple(trace_quantity(trace, reread(q)) for q in value.quantities)
            return value.model_copy(update={"quantities": amounts, "span": None})
        case BaseModel():
            return _trace_fields(trace, value, labels)
        case tuple() | list() | set() | frozenset():
            return type(value)(_trace_value(trace, name, item, labels) for item in value)
        case dict():
            return {key: _trace_value(trace, name, item, labels) for key, item in value.items()}
        case bool():
            if value and name in FLAG_CUES:
                _trace_flag(trace, name)
        case Enum():
            pass
        case int() if name in ("repetitions", "portions"):
            _trace_count(trace, name, value)
        case int() | float():
            _trace_number(trace, name, value)
        case str() if name == "atmosphere":
            trace_gas(trace, value)
        case str():
            _trace_words(trace, value)
    return value


def _trace_flag(trace: Trace, name: str) -> None:
    # A vessel that was sealed in an earlier sentence still is.
    start = 0 if name == "sealed" else trace.bounds[0]
    if not FLAG_CUES[name].search(trace.source.text, start, trace.bounds[1]):
        trace.faults.append(f"nothing in the text says {name}=True")


def _trace_choice(trace: Trace, name: str, value: object) -> None:
    words = trace.source.sentence_text(trace.sentence)
    if name == "layer" and value in LAYER_CUES:
        if LAYER_CUES[str(value)].search(words):
            trace.found += 0.5
        else:
            trace.faults.append(f"the sentence names no {value} layer")
    elif name == "keep" and value in KEPT_AGAINST:
        against = [part for part, cue in KEPT_AGAINST.items() if cue.search(words)]
        if against == [value] and len(re.findall(r"filt(?:ered|ration)", words)) < 2:
            trace.faults.append(f"the text keeps the other part, not the {value}")
    elif isinstance(value, int | float) and not isinstance(value, bool):
        _trace_number(trace, name, value)


def _trace_count(trace: Trace, name: str, count: int) -> None:
    source = trace.source

    def is_its_own(figure: Figure) -> bool:
        if not trace.names or any(ownership.stands_with(source, figure, n) for n in trace.names):
            return True
        if source.names.in_brackets(figure.start):
            return ownership.is_shared(source, figure)
        return not ownership.rival_step(source, trace.action, figure[:2], chemical=False)

    counts = [f[:2] for f in trace.figures if f.measure == (count, None, COUNT) and is_its_own(f)]
    if counts:
        trace.values.append(min(counts, key=trace.distance))
        trace.found += 1
    else:
        trace.faults.append(f"the text does not give this step {name}={count}")


def _trace_number(trace: Trace, name: str, number: float) -> None:
    for match in _NUMBER.finditer(trace.source.text, *trace.bounds):
        written = number_from(match["number"])
        if written is not None and isclose(-written if match["sign"] else written, number):
            trace.values.append(match.span())
            trace.found += 1
            return
    trace.faults.append(f"{name}={number} is not in this step's sentence")


def _trace_words(trace: Trace, words: str) -> None:
    """Free text may be put in another order, but may hold no word or number of its own."""
    source = trace.source
    if places := [hull(p) for p in source.names.find(tidy(words)) if trace.holds(hull(p))]:
        trace.values.append(min(places, key=trace.distance))
        trace.found += 1
        return
    sentence = source.sentence_text(trace.sentence).casefold()
    for word in re.findall(r"\d+(?:\.\d+)?|[^\W\d_]{3,}", tidy(words).casefold()):
        sought = rf"(?<![\d.]){re.escape(word)}(?!\.?\d)" if word[0].isdigit() else word[:6]
        if word not in ("the", "and", "was", "until") and not re.search(sought, sentence):
            trace.faults.append(f"{words!r} is not in this step's sentence")
            return


def _trace_verb(trace: Trace) -> None:
    """An action that has no name or figure to show must have a verb of its own."""
    action = trace.action
    verbs = [verb for verb in trace.source.verbs[trace.sentence] if verb.announces(action)]
    twins = [each.verb for each in trace.earlier if type(each.action) is type(action)]
    unused = [verb for verb in verbs if verb[:2] not in twins]
    has_values = bool(trace.names or trace.values)
    if usable := verbs if has_values else unused:
        taken = [each.verb for each in trace.earlier]
        verb = min(
            usable,
            key=lambda v: (not v.is_step, trace.distance(v[:2]), v[:2] in taken, v.start),
        )
        trace.verb = verb[:2]
        trace.found += 1 if verb.is_step else 0.6
    elif not (has_values or trace.faults or isinstance(action, NonStep) or _adds_mixture(action)):
        trace.faults.append(
            "the text has fewer such steps" if verbs else "no words of the text announce this step"
        )


def _adds_mixture(action: Action) -> bool:
    """A starting solution is charged with no verb: "a solution of A in B was cooled"."""
    return isinstance(action, Add) and isinstance(action.material, Mixture)

"""A user's own action classes: found by their cues, and filled in by their fields' types."""

import re
from collections.abc import Iterator
from typing import Any, get_args, get_origin

from pydantic import ValidationError

from rxnsdk.errors import explain
from rxnsdk.extraction.offline.charging import manner_of, new_lots
from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.mentions import slot_of
from rxnsdk.extraction.offline.quenching import acidity_in
from rxnsdk.extraction.offline.reading import Doubt, Draft, Reading
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.verbs import Cue, Lexicon, trigger_of
from rxnsdk_actions import (
    Acidity,
    Action,
    Chemical,
    Duration,
    InvalidAction,
    Pressure,
    Quantity,
    Temperature,
    Vessel,
    Volume,
)

# "4000 × g" is a force, and would otherwise be read as a count and a mass.
_FORCE = re.compile(r"\d[\d,.]{0,8} ?(?:[x×] ?g|rcf)\b|(?<=at )\d[\d,]{2,8} ?g\b")


def own_class_meant(clause: Clause, lexicon: Lexicon) -> type[Action] | None:
    """The class whose longer cue, such as "dried in a centrifuge", the whole clause matches."""
    cues = [cue for cue in lexicon.refinements.get(clause.verb.lemma, ()) if _matches(cue, clause)]
    return max(cues, key=lambda cue: len(cue.parts)).action if cues else None


def _matches(cue: Cue, clause: Clause) -> bool:
    said = {word for token in clause.tokens for word in token.word.split()}
    said |= {part for thing in clause.all_things for part in thing.parts}
    said |= {word for t in clause.tokens if t.figure for word in t.figure.value.lower().split()}
    said |= {f"[{slot}]" for token in clause.tokens if (slot := slot_of(token))}
    skipped = {*trigger_of(cue.parts).split(), "a", "an", "the", "was", "were", "is", "are"}
    return all(part in said or part in skipped for part in cue.parts)


def read_own(reading: Reading, clause: Clause) -> None:
    assert clause.verb.action
    fill(reading, reading.add(clause.verb.action, clause))


def fill(reading: Reading, draft: Draft) -> None:
    """Give each empty field the clause's first value of its type. A bad fit is not passed off."""
    kind, clause = draft.kind, draft.clause
    draft.fields = {
        name: value for name, value in draft.fields.items() if name in kind.model_fields
    }
    for name, field in kind.model_fields.items():
        is_open = name not in draft.fields and name not in Action.model_fields
        if clause and is_open and (value := _value_for(reading, clause, name, field.annotation)):
            draft.fields[name] = value
    try:
        kind(**draft.fields)
    except ValidationError as error:
        reason = f"this reads as {kind.__name__}, which it does not fit ({explain(error)})."
        reading.doubts.append(Doubt(draft.span, reason, "warning"))
        draft.kind, draft.fields = InvalidAction, {"words": reading.values.words(*draft.span)}


def _value_for(reading: Reading, clause: Clause, name: str, annotation: Any) -> Any:
    values, types = reading.values, set(_types_in(annotation))
    if Duration in types:
        return values.duration(clause)
    if Temperature in types:
        return reading.temperature_in(clause)
    if Pressure in types:
        return values.pressure(clause)
    if Acidity in types:
        return acidity_in(reading, clause)
    if Vessel in types:
        return values.vessel(clause)
    if Chemical in types:
        named = _materials(reading, clause)
        many = tuple in types or list in types
        return [*map(values.chemical, named)] if many else named and values.chemical(named[0])
    if Volume in types or Quantity in types:
        return _figure(reading, clause, volume=Volume in types)
    if name == "repetitions":
        return next((int(t.figure.value) for t in clause.conditions("count") if t.figure), None)
    return manner_of(reading, clause).get(name) if name in _MANNERS else None


_MANNERS = ("dropwise", "portions", "atmosphere", "until")


def _types_in(annotation: Any) -> Iterator[type]:
    if isinstance(outer := get_origin(annotation) or annotation, type):
        yield outer
    for inner in get_args(annotation):
        yield from _types_in(inner)


def _materials(reading: Reading, clause: Clause) -> list[Thing]:
    lots = new_lots([lot for argument in clause.arguments for lot in argument.lots])
    return [thing for lot in lots for thing in lot.things if reading.is_unused(thing)]


def _figure(reading: Reading, clause: Clause, *, volume: bool) -> Quantity | None:
    values = reading.values
    force = None if volume else _FORCE.search(values.text, *clause.span)
    if force and force.start() not in values.taken:
        values.taken.add(force.start())
        return Quantity(force[0], value=None, unit=None, span=values.span(*force.span()))
    for token in clause.tokens:
        figure = token.figure
        is_free = figure and token.role in ("setting", "amount", "strength")
        if figure and is_free and figure.start not in values.taken:
            if not volume or figure.sense == "mL":
                return values.quantity(figure)
    return None

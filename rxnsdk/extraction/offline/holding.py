"""Clauses that hold the mixture under some conditions: stirring, heating, cooling, waiting."""

import re
from dataclasses import replace
from typing import Any

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.charging import charge, manner_of, new_lots
from rxnsdk.extraction.offline.clauses import Clause, conditions_in
from rxnsdk.extraction.offline.figures import GAS
from rxnsdk.extraction.offline.reading import Draft, Reading
from rxnsdk.extraction.offline.tokens import Token
from rxnsdk.extraction.offline.values import gas_in
from rxnsdk_actions import (
    Conditioning,
    Degas,
    InvalidAction,
    Microwave,
    Reflux,
    SetTemperature,
    Sonicate,
    Stir,
    Temperature,
    Wait,
)

_COOLING = words.word_set("cooled recooled re-cooled chilled")
_HEATING = words.word_set("heated reheated warmed rewarmed")
_KEEPING = words.word_set("kept maintained held continued")
_GAS = re.compile(rf"(?<![\w-]){GAS}")
_LIGHT = re.compile(r"(?i:lamp|\blight|\bUV\b|\bLEDs?\b|\d ?nm\b|photo|pyrex|\bbulb)")


def read_holding(reading: Reading, clause: Clause) -> None:
    text = reading.values.text
    if clause.verb.lemma.startswith("irradiat") and _LIGHT.search(text, *clause.span):
        reading.add(InvalidAction, clause, words=reading.values.words(*clause.span))
        return
    media = new_lots(clause.lots("with", "in", "presence", "over", "into", "using"))
    for lot in media:
        lot.solutes = [thing for thing in lot.solutes if not thing.is_gas]
    charge(reading, clause, media, plain=True)
    if (
        clause.verb.lemma == "stirred"
        and new_lots(clause.lots("into"))
        and not clause.conditions("duration")
    ):
        return
    for stage in _stages(clause):
        _read_stage(reading, stage)


def _stages(clause: Clause) -> list[Clause]:
    """One verb may hold several stages: "stirred for 1 h at 0 °C and then for 2 h at 20 °C"."""
    groups: list[list[Token]] = [[]]
    for token in clause.after:
        if token.role == "link" and groups[-1]:
            groups.append([])
        groups[-1].append(token)
    stages: list[list[Token]] = []
    for group in groups:
        repeats = stages and any(
            _stated(group, role) and _stated(stages[-1], role)
            for role in ("duration", "temperature")
        )
        if repeats or not stages:
            stages.append(group)
        else:
            stages[-1] += group
    if len(stages) == 1:
        return [clause]
    later = [replace(clause, before=[], after=stage) for stage in stages[1:]]
    return [replace(clause, after=stages[0]), *later]


def _stated(tokens: list[Token], role: str) -> bool:
    found = conditions_in(tokens, role)
    refluxes = role == "temperature" and any(token.word == "reflux" for token in tokens)
    return refluxes or any(token.word not in ("ice", "dry ice", "bath") for token in found)


def _read_stage(reading: Reading, clause: Clause) -> None:
    lemma, values = clause.verb.lemma, reading.values
    named_gas = _GAS.search(values.text, clause.head.end, clause.span[1])
    fields: dict[str, Any] = {
        "duration": values.duration(clause),
        "temperature": _temperature(reading, clause),
        "atmosphere": gas_in(clause) or (named_gas and named_gas[0]),
        "pressure": values.pressure(clause),
        "sealed": reading.sealed or any("sealed" in t.parts for t in clause.all_things),
        "until": clause.until,
        "vessel": values.vessel(clause),
    }
    if lemma.startswith("hydrogen"):
        fields["atmosphere"] = fields["atmosphere"] or "hydrogen"
    kind = _kind_of(clause, fields)
    if kind is None:
        return
    if lemma in _COOLING and kind is SetTemperature and not fields["temperature"]:
        if reading.heated or not reading.has_steps:
            fields["temperature"] = values.room_temperature(clause.head)
    if kind is Reflux:
        fields["dean_stark"] = clause.has("dean-stark")
    elif kind is Microwave:
        fields["power"] = values.setting(clause, "W")
    elif kind is Stir:
        fields["speed"] = values.setting(clause, "rpm")
    reading.heated = reading.heated or kind in (Reflux, Microwave) or lemma in _HEATING
    _merge(reading, reading.add(kind, clause, **fields))


def _temperature(reading: Reading, clause: Clause) -> Temperature | None:
    if clause.verb.lemma == words.SWITCHED_OFF:
        return reading.values.room_temperature(clause.head)
    if clause.verb.lemma == "ice-cooled":
        span = reading.values.span(clause.head.start, clause.head.end)
        return reading.temperature_in(clause) or Temperature("0 °C", origin="derived", span=span)
    # "Warmed from 0 °C to 20 °C" ends at the second.
    aims = [t for t in clause.after if t.role == "temperature" and clause.word_before(t) == "to"]
    if aims and aims[-1].word not in ("ice", "dry ice"):
        return reading.values.temperature(aims[-1], reading.temperature)
    return reading.temperature_in(clause)


def _kind_of(clause: Clause, fields: dict[str, Any]) -> type[Conditioning] | None:
    kind, lemma = clause.verb.action, clause.verb.lemma
    timed = fields["duration"] is not None
    if clause.has("microwave") or kind is Microwave:
        return Microwave
    if clause.has("reflux") or kind is Reflux:
        return Reflux
    if kind is SetTemperature:
        if timed:
            return Stir
        observed = (
            lemma in ("rose", "increased") and not clause.is_passive and clause.verb.form == "past"
        )
        known = fields["temperature"] or lemma in _COOLING | _HEATING
        return SetTemperature if known and not observed else None
    if kind is Wait:
        if clause.has("stirring"):
            return Stir
        leads_on = clause.following and clause.following.lead_in == "to"
        unplanned = clause.lead_in in ("on", "upon") or (leads_on and lemma == "left")
        return Wait if timed or not unplanned else None
    if lemma in _KEEPING and not timed and not fields["until"]:
        return SetTemperature if fields["temperature"] else None
    return Sonicate if kind is Sonicate else Stir


def _merge(reading: Reading, new: Draft) -> None:
    """ "Warmed to 40 °C and stirred for 2 h" is one step."""
    if len(reading.drafts) < 2 or not _continues(reading.drafts[-2], new):
        return
    old = reading.drafts[-2]
    if old.kind not in (Reflux, Microwave) and new.kind not in (SetTemperature, Wait):
        old.kind = new.kind
    elif old.kind is SetTemperature and new.kind is Wait:
        old.kind = Wait if new.clause and new.clause.verb.lemma != "left" else Stir
    old.span = (min(old.span[0], new.span[0]), max(old.span[1], new.span[1]))
    merged = new.fields | old.fields
    old.fields = {name: value for name, value in merged.items() if name in old.kind.model_fields}
    reading.drafts.pop()


def _continues(old: Draft, new: Draft) -> bool:
    if old.kind not in (SetTemperature, Stir, Reflux, Microwave) or new.kind is Sonicate:
        return False
    if "duration" in old.fields or "until" in old.fields:
        return False
    if new.clause and new.clause.verb.lemma == "after":
        return False
    before, after = old.fields.get("temperature"), new.fields.get("temperature")
    if before and before.origin == "derived" and before.value is None:
        return False
    if before and after and after.text not in (before.text, "same temperature"):
        return False
    if new.kind is SetTemperature:
        return not before and old.kind in (Stir, SetTemperature)
    return not ((new.kind is Reflux and before) or (old.kind is Reflux and after))


def read_degassing(reading: Reading, clause: Clause) -> None:
    text = reading.values.text
    named = _GAS.search(text, *clause.span)
    gases = [
        lot
        for lot in new_lots(clause.subject + clause.lots("", "with"))
        if _reacts(lot.things[0].name)
    ]
    if gases and clause.verb.lemma in ("bubbled", "sparged"):
        charge(reading, clause, new_lots(clause.lots("through", "into", "in", "to")))
        charge(reading, clause, gases, **manner_of(reading, clause))
        return
    charge(reading, clause, [lot for lot in clause.lots("through", "into") if lot.carrier])
    fields = {
        "atmosphere": named[0] if named else None,
        "duration": reading.values.duration(clause),
        "temperature": reading.temperature_in(clause),
    }
    if reading.last_is(Degas) and not (
        fields["duration"] and "duration" in reading.drafts[-1].fields
    ):
        last = reading.drafts[-1]
        last.fields |= {name: value for name, value in fields.items() if value}
        last.span = (last.span[0], max(last.span[1], clause.span[1]))
    else:
        reading.add(Degas, clause, **fields)


def _reacts(gas: str) -> bool:
    return not re.search(r"(?i:nitrogen|argon|helium|inert)|\b(?:N2|Ar)\b", gas)

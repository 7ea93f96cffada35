"""Clauses that hold the mixture under some conditions: stirring, heating, cooling, waiting."""

import re
from typing import Any

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.charging import charge
from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.figures import GAS
from rxnsdk.extraction.offline.reading import Draft, Reading
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.values import gas_in
from rxnsdk_actions import (
    Conditioning,
    Degas,
    Microwave,
    Reflux,
    SetTemperature,
    Sonicate,
    Stir,
    Wait,
)

_COOLING = words.word_set("cooled recooled re-cooled chilled")
_HEATING = words.word_set("heated reheated warmed rewarmed")
_GAS = re.compile(GAS)


def read_holding(reading: Reading, clause: Clause) -> None:
    lemma, values = clause.verb.lemma, reading.values
    charge(reading, clause, clause.lots("with", "in", "presence", "over"), plain=True)
    fields: dict[str, Any] = {
        "duration": values.duration(clause),
        "temperature": reading.temperature_in(clause),
        "atmosphere": gas_in(clause) or ("hydrogen" if lemma.startswith("hydrogen") else None),
        "pressure": values.pressure(clause),
        "sealed": any("sealed" in t.parts for t in clause.tokens if isinstance(t, Thing)),
        "until": clause.until,
        "vessel": values.vessel(clause),
    }
    kind = _kind_of(clause, fields)
    if kind is None:
        return
    if lemma in _COOLING and not fields["temperature"] and kind is SetTemperature:
        fields["temperature"] = values.room_temperature(clause.head)
    if kind is Reflux:
        fields["dean_stark"] = clause.has("dean-stark")
    elif kind is Microwave:
        fields["power"] = values.setting(clause, "W")
    elif kind is Stir:
        fields["speed"] = values.setting(clause, "rpm")
    _merge(reading, reading.add(kind, clause, **fields))


def _kind_of(clause: Clause, fields: dict[str, Any]) -> type[Conditioning] | None:
    kind = clause.verb.action
    if clause.has("microwave"):
        return Microwave
    if clause.has("reflux") or kind is Reflux:
        return Reflux
    if kind is SetTemperature:
        if fields["duration"] or clause.has("stirring"):
            return Stir
        known = fields["temperature"] or clause.verb.lemma in _COOLING | _HEATING
        return SetTemperature if known else None
    if kind is Wait:
        following = clause.following
        leads_on = following and following.verb.form == "base" and following.has("to")
        return None if leads_on and not fields["duration"] else Wait
    if clause.verb.lemma in ("kept", "maintained", "held") and not fields["duration"]:
        return SetTemperature if fields["temperature"] else None
    return kind if kind in (Microwave, Sonicate) else Stir


def _merge(reading: Reading, new: Draft) -> None:
    """ "Warmed to 40 °C and stirred for 2 h" is one step."""
    if len(reading.drafts) < 2:
        return
    old = reading.drafts[-2]
    if old.kind not in (SetTemperature, Stir, Reflux, Microwave) or "duration" in old.fields:
        return
    before, after = old.fields.get("temperature"), new.fields.get("temperature")
    if before and after and after.text not in (before.text, "same temperature"):
        return
    if new.kind is SetTemperature and (old.kind is not Stir or before):
        return
    if new.kind is Reflux and before:
        return
    if old.kind in (Reflux, Microwave) and after:
        return
    kind = old.kind if old.kind in (Reflux, Microwave) or new.kind is SetTemperature else new.kind
    merged = new.fields | old.fields
    old.kind, old.span = kind, (min(old.span[0], new.span[0]), max(old.span[1], new.span[1]))
    old.fields = {name: value for name, value in merged.items() if name in kind.model_fields}
    reading.drafts.pop()


def read_degassing(reading: Reading, clause: Clause) -> None:
    named = _GAS.search(reading.values.text, *clause.span)
    fields = {
        "atmosphere": named[0] if named else None,
        "duration": reading.values.duration(clause),
        "temperature": reading.temperature_in(clause),
    }
    if reading.last_is(Degas):
        reading.drafts[-1].fields |= {name: value for name, value in fields.items() if value}
    else:
        reading.add(Degas, clause, **fields)

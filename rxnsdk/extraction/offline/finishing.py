"""Clauses that dry, concentrate and purify the product."""

import re

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.charging import charge, new_lots
from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.reading import Reading
from rxnsdk.extraction.offline.values import gas_in
from rxnsdk_actions import (
    Chemical,
    Concentrate,
    DrySolid,
    DrySolution,
    Filter,
    Purify,
    Recrystallize,
    SetTemperature,
    Triturate,
)

_DESICCANT = re.compile(words.DESICCANTS)
_SORBENT = re.compile(r"(?i:silica|sio2|alumina|al2o3|c-?18|florisil|sephadex|resin)")
_METHOD = re.compile(r"(?i:chromatogra|hplc|tlc|mplc|sfc|distil|subli|column)")


def read_drying(reading: Reading, clause: Clause) -> None:
    values, topic = reading.values, clause.topic
    agents = [t for t in clause.things("over", "with", "on", "using", "by") if t.sort == "chemical"]
    desiccant = values.chemical(agents[0]) if agents else _bracketed_desiccant(reading, clause)
    vacuum = bool(clause.conditions("vacuum") or clause.conditions("pressure"))
    vacuum = vacuum or "vacuum" in clause.verb.lemma
    in_air = clause.verb.lemma.startswith("air") or clause.has("air")
    if desiccant and _DESICCANT.search(desiccant.name):
        is_solid = False
    else:
        is_solid = vacuum or in_air or clause.verb.action is DrySolid
        is_solid = is_solid or bool(clause.conditions("temperature"))
        is_solid = is_solid or bool(topic and topic.sort in ("solid", "residue"))
        is_solid = is_solid or reading.in_hand in ("solid", "residue")
    if not is_solid:
        reading.add(DrySolution, clause, desiccant=desiccant, duration=values.duration(clause))
        return
    reading.add(
        DrySolid,
        clause,
        duration=values.duration(clause),
        temperature=reading.temperature_in(clause),
        atmosphere="vacuum" if vacuum else "air" if in_air else gas_in(clause),
        pressure=values.pressure(clause),
        desiccant=desiccant,
    )


def _bracketed_desiccant(reading: Reading, clause: Clause) -> Chemical | None:
    """As in "dried (MgSO4)"."""
    for token in clause.after[:1]:
        if token.aside and _DESICCANT.search(token.word):
            name = reading.values.words(token.start + 1, token.end - 1).split(",")[0]
            return Chemical(
                name.removeprefix("over "),
                quantities=tuple(map(reading.values.quantity, token.aside.quantities)),
                span=reading.values.span(token.start, token.end),
            )
    return None


def read_concentration(reading: Reading, clause: Clause) -> None:
    values, topic, lemma = reading.values, clause.topic, clause.verb.lemma
    if clause.by_means_of(Filter, Purify):
        return
    if lemma in ("removed", "removal") and topic:
        if topic.sort == "bath" or clause.has("ice", "dry ice", "bath"):
            reading.add(SetTemperature, clause, temperature=values.room_temperature(clause.head))
            return
        if topic.sort in ("layer", "apparatus", "vessel"):
            return
    charge(reading, clause, new_lots(clause.lots("with", "from")), plain=True)
    if reading.last_is(Concentrate) and clause.is_means:
        return
    reading.add(
        Concentrate,
        clause,
        temperature=reading.temperature_in(clause),
        pressure=values.pressure(clause),
        to_volume=values.volume([t.figure for t in clause.after if t.figure]),
    )
    reading.in_hand = "residue"


def read_purification(reading: Reading, clause: Clause) -> None:
    values, topic = reading.values, clause.topic
    if clause.by_means_of(Recrystallize, Triturate):
        return
    if clause.verb.lemma.startswith("distil") and topic and topic.sort == "solvent":
        read_concentration(reading, clause)
        return
    things = clause.all_things
    sorbent = next((t for t in things if _SORBENT.search(t.name)), None)
    eluents = [t for t in clause.things("with", "using") if t.sort == "chemical"]
    eluents = [thing for thing in eluents if thing is not sorbent]
    method = next((t for t in clause.tokens if _METHOD.search(t.word)), None)
    fields = {
        "method": method and values.words(method.start, method.end),
        "sorbent": sorbent and values.chemical(sorbent),
        "eluent": eluents and values.blend(eluents),
        "temperature": reading.temperature_in(clause),
        "pressure": values.pressure(clause),
    }
    if reading.last_is(Purify):
        last = reading.drafts[-1]
        last.fields = {name: value for name, value in fields.items() if value} | last.fields
        last.span = (last.span[0], max(last.span[1], clause.span[1]))
    else:
        reading.add(Purify, clause, **fields)
    reading.in_hand = "residue"


def read_crystallisation(reading: Reading, clause: Clause) -> None:
    """Recrystallising and triturating."""
    kind = Triturate if clause.verb.action is Triturate else Recrystallize
    solvents = [
        t for lot in new_lots(clause.lots("from", "with", "in", "using")) for t in lot.things
    ]
    if not solvents and clause.verb.lemma.startswith("crystal") and not clause.is_passive:
        return
    reading.add(
        kind,
        clause,
        material=solvents and reading.values.blend(solvents),
        temperature=reading.temperature_in(clause),
        duration=kind is Triturate and reading.values.duration(clause),
    )
    reading.in_hand = "solid"

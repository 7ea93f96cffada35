"""Clauses that dry, concentrate and purify the product."""

import re

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.charging import charge, make_solution, new_lots
from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.filtering import is_waste
from rxnsdk.extraction.offline.reading import Reading
from rxnsdk.extraction.offline.tokens import Token
from rxnsdk.extraction.offline.values import gas_in
from rxnsdk_actions import (
    Chemical,
    Concentrate,
    DrySolid,
    DrySolution,
    Extract,
    Filter,
    Material,
    Purify,
    Recrystallize,
    SetTemperature,
    Triturate,
    Wash,
)

_DESICCANT = re.compile(words.DESICCANTS)
_REMOVING = words.word_set("removed removal eliminated elimination")
_BATH = re.compile(r"(?i:bath|\bcooling\b|\bheat(?:ing)?\b|mantle|\bice\b)(?! to| at| under| in)")
_SORBENT = re.compile(r"(?i:silica|sio2|alumina|al2o3|c-?18|florisil|sephadex|resin)")
_METHOD = re.compile(r"(?i:chromatogra|hplc|tlc|mplc|sfc|distil|subli|column)")


def read_drying(reading: Reading, clause: Clause) -> None:
    values, topic = reading.values, clause.topic
    agents = [t for t in clause.things("over", "with", "on", "using", "by") if t.is_substance]
    agents = agents or [
        t for t in clause.all_things if _DESICCANT.search(t.name) and t.start > clause.head.start
    ]
    desiccant = values.chemical(agents[0]) if agents else _bracketed_desiccant(reading, clause)
    vacuum = bool(clause.conditions("vacuum") or clause.conditions("pressure"))
    vacuum = vacuum or clause.verb.lemma.startswith(("vacuum", "pumped")) or clause.has("vacuum")
    in_air = clause.verb.lemma.startswith("air") or any("air" in t.parts for t in clause.all_things)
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
    values, lemma = reading.values, clause.verb.lemma
    means = clause.following
    if means and clause.by_means_of(Purify) and means.verb.lemma.startswith("distil"):
        means.done = True
    elif clause.by_means_of(Filter, Purify, Extract, Wash):
        return
    if lemma in _REMOVING and not _removes_solvent(reading, clause):
        return
    if (
        lemma == "concentration"
        and (clause.subject or clause.has("was", "is"))
        and not clause.following
    ):
        return
    if lemma not in _REMOVING:
        charge(reading, clause, new_lots(clause.lots("with", "from")), plain=True)
    if reading.last_is(Concentrate) and (clause.is_means or clause.is_purpose):
        reading.drafts.pop()
    reading.add(
        Concentrate,
        clause,
        temperature=reading.temperature_in(clause),
        pressure=values.pressure(clause),
        to_volume=values.volume([t.figure for t in clause.after if t.figure]),
    )
    reading.in_hand = "residue"


def _removes_solvent(reading: Reading, clause: Clause) -> bool:
    """A bath or a desiccant is "removed" too; draft the step that this means."""
    topic = clause.topic
    if _BATH.search(reading.values.text, *clause.span):
        temperature = reading.values.room_temperature(clause.head)
        reading.add(SetTemperature, clause, temperature=temperature)
        return False
    if topic and (topic.sort == "solid" or is_waste(topic)) and not clause.conditions("vacuum"):
        if not reading.last_is(Filter):
            reading.add(Filter, clause, keep="filtrate")
        return any(thing.sort == "solvent" for thing in clause.all_things)
    return not topic or topic.sort not in ("layer", "apparatus", "vessel")


def read_purification(reading: Reading, clause: Clause) -> None:
    values, topic = reading.values, clause.topic
    if clause.by_means_of(Recrystallize, Triturate):
        return
    if (
        clause.verb.lemma.startswith("distil")
        and topic
        and (
            topic.sort == "solvent"
            or topic.names_solvent
            or (clause.following and clause.following.verb.lemma == "removed")
        )
    ):
        read_concentration(reading, clause)
        return
    things = clause.all_things
    sorbent = next((t for t in things if _SORBENT.search(t.name)), None)
    eluents = [t for t in clause.things("with", "using") if t.sort == "chemical"]
    eluents = [thing for thing in eluents if thing is not sorbent]
    method = next((t for t in clause.tokens if _METHOD.search(t.word)), None)
    fields = {
        "method": method and _method_named(reading, clause, method),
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


def _method_named(reading: Reading, clause: Clause, method: Token) -> str:
    """As a noun: "chromatographed" and "column" are both chromatography."""
    if method.role != "verb" and method.word != "column":
        return reading.values.words(method.start, method.end)
    noun = next(
        n
        for n in ("distillation", "sublimation", "chromatography")
        if n[:5] in method.word or n[0] == "c"
    )
    return f"flash {noun}" if clause.has("flash") else noun


def read_crystallisation(reading: Reading, clause: Clause) -> None:
    """Recrystallising and triturating."""
    kind = Triturate if clause.verb.action is Triturate else Recrystallize
    lots = new_lots(clause.lots("from", "with", "in", "using"))
    if not lots and clause.verb.lemma.startswith("crystal") and not clause.is_passive:
        return
    materials: list[Material | None] = []
    for lot in lots:
        things = lot.things
        if len(things) > 1 and all(thing.has_amount for thing in things):
            materials.append(make_solution(reading, clause, things))
        else:
            materials.append(reading.values.blend(things, lot))
    for material in materials or [None]:
        reading.add(
            kind,
            clause,
            material=material,
            temperature=reading.temperature_in(clause),
            duration=kind is Triturate and reading.values.duration(clause),
        )
    reading.in_hand = "solid"

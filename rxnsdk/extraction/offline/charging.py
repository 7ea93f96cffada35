"""Clauses that put materials together: adding, dissolving, quenching, setting the pH."""

import re
from typing import Any

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.arguments import Lot
from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.reading import Reading
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.values import gas_in
from rxnsdk_actions import (
    Add,
    Addition,
    Degas,
    InvalidAction,
    MakeSolution,
    Microwave,
    Mixture,
    SetTemperature,
    Stir,
    Temperature,
)

DISSOLVING = words.word_set(
    """dissolved redissolved re-dissolved suspended resuspended re-suspended slurried dispersed
    taken_up taken reconstituted solubilized solubilised"""
)
_MIXING = words.word_set("combined mixed admixed reacted contacted condensed")
_TRANSFORMING = words.word_set(
    """coupled coupling oxidized oxidised alkylated acylated acetylated methylated nitrated
    nitration brominated chlorinated saponified esterified deprotected deprotection diazotized
    diazotised decolorized decolorised decolourised reduced"""
)
_TREATING = (
    _MIXING
    | _TRANSFORMING
    | words.word_set("diluted dilution treated treatment seeded saturated_with layered")
)
_TEMPERED = words.word_set(
    "cold cooled chilled precooled pre-cooled hot warm heated boiling refluxing"
)
_GOALS = ("to", "into", "in", "onto", "on", "over", "through")
_NUMBER_OF_PORTIONS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10}


def is_new(thing: Thing) -> bool:
    """Whether it enters the procedure here, rather than being in the vessel already."""
    if thing.sort == "chemical":
        return True
    return thing.has_amount and thing.sort in ("residue", "solid", "solvent", "waste", "mixture")


def new_lots(lots: list[Lot], sure: bool = True) -> list[Lot]:
    """The lots that bring in something new. Unless `sure` is off, it must look like a chemical."""
    return [
        lot
        for lot in lots
        if any(is_new(t) and (not sure or t.has_amount or t.is_substance) for t in lot.things)
    ]


def charge(
    reading: Reading,
    clause: Clause,
    lots: list[Lot],
    *,
    plain: bool = False,
    kind: type[Addition] = Add,
    **fields: Any,
) -> None:
    """Add each lot: as one solution where it is one, otherwise piece by piece."""
    as_one = fields.get("dropwise") or fields.get("duration") or fields.get("reverse")
    for lot in lots:
        things = [
            thing
            for thing in lot.things
            if reading.is_unused(thing) and is_new(thing) and not _is_in_hand(reading, thing)
        ]
        if len(things) > 1 and not plain and (lot.is_solution or (lot.carrier and as_one)):
            solution = make_solution(reading, clause, things, lot.carrier)
            reading.add(kind, clause, material=solution, **fields)
        else:
            for thing in things:
                draft = reading.add(kind, clause, material=reading.values.chemical(thing), **fields)
                if thing is things[-1] and (words_only := _tempered(reading, clause, lot.carrier)):
                    draft.fields.setdefault("temperature", words_only)
                if thing.count > 1:
                    reading.doubt(
                        thing, "this is added several times over, and was read once.", "error"
                    )
        if things and reading.in_hand in ("nothing", "solid", "residue"):
            reading.in_hand = "mixture"


def _is_in_hand(reading: Reading, thing: Thing) -> bool:
    """ "The residue (210 mg)" is what the step before left, and is not weighed out anew."""
    return (
        thing.definite
        and thing.sort != "chemical"
        and reading.in_hand != "nothing"
        and (thing.word in ("residue", "mixture", "oil") or "crude" in thing.parts)
    )


def make_solution(
    reading: Reading, clause: Clause, things: list[Thing], carrier: Thing | None = None
) -> Mixture:
    label = reading.new_label()
    reading.add(
        MakeSolution,
        clause,
        materials=tuple(map(reading.values.chemical, things)),
        label=label,
        suspension=carrier and carrier.word in ("suspension", "slurry", "dispersion"),
        temperature=_tempered(reading, clause, carrier),
    )
    span = min(thing.start for thing in things), max(thing.end for thing in things)
    return Mixture(label, span=reading.values.span(*span))


def _tempered(reading: Reading, clause: Clause, carrier: Thing | None) -> Temperature | None:
    """ "A cooled solution" with no figure is still not at room temperature."""
    said = next((word for word in carrier.parts if word in _TEMPERED), None) if carrier else None
    if not (carrier and said) or clause.conditions("temperature"):
        return None
    return Temperature(said, span=reading.values.span(carrier.start, carrier.end))


def manner_of(reading: Reading, clause: Clause) -> dict[str, Any]:
    """How the clause's materials are added."""
    return {
        "dropwise": clause.has("dropwise", "slowly") or clause.verb.lemma in ("dropped", "dripped"),
        "portions": _portions(clause),
        "temperature": reading.temperature_in(clause),
        "atmosphere": gas_in(clause) or _gas_while_cooling(reading),
        "duration": reading.values.duration(clause),
        "until": clause.until,
    }


def _gas_while_cooling(reading: Reading) -> str | None:
    """In "cooled under nitrogen and treated with X" the gas covers the addition too."""
    cooled = reading.last_is(SetTemperature, Degas) and reading.drafts[-1].clause
    return gas_in(cooled) if cooled else None


def _portions(clause: Clause) -> int | bool:
    for token in clause.conditions("manner"):
        if token.word == "portions" and token.figure:
            said = re.search(r"\d+|two|three|four|five|six|ten", token.figure.value)
            return (_NUMBER_OF_PORTIONS.get(said[0]) or int(said[0]) or True) if said else True
    return False


def read_addition(reading: Reading, clause: Clause) -> None:
    lemma = clause.verb.lemma
    manner = manner_of(reading, clause)
    # "Thereto was added X" has no subject, however its first word is spelt.
    own = (
        new_lots(clause.subject) if clause.lots("") and lemma == "added" else clause.subject
    ) + clause.lots("", "of")
    first = len(reading.drafts)
    _attach_loose_amounts(clause, own)
    held = _held_for(clause, manner)
    if lemma in DISSOLVING:
        _dissolve(reading, clause, own, manner)
    elif lemma in _TREATING or (clause.lots("with") and not new_lots(own)):
        _treat(reading, clause, own, manner)
    else:
        _pour(reading, clause, own, manner)
    if held or (
        len(reading.drafts) == first and lemma in ("mixed", "reacted") and not clause.lots("with")
    ):
        reading.add(Microwave if clause.has("microwave") else Stir, clause, **held)
    elif len(reading.drafts) == first and _adds_a_mixture(clause):
        reading.doubt(clause, "this joins two mixtures, and only one was followed.", "error")
    elif len(reading.drafts) == first and lemma in _TRANSFORMING:
        reading.add(InvalidAction, clause, words=reading.values.words(*clause.span))
    if vessel := reading.values.vessel(clause):
        for draft in [d for d in reading.drafts[first:] if d.kind is Add][:1]:
            draft.fields["vessel"] = vessel


def _adds_a_mixture(clause: Clause) -> bool:
    def has_mixture(things: list[Thing]) -> bool:
        return any(thing.sort == "mixture" for thing in things)

    added = [thing for lot in clause.subject for thing in lot.things] + clause.things("")
    return (
        clause.verb.lemma == "added"
        and has_mixture(added)
        and has_mixture(clause.things("to", "into"))
    )


def _held_for(clause: Clause, manner: dict[str, Any]) -> dict[str, Any]:
    """In "treated with X for 2 h at 50 °C" the conditions are of what follows the addition."""
    times = clause.conditions("duration")
    holds = clause.verb.lemma in _TREATING | DISSOLVING and not manner["dropwise"]
    if not (times and holds) or clause.word_before(times[0]) in (
        "over",
        "of",
        "during",
        "within",
        "in",
    ):
        return {}
    held = {name: manner.pop(name) for name in ("duration", "temperature", "atmosphere")}
    gases = [thing for thing in clause.all_things if thing.is_gas]
    return held | ({"atmosphere": gases[0].name.removesuffix(" gas")} if gases else {})


def _attach_loose_amounts(clause: Clause, own: list[Lot]) -> None:
    """In "water was added (5 mL)" the amount has strayed from the only material."""
    things = [thing for lot in own for thing in lot.things if thing.sort == "chemical"]
    loose = [t for t in clause.after if t.aside and t.aside.has_amount]
    if len(things) == len(loose) == 1 and not things[0].has_amount:
        things[0].take_aside(loose[0])


def _dissolve(reading: Reading, clause: Clause, own: list[Lot], manner: dict[str, Any]) -> None:
    solvents = new_lots(clause.lots("in", "into", "with", "to", "using"))
    dosed = [lot for lot in own if solvents or any(thing.has_amount for thing in lot.things)]
    fronted = any(a.fronted and new_lots(a.lots) for a in clause.arguments)
    if fronted and not clause.subject and clause.verb.form == "past":
        solvents, dosed = dosed, solvents  # "In B was dissolved A" charges B first.
    unheated: dict[str, Any] = manner | {"temperature": None}
    charge(reading, clause, new_lots(dosed, sure=False), plain=True, **unheated)
    for lot in solvents:
        charge(reading, clause, [lot], plain=not (lot.carrier and lot.is_solution), **manner)


def _treat(reading: Reading, clause: Clause, own: list[Lot], manner: dict[str, Any]) -> None:
    reagents = new_lots(clause.lots("with", "using"), sure=False)
    if clause.verb.lemma == "saturated with":
        own, reagents = clause.subject, new_lots(clause.lots(""))
    reagents = [lot for lot in reagents + new_lots(clause.lots("presence")) if not _is_gas(lot)]
    own = [lot for lot in new_lots(own, sure=False) if reading.is_first_mention(lot)]
    places = new_lots(clause.lots("in", "into", "to"))
    if not reagents:
        charge(reading, clause, own + places, plain=places != [] or len(own) == 1, **manner)
        return
    charge(reading, clause, own)
    for lot in sorted(reagents + places, key=lambda lot: lot.things[0].start):
        plain = clause.verb.lemma in _MIXING and not lot.carrier
        charge(reading, clause, [lot], plain=plain, **manner)


def _is_gas(lot: Lot) -> bool:
    lot.solutes = [thing for thing in lot.solutes if not thing.is_gas]
    return not lot.things


def _pour(reading: Reading, clause: Clause, own: list[Lot], manner: dict[str, Any]) -> None:
    goals = [lot for lot in new_lots(clause.lots(*_GOALS)) if reading.is_first_mention(lot)]
    added = new_lots(own, sure=False) + new_lots(clause.lots("with", "presence"))
    if (
        len(added) == 1
        and not added[0].solvents
        and clause.subject
        and clause.verb.lemma == "added"
    ):
        # "A was added dropwise in THF (5 mL)": the THF carries A.
        carriers = [lot for lot in clause.lots("in") if lot in goals and lot.things[0].is_solvent]
        if carriers and reading.in_hand != "nothing":
            added[0].solvents += carriers[0].things
            goals.remove(carriers[0])
    if added:
        charge(reading, clause, goals)
        charge(reading, clause, added, **manner)
    else:
        fronted = not clause.subject and any(a.fronted for a in clause.arguments)
        charge(reading, clause, goals, reverse=not fronted, **manner)

"""Clauses that put materials together: adding, dissolving, quenching, setting the pH."""

import re
from typing import Any

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.arguments import Lot
from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.reading import Reading
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.values import gas_in
from rxnsdk_actions import PH, Acidity, Add, Addition, MakeSolution, Mixture, Quench

DISSOLVING = words.word_set(
    """dissolved redissolved re-dissolved suspended resuspended re-suspended slurried dispersed
    taken_up taken reconstituted"""
)
_TREATING = words.word_set(
    """diluted dilution treated treatment combined mixed admixed reacted seeded saturated_with
    layered"""
)
_GOALS = ("to", "into", "in", "onto", "on", "over")
_PH_WORDS = {"acid": "acidic", "basi": "basic", "alka": "basic", "neut": "neutral"}


def is_new(thing: Thing) -> bool:
    """Whether it enters the procedure here, rather than being in the vessel already."""
    if thing.sort == "chemical":
        return True
    return thing.has_amount and thing.sort in ("residue", "solid", "mixture", "solvent")


def new_lots(lots: list[Lot]) -> list[Lot]:
    return [lot for lot in lots if any(map(is_new, lot.things))]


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
    for lot in lots:
        things = [thing for thing in lot.things if is_new(thing) or lot.solvents]
        things = [thing for thing in things if thing.sort not in ("vessel", "apparatus")]
        if not plain and lot.is_solution and len(things) > 1:
            reading.add(kind, clause, material=_make_solution(reading, clause, lot), **fields)
        else:
            for thing in filter(is_new, things):
                reading.add(kind, clause, material=reading.values.chemical(thing), **fields)
        if things and reading.in_hand in ("nothing", "solid", "residue"):
            reading.in_hand = "mixture"


def _make_solution(reading: Reading, clause: Clause, lot: Lot) -> Mixture:
    label = f"solution {len(reading.solutions) + 1}"
    reading.add(
        MakeSolution,
        clause,
        materials=tuple(map(reading.values.chemical, lot.things)),
        label=label,
        suspension=lot.carrier and lot.carrier.word in ("suspension", "slurry", "dispersion"),
    )
    solution = Mixture(label, span=reading.values.span(lot.things[0].start, lot.things[-1].end))
    reading.solutions.append((solution, frozenset(p for t in lot.solutes for p in t.parts)))
    return solution


def manner_of(reading: Reading, clause: Clause) -> dict[str, Any]:
    """How the clause's materials are added."""
    return {
        "dropwise": clause.has("dropwise", "slowly") or clause.verb.lemma == "dropped",
        "portions": clause.has("portions"),
        "temperature": reading.temperature_in(clause),
        "atmosphere": gas_in(clause),
        "duration": reading.values.duration(clause),
        "until": clause.until,
    }


def read_addition(reading: Reading, clause: Clause) -> None:
    lemma = clause.verb.lemma
    manner = manner_of(reading, clause)
    own = clause.subject + clause.lots("", "of")
    first = len(reading.drafts)
    if lemma in DISSOLVING:
        charge(reading, clause, own + clause.lots("in", "into", "with"), plain=True, **manner)
    elif lemma in _TREATING or (clause.lots("with") and not new_lots(own)):
        reagents = clause.lots("with", "presence", "using")
        charge(reading, clause, own + clause.lots("in", "into"), **{} if reagents else manner)
        charge(reading, clause, reagents, **manner)
    else:
        goals = clause.lots(*_GOALS)
        added = new_lots(own + clause.lots("with", "presence"))
        if added:
            charge(reading, clause, goals)
            charge(reading, clause, added, **manner)
        else:
            charge(reading, clause, goals, reverse=reading.in_hand != "nothing", **manner)
    if (vessel := reading.values.vessel(clause)) and len(reading.drafts) > first:
        reading.drafts[first].fields["vessel"] = vessel


def read_quench(reading: Reading, clause: Clause) -> None:
    _add_agent(reading, clause, Quench)


def read_ph(reading: Reading, clause: Clause) -> None:
    ph = acidity_in(reading, clause)
    if ph or clause.verb.lemma not in ("made", "rendered", "adjusted"):
        _add_agent(reading, clause, PH, ph=ph)


def acidity_in(reading: Reading, clause: Clause) -> Acidity | None:
    """The pH that a clause aims at: a figure, or else its verb or adjective."""
    for token in clause.conditions("ph"):
        assert token.figure
        return Acidity(token.figure.value, span=reading.values.span(token.start, token.end))
    for token in (clause.head, *clause.after[:2]):
        if re.fullmatch(r"acid(?:i\w+)?|basi\w+|alkali\w*|neutral\w*", token.word):
            span = reading.values.span(token.start, token.end)
            return Acidity(_PH_WORDS[token.word[:4]], origin="derived", span=span)
    return None


def _add_agent(reading: Reading, clause: Clause, kind: type[Addition], **fields: Any) -> None:
    """The agent may come in a clause of its own: "quenched by the addition of water"."""
    source = clause
    agents = new_lots(clause.lots("with", "using", "by", "in", "into", "onto"))
    means = clause.following
    if not agents and means and means.verb.action is Add and means.is_means:
        agents = new_lots(means.lots("", "of", "with", *_GOALS))
        source, means.done = means, True
    manner = manner_of(reading, clause)
    manner |= {name: value for name, value in manner_of(reading, source).items() if value}
    if kind is PH:
        fields["ph"] = acidity_in(reading, source) if source.conditions("ph") else fields["ph"]
    if not agents:
        reading.add(kind, clause, **manner, **fields)
    charge(reading, clause, agents, kind=kind, **manner, **fields)

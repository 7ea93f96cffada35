"""Additions with an aim: to stop the reaction, or to reach a pH."""

import re
from typing import Any

from rxnsdk.extraction.offline.charging import charge, manner_of, new_lots, read_addition
from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.reading import Reading
from rxnsdk_actions import PH, Acidity, Add, Addition, Quench, SetTemperature

_PH_WORDS = {"acid": "acidic", "basi": "basic", "alka": "basic", "neut": "neutral"}
_PH_WORD = re.compile(r"\b(?:acidi\w+|basi[cf]\w*|alkali\w*|neutral\w*|acid(?= (?:with|to|by)\b))")
_BARE_FIGURE = re.compile(
    r"(?:\bto|=|\b(?:brought|reached|was|is)) (?:an? (?:value|pH) of )?"
    r"((?:about |approx\w*\.? |ca\. ?|around |[~˜<>≈] ?)?\d{1,2}(?:\.\d+)?"
    r"(?:(?: ?[-–~˜] ?| to )\d{1,2}(?:\.\d+)?)?)(?=[,;]|\.?$|\. | (?:with|by|using|and|at"
    r"|to|via)\b)"
)
_AGENT_PREPOSITIONS = ("with", "using", "by", "in", "into", "onto", "over", "on")


def is_about_ph(clause: Clause) -> bool:
    """Whether a verb that sets other things too, such as "brought", here sets the pH."""
    if clause.verb.action not in (SetTemperature, PH) and clause.verb.lemma != "taken":
        return False
    named = any("ph" in thing.parts for thing in clause.all_things)
    return named or bool(clause.conditions("ph"))


def read_quench(reading: Reading, clause: Clause) -> None:
    agents = clause.lots(*_AGENT_PREPOSITIONS) or clause.by_means_of(Add)
    if clause.verb.lemma.startswith("hydroly") and reading.in_hand == "nothing":
        read_addition(reading, clause)
    elif (
        agents
        or clause.is_purpose
        or clause.verb.lemma == "quenched"
        or _hydrolyses_mixture(clause)
    ):
        _add_agent(reading, clause, Quench)


def _hydrolyses_mixture(clause: Clause) -> bool:
    return clause.verb.lemma.startswith("hydroly") and bool(
        clause.topic and clause.topic.sort == "mixture"
    )


def read_ph(reading: Reading, clause: Clause) -> None:
    ph = acidity_in(reading, clause)
    if ph or is_about_ph(clause):
        _add_agent(reading, clause, PH, ph=ph)


def acidity_in(reading: Reading, clause: Clause) -> Acidity | None:
    """The pH that a clause aims at: a figure, or else its verb or adjective."""
    text, span = reading.values.text, reading.values.span
    for token in clause.conditions("ph")[-1:]:
        assert token.figure
        return Acidity(token.figure.value, span=span(token.start, token.end))
    start, end = clause.head.start, clause.span[1]
    if is_about_ph(clause) and (figure := _BARE_FIGURE.search(text, start, end)):
        return Acidity(figure[1], span=span(*figure.span(1)))
    if word := _PH_WORD.search(text[start:end].lower()):
        where = span(start + word.start(), start + word.end())
        return Acidity(_PH_WORDS[word[0][:4]], origin="derived", span=where)
    return None


def aim_additions(reading: Reading, clause: Clause) -> None:
    """An addition that is made to reach a pH is no plain addition."""
    aims = [t for t in clause.conditions("ph") if t in clause.after]
    if aims and reading.last_is(Add) and reading.drafts[-1].clause is clause:
        reading.drafts[-1].kind = PH
        reading.drafts[-1].fields["ph"] = acidity_in(reading, clause)


def _add_agent(reading: Reading, clause: Clause, kind: type[Addition], **fields: Any) -> None:
    """The agent may come in a clause of its own: "quenched by the addition of water"."""
    agents = new_lots(clause.lots(*_AGENT_PREPOSITIONS))
    manner = manner_of(reading, clause)
    means = clause.following
    if not agents and clause.is_purpose and reading.last_is(Add):
        reading.drafts[-1].kind = kind
        reading.drafts[-1].fields |= {name: value for name, value in fields.items() if value}
        return
    if not agents and means and means.verb.action is Add and means.is_means:
        agents = new_lots(means.lots("", "of", "to", *_AGENT_PREPOSITIONS))
        manner |= {name: value for name, value in manner_of(reading, means).items() if value}
        manner["reverse"] = means.verb.lemma == "poured"
        if kind is PH and means.conditions("ph"):
            fields["ph"] = acidity_in(reading, means)
        clause.after = [*clause.after, *means.tokens]
        means.done = True
    first = len(reading.drafts)
    charge(reading, clause, agents, kind=kind, **manner, **fields)
    if len(reading.drafts) == first:
        reading.add(kind, clause, **manner, **fields)
    for later in [draft for draft in reading.drafts[first:] if draft.kind is Quench][1:]:
        later.kind = Add

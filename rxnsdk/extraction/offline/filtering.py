"""Filtrations, and which part of the mixture each one keeps."""

import re

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.reading import Draft, Reading
from rxnsdk.extraction.offline.things import Thing
from rxnsdk_actions import (
    CollectLayer,
    Concentrate,
    DrySolid,
    DrySolution,
    Extract,
    Filter,
    PhaseSeparation,
    Purify,
    Recrystallize,
    Yield,
)

_FILTER_AID = re.compile(
    r"(?i:celite|celpure|diatom|kiesel|silica|sio2|florisil|hyflo|alumina|d[ei]calit|perlite"
    r"|filter[- ]?(?:aid|agent)|sul(?:f|ph)ate|so4|charcoal|cotton|glass wool|syringe filter)"
)
_WASTE = re.compile(
    rf"{words.DESICCANTS}|(?i:catalyst|drying|pd|pallad|charcoal|silica|urea|insol)"
)
_COLUMN = re.compile(r"(?i:column|cartridge|scx|resin)")
_POURED_AWAY = words.word_set("supernatant solvent solvents liquor")
_KEEPS_SOLID = words.word_set("collected isolated obtained recovered gathered harvested separated")


def is_waste(thing: Thing) -> bool:
    """Whether it is a solid that is filtered off to be thrown away."""
    return thing.sort == "waste" or _WASTE.search(thing.name) is not None


def read_filtration(reading: Reading, clause: Clause) -> None:
    lemma, topic, text = clause.verb.lemma, clause.topic, reading.values.text
    if clause.by_means_of(Filter):
        return
    if lemma == "collected" and not (topic and topic.sort in ("solid", "residue", "chemical")):
        return
    if lemma == "passed" and "separat" in text[slice(*clause.span)]:
        reading.add(PhaseSeparation, clause)
        return
    if lemma == "passed" and _COLUMN.search(text, *clause.span):
        reading.add(Purify, clause)
        return
    aids = clause.things("through", "over", "on", "using", "with", "of")
    through = next((thing for thing in aids if _FILTER_AID.search(thing.name)), None)
    if reading.last_is(Filter) and clause.is_means:
        return
    keep = "filtrate" if through else _kept(reading, clause)
    reading.add(Filter, clause, keep=keep, through=through and reading.values.chemical(through))
    reading.in_hand = "solid" if keep == "precipitate" else "mixture"
    reading.filtered = True


def _kept(reading: Reading, clause: Clause) -> str | None:
    topic, following = clause.topic, clause.following
    leader = clause.previous if clause.previous and clause.is_means else clause
    if reading.last_is(DrySolution) or leader.verb.lemma in ("removed", "removal", "clarified"):
        return "filtrate"
    if following and following.is_purpose and following.verb.lemma == "removed":
        return "filtrate"
    if clause.discards and topic and topic.sort == "solid":
        return "filtrate"
    if (
        clause.verb.lemma == "decanted"
        and topic
        and topic.word in _POURED_AWAY
        and clause.is_last_word
    ):
        return "precipitate"
    if clause.verb.lemma.startswith("decant") or (topic and is_waste(topic)):
        return "filtrate"
    if leader.verb.lemma in _KEEPS_SOLID:
        return "precipitate"
    if topic and topic.sort == "solid" and clause.has("out"):
        return None
    named = bool(clause.own_lots) or (topic is not None and topic.sort == "solid")
    return (
        "precipitate"
        if named and topic and topic.sort in ("solid", "residue", "chemical")
        else None
    )


def settle_filtrations(drafts: list[Draft]) -> None:
    """What happens next in the sentence shows what a filtration keeps."""
    kept, is_sure = None, False
    for draft in reversed(drafts):
        named = [t for lot in draft.clause.own_lots for t in lot.things] if draft.clause else []
        if draft.kind is Filter:
            if kept and (is_sure or "keep" not in draft.fields):
                draft.fields["keep"] = kept
            kept, is_sure = None, False
        elif any(thing.sort == "filtrate" for thing in named):
            kept, is_sure = "filtrate", True
        elif draft.kind in (Concentrate, DrySolution, Extract, CollectLayer, Purify):
            kept, is_sure = "filtrate", False
        elif draft.kind in (DrySolid, Yield, Recrystallize):
            kept, is_sure = "precipitate", False
        elif any(thing.sort == "solid" for thing in named):
            kept = kept or "precipitate"


def part_named(clause: Clause) -> str | None:
    """The label of the part of a filtration that a clause names as its subject."""
    sorts = {thing.sort for lot in clause.own_lots for thing in lot.things}
    return "filtrate" if "filtrate" in sorts else "precipitate" if "solid" in sorts else None

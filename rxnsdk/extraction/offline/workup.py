"""Clauses that part liquids from liquids, and liquids from solids."""

import re

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.charging import new_lots
from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.reading import Draft, Reading
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.values import count_in
from rxnsdk_actions import (
    CollectLayer,
    Concentrate,
    DrySolid,
    DrySolution,
    Extract,
    Filter,
    Partition,
    PhaseSeparation,
    Purify,
    Recrystallize,
    Wash,
    Yield,
)

_FILTER_AIDS = re.compile(r"(?i:celite|diatom|kiesel|silica|florisil|hyflo|alumina|dicalite)")


def layer_named(thing: Thing) -> str | None:
    """Which layer a phrase means. "The layers" means neither."""
    if thing.sort != "layer":
        return None
    if any(part in words.WATERY for part in thing.parts):
        return "aqueous"
    unnamed = all(part in ("layers", "phases", "two", "resulting") for part in thing.parts)
    return None if unnamed else "organic"


def collect_layer(reading: Reading, clause: Clause, thing: Thing) -> None:
    """Naming a layer as the subject collects it."""
    layer = layer_named(thing)
    if layer is None:
        return
    if not (reading.last_is(CollectLayer) and reading.drafts[-1].fields["layer"] == layer):
        reading.add(CollectLayer, clause, layer=layer).span = (thing.start, thing.end)
    reading.in_hand = "organic" if layer == "organic" else "aqueous"


def read_separation(reading: Reading, clause: Clause) -> None:
    topic = clause.topic
    if clause.by_means_of(Filter, Purify) or (topic and layer_named(topic)):
        return
    if topic is None or topic.sort in ("layer", "mixture"):
        reading.add(PhaseSeparation, clause)


def read_partition(reading: Reading, clause: Clause) -> None:
    liquids = clause.things("between", "with", "in", "into", "using")
    if len(liquids) == 1 and "/" in liquids[0].name:
        liquids = liquids[0].split("/")
    first, second, *_ = [*map(reading.values.chemical, liquids), None, None]
    reading.add(Partition, clause, first=first, second=second)
    reading.in_hand = "mixture"


def read_washing(reading: Reading, clause: Clause) -> None:
    """Extracting and washing: each liquid is a step of its own."""
    kind = Extract if clause.verb.action is Extract else Wash
    lots = new_lots(clause.lots("with", "using", "into", "by", "in") or clause.lots(""))
    if not lots:
        reading.add(kind, clause, repetitions=count_in(clause))
    for lot in lots:
        groups = [lot.things] if lot.carrier or lot.solvents else [[t] for t in lot.things]
        for group in groups:
            material = reading.values.blend(group)
            reading.add(kind, clause, material=material, repetitions=clause.count_for(group[0]))
    if kind is Extract:
        reading.in_hand = "organic"


def read_filtration(reading: Reading, clause: Clause) -> None:
    lemma, topic = clause.verb.lemma, clause.topic
    if lemma == "collected" and (clause.by_means_of(Filter) or not topic or topic.sort != "solid"):
        return
    aid = _FILTER_AIDS.search(reading.values.text, *clause.span)
    through = next((t for t in clause.all_things if _FILTER_AIDS.search(t.name)), None)
    keep = None
    leader = clause.previous.verb.lemma if clause.previous and clause.is_means else lemma
    if aid or reading.last_is(DrySolution) or leader == "removed" or lemma == "decanted":
        keep = "filtrate"
    elif topic and topic.sort == "waste":
        keep = "filtrate"
    elif (topic and topic.sort in ("solid", "residue")) or leader in ("collected", "isolated"):
        keep = "precipitate"
    reading.add(Filter, clause, keep=keep, through=through and reading.values.chemical(through))
    reading.in_hand = "solid" if keep == "precipitate" else "mixture"
    reading.filtered = True


def settle_filtrations(drafts: list[Draft]) -> None:
    """What happens next in the sentence shows what a filtration keeps."""
    kept = None
    for draft in reversed(drafts):
        topic = draft.clause.topic if draft.clause else None
        if draft.kind is Filter:
            if kept and "keep" not in draft.fields:
                draft.fields["keep"] = kept
            kept = None
        elif topic and topic.sort == "filtrate":
            kept = "filtrate"
        elif draft.kind in (Concentrate, DrySolution, Extract, CollectLayer, Purify):
            kept = "filtrate"
        elif draft.kind in (DrySolid, Yield, Recrystallize):
            kept = "precipitate"
        elif topic and topic.sort == "solid":
            kept = kept or "precipitate"

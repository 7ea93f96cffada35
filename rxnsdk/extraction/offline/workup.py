"""Clauses that part liquids from liquids."""

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.arguments import Lot
from rxnsdk.extraction.offline.charging import make_solution, new_lots
from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.filtering import read_filtration
from rxnsdk.extraction.offline.finishing import read_purification
from rxnsdk.extraction.offline.reading import Reading
from rxnsdk.extraction.offline.things import Thing
from rxnsdk_actions import (
    Chemical,
    CollectLayer,
    DrySolution,
    Extract,
    Filter,
    Material,
    Partition,
    PhaseSeparation,
    Purify,
    Wash,
)
from rxnsdk_actions.materials import UNKNOWN

_UNNAMED = words.word_set("layers phases two resulting resultant layer phase")
_OTHER = {"organic": "aqueous", "aqueous": "organic"}
_WATER = ("water", "h2o")


def layer_named(thing: Thing) -> str | None:
    """Which layer a phrase means. "The layers" means neither."""
    if thing.sort != "layer":
        return None
    if any(part in words.WATERY for part in thing.parts):
        return "aqueous"
    return None if _UNNAMED.issuperset(thing.parts) else "organic"


def collect_layers(reading: Reading, clause: Clause) -> None:
    """Naming a layer as the subject collects it."""
    named = [thing for lot in clause.own_lots for thing in lot.things]
    if named and named[0].sort in ("abstract", "solvent") and not any(map(layer_named, named)):
        named = clause.things("of", "from")
    layers = [(thing, _layer_meant(reading, clause, thing)) for thing in named]
    found = [(thing, layer) for thing, layer in layers if layer]
    if len({layer for _, layer in found}) > 1 and clause.verb.action is PhaseSeparation:
        reading.add(PhaseSeparation, clause)
        return
    for thing, said in found[:1]:
        layer = _OTHER[said] if _is_let_go(clause, thing, said) else said
        if not (reading.last_is(CollectLayer) and reading.drafts[-1].fields["layer"] == layer):
            reading.add(CollectLayer, clause, layer=layer).span = (thing.start, thing.end)
        reading.in_hand = "organic" if layer == "organic" else "aqueous"


def _is_let_go(clause: Clause, thing: Thing, layer: str) -> bool:
    """An organic layer is "removed" to be kept, and an aqueous one to be rid of it."""
    if clause.verb.action in (Extract, Wash):
        return False
    if layer == "organic":
        return clause.discards and "organic" in thing.parts
    return clause.discards or (clause.verb.lemma == "removed" and clause.is_last_word)


def _layer_meant(reading: Reading, clause: Clause, thing: Thing) -> str | None:
    """In a work-up, "the ether solution" and even "the ether" are the organic layer."""
    if thing.definite and thing.names_solvent and not thing.has_amount and reading.has_steps:
        worked_up = clause.verb.action in (Wash, DrySolution, PhaseSeparation)
        if worked_up and (thing.word == "solution" or thing.word in words.SOLVENTS | {"acetate"}):
            thing.sort = "layer"
    return layer_named(thing)


def read_separation(reading: Reading, clause: Clause) -> None:
    topic = clause.topic
    if clause.by_means_of(Filter, Purify) or reading.last_is(PhaseSeparation):
        return
    if any(
        t.word in _INSTRUMENTS or "hplc" in t.word for t in clause.things("by", "on", "using", "of")
    ):
        read_purification(reading, clause)
    elif topic and topic.sort in ("solid", "waste"):
        if clause.is_passive:
            read_filtration(reading, clause)
    elif topic and layer_named(topic):
        return
    elif topic is None or topic.sort in ("layer", "mixture", "abstract"):
        reading.add(PhaseSeparation, clause)


_INSTRUMENTS = words.word_set("column chromatograph lcms lc-ms sfc tlc gel")


def read_partition(reading: Reading, clause: Clause) -> None:
    liquids = clause.things("between", "with", "in", "into", "using")
    if not liquids:
        reading.add(PhaseSeparation, clause)
        return
    if len(liquids) == 1 and not liquids[0].has_amount:
        names = [name.strip() for name in liquids[0].name.split("/")]
        liquids = [liquids[0].renamed(name, []) for name in names] if all(names) else liquids
    first, second, *_ = [*map(reading.values.chemical, liquids[:2]), None]
    reading.add(Partition, clause, first=first, second=second)
    reading.in_hand = "mixture"


def read_washing(reading: Reading, clause: Clause) -> None:
    """Extracting and washing: each liquid is a step of its own."""
    kind = Extract if clause.verb.action is Extract else Wash
    lots = new_lots(clause.lots("with", "using", "into", "by", "in"), sure=False)
    lots = lots or new_lots(
        clause.lots("") + (clause.subject if clause.verb.form != "past" else [])
    )
    liquids = [thing for lot in lots for thing in lot.things]
    if kind is Extract and len(liquids) == 2 and sum(t.word in _WATER for t in liquids) == 1:
        read_partition(reading, clause)
        return
    if not lots:
        _read_unnamed_liquid(reading, clause, kind)
    for lot in lots:
        for material, thing in liquids_of(reading, clause, lot):
            count = _count_for(clause, thing.start, thing.count)
            until = clause.until if kind is Wash and lot is lots[-1] else None
            reading.add(kind, clause, material=material, repetitions=count, until=until)
            if count > 1 and "total" in reading.values.text[slice(*clause.span)]:
                reading.doubt(clause, "the volume may be the total, and was read as one portion.")
    if kind is Extract:
        reading.in_hand = "organic"


def _read_unnamed_liquid(reading: Reading, clause: Clause, kind: type[Extract | Wash]) -> None:
    """As in "extracted (2 × 25 mL)"."""
    aside = next((token.aside for token in clause.after[:1] if token.aside), None)
    amounts = tuple(map(reading.values.quantity, aside.quantities)) if aside else ()
    reading.add(
        kind,
        clause,
        material=amounts and Chemical(name=UNKNOWN, quantities=amounts),
        repetitions=_count_for(clause, clause.head.start, aside.count if aside else 1),
        until=clause.until if kind is Wash else None,
    )


def liquids_of(reading: Reading, clause: Clause, lot: Lot) -> list[tuple[Material, Thing]]:
    """A lot as the liquids that are used in turn. "A mixture of A and B" is one."""
    things = lot.things
    if len(things) == 1 or not (lot.carrier or lot.solvents):
        return [(reading.values.chemical(thing), thing) for thing in things]
    if sum(thing.has_amount for thing in things) > 1:
        return [(make_solution(reading, clause, things, lot.carrier), things[0])]
    return [(reading.values.blend(things, lot), things[-1])]


def _count_for(clause: Clause, position: int, own: int) -> int:
    """How many portions of one liquid are used: "twice with A and once with B"."""
    if own > 1:
        return own
    counts = [t for t in clause.tokens if t.role == "count"]
    earlier = [token for token in counts if token.start < position]
    later = [token for token in counts if token.start > position]
    leads = bool(counts) and all(counts[0].start < t.start for t in clause.things("with"))
    nearest = earlier[-1:] if leads or not clause.things("with") else later[:1]
    figure = (nearest or counts[:1] if len(clause.things("with")) < 2 else nearest)[:1]
    return max(1, int(figure[0].figure.value)) if figure and figure[0].figure else 1

"""Send each clause to the reader for its verb's action class."""

import re
from collections.abc import Callable

from rxnsdk import actions
from rxnsdk.extraction.offline import (
    charging,
    filtering,
    finishing,
    holding,
    products,
    quenching,
    words,
    workup,
)
from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.reading import Reading

Reader = Callable[[Reading, Clause], None]


def read_unknown(reading: Reading, clause: Clause) -> None:
    """An operation that no class expresses keeps its words."""
    reading.add(actions.InvalidAction, clause, words=reading.values.words(*clause.span))


def read_addition(reading: Reading, clause: Clause) -> None:
    charging.read_addition(reading, clause)
    quenching.aim_additions(reading, clause)


READERS: dict[type[actions.Action], Reader] = {
    actions.Add: read_addition,
    actions.Quench: quenching.read_quench,
    actions.PH: quenching.read_ph,
    actions.Stir: holding.read_holding,
    actions.Wait: holding.read_holding,
    actions.SetTemperature: holding.read_holding,
    actions.Reflux: holding.read_holding,
    actions.Microwave: holding.read_holding,
    actions.Sonicate: holding.read_holding,
    actions.Degas: holding.read_degassing,
    actions.Partition: workup.read_partition,
    actions.PhaseSeparation: workup.read_separation,
    actions.Extract: workup.read_washing,
    actions.Wash: workup.read_washing,
    actions.Filter: filtering.read_filtration,
    actions.DrySolution: finishing.read_drying,
    actions.DrySolid: finishing.read_drying,
    actions.Concentrate: finishing.read_concentration,
    actions.Purify: finishing.read_purification,
    actions.Recrystallize: finishing.read_crystallisation,
    actions.Triturate: finishing.read_crystallisation,
    actions.Yield: products.read_yield,
    actions.InvalidAction: read_unknown,
}
_AIMS = (actions.Yield, actions.PH, actions.Quench, actions.PhaseSeparation, actions.InvalidAction)
_SEALING = words.word_set("sealed capped closed stoppered")
_CHROMATOGRAPHY = re.compile(r"(?i:hplc|mplc|\bsfc\b|silica|column|cartridge|prep\w* tlc)")
_HEAT_OFF = re.compile(
    r"(?i:\bheat(?:er| source)? (?:was|is) (?:then )?(?:turned|switched|shut) off)"
)
_HYDROGEN = re.compile(r"(?i:catalytic|hydrogen\b|\bH2\b)")


def read_clause(reading: Reading, clause: Clause, own_reader: Reader | None = None) -> None:
    """Draft the actions of one clause. A user's class comes with its own reader."""
    if clause.done or clause.is_negated:
        return
    kind = clause.verb.action if own_reader else _kind_meant(reading, clause)
    clause.verb = clause.verb._replace(action=kind)
    if clause.verb.misspelt:
        reading.doubt(clause.head, f"this was read as a slip for {clause.verb.lemma!r}.", "note")
    first = len(reading.drafts)
    workup.collect_layers(reading, clause)
    _cool_subject(reading, clause)
    if _charges_subject(reading, clause):
        _charge_subject(reading, clause)
    reading.sealed = reading.sealed or clause.verb.lemma in _SEALING
    part = filtering.part_named(clause) if reading.filtered else None
    if kind and not _only_explains(reading, clause):
        (own_reader or READERS[kind])(reading, clause)
    if part and kind not in (actions.Filter, actions.Yield):
        for draft in [d for d in reading.drafts[first:] if d.kind is not actions.MakeSolution][:1]:
            draft.fields["on"] = part
            reading.in_hand = "mixture" if part == "filtrate" else reading.in_hand


def _kind_meant(reading: Reading, clause: Clause) -> type[actions.Action] | None:
    """Some verbs have several senses, and the rest of the clause shows which."""
    kind, lemma, topic = clause.verb.action, clause.verb.lemma, clause.topic
    said = reading.values.text[clause.head.end : clause.span[1]]
    if quenching.is_about_ph(clause):
        return actions.PH
    if _HEAT_OFF.search(reading.values.text, *clause.span):
        clause.verb = clause.verb._replace(lemma=words.SWITCHED_OFF)
        return actions.SetTemperature
    if lemma == "left" and clause.verb.form != "past" and clause.lots(""):
        return actions.Yield if clause.things("")[0].word != "it" and clause.previous else kind
    if lemma == "left" and clause.previous and clause.subject == [] and clause.lots(""):
        return actions.Yield
    if lemma == "formed" and clause.is_purpose and any(t.is_substance for t in clause.things("")):
        return actions.Yield
    if (
        lemma == "collected"
        and topic
        and topic.has_amount
        and not clause.by_means_of(actions.Filter)
    ):
        return actions.Yield
    if lemma in ("isolated", "recovered") and re.search("filter|funnel|frit", said):
        return actions.Filter
    if lemma == "reduced" and _HYDROGEN.search(reading.values.text, *clause.span):
        clause.verb = clause.verb._replace(lemma="hydrogenated")
        return actions.Stir
    if lemma in ("condensed", "reduced") and charging.new_lots(clause.lots("with", "into")):
        return actions.Add
    if lemma == "saturated with" and any(thing.is_gas for thing in clause.things("")):
        return actions.Degas
    fillings = clause.things("with") if lemma in ("filled", "charged") else []
    if fillings and all(thing.is_gas for thing in fillings):
        return actions.Degas
    if kind is actions.Add and not any(map(charging.is_new, clause.all_things)):
        return _without_materials(clause, said)
    if lemma in words.LIGHT_VERBS or lemma in ("run", "carried", "conducted", "performed"):
        if _CHROMATOGRAPHY.search(said):
            return actions.Purify
        if clause.conditions("duration") or clause.has("microwave"):
            return actions.Stir
    if lemma == "adjusted" and clause.conditions("temperature") and clause.has("temperature"):
        return actions.SetTemperature
    return kind


def _without_materials(clause: Clause, said: str) -> type[actions.Action]:
    """A flask that is "placed" somewhere, or a mixture "reacted", has nothing added to it."""
    if clause.verb.lemma in ("placed", "put", "transferred", "loaded"):
        if _CHROMATOGRAPHY.search(said):
            return actions.Purify
        if clause.conditions("vacuum"):
            return actions.DrySolid if clause.conditions("duration") else actions.Degas
        if clause.conditions("duration") or clause.has("microwave"):
            return actions.Stir
        if clause.conditions("temperature"):
            return actions.SetTemperature
    if clause.verb.lemma in ("reacted", "mixed") and not clause.lots("with"):
        return actions.Stir
    return actions.Add


def _only_explains(reading: Reading, clause: Clause) -> bool:
    """Whether it gives the aim of the step before, as "filtered to remove the salts" does."""
    if clause.previous and clause.previous.verb.lemma in ("avoided", "prevented"):
        return clause.verb.form in ("ing", "noun") and not clause.links
    if not clause.is_purpose or clause.verb.action in _AIMS or not reading.drafts:
        return False
    if clause.verb.action is actions.Concentrate:
        return not reading.last_is(
            actions.Stir, actions.SetTemperature, actions.Reflux, actions.Add
        )
    if clause.verb.action in (actions.Add, actions.Degas):
        return not any(thing.has_amount for thing in clause.all_things)
    return False


def _charges_subject(reading: Reading, clause: Clause) -> bool:
    kind, lemma = clause.verb.action, clause.verb.lemma
    if kind is None:
        is_solution = any(lot.carrier for lot in clause.subject)
        return lemma in words.LIGHT_VERBS | _SEALING or (lemma == "prepared" and is_solution)
    if kind is actions.Degas and lemma in ("bubbled", "sparged"):
        return any(lot.carrier for lot in clause.subject)
    if kind in (actions.Concentrate, actions.Filter, actions.Purify):
        return reading.in_hand == "nothing" and not reading.has_steps
    return kind not in (actions.Add, actions.Yield)


def _charge_subject(reading: Reading, clause: Clause) -> None:
    """ "A solution of A in B was heated" first puts A and B in the vessel."""
    lots = clause.own_lots if clause.verb.action is not actions.Wash else clause.subject
    starts = reading.in_hand == "nothing" and clause.verb.form == "past"
    for lot in charging.new_lots(lots):
        dosed = any(thing.has_amount and thing.sort == "chemical" for thing in lot.things)
        if dosed or (lot.carrier and reading.is_first_mention(lot)) or (starts and lot.solvents):
            charging.charge(reading, clause, [lot], plain=not lot.carrier and len(lot.solutes) > 1)


def _cool_subject(reading: Reading, clause: Clause) -> None:
    """After heating, "the cooled mixture" says that it was let cool."""
    for thing in clause.all_things:
        is_cool = not {"cooled", "cool", "cold"}.isdisjoint(thing.parts)
        if reading.heated and thing.definite and is_cool and not thing.conditions:
            temperature = reading.values.room_temperature(thing)
            reading.add(actions.SetTemperature, clause, temperature=temperature)

"""Send each clause to the reader for its verb's action class."""

from collections.abc import Callable

from rxnsdk import actions
from rxnsdk.extraction.offline import charging, finishing, holding, products, workup
from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.reading import Reading
from rxnsdk.extraction.offline.things import Thing


def read_unknown(reading: Reading, clause: Clause) -> None:
    """An operation that no class expresses keeps its words."""
    reading.add(actions.InvalidAction, clause, words=reading.values.words(*clause.span))


READERS: dict[type[actions.Action], Callable[[Reading, Clause], None]] = {
    actions.Add: charging.read_addition,
    actions.Quench: charging.read_quench,
    actions.PH: charging.read_ph,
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
    actions.Filter: workup.read_filtration,
    actions.DrySolution: finishing.read_drying,
    actions.DrySolid: finishing.read_drying,
    actions.Concentrate: finishing.read_concentration,
    actions.Purify: finishing.read_purification,
    actions.Recrystallize: finishing.read_crystallisation,
    actions.Triturate: finishing.read_crystallisation,
    actions.Yield: products.read_yield,
    actions.InvalidAction: read_unknown,
}


def read_clause(reading: Reading, clause: Clause) -> None:
    """Draft the actions of one clause."""
    if clause.done or clause.is_negated:
        return
    kind = clause.verb.action
    for thing in clause.own_things:
        workup.collect_layer(reading, clause, thing)
    if kind is None:
        return
    if kind not in (actions.Add, actions.Yield, actions.Concentrate):
        _charge_subject(reading, clause)
    READERS.get(kind, read_unknown)(reading, clause)


def _charge_subject(reading: Reading, clause: Clause) -> None:
    """ "A solution of A in B was heated" first puts A and B in the vessel."""
    lots = [lot for lot in clause.subject if lot.carrier or any(map(_is_dosed, lot.things))]
    charging.charge(reading, clause, charging.new_lots(lots))


def _is_dosed(thing: Thing) -> bool:
    return thing.has_amount and thing.sort == "chemical"

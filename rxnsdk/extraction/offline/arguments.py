"""Group a clause's noun phrases by preposition, and into the lots that are handled as one."""

from dataclasses import dataclass, field

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.naming import is_description
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.tokens import CONDITIONS, Token

_AS_SOLVENT = {
    "aqueous": "water",
    "methanolic": "methanol",
    "ethanolic": "ethanol",
    "ethereal": "ether",
}


@dataclass(slots=True, eq=False)
class Lot:
    """Materials that go together: "a solution (the carrier) of A and B in C", or a plain list."""

    carrier: Thing | None = None
    solutes: list[Thing] = field(default_factory=list)
    solvents: list[Thing] = field(default_factory=list)

    @property
    def is_solution(self) -> bool:
        """Whether its parts are put together before they are added."""
        if self.carrier:
            return self.carrier.word in words.SOLUTION_HEADS
        return bool(self.solvents)

    @property
    def things(self) -> list[Thing]:
        return [*self.solutes, *self.solvents] or ([self.carrier] if self.carrier else [])


@dataclass(slots=True, eq=False)
class Argument:
    """The lots that one preposition governs. A subject or direct object has none."""

    preposition: str
    lots: list[Lot] = field(default_factory=list)
    fronted: bool = False


def read_arguments(tokens: list[Token], splits_solvent: bool = False) -> list[Argument]:
    """The arguments in a stretch of words. After "dissolve", "in B" is an argument of its own."""
    arguments: list[Argument] = []
    preposition: str | None = None
    links: list[str] = []
    for index, token in enumerate(tokens):
        if token.role == "preposition":
            preposition = token.word
        elif token.role == "link":
            links.append(token.word)
            preposition = None
        elif token.role in CONDITIONS and token.role not in ("count", "manner"):
            preposition = None
        elif isinstance(token, Thing):
            following = tokens[index + 1 : index + 3]
            if not (
                arguments and _joins(arguments[-1], token, preposition, following, splits_solvent)
            ):
                _place(arguments, token, preposition, links, following)
            preposition, links = None, []
    for argument in arguments:
        for lot in argument.lots:
            _name_solvent(lot)
            _share_amounts(lot.things)
    return arguments


def _joins(
    argument: Argument, thing: Thing, preposition: str | None, following: list[Token], splits: bool
) -> bool:
    """Put a thing in the latest lot if its preposition ties it there: "of A", "in B"."""
    lot = argument.lots[-1]
    heads_lot = _heads_lot(thing, following)
    if preposition == "in its own" and lot.things:
        if len(lot.things) > 1:
            argument.lots.append(Lot(solutes=[(lot.solvents or lot.solutes).pop()]))
        argument.lots[-1].solvents.append(thing)
    elif preposition in ("of", "containing") and lot.carrier and not lot.solutes:
        if heads_lot:
            thing.conditions += lot.carrier.conditions
            lot.carrier = thing
        else:
            thing.sort = "chemical" if thing.has_amount else thing.sort
            lot.solutes.append(thing)
    elif _is_solvent_of(lot, thing, preposition) and not (
        splits and not argument.preposition and not lot.is_solution
    ):
        if not heads_lot:
            lot.solvents.append(thing)
    elif preposition == "of" and lot.solutes and lot.solutes[-1].sort == "chemical":
        (lot.solvents or lot.solutes).append(thing)
    elif preposition == "as" and thing.word in words.SOLUTION_HEADS and lot.solutes:
        if len(lot.things) > 1:
            argument.lots.append(Lot(solutes=[(lot.solvents or lot.solutes).pop()]))
        argument.lots[-1].carrier = thing
    else:
        return False
    return True


def _place(
    arguments: list[Argument],
    thing: Thing,
    preposition: str | None,
    links: list[str],
    following: list[Token],
) -> None:
    heads_lot = _heads_lot(thing, following)
    own_lot = Lot(carrier=thing) if heads_lot else Lot(solutes=[thing])
    if not arguments or preposition is not None:
        arguments.append(Argument(preposition or "", [own_lot]))
        return
    last, lot = arguments[-1], arguments[-1].lots[-1]
    in_turn = bool({*links} - words.LIST_LINKS)
    is_dissolved = len(following) > 1 and following[0].word in ("in", "in its own")
    is_dissolved = is_dissolved and following[1].role == "thing"
    if heads_lot or in_turn or (lot.carrier and not lot.solutes):
        last.lots.append(own_lot)
    elif not lot.solvents:
        lot.solutes.append(thing)
    elif not is_dissolved and (thing.is_solvent or last.preposition in ("to", "into")):
        lot.solvents.append(thing)
    else:
        last.lots.append(own_lot)


def _heads_lot(thing: Thing, following: list[Token]) -> bool:
    if len(following) < 2 or following[0].word not in ("of", "containing"):
        return False
    holder = thing.sort in ("mixture", "vessel", "solvent") or thing.word in words.SOLUTION_HEADS
    holder = holder or thing.word == "mixture"
    return holder and following[1].role == "thing" and thing.word != "reaction"


def _is_solvent_of(lot: Lot, thing: Thing, preposition: str | None) -> bool:
    if preposition not in ("in", "containing") or not lot.solutes:
        return False
    if thing.sort not in ("chemical", "mixture", "solvent"):
        return False
    if (thing.definite and not thing.has_amount) or (
        thing.sort == "chemical" and not thing.is_substance
    ):
        return False
    return lot.solutes[-1].sort not in ("vessel", "apparatus", "abstract")


def _name_solvent(lot: Lot) -> None:
    """A carrier may name the solvent and hold its volume: "a THF solution (30 mL) of A"."""
    carrier = lot.carrier
    if not carrier or not lot.solutes or carrier.sort == "vessel":
        return
    said = [
        w for w in carrier.name.split()[:-1] if w in _AS_SOLVENT or not is_description(w.lower())
    ]
    name = " ".join(_AS_SOLVENT.get(word, word) for word in said)
    if not lot.solvents and name and carrier.word in words.SOLUTION_HEADS:
        solvent = carrier.renamed(name, carrier.quantities)
        if solvent.is_substance:
            lot.solvents.append(solvent)
    elif len(lot.solvents) == 1 and not lot.solvents[0].has_amount:
        lot.solvents[0].quantities += carrier.quantities
    elif len(lot.things) == 1 and not lot.solutes[0].has_amount and carrier.has_amount:
        lot.solutes[0].name = f"{carrier.name} of {lot.solutes[0].name}"
        lot.solutes[0].quantities += carrier.quantities


def _share_amounts(things: list[Thing]) -> None:
    if things and things[0].each:
        for thing in things[1:]:
            thing.quantities = thing.quantities or things[0].quantities

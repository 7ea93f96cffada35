"""Group a clause's noun phrases by preposition, and into the lots that are handled as one."""

from dataclasses import dataclass, field

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.tokens import CONDITIONS, Token


@dataclass(slots=True, eq=False)
class Lot:
    """Materials that go together: "a solution (the carrier) of A and B in C", or a plain list."""

    carrier: Thing | None = None
    solutes: list[Thing] = field(default_factory=list)
    solvents: list[Thing] = field(default_factory=list)

    @property
    def is_solution(self) -> bool:
        """Whether its parts are put together before they are added."""
        if self.carrier and self.carrier.word in words.SOLUTION_HEADS:
            return True
        return self.carrier is None and bool(self.solvents)

    @property
    def things(self) -> list[Thing]:
        return [*self.solutes, *self.solvents] or ([self.carrier] if self.carrier else [])


@dataclass(slots=True, eq=False)
class Argument:
    """The lots that one preposition governs. A subject or direct object has none."""

    preposition: str
    lots: list[Lot] = field(default_factory=list)
    fronted: bool = False


def is_solvent(thing: Thing) -> bool:
    """Whether it is a common solvent, or is measured as solvents are: by volume alone."""
    units = {figure.sense for figure in thing.quantities if figure.kind == "amount"}
    if "mmol" in units or "equiv" in units:
        return False
    return units == {"mL"} or any(part in words.SOLVENTS for part in thing.parts)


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
        elif token.role in CONDITIONS and token.role != "count":
            preposition = preposition if token.role == "manner" else None
        elif isinstance(token, Thing):
            following = tokens[index + 1 : index + 3]
            _place(arguments, token, preposition, links, following, splits_solvent)
            preposition, links = None, []
    return arguments


def _place(
    arguments: list[Argument],
    thing: Thing,
    preposition: str | None,
    links: list[str],
    following: list[Token],
    splits_solvent: bool,
) -> None:
    last = arguments[-1] if arguments else None
    lot = last.lots[-1] if last else None
    heads_lot = _heads_lot(thing, following)
    if last and lot and preposition in ("of", "containing") and lot.carrier and not lot.solutes:
        if heads_lot:
            lot.carrier = thing
        else:
            lot.solutes.append(thing)
    elif (
        last
        and lot
        and _is_solvent_of(lot, thing, preposition, splits_solvent and not last.preposition)
    ):
        if not heads_lot:
            lot.solvents.append(thing)
    elif (
        last and lot and preposition == "of" and lot.solutes and lot.solutes[-1].sort == "chemical"
    ):
        (lot.solvents or lot.solutes).append(thing)
    elif last and lot and preposition is None:
        in_turn = bool({*links} - words.LIST_LINKS)
        is_dissolved = bool(following) and following[0].word == "in"
        if heads_lot or in_turn or (lot.carrier and not lot.solutes):
            last.lots.append(_lot(thing, heads_lot))
        elif not lot.solvents:
            lot.solutes.append(thing)
        elif not is_dissolved and (is_solvent(thing) or last.preposition in ("to", "into")):
            lot.solvents.append(thing)
        else:
            last.lots.append(_lot(thing, heads_lot))
    else:
        arguments.append(Argument(preposition or "", [_lot(thing, heads_lot)]))


def _lot(thing: Thing, heads_lot: bool) -> Lot:
    return Lot(carrier=thing) if heads_lot else Lot(solutes=[thing])


def _heads_lot(thing: Thing, following: list[Token]) -> bool:
    if len(following) < 2 or following[0].word not in ("of", "containing"):
        return False
    holder = thing.sort in ("mixture", "vessel", "solvent") or thing.word in words.SOLUTION_HEADS
    return holder and following[1].role == "thing" and thing.word != "reaction"


def _is_solvent_of(lot: Lot, thing: Thing, preposition: str | None, splits: bool) -> bool:
    if preposition not in ("in", "containing") or not lot.solutes:
        return False
    if thing.sort not in ("chemical", "mixture", "solvent") or thing.definite:
        return False
    return lot.solutes[-1].sort not in ("vessel", "apparatus", "abstract") and not splits

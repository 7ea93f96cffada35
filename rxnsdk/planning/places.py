"""Which wells of the deck belong to which reaction."""

from collections.abc import Sequence
from itertools import cycle

from rxnsdk.errors import InputError
from rxnsdk.plans import Lab, Place

ALONE = "r1"
"""The id of a reaction that is not one of a plate's."""


def lay_out(lab: Lab, wells: Sequence[str | None]) -> tuple[Lab, dict[str, tuple[Place, ...]]]:
    """The lab in the first layout that has these wells, and each reaction's places by its id.

    A reaction starts in its first place. A well that is None takes the next free one.
    """
    if lab.deck is None:
        names = [well or f"r{number}" for number, well in enumerate(wells, start=1)]
        return lab, dict.fromkeys(names, ())
    lab = _with_room(lab, wells)
    reactors = lab.racks("reaction")[0]
    free = (well for well in reactors.wells if well not in wells)
    starts = [well or next(free) for well in wells]
    places = {well: [Place(labware=reactors.id, well=well)] for well in starts}
    for rack in (*lab.racks("reaction"), *lab.racks("workup"), *lab.racks("sample")[:1]):
        spare = [well for well in rack.wells if well not in places]
        for well in starts if rack is not reactors else ():
            own = well if well in rack.wells else spare.pop(0) if spare else None
            places[well] += [Place(labware=rack.id, well=own)] if own else []
        # Wells that cannot be shared out evenly stay empty, so that all reactions are done alike.
        shared = len(spare) // len(starts) * len(starts) if rack.role != "sample" else 0
        for owner, well in zip(cycle(starts), spare[:shared], strict=False):
            places[owner].append(Place(labware=rack.id, well=well))
    names = [ALONE] if list(wells) == [None] else starts
    return lab, {name: tuple(places[well]) for name, well in zip(names, starts, strict=True)}


def _with_room(lab: Lab, wells: Sequence[str | None]) -> Lab:
    for candidate in lab.arrangements():
        there = candidate.racks("reaction")[0].wells
        missing = [well for well in wells if well and well not in there]
        if len(there) >= len(wells) and not missing:
            return candidate
    wanted = f"the well {missing[0]}" if missing else f"{len(wells)} reactions"
    raise InputError(
        f"The lab {lab.name!r} has no room for {wanted}: its largest rack has the "
        f"{len(there)} wells {there[0]} to {there[-1]}."
    )

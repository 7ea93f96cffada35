"""The deck as seen from above, what to load where, and the plate map."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rxnsdk.plans import Labware, Plan, Vessel
from rxnsdk.plans.commands import moves_of
from rxnsdk.reporting import figures
from rxnsdk.reporting.commands import describe_portion
from rxnsdk_actions import Chemical, Procedure, Quantity
from rxnsdk_actions.values import parts_of


@dataclass(frozen=True)
class Load:
    """A vessel that is put out before the run, numbered as on the picture."""

    number: int
    vessel: Vessel
    contents: str
    volume: str


@dataclass(frozen=True)
class Well:
    """One position of a rack, by column and row from 0."""

    column: int
    row: int
    state: str
    """`loaded`, `used` or `empty`."""
    number: int | None
    title: str


@dataclass(frozen=True)
class Rack:
    """One piece of labware, and its cell in the deck's grid, from 1."""

    labware: Labware
    column: int
    row: int
    wells: list[Well]


def loads_of(plan: Plan) -> list[Load]:
    """Every vessel that starts with something in it."""
    return [
        Load(
            number,
            vessel,
            vessel.preparation or ", ".join(map(describe_portion, vessel.load)),
            figures.volume(vessel.load_ml),
        )
        for number, vessel in enumerate((v for v in plan.vessels if v.load), start=1)
    ]


def racks_of(plan: Plan, loads: list[Load]) -> list[Rack]:
    """The lab's labware, laid out as its slots lie."""
    numbers = {load.vessel.id: load.number for load in loads}
    vessels = {(v.place.labware, v.place.well): v for v in plan.vessels if v.place}
    tips = {
        (move.stroke.tip.labware, move.stroke.tip.well)
        for step in plan.steps
        for command in step.commands
        for move in moves_of(command)
        if move.stroke
    }

    def wells(labware: Labware) -> Iterator[Well]:
        for index, name in enumerate(labware.wells):
            vessel = vessels.get((labware.id, name))
            number = numbers.get(vessel.id) if vessel else None
            used = vessel is not None or (labware.id, name) in tips
            state = "loaded" if number else "used" if used else "empty"
            title = f"{name}: {vessel.label}" if vessel else name
            yield Well(*divmod(index, labware.rows), state, number, title)

    cells = _cells([labware.slot for labware in plan.lab.labware])
    return [
        Rack(labware, *cell, list(wells(labware)))
        for labware, cell in zip(plan.lab.labware, cells, strict=True)
    ]


def _cells(slots: list[str]) -> list[tuple[int, int]]:
    """Each slot's column and row, with the back of the deck on top and no empty line."""
    points = [point for slot in slots if (point := _point(slot))]
    if len(set(points)) < len(slots):
        points = [(index % 3, index // 3) for index in range(len(slots))]
    columns, rows = (sorted({point[axis] for point in points}) for axis in (0, 1))
    return [(columns.index(x) + 1, rows.index(y) + 1) for x, y in points]


def _point(slot: str) -> tuple[int, int] | None:
    if re.fullmatch(r"[A-Z][0-9]", slot):  # a Flex: rows from the back
        return int(slot[1]), ord(slot[0])
    if found := re.fullmatch(r"([0-9]{1,3})/([0-9]{1,2})", slot):  # rail, and site from the front
        return int(found[1]), -int(found[2])
    if re.fullmatch(r"[0-9]{1,2}", slot):  # an OT-2: three abreast from the front left
        row, column = divmod(int(slot) - 1, 3)
        return column, -row
    return None


@dataclass(frozen=True)
class PlateMap:
    """What sets each well of one rack apart from the others."""

    labware: str
    rows: list[str]
    columns: list[int]
    cells: dict[str, tuple[str, list[str]]]
    """By well: the reaction's id, and what varies."""


def plate_maps(plan: Plan) -> list[PlateMap]:
    """A map for each rack that holds reactions; none for a single procedure."""
    if len(plan.reactions) < 2:
        return []
    varied = _what_varies({reaction.id: reaction.procedure for reaction in plan.reactions})
    racks: dict[str, dict[str, tuple[str, list[str]]]] = {}
    placed: set[str] = set()
    for vessel in plan.vessels:
        is_first = vessel.reaction in varied and vessel.reaction not in placed
        if vessel.role == "reaction" and vessel.place and vessel.reaction and is_first:
            placed.add(vessel.reaction)
            cells = racks.setdefault(vessel.place.labware, {})
            cells[vessel.place.well] = (vessel.reaction, varied[vessel.reaction])
    return [
        PlateMap(rack, sorted({w[0] for w in cells}), sorted({int(w[1:]) for w in cells}), cells)
        for rack, cells in racks.items()
    ]


def _what_varies(procedures: dict[str, Procedure]) -> dict[str, list[str]]:
    """Names, and the figures that the user gave, which are not the same in every well."""

    def terms(procedure: Procedure) -> Iterator[str]:
        for action in procedure.actions:
            yield from (chemical.name for chemical in parts_of(action, Chemical))
            yield from (q.text for q in parts_of(action, Quantity) if q.origin == "given")

    listed = {well: list(dict.fromkeys(terms(each))) for well, each in procedures.items()}
    common = set.intersection(*map(set, listed.values()))
    return {well: [term for term in each if term not in common] for well, each in listed.items()}

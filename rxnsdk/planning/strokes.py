"""Pours as strokes of a pipette: split by tip size, spread over channels, and given tips."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, zip_longest

from rxnsdk.planning.doses import Dose
from rxnsdk.planning.drafts import Pour
from rxnsdk.planning.liquids import Liquids
from rxnsdk.planning.stocks import Stocks, is_trough
from rxnsdk.plans import Labware, Pipette, Place, Vessel
from rxnsdk.plans import commands as do

MAX_STROKES = 200
"""A pour that takes more overflows its vessel anyway, which the dry run reports."""
_CHANNEL_PITCH_MM = 9


@dataclass(frozen=True)
class _Load:
    """What one channel moves, in one or more strokes."""

    pour: Pour
    source: str
    pipette: Pipette


class Strokes:
    """Turns pours into moves, and keeps count of the tips."""

    def __init__(self, liquids: Liquids, stocks: Stocks, vessels: dict[str, Vessel]) -> None:
        self.lab, self._liquids, self._stocks, self._vessels = liquids.lab, liquids, stocks, vessels
        self._racks = {rack.id: rack for rack in self.lab.labware}
        self._tips = {rack.id: rack.wells for rack in self.lab.racks("tips")}

    def rack_of(self, vessel: str) -> Labware | None:
        place = self._vessels[vessel].place
        return self._racks[place.labware] if place else None

    def gang_for(self, pours: list[Pour]) -> Pipette | None:
        """A fixed multichannel pipette, if these pours fill whole columns alike from stocks."""
        for pipette in self.lab.pipettes:
            if pipette.works_alone or not any(map(is_trough, self.lab.racks("stock"))):
                continue
            if all(self._is_column(column, pipette) for column in self._columns(pours)):
                return pipette
        return None

    def moves(self, pours: list[Pour]) -> Iterator[tuple[do.Move, ...] | do.ReplaceTips]:
        """The moves, cut wherever the operator must bring more tips."""
        moves: list[do.Move] = []
        mounted: dict[int, tuple[str, str, Place]] = {}
        for batch in self._batches(pours):
            pipette = batch[0].pipette
            if not all(map(self._can_pipette, batch)):
                moves += (_bare(load) for load in batch)
                continue
            stale = [
                channel
                for channel, load in enumerate(batch)
                if mounted.get(channel, ())[:2] != (pipette.id, load.source)
            ]
            if sum(len(self._tips[rack]) for rack in pipette.tips) < len(stale):
                yield from filter(None, [tuple(moves), do.ReplaceTips(racks=pipette.tips)])
                self._tips |= {rack: self._racks[rack].wells for rack in pipette.tips}
                moves, mounted, stale = [], {}, list(range(len(batch)))
            for channel in stale:
                mounted[channel] = (pipette.id, batch[channel].source, self._next_tip(pipette))
            each = [
                self._split(load, channel, mounted[channel][2], fresh=channel in stale)
                for channel, load in enumerate(batch)
            ]
            moves += (move for together in zip_longest(*each) for move in together if move)
        yield tuple(moves)

    def _batches(self, pours: list[Pour]) -> Iterator[list[_Load]]:
        """The loads that a pipette's channels take side by side."""
        source_of, gang = self._stocks.source_of, self.gang_for(pours)
        if gang and all(self._from_one_trough(column) for column in self._columns(pours)):
            for column in self._columns(pours):
                yield [_Load(pour, source_of(pour), gang) for pour in column]
            return
        loads = []
        for pour in pours:
            rack = None if isinstance(pour.source, Dose) else self.rack_of(pour.source)
            loads.append(_Load(pour, source_of(pour), self._liquids.pipette_for(pour, rack)))
        # Wells that share a stock come together, so that they share its tips.
        loads.sort(key=lambda x: (x.pipette.id, x.source * isinstance(x.pour.source, Dose)))
        for pipette_id, group in groupby(loads, key=lambda load: load.pipette.id):
            pipette, same = self.lab.pipette(pipette_id), list(group)
            tips = sum(len(self._racks[rack].wells) for rack in pipette.tips)
            width = min(pipette.channels, tips)
            yield from (same[start : start + width] for start in range(0, len(same), width))

    def _columns(self, pours: list[Pour]) -> list[list[Pour]]:
        columns: dict[object, dict[str, Pour]] = defaultdict(dict)
        for pour in pours:
            place = self._vessels[pour.destination].place
            columns[place and (place.labware, place.well[1:])][str(place)] = pour
        return [[column[well] for well in sorted(column)] for column in columns.values()]

    def _is_column(self, pours: list[Pour], pipette: Pipette) -> bool:
        rack = self.rack_of(pours[0].destination)
        spaced = rack and (rack.rows, rack.pitch_mm) == (pipette.channels, _CHANNEL_PITCH_MM)
        doses = {isinstance(p.source, Dose) and (p.source.identity, p.volume_ml) for p in pours}
        measurable = not pours[0].slow_s and pours[0].volume_ml * 1000 >= pipette.min_ul
        whole = len(pours) == pipette.channels and len(doses) == 1 and all(doses)
        return bool(spaced and whole and measurable)

    def _from_one_trough(self, column: list[Pour]) -> bool:
        sources = {self._stocks.source_of(pour) for pour in column}
        rack = self.rack_of(min(sources))
        return len(sources) == 1 and rack is not None and is_trough(rack)

    def _can_pipette(self, load: _Load) -> bool:
        placed = self.rack_of(load.source) and self.rack_of(load.pour.destination)
        return bool(placed) and load.pour.volume_ml * 1000 <= MAX_STROKES * load.pipette.max_ul

    def _next_tip(self, pipette: Pipette) -> Place:
        rack = next(rack for rack in pipette.tips if self._tips[rack])
        return Place(labware=rack, well=self._tips[rack].pop(0))

    def _split(self, load: _Load, channel: int, tip: Place, *, fresh: bool) -> list[do.Move]:
        pour, pipette, liquids = load.pour, load.pipette, self._liquids
        source, destination = self.rack_of(load.source), self.rack_of(pour.destination)
        assert source and destination
        most_ml = liquids.capacity_ul(pour, pipette) / 1000
        total_ml = round(min(pour.volume_ml, most_ml), 5) if pour.kind == "mix" else pour.volume_ml
        count = 1 if pour.kind == "mix" else math.ceil(total_ml / most_ml)
        stroke = do.Stroke(
            pipette=pipette.id,
            tip=tip,
            channel=channel,
            liquid_class=liquids.name_for(pour),
            air_gap_ul=liquids.air_gap_ul(pour, pipette),
            draw_mm=pour.draw_mm or round(liquids.lowest_mm(source, pipette), 2),
            dispense_mm=liquids.dispense_mm(destination, pipette),
        )
        first = stroke.model_copy(update={"prewet": liquids.prewets(pour) * fresh})
        return [
            do.Move(
                source=load.source,
                destination=pour.destination,
                volume_ml=volume_ml,
                stroke=stroke if number else first,
            )
            for number, volume_ml in enumerate(equal_parts(total_ml, count))
        ]


def equal_parts(volume_ml: float, count: int) -> list[float]:
    """Parts that add up to the volume exactly, each to the nearest 10 nL."""
    marks = [round(volume_ml * number / count, 5) for number in range(count + 1)]
    return [round(marks[number + 1] - marks[number], 5) for number in range(count)]


def _bare(load: _Load) -> do.Move:
    pour = load.pour
    return do.Move(source=load.source, destination=pour.destination, volume_ml=pour.volume_ml)

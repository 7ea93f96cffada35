"""Stocks: one for all the doses that it can give, with dead volume, in the smallest vessel."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass, field

from rxnsdk.planning.doses import Dose, listed
from rxnsdk.planning.drafts import Pour
from rxnsdk.planning.liquids import Liquids
from rxnsdk.plans import Labware, Pipette, Place, Vessel
from rxnsdk.plans.amounts import volume_text
from rxnsdk_actions import Finding

_SPARE = 1.02  # for what wets the tips, and for rounding
_LONGEST_ID = 32


@dataclass
class _Need:
    dose: Dose
    opened_at: int
    on_deck: bool
    pours: list[Pour] = field(default_factory=list)
    pipettes: dict[str, Pipette] = field(default_factory=dict)
    by_columns: bool = True


class Stocks:
    """Collects every pour from a stock, then gives each its vessel."""

    def __init__(self, liquids: Liquids, vessels: dict[str, Vessel]) -> None:
        self.lab, self._liquids, self._vessels = liquids.lab, liquids, vessels
        self._needs: dict[object, _Need] = {}
        self._free = {rack.id: rack.wells for rack in self.lab.racks("stock")}
        self._sources: dict[int, str] = {}
        self.capped_until: dict[int, list[str]] = defaultdict(list)
        """The stocks that the operator opens before each step, by the step's index."""
        self.remarks: list[Finding] = []

    def note(self, pour: Pour, pipette: Pipette | None, opened_at: int) -> None:
        """Count a pour. Without a pipette it comes from a bottle off the deck."""
        assert isinstance(pour.source, Dose)
        opened_at *= pipette is not None
        fresh = _Need(pour.source, opened_at, on_deck=pipette is not None)
        need = self._needs.setdefault((pour.source.identity, fresh.on_deck, opened_at), fresh)
        need.pours.append(pour)
        if pipette:
            need.pipettes[pipette.id] = pipette
            need.by_columns &= not pipette.works_alone

    def place(self) -> None:
        """Give every stock a vessel; the largest choose first."""
        for need in sorted(self._needs.values(), key=lambda each: -_total_ml(each.pours)):
            waiting = need.pours
            while waiting:
                rack = self._rack_for(need, waiting) if need.on_deck else None
                room_ml = self._room_ml(need, rack) if rack else math.inf
                count, total_ml = 0, 0.0
                while count < len(waiting) and total_ml + waiting[count].volume_ml <= room_ml:
                    count, total_ml = count + 1, total_ml + waiting[count].volume_ml
                self._fill(need, waiting[:count], rack)
                waiting = waiting[count:]

    def source_of(self, pour: Pour) -> str:
        """The id of the vessel that a pour draws from."""
        return pour.source if isinstance(pour.source, str) else self._sources[id(pour)]

    def _dead_ml(self, need: _Need, rack: Labware) -> float:
        lowest_mm = max(self._liquids.lowest_mm(rack, p) for p in need.pipettes.values())
        return max(rack.dead_ml, (lowest_mm + 0.1) * rack.ml_per_mm)

    def _room_ml(self, need: _Need, rack: Labware) -> float:
        return (rack.working_ml - self._dead_ml(need, rack)) / _SPARE

    def _rack_for(self, need: _Need, pours: list[Pour]) -> Labware | None:
        racks = [
            rack
            for rack in self.lab.racks("stock")
            if self._free[rack.id] and self._room_ml(need, rack) >= pours[0].volume_ml
        ]
        racks = [rack for rack in racks if is_trough(rack) and need.by_columns] or racks
        roomy = [rack for rack in racks if self._room_ml(need, rack) >= _total_ml(pours)]
        if roomy:
            return min(roomy, key=lambda rack: rack.working_ml)
        if not racks:
            self.remarks.append(
                Finding(
                    code="overflow",
                    severity="error",
                    message=f"The deck has no vessel for {volume_text(_total_ml(pours))} of "
                    f"{need.dose.label}.",
                    remedy=(
                        "Ask for a smaller scale or fewer wells, or add stock labware to the lab."
                    ),
                )
            )
        return max(racks, key=lambda rack: rack.working_ml, default=None)

    def _fill(self, need: _Need, pours: list[Pour], rack: Labware | None) -> None:
        dose, volume_ml = need.dose, _total_ml(pours)
        if rack:
            volume_ml = _rounded_up(volume_ml * _SPARE + self._dead_ml(need, rack))
            volume_ml = min(volume_ml, rack.working_ml)
        capped = rack is not None and need.opened_at > 0 and "sealed" in rack.caps
        name = self._new_id(dose.carrier.name if len(dose.parts) == 1 else dose.solutes[0].name)
        self._vessels[name] = Vessel(
            id=name,
            label=dose.label,
            role="stock",
            place=Place(labware=rack.id, well=self._free[rack.id].pop(0)) if rack else None,
            load=tuple(portion.times(volume_ml / dose.volume_ml) for portion in dose.portions),
            preparation=self._recipe(dose, volume_ml) + (" Keep it capped." if capped else ""),
            cap="sealed" if capped else "open",
        )
        if capped:
            self.capped_until[need.opened_at].append(name)
        self._sources |= dict.fromkeys(map(id, pours), name)

    def _recipe(self, dose: Dose, volume_ml: float) -> str:
        if len(dose.parts) == 1:
            return f"{volume_text(volume_ml)} of {dose.label}."
        limits, factor = self.lab.limits, volume_ml / dose.volume_ml
        least = [
            limits.least_volume_ul / 1000 / part.volume_ml
            if part.liquid
            else limits.least_mass_mg / 1000 / (part.mass_g or math.inf)
            for part in dose.solutes
        ]
        batch_ml = volume_ml if max(least) <= factor else _rounded_up(max(least) * dose.volume_ml)
        solutes = listed([part.text(batch_ml / dose.volume_ml) for part in dose.solutes])
        taken = f" Use {volume_text(volume_ml)} of it." if batch_ml > volume_ml else ""
        return (
            f"Dissolve {solutes} in {dose.carrier.name}, and make it up to {volume_text(batch_ml)}."
            f"{taken} It must be clear."
        )

    def _new_id(self, words: str) -> str:
        stem = re.sub(r"[\W_]+", "-", words.casefold())[:_LONGEST_ID].strip("-") or "liquid"
        names = (f"stock-{stem}" + f"-{n}" * (n > 1) for n in range(1, len(self._vessels) + 2))
        return next(name for name in names if name not in self._vessels)


def is_trough(rack: Labware) -> bool:
    """Whether all the channels of a pipette fit into one of its wells."""
    return rack.rows == 1 and rack.diameter_mm is None


def _total_ml(pours: list[Pour]) -> float:
    return sum(pour.volume_ml for pour in pours)


def _rounded_up(volume_ml: float) -> float:
    step = 10.0 ** (math.floor(math.log10(volume_ml)) - 1)
    return round(math.ceil(volume_ml / step - 1e-9) * step, 9)

"""How each liquid is pipetted, and with what."""

from rxnsdk.chemistry import Substances
from rxnsdk.planning.drafts import Pour
from rxnsdk.plans import Lab, Labware, LiquidClass, Pipette

PREWETS = 3
AIR_GAP_UL = 20
SLOW_PORTIONS = 5
_VERY_VOLATILE_BELOW_C = 65
_ABOVE_THE_LIQUID_MM = 3


class Liquids:
    """The lab's own liquid classes, and one made from its properties for any other liquid."""

    def __init__(self, lab: Lab, table: Substances) -> None:
        self.lab, self._table = lab, table
        self.classes = dict(lab.liquid_classes)
        self._own = {table.resolve(name).liquid_class or name: name for name in self.classes}

    def name_for(self, pour: Pour) -> str:
        """The key of a pour's class in `classes`."""
        name = self._own.get(pour.liquid, pour.liquid)
        if name not in self.classes:
            self.classes[name] = self._from_properties(name)
        return name

    def prewets(self, pour: Pour) -> int:
        """The wetting strokes for a fresh tip. None where they would stir settled layers."""
        liquid = self.classes[self.name_for(pour)]
        if pour.kind in ("separate", "mix"):
            return 0
        return liquid.prewet if liquid.calibrated else max(liquid.prewet, PREWETS * pour.volatile)

    def air_gap_ul(self, pour: Pour, pipette: Pipette) -> float:
        liquid = self.classes[self.name_for(pour)]
        gap = liquid.air_gap_ul or (AIR_GAP_UL if pour.volatile and not liquid.calibrated else 0)
        return 0 if pour.kind == "mix" else min(gap, pipette.max_ul / 10)

    def capacity_ul(self, pour: Pour, pipette: Pipette) -> float:
        """The most that one stroke moves."""
        correction = self.classes[self.name_for(pour)].correction
        return (pipette.max_ul - self.air_gap_ul(pour, pipette)) / correction - 0.05

    def portions(self, pour: Pour) -> int:
        """How many portions a slow addition comes in."""
        least_ul = min(p.min_ul for p in self.lab.pipettes if p.works_alone)
        return max(1, min(SLOW_PORTIONS, int(pour.volume_ml * 1000 / (2 * least_ul))))

    def pipette_for(self, pour: Pour, source: Labware | None = None) -> Pipette:
        """The smallest that takes it in one stroke, or else the largest that can measure it."""
        alone = sorted((p for p in self.lab.pipettes if p.works_alone), key=lambda p: p.max_ul)
        volume_ul = pour.volume_ml * 1000
        able = [p for p in alone if p.min_ul <= volume_ul + 1e-6] or alone[:1]
        if source:
            height_mm = pour.draw_mm or source.height_mm(source.dead_ml)
            able = [p for p in able if source.depth_mm - height_mm <= p.reach_mm] or able
        return next((p for p in able if volume_ul <= self.capacity_ul(pour, p)), able[-1])

    def lowest_mm(self, rack: Labware, pipette: Pipette) -> float:
        """How near the floor a tip gets."""
        return max(self.lab.limits.floor_clearance_mm, rack.depth_mm - pipette.reach_mm)

    def dispense_mm(self, rack: Labware, pipette: Pipette) -> float:
        """Above any liquid that the vessel may hold, so that the tip stays clean."""
        clear_mm = min(rack.height_mm(rack.working_ml) + _ABOVE_THE_LIQUID_MM, rack.depth_mm)
        return round(max(clear_mm, rack.depth_mm - pipette.reach_mm), 1)

    def _from_properties(self, name: str) -> LiquidClass:
        reagent = self._table.resolve(name)
        if reagent.viscous:
            return LiquidClass(speed=0.15, delay_s=3)
        if reagent.volatile or not reagent.known:
            very = (reagent.boiling_c or _VERY_VOLATILE_BELOW_C) < _VERY_VOLATILE_BELOW_C
            return LiquidClass(prewet=PREWETS + 2 * very, air_gap_ul=AIR_GAP_UL)
        return LiquidClass(speed=1) if reagent.label == "water" else LiquidClass()

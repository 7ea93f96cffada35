"""Drives an Opentrons robot. Every emitted protocol carries a copy, so it imports no more."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple


class Move(NamedTuple):
    """One tip's load. `mm` holds the heights above the floor for drawing and for dispensing."""

    source: Any
    destination: Any
    ul: float
    tip: Any
    mm: tuple[float, float]
    liquid: str
    prewet: int = 0
    air_ul: float = 0
    pause_s: float = 0


COOLING_POLLS = 1080  # three hours


class Robot:
    """The protocol's pipettes and modules."""

    def __init__(
        self,
        protocol: Any,
        pipettes: list[Any],
        modules: dict[str, Any],
        liquids: dict[str, dict[str, float]],
    ) -> None:
        self.protocol, self.pipettes = protocol, pipettes
        self.modules, self.liquids = modules, liquids
        self._shakers = [m for m in modules.values() if hasattr(m, "deactivate_shaker")]
        self._tips: dict[int, Any] = {}

    def step(self, number: int, instruction: str) -> None:
        self.protocol.comment(f"Step {number}: {instruction}")

    def pause(self, message: str) -> None:
        """Wait for the operator, with the latches open so that labware can come out."""
        for shaker in self._shakers:
            shaker.open_labware_latch()
        self.protocol.pause(message)
        for shaker in self._shakers:
            shaker.close_labware_latch()

    def wait(self, seconds: float) -> None:
        if seconds:
            self.protocol.delay(seconds=seconds)

    def transfer(self, *moves: Move) -> None:
        for move in moves:
            pipette, liquid = self._with_tip(move), self.liquids[move.liquid]
            rate, volume = liquid["speed"], move.ul * liquid.get("correction", 1)
            source = move.source.bottom(move.mm[0])
            if move.prewet:
                pipette.mix(move.prewet, volume, source, rate=rate)
            pipette.aspirate(volume, source, rate=rate)
            self.wait(liquid.get("delay_s", 0))
            if move.air_ul:
                pipette.air_gap(move.air_ul)
            pipette.dispense(location=move.destination.bottom(move.mm[1]), rate=rate)
            self.wait(liquid.get("delay_s", 0))
            pipette.blow_out(move.destination.top(-1))
            # The plunger must rise here in the air: in the next source it would draw liquid.
            pipette.prepare_to_aspirate()
            self.wait(move.pause_s)
        self._drop_tips()

    def mix(self, *moves: Move, times: int) -> None:
        for move in moves:
            rate = self.liquids[move.liquid]["speed"]
            self._with_tip(move).mix(times, move.ul, move.source.bottom(move.mm[0]), rate=rate)
        self._drop_tips()

    def shake(self, module: str, *, rpm: int, seconds: float) -> None:
        self.modules[module].set_and_wait_for_shake_speed(rpm)
        self.wait(seconds)
        self.modules[module].deactivate_shaker()

    def heat(self, module: str, *, celsius: float) -> None:
        device = self.modules[module]
        if device in self._shakers:
            device.set_and_wait_for_temperature(celsius)
        else:
            device.set_temperature(celsius)

    def cool(self, module: str, *, seconds: float, below_celsius: float) -> None:
        device = self.modules[module]
        self._stop_heating(device)
        self.wait(seconds)
        for _ in range(COOLING_POLLS):
            now = device.current_temperature if device in self._shakers else device.temperature
            if self.protocol.is_simulating() or now < below_celsius:
                return
            self.wait(10)
        raise TimeoutError(f"{module} did not cool.")

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """However the block ends, every module goes off: none does so by itself."""
        with ExitStack() as undo:
            for device in self.modules.values():
                undo.callback(self._stop_heating, device)
            for shaker in self._shakers:
                undo.callback(shaker.deactivate_shaker)
            yield

    def _stop_heating(self, device: Any) -> None:
        if device in self._shakers:
            device.deactivate_heater()
        else:
            device.deactivate()

    def _with_tip(self, move: Move) -> Any:
        mount = next(i for i, p in enumerate(self.pipettes) if move.tip.parent in p.tip_racks)
        pipette = self.pipettes[mount]
        if self._tips.get(mount) is not move.tip:
            if pipette.has_tip:
                pipette.drop_tip()
            pipette.pick_up_tip(move.tip)
            self._tips[mount] = move.tip
        return pipette

    def _drop_tips(self) -> None:
        for pipette in self.pipettes:
            if pipette.has_tip:
                pipette.drop_tip()
        self._tips.clear()


def vial_rack(
    name: str, *, rows: int, columns: int, adapter: str = "", **shape: float
) -> dict[str, Any]:
    """The definition of flat-bottomed vials in a rack with a microplate's footprint."""
    ordering = [[f"{chr(65 + row)}{col + 1}" for row in range(rows)] for col in range(columns)]
    wells = {
        well: {
            "shape": "circular",
            "diameter": shape["diameter_mm"],
            "depth": shape["depth_mm"],
            "totalLiquidVolume": shape["capacity_ul"],
            "x": shape["a1_x_mm"] + col * shape["pitch_mm"],
            "y": 85.48 - shape["a1_y_mm"] - row * shape["pitch_mm"],
            "z": shape["floor_mm"],
        }
        for col, column in enumerate(ordering)
        for row, well in enumerate(column)
    }
    height, origin = shape["floor_mm"] + shape["depth_mm"], {"x": 0, "y": 0, "z": 0}
    return {
        "schemaVersion": 2,
        "version": 1,
        "namespace": "custom_beta",
        "metadata": {
            "displayName": name,
            "displayCategory": "tubeRack",
            "displayVolumeUnits": "µL",
        },
        "brand": {"brand": "generic"},
        "parameters": {
            "format": "irregular",
            "isTiprack": False,
            "isMagneticModuleCompatible": False,
            "loadName": name,
        },
        "dimensions": {"xDimension": 127.76, "yDimension": 85.48, "zDimension": height},
        "cornerOffsetFromSlot": origin,
        "stackingOffsetWithLabware": {adapter: origin} if adapter else {},
        "ordering": ordering,
        "wells": wells,
        "groups": [{"metadata": {"wellBottomShape": "flat"}, "wells": list(wells)}],
    }

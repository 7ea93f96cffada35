"""Drives PyLabRobot. Every emitted script carries a copy, so this imports nothing of rxnsdk."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, NamedTuple

from pylabrobot import resources
from pylabrobot.heating_shaking import HeaterShaker
from pylabrobot.liquid_handling import LiquidHandler
from pylabrobot.liquid_handling.backends import STARBackend
from pylabrobot.liquid_handling.liquid_classes.hamilton import get_star_liquid_class
from pylabrobot.liquid_handling.standard import Mix


class Move(NamedTuple):
    """One tip's load. `mm` holds the heights above the floor for drawing and for dispensing."""

    source: Any
    destination: Any
    ul: float
    tip: Any
    mm: tuple[float, float]
    liquid: str
    channel: int = 0
    prewet: int = 0
    air_ul: float = 0
    pause_s: float = 0


class Stopped(Exception):
    """The operator said no."""


REHEARSAL_WAIT_S = 5
TEMPERATURE_TIMEOUT_S = 3 * 3600
CHANNEL_PITCH_MM = 9


class Robot:
    """A liquid handler and its heater-shakers.

    Unless `live`, it does not wait. With no `ask`, it prints the operator's steps and goes on.
    A rehearsal keeps the heaters off and the waits short.
    """

    def __init__(
        self,
        handler: LiquidHandler,
        liquids: dict[str, dict[str, Any]],
        *,
        live: bool = False,
        rehearsal: bool = False,
        ask: Callable[[str], bool] | None = None,
    ) -> None:
        self.handler, self.liquids = handler, liquids
        self.live, self.rehearsal, self.ask = live, rehearsal, ask
        self.dispensed: Callable[[Sequence[Move]], None] = lambda moves: None
        self._tips: dict[int, Any] = {}

    def rack(self, name: str) -> dict[str, Any]:
        """A rack's wells or tip spots, by name."""
        rack: Any = self.handler.deck.get_resource(name)
        return {rack.get_child_identifier(item): item for item in rack.get_all_items()}

    def step(self, number: int, instruction: str) -> None:
        print(f"\nStep {number}: {instruction}")

    def set_volumes(self, volumes_ul: dict[Any, float]) -> None:
        """Tell the trackers what the operator left in each vessel."""
        for well, volume in volumes_ul.items():
            well.tracker.set_volume(volume)

    def tips_replaced(self, *racks: str) -> None:
        for name in racks:
            rack: Any = self.handler.deck.get_resource(name)
            rack.fill()

    async def pause(self, message: str) -> None:
        if self.rehearsal:
            message = f"REHEARSAL: use water in place of every chemical.\n{message}"
        if self.ask is None:
            print(f"\nOPERATOR\n{message}")
        elif not self.ask(message):
            raise Stopped("The operator stopped the run.")

    async def wait(self, seconds: float) -> None:
        if self.live:
            await asyncio.sleep(min(seconds, REHEARSAL_WAIT_S) if self.rehearsal else seconds)

    async def transfer(self, *moves: Move) -> None:
        for batch in _batches(moves):
            await self._pipette(batch, mixes=0)
            self.dispensed(batch)
            await self.wait(max(move.pause_s for move in batch))
        await self.discard_tips()

    async def mix(self, *moves: Move, times: int) -> None:
        for batch in _batches(moves):
            await self._pipette(batch, mixes=times - 1)
        await self.discard_tips()

    async def shake(self, module: str, *, rpm: int, seconds: float) -> None:
        await self._module(module).shake(speed=rpm)
        await self.wait(seconds)
        await self._module(module).stop_shaking()

    async def heat(self, module: str, *, celsius: float) -> None:
        if self.rehearsal:
            return
        heater = self._module(module)
        if not heater.backend.supports_active_cooling and await heater.get_temperature() > celsius:
            await heater.deactivate()
            await self._until(heater, lambda now: now <= celsius)
        await heater.backend.set_temperature(celsius)
        await self._until(heater, lambda now: abs(now - celsius) <= 1)

    async def cool(self, module: str, *, seconds: float, below_celsius: float) -> None:
        await self._module(module).deactivate()
        await self.wait(seconds)
        await self._until(self._module(module), lambda now: now < below_celsius)

    async def discard_tips(self) -> None:
        if any(tracker.has_tip for tracker in self.handler.head.values()):
            await self.handler.discard_tips()
        self._tips.clear()

    @asynccontextmanager
    async def guarded(self) -> AsyncIterator[None]:
        """Track tips and volumes. However the block ends, every heater and shaker goes off."""
        async with AsyncExitStack() as undo:
            undo.callback(resources.set_tip_tracking, resources.does_tip_tracking())
            undo.callback(resources.set_volume_tracking, resources.does_volume_tracking())
            resources.set_tip_tracking(True)
            resources.set_volume_tracking(True)
            for module in modules_on(self.handler.deck):
                undo.push_async_callback(module.stop_shaking)
                undo.push_async_callback(module.deactivate)
            yield

    async def _pipette(self, batch: list[Move], *, mixes: int) -> None:
        await self._mount_tips(batch)
        for group in _reachable(batch, lambda move: move.source):
            wetting = [
                Mix(move.ul, move.prewet + mixes, self._flow(move)) for move in group
            ]  # fmt: skip
            await self.handler.aspirate(
                [move.source for move in group],
                liquid_height=[move.mm[0] for move in group],
                mix=wetting if any(mix.repetitions for mix in wetting) else None,
                **self._settings(group),
            )
        await self.wait(max(self.liquids[move.liquid].get("delay_s", 0) for move in batch))
        for group in _reachable(batch, lambda move: move.destination):
            await self.handler.dispense(
                [move.destination for move in group],
                liquid_height=[move.mm[1] for move in group],
                **self._settings(group),
            )
        for move in batch:
            # The trackers counted the corrected stroke, not the liquid that it really moves.
            if excess := self._stroke_ul(move) - move.ul:
                for well, change in ((move.source, excess), (move.destination, -excess)):
                    well.tracker.set_volume(well.tracker.get_used_volume() + change)

    async def _mount_tips(self, batch: list[Move]) -> None:
        fresh = [move for move in batch if self._tips.get(move.channel) is not move.tip]
        if used := [move.channel for move in fresh if move.channel in self._tips]:
            await self.handler.discard_tips(use_channels=used)
        for group in _reachable(fresh, lambda move: move.tip):
            channels = [move.channel for move in group]
            await self.handler.pick_up_tips([move.tip for move in group], use_channels=channels)
        self._tips |= {move.channel: move.tip for move in fresh}

    def _settings(self, group: list[Move]) -> dict[str, Any]:
        settings: dict[str, Any] = {
            "vols": [self._stroke_ul(move) for move in group],
            "use_channels": [move.channel for move in group],
            "flow_rates": [self._flow(move) for move in group],
        }
        if isinstance(self.handler.backend, STARBackend):
            # Left to itself, a STAR would pipette every liquid as water.
            settings["hamilton_liquid_classes"] = [self._hamilton_class(move) for move in group]
            settings["transport_air_volume"] = [move.air_ul for move in group]
            settings["jet"] = settings["blow_out"] = [True] * len(group)
        return settings

    def _hamilton_class(self, move: Move) -> Any:
        name = self.liquids[move.liquid].get("vendor_class")
        if name is None:
            return None
        tip = self.handler.head[move.channel].get_tip()
        found = get_star_liquid_class(
            tip.maximal_volume, False, True, tip.has_filter, resources.Liquid[name], True, True
        )
        if found is None:
            raise ValueError(f"Hamilton has no {name} class for {tip.maximal_volume:g} µL tips.")
        return found

    def _stroke_ul(self, move: Move) -> float:
        return float(move.ul * self.liquids[move.liquid].get("correction", 1))

    def _flow(self, move: Move) -> float:
        large = self.handler.head[move.channel].get_tip().maximal_volume >= 1000
        return float(self.liquids[move.liquid]["speed"] * (250 if large else 100))  # µL/s

    def _module(self, name: str) -> Any:
        return self.handler.deck.get_resource(name)

    async def _until(self, heater: HeaterShaker, reached: Callable[[float], bool]) -> None:
        deadline = time.monotonic() + TEMPERATURE_TIMEOUT_S
        while self.live and not reached(await heater.get_temperature()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"{heater.name} did not reach its temperature.")
            await asyncio.sleep(2)


def ask_at_terminal(message: str) -> bool:
    """Wait for the operator's yes or no."""
    print(f"\a\nOPERATOR\n{message}")
    while (answer := input("Go on? [yes/no] ").strip().lower()) not in ("yes", "y", "no", "n"):
        pass
    return answer.startswith("y")


def modules_on(deck: resources.Resource) -> list[HeaterShaker]:
    return [part for part in deck.get_all_children() if isinstance(part, HeaterShaker)]


def heater_shaker(name: str, backend: Any, *, top_mm: float) -> HeaterShaker:
    """A heater-shaker the size of Hamilton's, whose labware stands `top_mm` above its base."""
    seat = resources.Coordinate(9.2, 9.1, top_mm)
    return HeaterShaker(name, 146.2, 103.6, top_mm, backend=backend, child_location=seat)


def vial_rack(name: str, *, rows: int, columns: int, **shape: float) -> resources.Plate:
    """Flat-bottomed vials in a rack with a microplate's footprint."""
    pitch, diameter = shape["pitch_mm"], shape["diameter_mm"]
    height = shape["floor_mm"] + shape["depth_mm"]
    vials = resources.create_ordered_items_2d(
        resources.Well,
        num_items_x=columns,
        num_items_y=rows,
        dx=shape["a1_x_mm"] - diameter / 2,
        dy=85.48 - shape["a1_y_mm"] - pitch * (rows - 1) - diameter / 2,
        dz=0,
        item_dx=pitch,
        item_dy=pitch,
        size_x=diameter,
        size_y=diameter,
        size_z=height,
        material_z_thickness=shape["floor_mm"],
        max_volume=shape["capacity_ul"],
    )
    return resources.Plate(name, 127.76, 85.48, height, ordered_items=vials)


def _batches(moves: Sequence[Move]) -> Iterator[list[Move]]:
    """Moves on rising channels are made together."""
    return _runs(moves, lambda before, move: before.channel < move.channel)


def _reachable(moves: list[Move], place: Callable[[Move], Any]) -> Iterator[list[Move]]:
    """Channels go down at once only in one column, in order, and no closer than their pitch."""

    def together(before: Move, move: Move) -> bool:
        back, front = place(before), place(move)
        room = CHANNEL_PITCH_MM * (move.channel - before.channel) - 0.01
        return bool(
            back.parent is front.parent
            and back.location.x == front.location.x
            and back.location.y - front.location.y >= room
        )

    return _runs(moves, together)


def _runs(moves: Sequence[Move], together: Callable[[Move, Move], bool]) -> Iterator[list[Move]]:
    run: list[Move] = []
    for move in moves:
        if run and not together(run[-1], move):
            yield run
            run = []
        run.append(move)
    if run:
        yield run

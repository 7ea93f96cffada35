import asyncio
import json
import subprocess
import sys

import pytest
from pylabrobot.heating_shaking import HeaterShakerChatterboxBackend
from pylabrobot.liquid_handling import LiquidHandler
from pylabrobot.liquid_handling.backends.hamilton.STAR_chatterbox import STARChatterboxBackend

import rxnsdk
from rxnsdk_adapters.pylabrobot.runner import RunFailed, build_deck, run
from tests.robots import volume_differences
from tests.support import AMIDE, planned

HEATED = (
    "Water (0.9 mL) was added. Ethanol (0.5 mL) was added at 30 °C. Pyridine (0.2 mL) was added. "
    "It was stirred at 30 °C for 2 min."
)


def test_the_script_ends_with_the_volumes_of_our_dry_run():
    assert volume_differences(planned(AMIDE)) == {}


def test_the_script_runs_by_itself_and_refuses_unmeasured_labware_live(tmp_path):
    script = tmp_path / "protocol.py"
    rxnsdk.emit(planned(AMIDE), "pylabrobot").save(script)
    assert "import rxnsdk" not in script.read_text(encoding="utf-8")
    assert "# “After 10 min, benzylamine" in script.read_text(encoding="utf-8")

    def started(*flags):
        return subprocess.run(
            [sys.executable, script, *flags], capture_output=True, stdin=subprocess.DEVNULL
        )

    assert b"The run is over" in started().stdout
    assert b"never measured" in started("--live").stderr


class FaultyStar(STARChatterboxBackend):
    """Builds real firmware commands, and fails at one dispense."""

    def __init__(self, fails_at=None):
        super().__init__()
        self.fails_at, self.dispenses = fails_at, 0

    async def dispense(self, *args, **options):
        self.dispenses += 1
        if self.dispenses == self.fails_at:
            raise RuntimeError("channel 1 is blocked")
        return await super().dispense(*args, **options)


class Shaker(HeaterShakerChatterboxBackend):
    def __init__(self):
        super().__init__()
        self.heating, self.heated = False, False

    async def set_temperature(self, temperature):
        self.heating = self.heated = True
        await super().set_temperature(temperature)

    async def deactivate(self):
        self.heating = False


def carried_out(plan, star, shaker, **options):
    async def session():
        handler = LiquidHandler(star, build_deck(plan, module_backends={"shaker": shaker}))
        await handler.setup()
        await handler.deck.get_resource("shaker").setup()
        await run(plan, handler, **options)
        return handler.deck.get_resource("reactors").get_item("A1").tracker.get_used_volume()

    return asyncio.run(session())


def test_a_fault_stops_safely_and_the_run_goes_on_from_a_named_step(tmp_path):
    plan, record, shaker = planned(HEATED), tmp_path / "run.jsonl", Shaker()
    with pytest.raises(RunFailed, match=r"channel 1 is blocked.*last finished command") as failure:
        carried_out(plan, FaultyStar(fails_at=3), shaker, record=record)
    assert (shaker.heated, shaker.heating) == (True, False)
    assert "Pyridine" in plan.steps[failure.value.step].instruction

    star = FaultyStar()
    volume = carried_out(plan, star, Shaker(), record=record, start_at=failure.value.step)
    assert (volume, star.dispenses) == (pytest.approx(1600), 1)
    events = [json.loads(line) for line in record.read_text(encoding="utf-8").splitlines()]
    assert [e["event"] for e in events if e["event"] in ("start", "failed", "end")] == [
        "start", "failed", "start", "end",
    ]  # fmt: skip
    assert len({event["plan_hash"] for event in events if event["event"] == "start"}) == 1


def test_the_operators_no_stops_the_run():
    star = FaultyStar()
    with pytest.raises(RunFailed, match="operator stopped"):
        carried_out(planned(HEATED), star, Shaker(), ask=lambda message: False)
    assert star.dispenses == 0


def test_a_rehearsal_asks_for_water_and_does_not_heat():
    asked, shaker = [], Shaker()

    def ask(message):
        asked.append(message)
        return True

    carried_out(planned(HEATED), FaultyStar(), shaker, rehearsal=True, ask=ask)
    assert "use water" in asked[0]
    assert not shaker.heated


def test_the_work_up_runs_on_the_stars_own_firmware_commands():
    plan = planned(AMIDE)
    ours = rxnsdk.simulate(plan).vessels["reactor"].volume_ml
    assert carried_out(plan, FaultyStar(), Shaker()) == pytest.approx(1000 * ours, abs=0.1)

"""Writes a plan as a script that needs only PyLabRobot."""

from collections.abc import Iterator

from rxnsdk.plans import Plan
from rxnsdk_adapters.program import Program
from rxnsdk_adapters.pylabrobot.deck import carriers, liquid_settings, module_top_mm, rack_maker
from rxnsdk_adapters.python_source import Call, Name, literal, statement
from rxnsdk_adapters.racks import unmeasured, used_racks
from rxnsdk_adapters.script_parts import ScriptWriter, carried_source
from rxnsdk_adapters.wording import start_text

IMMEDIATE = ("step", "set_volumes", "tips_replaced")
USAGE = [
    "- python SCRIPT: a dry run that prints each command, tracks tips and volumes, and never waits",
    "- python SCRIPT --rehearse: moves the robot, with water, no heat and short waits",
    "- python SCRIPT --live: the real run",
]
IMPORTS = """\
from pylabrobot.heating_shaking import HamiltonHeaterShakerBackend, HeaterShakerChatterboxBackend
from pylabrobot.liquid_handling.backends import LiquidHandlerChatterboxBackend"""
MAIN = """\
async def main(live: bool = False, rehearsal: bool = False) -> Robot:
    if live and UNMEASURED:
        raise SystemExit(
            f"Refused: {', '.join(UNMEASURED)} never measured on this robot. "
            "Give the sizes and `calibrated = true` in your lab file, and compile again."
        )
    backend = STARBackend() if live else LiquidHandlerChatterboxBackend(num_channels=CHANNELS)

    def module_backend(index: int) -> Any:
        if live:
            return HamiltonHeaterShakerBackend(index, backend)
        return HeaterShakerChatterboxBackend()

    handler = LiquidHandler(backend, build_deck(module_backend))
    ask = ask_at_terminal if live else None
    robot = Robot(handler, LIQUIDS, live=live, rehearsal=rehearsal, ask=ask)
    await handler.setup()
    try:
        for module in modules_on(handler.deck):
            await module.setup()
        async with robot.guarded():
            await protocol(robot)
    finally:
        await handler.stop()
    print(f"\\nThe run is over; heaters and shakers are off.\\n{HAND_OFF}")
    return robot


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Without an option, this is a dry run.")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--live", action="store_true", help="move the robot")
    mode.add_argument("--rehearse", action="store_true", help="move it with water and short waits")
    arguments = parser.parse_args()
    sys.stdout.reconfigure(errors="replace")  # a console may lack µ or °
    try:
        asyncio.run(main(arguments.live or arguments.rehearse, arguments.rehearse))
    except Stopped as stop:
        raise SystemExit(f"{stop} Heaters and shakers are off.") from None
"""
CONSTANTS = "argparse\nsys\nasyncio\ntime\nbuild_deck\nmodule_backend\ncarrier\n"


def write_script(plan: Plan) -> str:
    """The whole script: the sheets, the deck, the protocol, then the code that drives it."""
    from rxnsdk.planning.sheets import hand_off_note

    imports, definitions = carried_source("rxnsdk_adapters.pylabrobot")
    racks = [rack.id for rack in used_racks(plan)]
    writer = ScriptWriter(Program(plan), racks, CONSTANTS + definitions + MAIN)
    channels = max(pipette.channels for pipette in plan.lab.pipettes)
    lines = [
        *writer.head(USAGE),
        "",
        "from __future__ import annotations",
        "",
        "import argparse",
        imports.replace("import time", "import sys\nimport time"),
        IMPORTS,
        "",
        f"CHANNELS = {channels}",
        *statement(unmeasured(plan), before="UNMEASURED = "),
        *statement(liquid_settings(plan), before="LIQUIDS = "),
        *statement(hand_off_note(plan), before="HAND_OFF = "),
        "\n",
        *_deck(plan),
        "\n",
        *_protocol(writer),
        "\n",
        "# What follows is the same in every script.",
        "\n",
        definitions,
        "\n",
        MAIN,
    ]
    return "\n".join(lines)


def _deck(plan: Plan) -> Iterator[str]:
    yield "def build_deck(module_backend: Callable[[int], Any]) -> resources.Deck:"
    yield f"    deck = resources.{plan.lab.deck}()"
    indices = {
        module.id: module.options.get("index", number)
        for number, module in enumerate(plan.lab.modules, start=1)
    }
    for carrier in carriers(plan):
        modules = {
            site: Call(
                "heater_shaker",
                (module.id, Call("module_backend", (indices[module.id],))),
                {"top_mm": module_top_mm(module)},
            )
            for site, module in carrier.modules.items()
        }  # fmt: skip
        arguments = (f"carrier at rail {carrier.rail}", *([modules] if modules else []))
        yield ""
        yield from statement(
            Call(f"resources.{carrier.model}", arguments), before="carrier = ", depth=1
        )
        for site, rack in carrier.racks.items():
            seat = Call(f"carrier[{literal(site)}].assign_child_resource", (rack_maker(rack),))
            yield from statement(seat, depth=1)
        placing = Call("deck.assign_child_resource", (Name("carrier"),), {"rails": carrier.rail})
        yield from statement(placing, depth=1)
    yield "    return deck"


def _protocol(writer: ScriptWriter) -> Iterator[str]:
    yield "async def protocol(robot: Robot) -> None:"
    for rack, name in writer.racks.items():
        yield from statement(Call("robot.rack", (rack,)), before=f"{name.source} = ", depth=1)
    yield ""
    yield from writer.vessel_lines(depth=1)
    yield ""
    yield from writer.call(Call("pause", (start_text(writer.plan),)), before="await ", depth=1)
    yield from writer.call(Call("set_volumes", (writer.program.volumes_before(0),)), depth=1)
    yield from writer.steps(
        depth=1, before=lambda call: "" if call.function in IMMEDIATE else "await "
    )

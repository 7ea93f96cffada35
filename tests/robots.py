"""The vendors' own tools, run on emitted protocols. The funnel benchmark uses them too."""

import asyncio
import io
import json
import os
import subprocess
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import rxnsdk

OPENTRONS_PYTHON = os.environ.get("RXNSDK_OPENTRONS_PYTHON")
NO_ANALYSER = "Opentrons' analyser: set RXNSDK_OPENTRONS_PYTHON (see docs/architecture.md)"


def run_script(script):
    """Dry-run a PyLabRobot script with tracking on. Returns its robot and what it printed."""
    namespace = {"__name__": __name__}
    exec(compile(script, "protocol.py", "exec"), namespace)
    with redirect_stdout(io.StringIO()) as printed:
        robot = asyncio.run(namespace["main"]())
    return robot, printed.getvalue()


def volume_differences(plan):
    """The vessels in which PyLabRobot's tracker and our dry run end over 0.1 µL apart."""
    robot, _ = run_script(rxnsdk.emit(plan, "pylabrobot").text)
    during = plan.stages()[1]
    if not during:
        return {}
    run = rxnsdk.simulate(plan)
    last = max(index for index in during if plan.steps[index].by == "robot")
    ours = run.volumes_after(last)
    unknown = {
        name
        for moment in run.timeline[: last + 1]
        for name, state in moment.vessels.items()
        if not state.volume_known
    }
    differences = {}
    for vessel in plan.vessels:
        on_deck = vessel.place and robot.handler.deck.has_resource(vessel.place.labware)
        if on_deck and vessel.id not in unknown:
            well = robot.rack(vessel.place.labware)[vessel.place.well]
            theirs = well.tracker.get_used_volume()
            if abs(theirs - 1000 * ours[vessel.id]) > 0.1:
                differences[vessel.id] = (theirs, 1000 * ours[vessel.id])
    return differences


def analyse(protocols):
    """Opentrons' analysis of each protocol's text, made in one process of their environment."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"protocol_{number}.py") for number in range(len(protocols))]
        for path, text in zip(paths, protocols, strict=True):
            path.write_text(text, encoding="utf-8")
        environment = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
        subprocess.run(
            [OPENTRONS_PYTHON, Path(__file__).with_name("analyse_with_opentrons.py"), *paths],
            env=environment | {"OT_API_CONFIG_DIR": folder},
            capture_output=True,
            check=True,
        )
        return [json.loads(Path(f"{path}.json").read_bytes()) for path in paths]

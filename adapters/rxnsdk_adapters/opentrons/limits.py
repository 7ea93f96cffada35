"""What an Opentrons robot cannot do, though its analyser may pass it."""

from collections import Counter
from collections.abc import Iterator

from rxnsdk.plans import Plan
from rxnsdk.plans.commands import Move, Pipetting, moves_of
from rxnsdk_actions import Finding
from rxnsdk_adapters.program import unpipettable, unsupported
from rxnsdk_adapters.racks import lab_fault, shape_faults

SHAKER_SLOTS = {
    "OT-2": ("1", "3", "4", "6", "7", "10"),
    "Flex": tuple(f"{row}{column}" for row in "ABCD" for column in "13"),
}


def faults(plan: Plan, robot_type: str) -> Iterator[Finding]:
    """Every reason why this plan cannot be written for this robot."""
    yield from unpipettable(plan)
    yield from shape_faults(plan)
    lab, slots = plan.lab, SHAKER_SLOTS[robot_type]
    for module in lab.modules:
        if module.shakes(None) and module.slot not in slots:
            yield lab_fault(
                f"A heater-shaker cannot stand in slot {module.slot}.",
                f"Choose from {', '.join(slots)}.",
            )
    mounts = Counter(pipette.mount for pipette in lab.pipettes)
    racks = Counter(rack for pipette in lab.pipettes for rack in pipette.tips)
    if set(mounts) - {"left", "right"} or max([*mounts.values(), *racks.values()], default=0) > 1:
        yield lab_fault(
            "Each pipette needs a mount and tip racks of its own.",
            'Give `mount = "left"` or "right", and name no tip rack twice.',
        )
    for step in plan.steps:
        for command in step.commands if step.by == "robot" else ():
            batches = Pipetting(moves=moves_of(command)).batches()
            if not all(_fills_its_pipette(plan, batch) for batch in batches):
                yield unsupported(step, "A multichannel pipette moves only whole, equal columns.")


def _fills_its_pipette(plan: Plan, batch: list[Move]) -> bool:
    stroke = batch[0].stroke
    if stroke is None:
        return True
    alike = len({move.volume_ml for move in batch}) == 1
    return alike and len(batch) == plan.lab.pipette(stroke.pipette).channels

"""The shape of a rack that no vendor lists, from its entry in the lab file."""

from collections.abc import Iterator

from rxnsdk.plans import Labware, Plan
from rxnsdk.plans.commands import moves_of
from rxnsdk_actions import Finding

FOOTPRINT_MM = (127.76, 85.48)  # ANSI/SLAS 1-2004
FLOOR_MM = 3.0
MEASURED = ("floor_mm", "a1_x_mm", "a1_y_mm")


def used_racks(plan: Plan) -> list[Labware]:
    """The labware that holds one of the plan's vessels or tips."""
    ids = {vessel.place.labware for vessel in plan.vessels if vessel.place}
    for step in plan.steps:
        ids.update(back.place.labware for back in step.returns if back.place)
        for command in step.commands:
            ids.update(move.stroke.tip.labware for move in moves_of(command) if move.stroke)
    return [rack for rack in plan.lab.labware if rack.id in ids]


def unmeasured(plan: Plan) -> list[str]:
    """The ids of the labware that a live run refuses."""
    return [rack.id for rack in used_racks(plan) if not rack.calibrated]


def shape_of(rack: Labware) -> dict[str, object]:
    """The arguments of a script's `vial_rack`. Wells are centred unless the lab file says."""
    pitch = rack.pitch_mm or 0
    nominal = {
        "floor_mm": FLOOR_MM,
        "a1_x_mm": round((FOOTPRINT_MM[0] - pitch * (rack.columns - 1)) / 2, 2),
        "a1_y_mm": round((FOOTPRINT_MM[1] - pitch * (rack.rows - 1)) / 2, 2),
    }
    return {
        "rows": rack.rows,
        "columns": rack.columns,
        "pitch_mm": pitch,
        "diameter_mm": rack.diameter_mm,
        "depth_mm": rack.depth_mm,
        "capacity_ul": round(rack.capacity_ml * 1000, 2),
        **{key: rack.options.get(key, nominal[key]) for key in MEASURED},
    }


def shape_faults(plan: Plan) -> Iterator[Finding]:
    """Custom labware that cannot be described to a robot."""
    for rack in used_racks(plan):
        if rack.model:
            continue
        if rack.role == "tips":
            yield lab_fault(f"The tip rack {rack.id!r} has no model.", "Give the vendor's name.")
        elif not rack.diameter_mm or (len(rack.wells) > 1 and not rack.pitch_mm):
            yield lab_fault(
                f"The labware {rack.id!r} has neither a model nor a shape.",
                "Give the vendor's name as `model`, or `diameter_mm` and `pitch_mm`.",
            )
        elif any(isinstance(rack.options.get(key), str | bool) for key in MEASURED):
            yield lab_fault(
                f"An option of the labware {rack.id!r} is not a number.",
                f"Give {', '.join(MEASURED)} in millimetres.",
            )


def lab_fault(message: str, remedy: str) -> Finding:
    """An error in the lab file that only its target can see."""
    return Finding(code="lab-file", severity="error", message=message, remedy=remedy)

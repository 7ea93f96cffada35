"""Python protocols for the Opentrons OT-2 and Flex."""

from collections.abc import Iterator

from rxnsdk.plans import Plan
from rxnsdk.targets import Adapter
from rxnsdk_actions import Finding
from rxnsdk_adapters import LABS


def _adapter(name: str, robot_type: str) -> Adapter:
    def write(plan: Plan) -> str:
        from rxnsdk_adapters.opentrons.protocol import write_protocol

        return write_protocol(plan, robot_type)

    def check(plan: Plan) -> Iterator[Finding]:
        from rxnsdk_adapters.opentrons.limits import faults

        return faults(plan, robot_type)

    return Adapter(write=write, check=check, suffix=".py", lab=LABS / f"{name}.toml", lab_kind=name)


OT2 = _adapter("opentrons-ot2", "OT-2")
FLEX = _adapter("opentrons-flex", "Flex")

"""Hamilton decks through PyLabRobot: a script, or `runner.run` in your own process."""

from collections.abc import Iterator

from rxnsdk.plans import Plan
from rxnsdk.targets import Adapter
from rxnsdk_actions import Finding
from rxnsdk_adapters import LABS


def _write(plan: Plan) -> str:
    from rxnsdk_adapters.pylabrobot.script import write_script

    return write_script(plan)


def _check(plan: Plan) -> Iterator[Finding]:
    from rxnsdk_adapters.program import unpipettable
    from rxnsdk_adapters.pylabrobot.deck import deck_faults
    from rxnsdk_adapters.racks import shape_faults

    yield from unpipettable(plan)
    yield from shape_faults(plan)
    yield from deck_faults(plan)


ADAPTER = Adapter(
    write=_write, check=_check, suffix=".py", lab=LABS / "pylabrobot.toml", lab_kind="pylabrobot"
)

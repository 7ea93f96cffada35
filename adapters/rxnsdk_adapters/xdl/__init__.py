"""XDL, the chemical description language, in its 0.5 and 2.0 dialects."""

from collections.abc import Iterator

from rxnsdk.plans import Plan
from rxnsdk.targets import Adapter
from rxnsdk_actions import Finding
from rxnsdk_adapters import LABS


def _write(plan: Plan, *, dialect: str = "0.5", part: int | str | None = None) -> str:
    from rxnsdk_adapters.xdl.document import write_document

    return write_document(plan, dialect=str(dialect), part=part)


def _check(plan: Plan) -> Iterator[Finding]:
    from rxnsdk_adapters.xdl.document import faults

    return faults(plan)


ADAPTER = Adapter(write=_write, check=_check, suffix=".xdl", lab=LABS / "xdl.toml", lab_kind="xdl")

"""The result of a dry run."""

from importlib import import_module
from typing import Literal

from pydantic import Field

from rxnsdk.plans.equipment import CapState
from rxnsdk.plans.plan import Plan
from rxnsdk.plans.vessels import Portion
from rxnsdk_actions import Finding, Value


class Phase(Value):
    """One layer of a vessel, or its solids."""

    kind: Literal["organic", "aqueous", "solid"]
    volume_ml: float
    product: float = Field(description="Its share of the reaction's product, from 0 to 1.")


class VesselState(Value):
    """What a vessel holds at one moment."""

    volume_ml: float
    volume_known: bool = Field(description="False if the volume is only an estimate.")
    temperature_c: float
    cap: CapState
    contents: tuple[Portion, ...] = Field(description="What was put in; reactions are not run.")
    phases: tuple[Phase, ...] = Field(description="From top to bottom.")
    product: float = Field(description="Its share of the reaction's product, from 0 to 1.")


class Moment(Value):
    """One step on the virtual clock."""

    step: int
    start_s: float
    end_s: float
    vessels: dict[str, VesselState] = Field(description="Those that it touched, as it left them.")


class Run(Value):
    """What happened when a plan was followed on a virtual clock."""

    plan: Plan = Field(exclude=True, repr=False)
    findings: tuple[Finding, ...]
    vessels: dict[str, VesselState] = Field(description="Every vessel at the end, by id.")
    duration: float = Field(description="In seconds.")
    timeline: tuple[Moment, ...] = Field(repr=False)
    tips: dict[str, int] = Field(description="The tips used, by pipette.")

    @property
    def ok(self) -> bool:
        """Whether it ran without an error or a blocked step."""
        return not any(finding.severity == "error" for finding in self.findings)

    def volumes_after(self, step: int) -> dict[str, float]:
        """Every vessel's volume in mL once the step with this index is done."""
        volumes = {vessel.id: vessel.load_ml for vessel in self.plan.vessels}
        for moment in self.timeline[: step + 1]:
            volumes |= {name: state.volume_ml for name, state in moment.vessels.items()}
        return volumes

    def __str__(self) -> str:
        return str(import_module(Plan.view).as_text(self))

    def _repr_html_(self) -> str:
        return str(import_module(Plan.view).as_html(self))

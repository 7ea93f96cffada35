"""A step: one operation of the procedure, and who does it."""

from typing import Literal

from pydantic import Field

from rxnsdk.plans.commands import Command
from rxnsdk.plans.equipment import CapState, Place
from rxnsdk_actions import Value

Verdict = Literal["robot", "operator", "blocked"]


class Return(Value):
    """The state in which the operator leaves a vessel."""

    vessel: str
    place: Place | None = Field(description="Empty if it stays off the deck.")
    volume_ml: float | None = Field(description="Empty if unknown: no tip enters it again.")
    temperature_c: float
    cap: CapState


class Step(Value):
    """One operation, for one reaction or for many at once."""

    reactions: tuple[str, ...]
    action: int | None = Field(description="The index of its action; empty for set-up.")
    by: Verdict
    instruction: str
    commands: tuple[Command, ...] = ()
    reason: str = Field(default="", description="Why the robot does not do it.")
    remedy: str = Field(default="", description="What would unblock it.")
    code: str = Field(default="", description="The code of the finding that blocks it.")
    returns: tuple[Return, ...] = ()
    ahead: bool = Field(default=False, description="Done on the preparation sheet: no pause.")
    urgent: bool = Field(default=False, description="A pause that cannot wait, such as a quench.")

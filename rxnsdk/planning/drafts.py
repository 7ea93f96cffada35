"""One reaction's steps, before stocks have vessels and moves have tips."""

from dataclasses import dataclass, field
from typing import Literal

from rxnsdk.planning.doses import Dose
from rxnsdk.plans import Question, Return, Vessel, Weighing
from rxnsdk.plans import commands as do
from rxnsdk.plans.steps import Verdict
from rxnsdk_actions import Finding

# The order of the steps that one action can give rise to. Only the last is its own.
COOLING, READYING, OWN = range(3)


class ByHand(Exception):
    """The robot cannot do this step. The message is the reason."""


class Blocked(Exception):
    """Nobody can do this step as it stands."""

    def __init__(self, code: str, reason: str, remedy: str) -> None:
        self.code, self.reason, self.remedy = code, reason, remedy


@dataclass(frozen=True)
class Pour:
    """Liquid that moves: a dose from a stock, or some of a vessel."""

    kind: Literal["transfer", "separate", "mix", "rinse"]
    source: Dose | str
    destination: str
    volume_ml: float
    liquid: str = "unknown"
    """The name of its liquid class."""
    volatile: bool = False
    viscous: bool = False
    draw_mm: float | None = None
    """Empty for as low as the tip goes."""
    layer: do.Layer | None = None
    position: Literal["top", "bottom"] | None = None
    slow_s: float | None = None
    dropwise: bool = False
    solid: str | None = None
    """The vessel whose solid a rinse passes through."""


Drafted = do.Command | Pour


@dataclass
class DraftStep:
    """A step of one reaction. `slot` orders it among the steps of every reaction."""

    slot: tuple[float, int]
    action: int | None
    by: Verdict
    words: list[str] = field(default_factory=list)
    commands: list[Drafted] = field(default_factory=list)
    returns: list[Return] = field(default_factory=list)
    reason: str = ""
    remedy: str = ""
    code: str = ""
    ahead: bool = False
    urgent: bool = False
    alone: bool = False
    """Whether its verdict may differ from that of the same step in other wells."""


@dataclass
class Draft:
    """One reaction at one scale."""

    name: str
    scale: float
    workup_scale: float
    workup_on_deck: bool
    vessels: list[Vessel]
    steps: list[DraftStep]
    questions: list[Question]
    weighings: list[Weighing]
    remarks: list[Finding]
    fill: float
    """The fullest that any vessel on the deck gets, as a share of its working volume."""

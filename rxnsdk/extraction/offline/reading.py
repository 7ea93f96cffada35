"""What has been read so far: the draft actions, and what they imply for the next sentence."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from rxnsdk.extraction.offline.arguments import Lot
from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.tokens import Token
from rxnsdk.extraction.offline.values import Values
from rxnsdk_actions import Action, Quantity, Severity, Temperature
from rxnsdk_actions.values import parts_of

_HOT = 30
"""°C. Above this, a bare "cooled" means back to room temperature."""


@dataclass(slots=True, eq=False)
class Draft:
    """An action whose fields can still change. Its span is in the clean text."""

    kind: type[Action]
    fields: dict[str, Any]
    span: tuple[int, int]
    sentence: int
    clause: Clause | None = None


class Doubt(NamedTuple):
    """Words that were not read well enough to run them unseen."""

    span: tuple[int, int]
    reason: str
    severity: Severity
    code: str = "unread-text"


@dataclass(slots=True)
class Reading:
    """The state that carries from clause to clause and from sentence to sentence."""

    values: Values
    drafts: list[Draft] = field(default_factory=list)
    """Those of the sentence being read."""
    earlier: list[Draft] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    sentence: int = 0
    in_hand: Literal["nothing", "mixture", "organic", "aqueous", "solid", "residue"] = "nothing"
    temperature: Temperature | None = None
    has_steps: bool = False
    heated: bool = False
    sealed: bool = False
    filtered: bool = False
    worked_up: bool = False
    solutions: int = 0
    aside: str | None = None
    """The label of what a second vessel holds, until it joins the first."""
    aside_span: tuple[int, int] = (0, 0)
    aside_filled: bool = False

    def add(self, kind: type[Action], clause: Clause, /, **fields: Any) -> Draft:
        """Draft an action. Fields that are empty are left to their defaults."""
        given = {name: value for name, value in fields.items() if value}
        draft = Draft(kind, given, clause.span, self.sentence, clause)
        self.drafts.append(draft)
        self.has_steps = True
        if isinstance(temperature := given.get("temperature"), Temperature):
            self.temperature = temperature
            self.heated = temperature.value is not None and temperature.value > _HOT
        return draft

    def doubt(
        self,
        words: Token | Clause,
        reason: str,
        severity: Severity = "warning",
        code: str = "unread-text",
    ) -> None:
        span = words.span if isinstance(words, Clause) else (words.start, words.end)
        self.doubts.append(Doubt(span, reason, severity, code))

    def held_spans(self) -> list[tuple[int, int]]:
        """Where the quantities of the finished drafts stand in the user's text."""
        values = [value for draft in self.earlier for value in draft.fields.values()]
        return [quantity.span for quantity in parts_of(values, Quantity) if quantity.span]

    def last_is(self, *kinds: type[Action]) -> bool:
        """Whether the latest draft of this sentence is of one of these kinds."""
        return bool(self.drafts) and self.drafts[-1].kind in kinds

    def new_label(self) -> str:
        self.solutions += 1
        return f"solution {self.solutions}"

    def is_unused(self, thing: Thing) -> bool:
        return thing not in self.values.used

    def is_first_mention(self, lot: Lot) -> bool:
        """False for "this reagent" or "the amine" once work is under way: it is in the vessel."""
        known = (lot.carrier or lot.things[0]).definite and self.in_hand != "nothing"
        return not known or any(thing.has_amount for thing in lot.things)

    def temperature_in(self, clause: Clause) -> Temperature | None:
        """A figure counts for more than the bath that holds it."""
        found = clause.conditions("temperature")
        stated = [token for token in found if token.word not in ("ice", "dry ice", "bath")]
        return self.values.temperature((stated or found)[0], self.temperature) if found else None

    def end_sentence(self) -> None:
        self.earlier += self.drafts
        self.drafts = []
        self.sentence += 1
        self.sealed = False

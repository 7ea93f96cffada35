"""What has been read so far: the draft actions, and what they imply for the next sentence."""

from dataclasses import dataclass, field
from typing import Any, Literal

from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.values import Values
from rxnsdk_actions import Action, Mixture, Temperature


@dataclass(slots=True, eq=False)
class Draft:
    """An action whose fields can still change. Its span is in the clean text."""

    kind: type[Action]
    fields: dict[str, Any]
    span: tuple[int, int]
    sentence: int
    clause: Clause | None = None


@dataclass(slots=True)
class Reading:
    """The state that carries from clause to clause and from sentence to sentence."""

    values: Values
    drafts: list[Draft] = field(default_factory=list)
    """Those of the sentence being read."""
    earlier: list[Draft] = field(default_factory=list)
    sentence: int = 0
    in_hand: Literal["nothing", "mixture", "organic", "aqueous", "solid", "residue"] = "nothing"
    temperature: Temperature | None = None
    heated: bool = False
    filtered: bool = False
    solutions: list[tuple[Mixture, frozenset[str]]] = field(default_factory=list)
    """Each solution that was made, with the words that name its contents."""
    doubts: list[tuple[tuple[int, int], str]] = field(default_factory=list)
    """Words that were read, but not well enough to run them unseen."""

    def add(self, kind: type[Action], clause: Clause, /, **fields: Any) -> Draft:
        """Draft an action. Fields that are empty are left to their defaults."""
        given = {name: value for name, value in fields.items() if value}
        draft = Draft(kind, given, clause.span, self.sentence, clause)
        self.drafts.append(draft)
        self.temperature = given.get("temperature", self.temperature)
        return draft

    def last_is(self, *kinds: type[Action]) -> bool:
        """Whether the latest draft of this sentence is of one of these kinds."""
        return bool(self.drafts) and self.drafts[-1].kind in kinds

    def temperature_in(self, clause: Clause) -> Temperature | None:
        """A figure counts for more than the bath that holds it."""
        found = clause.conditions("temperature")
        stated = [token for token in found if token.word not in ("ice", "dry ice")]
        return self.values.temperature((stated or found)[0], self.temperature) if found else None

    def end_sentence(self) -> None:
        self.earlier += self.drafts
        self.drafts = []
        self.sentence += 1

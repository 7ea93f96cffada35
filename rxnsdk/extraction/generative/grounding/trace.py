"""What tracing one action to one sentence found."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from rxnsdk.extraction.generative.grounding.figures import Figure
from rxnsdk.extraction.generative.grounding.source import Source, overlaps
from rxnsdk_actions import Action, Chemical, Quantity
from rxnsdk_actions.values import Span

Traced = TypeVar("Traced", Chemical, Quantity)


@dataclass
class Trace:
    """`earlier` holds the traces of the actions before it in the same sentence."""

    source: Source
    action: Action
    sentence: int
    earlier: list["Trace"]
    names: list[Span] = field(default_factory=list)
    values: list[Span] = field(default_factory=list)
    """Words that state or imply a quantity, a gas or other text."""
    verb: Span | None = None
    faults: list[str] = field(default_factory=list)
    found: float = 0
    """How much of the action the sentence bears out."""

    @property
    def bounds(self) -> Span:
        return self.source.sentences[self.sentence]

    @property
    def figures(self) -> Iterable[Figure]:
        return self.source.figures_in(*self.bounds)

    def holds(self, span: Span) -> bool:
        return self.bounds[0] <= span[0] and span[1] <= self.bounds[1]

    def is_taken(self, span: Span, by: type[Action] = Action) -> bool:
        """Whether this action, or an earlier one of the given class, has these words already."""
        holders = [self, *(each for each in self.earlier if isinstance(each.action, by))]
        return any(overlaps(span, [*each.names, *each.values]) for each in holders)

    def distance(self, span: Span) -> int:
        """How far words lie from the rest of the action, or else from a verb of its kind."""
        verbs = [v[:2] for v in self.source.verbs[self.sentence] if v.announces(self.action)]
        anchors = [*self.names, *self.values] or verbs
        return min((max(a[0] - span[1], span[0] - a[1], 0) for a in anchors), default=0)

    def refuse(self, value: Traced, fault: str) -> Traced:
        """Record a fault. The value stays in sight, marked as the model's own."""
        self.faults.append(fault)
        return value.model_copy(update={"origin": "predicted", "span": None})

"""The source text, cut wherever an action, a value or a finding starts or ends."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rxnsdk.reporting.values import values_of
from rxnsdk_actions import Finding, NoAction, Procedure
from rxnsdk_actions.values import Span

_UNREAD = ("unread-text", "unread-quantity")

Mark = tuple[str, int]


@dataclass(frozen=True)
class Segment:
    """A run of text that lies wholly inside or outside every span."""

    text: str
    actions: list[int]
    """Those read from it, the most narrowly first."""
    findings: list[int]
    is_value: bool
    is_unread: bool
    is_tab_stop: bool


def segments_of(procedure: Procedure, findings: Sequence[Finding]) -> list[Segment]:
    """Segments that join up to the whole text."""
    spans = _spans(procedure, findings)
    opening: dict[int, list[int]] = defaultdict(list)
    closing: dict[int, list[int]] = defaultdict(list)
    for number, (_, (start, end)) in enumerate(spans):
        opening[start].append(number)
        closing[end].append(number)
    text, size = _unwrapped(procedure), len(procedure.text)
    cuts = sorted({0, size, *(cut for cut in (*opening, *closing) if cut < size)})

    segments = []
    covering: set[int] = set()
    reachable: set[int] = set()
    for start, end in pairwise(cuts):
        covering = covering.union(opening[start]).difference(closing[start])
        narrowest_first = sorted(covering, key=lambda n: (spans[n][1][1] - spans[n][1][0], n))
        marks = [spans[number][0] for number in narrowest_first]
        actions = list(dict.fromkeys(index for kind, index in marks if kind != "finding"))
        noted = [index for kind, index in marks if kind == "finding"]
        segment = Segment(
            text=text[start:end],
            actions=actions,
            findings=noted,
            is_value=any(kind == "value" for kind, _ in marks),
            is_unread=any(findings[index].code in _UNREAD for index in noted),
            is_tab_stop=bool(actions) and actions[0] not in reachable,
        )
        reachable.update(actions[:1])
        segments.append(segment)
    return segments


def _unwrapped(procedure: Procedure) -> str:
    """The text with spaces for the line ends inside sentences, so that the page can wrap it."""
    characters = list(procedure.text)
    for start, end in procedure.sentences:
        characters[start:end] = re.sub(r"[\r\n]", " ", procedure.text[start:end])
    return "".join(characters)


def _spans(procedure: Procedure, findings: Sequence[Finding]) -> list[tuple[Mark, Span]]:
    spans: list[tuple[Mark, Span | None]] = []
    for index, action in enumerate(procedure.actions):
        if not isinstance(action, NoAction):
            spans.append((("action", index), action.span))
            spans += [(("value", index), value.span) for value in values_of(action)]
    spans += [(("finding", index), finding.span) for index, finding in enumerate(findings)]
    return [(mark, span) for mark, span in spans if span]

"""Findings for the words and figures that no action holds."""

import re
from collections.abc import Iterator, Sequence

from rxnsdk.extraction.offline.normalise import Normalised
from rxnsdk_actions import Action, Finding, InvalidAction, OtherLanguage

_AMOUNT = re.compile(
    r"\d[\d.,]{0,12}[ -]?(?i:[mμµuk]?(?:g|l|mol(?:e?s)?|mole)|cc|cm3|grams?|gms?|mls|lit(?:er|re)s?)\b"
)


def leftovers(clean: Normalised, actions: Sequence[Action]) -> Iterator[Finding]:
    for index, action in enumerate(actions):
        if isinstance(action, InvalidAction | OtherLanguage):
            yield Finding(
                code="unread-text",
                severity="warning",
                message="These words hold an operation that no action class expresses.",
                action=index,
                span=action.span,
            )
    held = [q.span for action in actions for q in action.all_quantities() if q.span]
    for amount in _AMOUNT.finditer(clean.text):
        span = clean.source_span(*amount.span())
        if not any(start < span[1] and span[0] < end for start, end in held):
            yield Finding(
                code="unread-quantity",
                severity="warning",
                message=f"No action holds {amount[0]!r}.",
                span=span,
            )

"""Findings for the words and figures that no action holds."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from rxnsdk.extraction.offline.normalise import Normalised
from rxnsdk.extraction.offline.reading import Doubt
from rxnsdk_actions import Action, Finding, InvalidAction, OtherLanguage, Purify, Span, Yield

_AMOUNT = re.compile(
    r"(?<![\d.,])\d{1,9}(?:[.,]\d{1,6})*\.?\s?-?(?i:(?:[mμµunk]|m |milli|micro|kilo)?"
    r"(?:gms?|grams?|g|lit(?:er|re)s?|ls?|mole?s?)|cc|cm3|eq(?:uiv\w*)?)(?![A-Za-wyz]|\d)"
)


class _Cover:
    """Spans, searchable for one that overlaps another."""

    def __init__(self, spans: Iterable[Span | None]) -> None:
        ordered = sorted(span for span in spans if span)
        self._starts = [start for start, _ in ordered]
        self._reach = list(accumulate((end for _, end in ordered), max))

    def touches(self, span: Span) -> bool:
        before = bisect_left(self._starts, span[1])
        return before > 0 and self._reach[before - 1] > span[0]


def leftovers(
    clean: Normalised, actions: Sequence[Action], held: Iterable[Span], doubts: Sequence[Doubt]
) -> list[Finding]:
    """In the order of the text. `held` are the spans of the actions' quantities."""
    findings = [*_unread_steps(actions), *(_finding(doubt, clean) for doubt in doubts)]
    cover = _Cover([*held, *(f.span for f in findings if f.code == "unread-quantity")])
    incidental = _Cover(a.span for a in actions if isinstance(a, Purify | Yield))
    for amount in _AMOUNT.finditer(clean.text):
        span = clean.source_span(*amount.span())
        if not cover.touches(span):
            is_incidental = (
                incidental.touches(span) or clean.text[amount.end() : amount.end() + 1] == "/"
            )
            findings.append(
                Finding(
                    code="unread-quantity",
                    severity="note" if is_incidental else "warning",
                    message=f"No action holds {' '.join(amount[0].split())!r}.",
                    remedy="If a step needs it, write it in brackets after its chemical.",
                    span=span,
                )
            )
    return sorted(findings, key=lambda finding: finding.span or (0, 0))


def _unread_steps(actions: Sequence[Action]) -> Iterator[Finding]:
    for index, action in enumerate(actions):
        if isinstance(action, InvalidAction):
            message = f"No action class expresses {_quoted(action.words or '')}."
            remedy = "Do it by hand, reword it, or define a class for it."
        elif isinstance(action, OtherLanguage):
            message, remedy = "This sentence is not English.", "Translate it."
        else:
            continue
        yield Finding(
            code="unread-text",
            severity="warning",
            message=message,
            remedy=remedy,
            action=index,
            span=action.span,
        )


def _finding(doubt: Doubt, clean: Normalised) -> Finding:
    return Finding(
        code=doubt.code,
        severity=doubt.severity,
        message=f"{_quoted(clean.text[slice(*doubt.span)])}: {doubt.reason}",
        remedy="Compare the steps with the text. If they differ, say it in simpler sentences.",
        span=clean.source_span(*doubt.span),
    )


def _quoted(words: str) -> str:
    words = " ".join(words.split())
    return repr(words if len(words) <= 90 else f"{words[:60]} … {words[-25:]}")

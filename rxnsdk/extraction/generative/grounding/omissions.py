"""What the text says and no action holds."""

import re
from collections.abc import Iterator, Sequence

from rxnsdk.extraction.generative.grounding.conventions import CONVENTIONS
from rxnsdk.extraction.generative.grounding.figures import AMOUNT_UNITS, COUNT
from rxnsdk.extraction.generative.grounding.source import Source, overlaps
from rxnsdk.extraction.generative.grounding.trace import Trace
from rxnsdk.extraction.generative.grounding.verbs import Verb
from rxnsdk_actions import Finding, FollowOtherProcedure, InvalidAction, OtherLanguage
from rxnsdk_actions.values import Span

_MUST_BE_READ = AMOUNT_UNITS | {COUNT, "s", "degC", "bar", "pH", "mol/L", "eq/L", "%"}
_DROPWISE = re.compile(r"drop[- ]?wise", re.IGNORECASE)


def omissions(source: Source, sentence: int, traces: Sequence[Trace]) -> Iterator[Finding]:
    """The findings for one sentence, given the traces of its actions."""
    if any(isinstance(trace.action, OtherLanguage) for trace in traces):
        return
    bounds = source.sentences[sentence]
    held = [span for trace in traces for span in (*trace.names, *trace.values)]
    for span in _quantities(source, sentence):
        if not overlaps(span, held) and not source.is_analysis(span[0]):
            yield Finding(
                code="unread-quantity",
                severity="warning",
                message=f"The model left out {source.words(span)!r}.",
                remedy="Add it to its action, unless the procedure does not need it.",
                span=source.given_span(span),
            )
    lost = [step[:2] for step in _unread_steps(source, sentence, traces, held)]
    if not traces and (lost or not source.is_analysis(bounds[1] - 1)):
        lost = [bounds]
    elif not any(getattr(trace.action, "dropwise", False) for trace in traces):
        found = _DROPWISE.search(source.text, *bounds)
        lost += [found.span()] if found and not overlaps(found.span(), held) else []
    for span in lost:
        yield Finding(
            code="unread-text",
            severity="warning" if traces or not source.steps(sentence) else "error",
            message=f"The model wrote nothing for {source.words(span)[:200]!r}.",
            remedy="Add the missing step, or extract again with a stronger model.",
            span=source.given_span(span),
        )


def _quantities(source: Source, sentence: int) -> list[Span]:
    bounds = source.sentences[sentence]
    spans = [
        figure[:2]
        for figure in source.figures_in(*bounds)
        if not figure.part and figure.measure.unit in _MUST_BE_READ
        if figure.measure != (1, None, COUNT)
    ]
    if source.steps(sentence):
        for convention in (each for each in CONVENTIONS if each.must_be_read):
            spans += (match.span() for match in convention.synonyms.finditer(source.text, *bounds))
    return sorted(spans)


def _unread_steps(
    source: Source, sentence: int, traces: Sequence[Trace], held: Sequence[Span]
) -> Iterator[Verb]:
    actions = [trace.action for trace in traces]
    if any(isinstance(action, FollowOtherProcedure | InvalidAction) for action in actions):
        return  # The sentence is put before a person as it is.
    steps = source.steps(sentence)
    for step in steps:
        # "Warmed and stirred" is one action, but "filtered … and filtered" is two.
        alike = [other for other in steps if other.classes == step.classes]
        answers = sum(step.announces(action) for action in actions)
        is_short = answers == 0 or (len(step.classes) == 1 and answers < len(alike))
        if is_short and not overlaps(step[:2], [*held, *(t.verb for t in traces if t.verb)]):
            yield step

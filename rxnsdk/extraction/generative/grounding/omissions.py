"""What the text says and no action holds."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rxnsdk.extraction.generative.grounding.conventions import CONVENTIONS
from rxnsdk.extraction.generative.grounding.figures import AMOUNT_UNITS, COUNT, Figure
from rxnsdk.extraction.generative.grounding.source import Source, overlaps
from rxnsdk.extraction.generative.grounding.trace import Trace
from rxnsdk.extraction.offline.mentions import tag_mentions
from rxnsdk_actions import Finding, FollowOtherProcedure, InvalidAction, OtherLanguage
from rxnsdk_actions.findings import Severity
from rxnsdk_actions.values import Span

_MUST_BE_READ = AMOUNT_UNITS | {COUNT, "s", "degC", "bar", "pH", "mol/L", "eq/L", "%"}
_DROPWISE = re.compile(r"drop[- ]?wise", re.IGNORECASE)
_LISTED = re.compile(r"(?:,|,? and|,? (?:and )?then|,? followed by)(?: with)? ")
_VESSEL = re.compile(
    r"(?: [\w,-]+){0,4} (?:flask|vial|tube|vessel|reactor|autoclave|bottle|beaker)"
)


def omissions(source: Source, sentence: int, traces: Sequence[Trace]) -> Iterator[Finding]:
    """The findings for one sentence, given the traces of its actions."""
    actions = [trace.action for trace in traces]
    if any(isinstance(action, OtherLanguage) for action in actions):
        return
    # Such a sentence is put before a person as it is.
    is_quoted = any(isinstance(a, FollowOtherProcedure | InvalidAction) for a in actions)
    held = [span for trace in traces for span in (*trace.names, *trace.values)]
    for span, is_dose in _unread_quantities(source, sentence, held):
        yield Finding(
            code="unread-quantity",
            severity="error" if is_dose and not is_quoted else "warning",
            message=f"The model left out {source.words(span)!r}.",
            remedy="Add it to its action, unless the procedure does not need it.",
            span=source.given_span(span),
        )
    for span, severity in () if is_quoted else _unread_words(source, sentence, traces, held):
        yield Finding(
            code="unread-text",
            severity=severity,
            message=f"The model wrote nothing for {source.words(span)[:200]!r}.",
            remedy="Add what is missing, or extract again with a stronger model.",
            span=source.given_span(span),
        )


def _unread_quantities(
    source: Source, sentence: int, held: Sequence[Span]
) -> Iterator[tuple[Span, bool]]:
    """Each span, and whether it is the only measure of something that goes into the mixture."""
    bounds = source.sentences[sentence]
    figures = source.figures_in(*bounds)
    read = [figure for figure in figures if overlaps(figure[:2], held)]
    said_already = {(1, None, COUNT), *(f.measure for f in read if f.measure.unit == "degC")}
    for figure in figures:
        matters = figure.measure.unit in _MUST_BE_READ and figure.measure not in said_already
        if matters and not (figure.part or figure in read or source.is_analysis(figure.start)):
            yield figure[:2], _is_dose(source, figure, read)
    for convention in CONVENTIONS if source.steps(sentence) else ():
        spans = [match.span() for match in convention.synonyms.finditer(source.text, *bounds)]
        if convention.must_be_read and not any(overlaps(span, held) for span in spans):
            yield from ((span, False) for span in spans if not source.is_analysis(span[0]))


def _is_dose(source: Source, figure: Figure, read: Sequence[Figure]) -> bool:
    if figure.measure.unit not in AMOUNT_UNITS or _VESSEL.match(source.text, figure.end):
        return False
    if overlaps((figure.start - 4, figure.end + 4), [other[:2] for other in read]):
        return False  # The same amount in another unit was read.
    verbs = source.verbs[source.sentence_at(figure.start)]
    steps = [verb for verb in verbs if verb.is_step]
    before = [v for v in verbs if v.end <= figure.start and (v.is_step or "Yield" in v.classes)]
    governing = before[-1:] or steps[:1]
    return any(v.is_step and not v.classes & {"Purify", "Concentrate"} for v in governing)


def _unread_words(
    source: Source, sentence: int, traces: Sequence[Trace], held: Sequence[Span]
) -> Iterator[tuple[Span, Severity]]:
    bounds = source.sentences[sentence]
    if not traces:
        if source.steps(sentence):
            yield bounds, "error"
        elif not source.is_analysis(bounds[1] - 1):
            yield bounds, "warning"
        return
    lost = [*_unread_steps(source, sentence, traces), *_rest_of_lists(source, bounds, traces)]
    if not any(getattr(trace.action, "dropwise", False) for trace in traces):
        lost += (match.span() for match in _DROPWISE.finditer(source.text, *bounds))
    yield from ((span, "warning") for span in sorted(lost) if not overlaps(span, held))


def _unread_steps(source: Source, sentence: int, traces: Sequence[Trace]) -> Iterator[Span]:
    steps = source.steps(sentence)
    used = [trace.verb for trace in traces if trace.verb]
    for step in steps:
        answers = sum(step.announces(trace.action) for trace in traces)
        if "SetTemperature" in step.classes:  # "To X, cooled to 0 °C, was added Y"
            answers += any(getattr(trace.action, "temperature", None) for trace in traces)
        # "Warmed and stirred" is one action, but "filtered … and filtered" is two.
        alike = sum(source.words(other[:2]) == source.words(step[:2]) for other in steps)
        is_short = answers < (alike if len(step.classes) == 1 else 1)
        if is_short and not overlaps(step[:2], used) and not source.is_analysis(step.start):
            yield step[:2]


def _rest_of_lists(source: Source, bounds: Span, traces: Sequence[Trace]) -> Iterator[Span]:
    """Chemicals listed beside one that was read: the brine of "washed with water and brine"."""
    names = [span for trace in traces for span in trace.names]
    mentions = tag_mentions(source.text[slice(*bounds)]) if names else []
    spans = [(m.start + bounds[0], m.end + bounds[0]) for m in mentions if m.kind == "Chemical"]
    for left, right in pairwise(spans):
        if _LISTED.fullmatch(source.text, left[1], right[0]) and not source.is_analysis(right[0]):
            read = overlaps(left, names), overlaps(right, names)
            if read[0] != read[1]:
                yield right if read[0] else left

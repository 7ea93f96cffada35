"""Give each action its sentence and its spans, and report what the text does not bear out."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from rxnsdk.extraction.generative.grounding.fields import trace_action
from rxnsdk.extraction.generative.grounding.omissions import omissions
from rxnsdk.extraction.generative.grounding.source import Source, hull
from rxnsdk.extraction.generative.grounding.trace import Trace
from rxnsdk_actions import Action, Finding, InvalidAction, NoAction, NonStep, OtherLanguage

# In units of one value found. They settle ties, and yield to real evidence.
_GOING_BACK = 1.6
_SKIPPING = 0.3
_AGAINST_BLANK_LINES = 0.4


class Grounded(NamedTuple):
    actions: list[Action]
    findings: list[Finding]


def ground(source: Source, actions: Sequence[Action], *, before: Sequence[Action] = ()) -> Grounded:
    """Trace one reply to its passage. `before` are the actions of the earlier passages."""
    labels = {label for action in before for label in action.makes()}
    all_labels = labels | {label for action in actions for label in action.makes()}
    traces: dict[int, list[Trace]] = defaultdict(list)
    grounded = Grounded([], [])
    latest = 0
    for action, sentence in zip(actions, _place(source, actions, all_labels), strict=True):
        trace = Trace(source, action, sentence, [*traces[sentence]])
        traced = trace_action(trace, labels)
        traces[sentence].append(trace)
        labels.update(action.makes())
        words = [*trace.names, *trace.values, *([trace.verb] if trace.verb else [])]
        whole = isinstance(action, NonStep) and not getattr(action, "words", None)
        span = hull(words) if words and not whole else None if trace.faults else trace.bounds
        place = {
            "span": span and source.given_span(span),
            "sentence": source.given_sentence(sentence),
        }
        index = len(before) + len(grounded.actions)
        grounded.actions.append(traced.model_copy(update=place))
        grounded.findings.extend(_findings(trace, grounded.actions[-1], index, sentence < latest))
        latest = sentence
    for sentence in source.own_sentences:
        grounded.findings.extend(omissions(source, sentence, traces[sentence]))
    return grounded


def _findings(trace: Trace, action: Action, index: int, goes_back: bool) -> Iterator[Finding]:
    span = action.span or trace.source.given_span(trace.bounds)
    for fault in trace.faults:
        yield Finding(
            code="ungrounded-value",
            severity="error",
            message=f"The model's {action.type} is not borne out: {fault}.",
            remedy="Compare the step with the text, and correct or remove it.",
            action=index,
            span=span,
        )
    if goes_back and not trace.faults and not isinstance(action, NonStep):
        yield Finding(
            code="changed-order",
            severity="warning",
            message=f"The model put this {action.type} after a step of a later sentence.",
            remedy="Check the order of the steps against the text.",
            action=index,
            span=span,
        )
    if isinstance(action, InvalidAction | OtherLanguage):
        yield Finding(
            code="unread-text",
            severity="warning",
            message=f"No action class expresses {trace.source.words(trace.bounds)[:200]!r}.",
            remedy="Do it by hand, or define an action class for it.",
            action=index,
            span=span,
        )


def _place(source: Source, actions: Sequence[Action], labels: Collection[str]) -> list[int]:
    """The sentence of each action, on the path that the text bears out best (Viterbi)."""
    sentences = source.own_sentences
    if len(sentences) == 1:
        return [sentences[0]] * len(actions)
    has_lines = any(action.sentence for action in actions)
    paths = {sentences[0] - 1: (0.0, list[int]())}
    for previous, action in zip([None, *actions], actions, strict=False):
        starts_line = previous is None or action.sentence != previous.sentence
        repeats = previous is not None and previous == action

        costs = {
            (last, sentence): _cost(last, sentence, starts_line if has_lines else None, repeats)
            for last in paths
            for sentence in sentences
        }
        extended = {}
        for sentence in sentences:
            _, last = min((round(costs[at, sentence] - paths[at][0], 6), at) for at in paths)
            merit = paths[last][0] - costs[last, sentence] + _fit(source, action, sentence, labels)
            extended[sentence] = merit, [*paths[last][1], sentence]
        paths = extended
    end = max(paths, key=lambda last: paths[last][0] - _SKIPPING * (sentences[-1] - last))
    return paths[end][1]


def _cost(last: int, sentence: int, starts_line: bool | None, repeats: bool) -> float:
    cost = _GOING_BACK if sentence < last else 0.0
    cost += _SKIPPING * max(0, abs(sentence - last) - 1)
    if starts_line is not None and starts_line == (sentence == last):
        cost += _AGAINST_BLANK_LINES
    return cost + _SKIPPING * (repeats and sentence == last)


def _fit(source: Source, action: Action, sentence: int, labels: Collection[str]) -> float:
    if isinstance(action, NoAction):
        return 0 if source.steps(sentence) else 0.5
    trace = Trace(source, action, sentence, [])
    trace_action(trace, labels)
    return trace.found - 0.5 * len(trace.faults)

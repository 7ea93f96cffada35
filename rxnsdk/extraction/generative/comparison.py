"""Where the offline engine reads a text otherwise than the model did."""

from collections import defaultdict
from collections.abc import Iterator

from rxnsdk_actions import Finding, MakeSolution, Procedure
from rxnsdk_actions.notation_writer import collapse, write_action


def disagreements(procedure: Procedure, offline: Procedure) -> Iterator[Finding]:
    """One note for each sentence whose line of notation differs."""
    ours, theirs = _steps_by_sentence(procedure), _steps_by_sentence(offline)
    for sentence, span in enumerate(procedure.sentences):
        model_line, offline_line = ("; ".join(collapse(s[sentence])) for s in (ours, theirs))
        if model_line.casefold() != offline_line.casefold():
            indices = (
                i for i, action in enumerate(procedure.actions) if action.sentence == sentence
            )
            yield Finding(
                code="engines-disagree",
                severity="note",
                message=f"The model reads {model_line!r}; the offline engine {offline_line!r}.",
                remedy="Read the sentence to see which is right.",
                action=next(indices, None),
                span=span,
            )


def _steps_by_sentence(procedure: Procedure) -> dict[int, list[str]]:
    steps = defaultdict(list)
    latest_solution = None
    for action in procedure.actions:
        steps[action.sentence].append(write_action(action, latest_solution))
        if isinstance(action, MakeSolution):
            latest_solution = action.label
    return steps

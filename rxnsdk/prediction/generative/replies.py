"""Checking what a model wrote. Whatever is wrong with it becomes a finding."""

import re
from collections.abc import Iterator, Sequence

from rxnsdk.errors import InputError
from rxnsdk.prediction.generative.decoding import Answer
from rxnsdk.prediction.generative.made_up import remove_made_up
from rxnsdk.prediction.generative.prompts import Task, named_reactants
from rxnsdk.prediction.generative.structure import missing_parts, unnamed_reactants
from rxnsdk.prediction.parts import Change
from rxnsdk.prediction.query import Query
from rxnsdk.prediction.reactions import fragments, parse_reaction
from rxnsdk.prediction.reagents import function_of
from rxnsdk.prediction.records import Precedent
from rxnsdk.prediction.steps import with_chemicals
from rxnsdk.prediction.usage import structure_of, unused_reactants
from rxnsdk_actions import Action, Chemical, Finding, InvalidAction, NonStep, Procedure, Yield

MAX_ANSWER_CHARACTERS = 20_000

_RETRY = "Try another seed or a better model, or edit the result."
_FENCE = re.compile(r"^```\w*\s*|\s*```$")
_STEP_END = re.compile(r"\.?\s*\n\s*| ?; (?=[A-Z]{2,}(?:[ ;.]|$))")
_REMOVED = Finding(
    code="made-up-data",
    severity="note",
    message="The model wrote a yield or analytical data, which it cannot know. They were removed.",
)


def read_procedure(answer: Answer, query: Query, examples: Sequence[Precedent]) -> Procedure:
    """A step that does not parse stays in its place, as an `InvalidAction` that quotes it."""
    text = _FENCE.sub("", answer.text[:MAX_ANSWER_CHARACTERS])
    actions = [_with_structures(action, query) for action in _parse(text)]
    findings = list(_common_findings(answer, "procedure", query, examples))
    for index, action in enumerate(actions):
        if isinstance(action, NonStep):
            words = getattr(action, "words", None) or action.type
            findings.append(
                _error("unread-text", f"The model wrote {words!r}, which is no step.", index)
            )
        elif isinstance(action, Yield):
            if action.material and action.material.quantities:
                findings += [] if _REMOVED in findings else [_REMOVED]
            last = index == len(actions) - 1
            actions[index] = _bare_yield(action, query if last else None)
    if unused := unused_reactants(actions, query):
        findings.append(_error("unused-reactant", f"No step uses {', '.join(unused)}."))
    return Procedure(actions=tuple(actions), findings=tuple(findings))


def read_caption(
    answer: Answer, query: Query, examples: Sequence[Precedent]
) -> tuple[str, tuple[Finding, ...]]:
    findings = list(_common_findings(answer, "caption", query, examples))
    if unused := unnamed_reactants(answer.text, named_reactants(query.reaction, query.names)):
        findings.append(_error("unused-reactant", f"The text does not name {', '.join(unused)}."))
    text, removed = remove_made_up(answer.text[:MAX_ANSWER_CHARACTERS])
    return text, (*findings, *[_REMOVED] * removed)


def _parse(text: str) -> list[Action]:
    steps = [
        step.strip() for step in _STEP_END.split(text.strip().removesuffix(".")) if step.strip()
    ]
    valid = [_is_step(step) for step in steps]
    lines = [step + "." if ok else "INVALIDACTION." for step, ok in zip(steps, valid, strict=True)]
    # They are read together, so that SLN finds its solution.
    return [
        action
        if valid[action.sentence]
        else InvalidAction(words=steps[action.sentence], sentence=action.sentence)
        for action in Procedure.from_notation("\n".join(lines)).actions
    ]


def _is_step(step: str) -> bool:
    try:
        return len(step.splitlines()) == 1 and bool(Procedure.from_notation(step + ".").actions)
    except InputError:
        return False


def _with_structures(action: Action, query: Query) -> Action:
    """With structures, `check` can tell where the model's masses and moles disagree."""

    def linked(chemical: Chemical) -> Chemical:
        return chemical.model_copy(update={"smiles": structure_of(chemical, query)})

    return with_chemicals(action, linked)


def _bare_yield(action: Yield, query: Query | None) -> Yield:
    product = action.material and action.material.model_copy(update={"quantities": ()})
    if query:
        product = Chemical(query.name(query.product), smiles=query.product)
    return Yield(material=product, sentence=action.sentence)


def _common_findings(
    answer: Answer, task: Task, query: Query, examples: Sequence[Precedent]
) -> Iterator[Finding]:
    if not answer.finished or len(answer.text) > MAX_ANSWER_CHARACTERS:
        yield _error("incomplete-reply", "The model's reply was cut off, empty or refused.")
    if missing := missing_parts(answer.text, task=task):
        message = f"The model's {task} gives no {', '.join(missing)}."
        yield Finding(
            code="incomplete-structure", severity="warning", message=message, remedy=_RETRY
        )
    if copied := _copied_compounds(answer.text, query, examples):
        message = (
            f"The model copied {', '.join(copied)} from an example; it is not in this reaction."
        )
        yield _error("ungrounded-value", message)


def _copied_compounds(text: str, query: Query, examples: Sequence[Precedent]) -> list[str]:
    """The examples' own substrates and products that the text names."""
    ours = set(fragments(query.reaction.inputs + query.reaction.products))
    for name in sorted(query.names.values(), key=len, reverse=True):
        text = re.sub(re.escape(name), "?", text, flags=re.IGNORECASE) if len(name) > 12 else text
    theirs: dict[str, str] = {}
    for example in examples:
        change = Change(parse_reaction(example.reaction))
        own = {s for s in change.substrates if function_of(s) == "other"} | {change.product.smiles}
        theirs |= {s: n for s, n in example.names.items() if (own - ours) & set(s.split("."))}
    absent = unnamed_reactants(text, theirs)
    return [name for name in theirs.values() if name not in absent]


def _error(code: str, message: str, action: int | None = None) -> Finding:
    return Finding(code=code, severity="error", message=message, remedy=_RETRY, action=action)

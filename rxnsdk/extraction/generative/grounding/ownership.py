"""Whose a value is: which name an amount stands with, and which step a value follows."""

import re

from rxnsdk.extraction.generative.grounding.figures import AMOUNT_UNITS, COUNT, Figure
from rxnsdk.extraction.generative.grounding.source import Source
from rxnsdk_actions import Action, Add, MakeSolution, NonStep, Yield
from rxnsdk_actions.values import Span

_AMOUNT = "\ue000"
_CLOSED = re.compile(r"\([^()\[\]]*\)|\[[^()\[\]]*\]")
_REFERENCE = re.compile(
    r",? ?\b(?:as |which was )?(?:obtained|prepared|produced|described|synthesi[sz]ed|from|of)\b"
    r"(?: (?!and\b|was\b|were\b)[a-z]+){0,7}? (?i:above|(?:reference |production )?"
    r"(?:example|step|stage|preparation|part|intermediate|procedure|method)s?\b"
    r"(?: (?!in\b|of\b|to\b)[\w.-]{0,4}[\dA-Z]?\b)?(?:,? step \w+)?)(?: above)?,?"
)
_BREAK = re.compile(
    rf"[,;:{_AMOUNT}]|\.\s+[A-Z][a-z]+ |\b(?i:and|or|in|into|with|to|was|were|is|are|then|followed|"
    r"containing|plus|under|at|for|by|over)\b"
)
_CLAUSE_BREAK = re.compile(
    r"[,;:]|\b(?i:and|then|followed|before|after|until|while|whilst|prior|was|were|is|are|to)\b"
)
_LIST_ENDS = re.compile(r"[\s\ue000]*(?:[,;.)]|$|(?:and|was|were|is|are|in|at)\b)")
_SHARED = re.compile(r"\b(?:each|respectively|both)\b")
_TAKE_A_CHEMICAL = frozenset(
    [
        "Add",
        "Quench",
        "PH",
        "Partition",
        "Extract",
        "Wash",
        "DrySolution",
        "Recrystallize",
        "Triturate",
    ]
)
_MOST_WORDS = 5
_FARTHEST = 250


def stands_with(source: Source, figure: Figure, name: Span) -> bool:
    """Whether the text gives this amount to this name, as "X (2 g)" and "2 g of X" do."""
    if name[0] <= figure.start < name[1]:
        return True
    if name[1] <= figure.start < name[1] + _FARTHEST:
        return _follows(source, figure, name)
    return name[0] - _FARTHEST < figure.end <= name[0] and _precedes(source, figure, name)


def is_shared(source: Source, figure: Figure) -> bool:
    """As in "water and brine (20 mL each)"."""
    end = source.sentences[source.sentence_at(figure.start)][1]
    return bool(_SHARED.search(source.text, max(0, figure.start - 12), min(end, figure.end + 40)))


def rival_step(source: Source, action: Action, span: Span, *, chemical: bool) -> Span | None:
    """The verb of another kind of step that the words at `span` belong to, if there is one."""
    if isinstance(action, NonStep | Yield):
        return None
    steps = source.steps(source.sentence_at(span[0]))
    before = next((verb for verb in reversed(steps) if verb.end <= span[0]), None)
    after = next((verb for verb in steps if verb.start >= span[1]), None)
    if before is None or before.announces(action):
        return None
    hints = source.verbs[source.sentence_at(span[0])]
    if any(v.announces(action) and before.start <= v.start <= span[1] + 1 for v in hints):
        if not isinstance(action, MakeSolution):
            return None
    bound = not _CLAUSE_BREAK.search(_outline(source, before.end, span[0]))
    if bound and (not chemical or before.classes & _TAKE_A_CHEMICAL):
        return before[:2]
    if isinstance(action, Add | MakeSolution) or (after and after.announces(action)):
        return None
    return before[:2] if any(verb.announces(action) for verb in steps) else None


def is_object_of_step(source: Source, span: Span) -> bool:
    """As the ethanol of "washed with ethanol to give a solid" is, and the solid is not."""
    verbs = source.verbs[source.sentence_at(span[0])]
    before = [v for v in verbs if v.end <= span[0] and (v.is_step or "Yield" in v.classes)]
    if not before or not before[-1].is_step:
        return False
    gap = _outline(source, before[-1].end, span[0])
    return bool(re.match(r" (?:with|over|in|from|between)\b", gap)) and not re.search("[,;:]", gap)


def _follows(source: Source, figure: Figure, name: Span) -> bool:
    gap = _outline(source, name[1], figure.start)
    outside, *inside = re.split(r"[(\[]", _REFERENCE.sub(" ", gap))
    if not inside:  # "NaCl, 5 g," but not the 2 g of "to THF 2 g of X was added"
        if not re.fullmatch(
            rf"[\s,;:={_AMOUNT}]*(?:solution|in an amount of)?[\s\d.,%MN]*", outside
        ):
            in_its_bracket = source.text.rfind("(", 0, name[1]) > source.text.rfind(")", 0, name[1])
            return in_its_bracket and ")" not in gap and not _is_nested(outside)
        return bool(_LIST_ENDS.match(_outline(source, figure.end, figure.end + 60)))
    if len(inside) > 1 or _is_nested(inside[0]):
        return False
    words = outside.strip(f" ,.{_AMOUNT}")
    if re.match(rf"\s*{_AMOUNT}", outside) and words:  # The name has had its bracket of amounts.
        return False
    if _is_stock(source, figure):  # "HCl in dioxane (4 M, 2 mL)"
        words = re.sub(r"\bin\b", "", words)
    return _are_few(words)


def _precedes(source: Source, figure: Figure, name: Span) -> bool:
    gap = _outline(source, figure.end, name[0])
    closing = max(gap.rfind(")"), gap.rfind("]"))
    if closing >= 0:  # "4 g (20 mmol) of X", but not the 4 g of "Y (4 g) X"
        opening = max(source.text.rfind(bracket, 0, figure.start) for bracket in "([")
        amounts = source.figures_in(opening - 30, opening)
        after_amount = amounts and not source.text[amounts[-1].end : opening].strip(" .)")
        gap = gap[closing + 1 :]
        if not (after_amount or re.match(r",? of\b", gap)):
            return False
    words = re.sub(rf"^(?:[\s.]|[,;=/]\s*{_AMOUNT}|{_AMOUNT}|,(?= of\b))*", "", gap)
    return _are_few(_REFERENCE.sub(" ", words).replace("(", " "))


def _is_nested(words: str) -> bool:
    """In "(made from 2 g of Y)" and "(1 g in 5 mL of THF)" the amount is another chemical's."""
    return bool(re.search(r"\b(?:from|with|and) (?!\w+ \w*\d)[^,;]*$|\bin $", words))


def _is_stock(source: Source, figure: Figure) -> bool:
    bracket = source.text.rfind("(", 0, figure.start), source.text.find(")", figure.end)
    return any(f.measure.unit in ("mol/L", "eq/L", "%") for f in source.figures_in(*bracket))


def _are_few(words: str) -> bool:
    return len(words.split()) <= _MOST_WORDS and not _BREAK.search(
        re.sub(r"(?<=\S),(?=\S)", "", words)
    )


def _outline(source: Source, start: int, end: int) -> str:
    """The words between two places, with each amount as one mark and closed brackets folded up."""
    words = source.text[start:end]
    for figure in reversed(source.figures_in(start, end)):
        if not figure.part and figure.measure.unit in (*AMOUNT_UNITS, COUNT):
            words = words[: figure.start - start] + _AMOUNT + words[figure.end - start :]
    folded = 1
    while folded:
        words, folded = _CLOSED.subn(lambda aside: _AMOUNT * (_AMOUNT in aside[0]), words)
    return words

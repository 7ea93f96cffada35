"""Telling procedures from the prose around them, and where each one starts and ends."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from rxnsdk.extraction.api import MAX_TEXT_LENGTH
from rxnsdk.extraction.documents.headings import labels_in, starts_with_label
from rxnsdk.extraction.documents.outline import Paragraph
from rxnsdk_actions import (
    Add,
    FollowOtherProcedure,
    Isolation,
    MakeSolution,
    NonStep,
    Procedure,
    Separation,
    Yield,
)

_BENCH_UNITS = ("g", "mL", "mmol", "equiv")
# Claims and discussions say what may be done; a procedure says what was.
_IN_GENERAL = re.compile(
    r"(?i:\b(?:may|can|could|would|preferabl[ey]|optionally|typically|generally|usually|wherein"
    r"|comprising|embodiments?|such as|for example|unless otherwise|were purchased|were recorded"
    r"|we|our|entry|entries)\b)"
)
_DATA = re.compile(r"NMR|\bMS\b|m/z|δ|\b[Mm]\.? ?p\b|Calcd|Found:|[Yy]ield|\bIR\b|HRMS|LC-?MS")
_GOES_ON = re.compile(
    r"(?:The|This|After|Then|Next|Upon|Once|When|It|To (?:the|this)|Subsequently|Finally|Work-?up"
    r"|Purification|In a separate|Separately|Meanwhile)\b"
)
_WORK_UP_HEADING = re.compile(r"(?i:work[- ]?up|purification|isolation)\b.{0,20}")
_LONGEST_REMARK = 400


@dataclass
class Passage:
    """The paragraphs of one procedure."""

    paragraphs: list[Paragraph] = field(default_factory=list)
    finished: bool = False
    """Its product has been given."""

    @property
    def text(self) -> str:
        return "\n\n".join(paragraph.block.text for paragraph in self.paragraphs)

    @property
    def headings(self) -> tuple[str, ...]:
        return self.paragraphs[0].headings

    @property
    def title(self) -> str | None:
        """Its own heading, after the label that stands directly above that."""
        first = self.paragraphs[0]
        own = first.headings[len(first.headings) - first.new_headings :]
        start = next((i for i, text in enumerate(own) if starts_with_label(text)), len(own) - 1)
        return ": ".join(text.rstrip(" .:") for text in own[start:]) or None

    @property
    def labels(self) -> set[str]:
        """Those that its headings give it. A heading may cite another, so only the first counts."""
        return {labels_in(text)[0] for text in self.headings if starts_with_label(text)}


@dataclass(frozen=True, slots=True)
class _Signs:
    """What a paragraph holds, as read by the offline engine."""

    steps: int
    doses: int
    work_up: int
    leans: bool
    charges: bool
    gives: bool
    in_general: bool

    @classmethod
    def of(cls, procedure: Procedure) -> "_Signs":
        steps = [action for action in procedure.actions if not isinstance(action, NonStep)]
        dosed = [
            action
            for action in procedure.actions
            if any(quantity.unit in _BENCH_UNITS for quantity in action.all_quantities())
        ]
        hedges = len(_IN_GENERAL.findall(procedure.text))
        return cls(
            steps=len(steps),
            doses=len(dosed),
            work_up=len({step.type for step in steps if isinstance(step, Separation | Isolation)}),
            leans=any(isinstance(action, FollowOtherProcedure) for action in procedure.actions),
            charges=bool(steps) and steps[0] in dosed and isinstance(steps[0], Add | MakeSolution),
            gives=any(isinstance(action, Yield) for action in dosed),
            in_general=hedges > len(dosed),
        )

    def is_procedure(self, *, labelled: bool, titled: bool) -> bool:
        if self.in_general and not labelled:
            return False
        if self.leans:
            return self.doses > 0 or titled
        if self.doses >= 2 or labelled:
            return self.steps >= 2
        return self.steps >= 3 and (self.work_up >= 3 or (self.doses > 0 and titled))


def find_passages(
    paragraphs: Iterable[Paragraph], read: Callable[[str], Procedure]
) -> Iterator[Passage]:
    """Each procedure's paragraphs. `read` is the offline engine."""
    passage: Passage | None = None
    for paragraph in _with_lists_joined(paragraphs):
        text = paragraph.block.text
        signs = _Signs.of(read(text[:MAX_TEXT_LENGTH]))
        if passage and _belongs(paragraph, signs, passage):
            passage.paragraphs.append(paragraph)
            passage.finished = passage.finished or signs.gives
            continue
        if passage:
            yield passage
        new = paragraph.headings[len(paragraph.headings) - paragraph.new_headings :]
        found = signs.is_procedure(labelled=any(map(starts_with_label, new)), titled=bool(new))
        passage = Passage([paragraph], signs.gives) if found else None
    if passage:
        yield passage


def _belongs(paragraph: Paragraph, signs: _Signs, passage: Passage) -> bool:
    """Whether a paragraph goes on with the procedure before it, or gives its data."""
    text, last = paragraph.block.text, passage.paragraphs[-1]
    headed = paragraph.new_headings and not _WORK_UP_HEADING.fullmatch(paragraph.headings[-1])
    if headed or paragraph.part != last.part or signs.in_general:
        return False
    if not signs.steps and not signs.leans:
        remark = len(text) < _LONGEST_REMARK and not passage.finished and _GOES_ON.match(text)
        return bool(_DATA.search(text[:80]) or remark or paragraph.block.runs_on)
    if passage.finished:
        return not (signs.charges or signs.leans) and bool(
            _GOES_ON.match(text) or _DATA.match(text) or paragraph.block.runs_on
        )
    return not signs.charges or bool(_GOES_ON.match(text)) or paragraph.block.runs_on


def _with_lists_joined(paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
    """The items of a list are the steps of one procedure."""
    items: list[Paragraph] = []

    def joined() -> Iterator[Paragraph]:
        if items:
            text = "\n\n".join(item.block.text for item in items)
            yield replace(items[0], block=replace(items[0].block, text=text))
            items.clear()

    for paragraph in paragraphs:
        if paragraph.block.kind != "item" or paragraph.new_headings:
            yield from joined()
        if paragraph.block.kind == "item":
            items.append(paragraph)
        else:
            yield paragraph
    yield from joined()

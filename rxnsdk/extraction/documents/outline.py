"""A document's paragraphs, each with the headings that it stands under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rxnsdk.extraction.documents.blocks import Block
from rxnsdk.extraction.documents.headings import (
    CAPTION,
    LONGEST_HEADING,
    ends_sentence,
    is_step_label,
    labels_in,
    looks_like_heading,
    starts_with_label,
)

_PARAGRAPH_NUMBER = re.compile(r"\[\d{4,5}\] ?")
_RUN_IN_END = re.compile(r"(?<!\b[Ee]x)(?<!\bNo)[.:] (?=[A-Z\d(\[]|[a-z]{1,5}-)")
_COMPOUND_TITLE = re.compile(r"(?i:synthesis|preparation) of .*|.*\((?:\w{1,4}|\w+ \d\w*)\)")
# Headings whose depth the format does not give rank below all that it does.
_PLAIN_DEPTH, _LABEL_DEPTH, _NAME_DEPTH, _STEP_DEPTH = 10, 11, 12, 13


@dataclass(frozen=True, slots=True)
class Paragraph:
    block: Block
    headings: tuple[str, ...]
    """From the outermost in."""
    new_headings: int
    """How many of them come between the paragraph before and this one."""
    part: int
    """Which of the file's documents it belongs to."""
    after_gap: bool
    """A page that could not be read comes before it."""


def paragraphs_of(blocks: list[Block]) -> Iterator[Paragraph]:
    stack: list[tuple[int, str]] = []
    new = part = 0
    after_gap = False
    for block in _with_run_in_headings(_rejoined(blocks)):
        if block.kind == "start":
            stack, new, part = [], 0, part + 1
        elif block.kind == "gap":
            after_gap = True
        elif block.kind == "heading":
            depth = block.level or _depth(block.text)
            # "Example 3" and the name on the next line are one title, whatever their size.
            names_it = new > 0 and starts_with_label(stack[-1][1]) and not labels_in(block.text)
            kept = [entry for entry in stack if entry[0] < depth or names_it]
            new = max(0, new - len(stack) + len(kept)) + 1
            stack = [*kept, (max(depth, _NAME_DEPTH) if names_it else depth, block.text)]
        else:
            yield Paragraph(block, tuple(text for _, text in stack), new, part, after_gap)
            new, after_gap = 0, False


def _depth(heading: str) -> int:
    if starts_with_label(heading):
        return _STEP_DEPTH if is_step_label(labels_in(heading)[0]) else _LABEL_DEPTH
    if re.match(r"\(?[a-z]\) ", heading):
        return _STEP_DEPTH
    is_name = _COMPOUND_TITLE.fullmatch(heading.rstrip(".:")) or re.search(r"\d[-,]\S", heading)
    return _NAME_DEPTH if is_name else _PLAIN_DEPTH


def _rejoined(blocks: list[Block]) -> list[Block]:
    """Paragraphs that a caption, a footnote or a page break cut in mid-sentence are one again."""
    joined: list[Block] = []
    for block in blocks:
        if block.kind == "aside" or CAPTION.match(block.text):
            continue
        number = _PARAGRAPH_NUMBER.match(block.text)
        if number:
            lead = max(0, block.lead - number.end())
            block = replace(block, text=block.text[number.end() :], lead=lead)
        open_at = _open_paragraph(joined, block)
        if open_at is None or number:
            joined += [block] if block.text or block.kind in ("gap", "start") else []
            continue
        first = joined[open_at]
        text = f"{first.text} {block.text}"
        joined[open_at] = replace(first, text=text, last_page=block.last_page)
    return joined


def _open_paragraph(joined: list[Block], block: Block) -> int | None:
    if block.kind != "paragraph" or not block.text:
        return None
    at = len(joined) - 1
    while at > 0 and joined[at].small and not block.small and len(joined) - at < 8:
        at -= 1
    if at < 0 or joined[at].kind != "paragraph" or joined[at].small != block.small:
        return None
    last = joined[at]
    if _is_heading(last) or _is_heading(block) or block.lead:
        return None
    goes_on = block.text[0].islower() or last.last_page != block.page or block.runs_on
    return at if goes_on and not ends_sentence(last.text) and not _leads_on(last, block) else None


def _leads_on(last: Block, block: Block) -> bool:
    return last.text.endswith(":") and block.text[0].isupper()


def _is_heading(block: Block) -> bool:
    if block.kind != "paragraph":
        return block.kind == "heading"
    return looks_like_heading(block.text, emphasised=block.lead == len(block.text)) and (
        not block.text[0].islower() or bool(block.lead) or "-" in block.text[:8]
    )


def _with_run_in_headings(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        if _is_heading(block):
            yield replace(block, kind="heading")
            continue
        while block.kind == "paragraph" and (end := _run_in_length(block)):
            yield Block(block.text[:end].strip(), "heading", page=block.page)
            rest = block.text[end:].lstrip(" .:")
            lead = max(0, block.lead - len(block.text) + len(rest))
            block = replace(block, text=rest, lead=lead)
        if block.text or block.kind in ("gap", "start"):
            yield block


def _run_in_length(block: Block) -> int:
    """The length of the heading that opens a paragraph, as in "Step 2: The ester was…"."""
    text = block.text
    bold, rest = text[: block.lead], text[block.lead :]
    if block.lead > 3 and looks_like_heading(bold, emphasised=True):
        stops = bold.endswith((".", ":")) or rest.startswith((".", ":"))
        if stops or re.match(r" [A-Z][a-z]* ", rest):
            return block.lead
    if stop := _RUN_IN_END.search(text, 0, LONGEST_HEADING):
        opening = text[: stop.start()]
        named = starts_with_label(opening) or _COMPOUND_TITLE.fullmatch(opening)
        if named and looks_like_heading(opening):
            return stop.start()
    return 0

"""Plain text: one paragraph to a line or wrapped, with or without form feeds between pages."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rxnsdk.extraction.documents.blocks import Block, tidy
from rxnsdk.extraction.documents.headings import ends_sentence, looks_like_heading
from rxnsdk.extraction.documents.wrapping import PAGE_NUMBER, EdgeLine, Joiner, running_lines

WIDEST_WRAP = 135
_BULLET = re.compile(r"(?:[•▪◦●*–-]|\d{1,2}[.)]) (?=[A-Z])")
_RULE = re.compile(r"([-=_*~#])\1{2,}")


class _Line(NamedTuple):
    text: str
    page: int | None
    indent: int


def read_plain(text: str) -> list[Block]:
    lines = _without_running_lines(text)
    lengths = sorted(len(line.text) for line in lines if line.text)
    if not lengths:
        return []
    width = lengths[int(len(lengths) * 0.9)]
    joiner = Joiner([line.text for line in lines if line.text])
    return [_block(group, runs_on, joiner) for group, runs_on in _paragraphs(lines, width)]


def _without_running_lines(text: str) -> list[_Line]:
    pages = [
        [
            _Line(
                "" if _RULE.fullmatch(raw.strip()) else tidy(raw),
                number,
                len(raw) - len(raw.lstrip()),
            )
            for raw in page.splitlines()
        ]
        for number, page in enumerate(text.split("\f"), start=1)
    ]
    if len(pages) == 1:
        # A number alone between empty lines is a page's; in the midst of a paragraph it is text.
        lines = [_Line("", None, 0), *(line._replace(page=None) for line in pages[0])]
        return [
            line
            for before, line, after in zip(lines, lines[1:], [*lines[2:], lines[0]], strict=False)
            if before.text or after.text or not PAGE_NUMBER.fullmatch(line.text)
        ]
    edges = {}
    for number, page in enumerate(pages, start=1):
        filled = [index for index, line in enumerate(page) if line.text]
        for place in (0, 1, -2, -1) if len(filled) > 1 else ():
            edges[number, filled[place]] = EdgeLine(number, place, page[filled[place]].text)
    running = running_lines(edge for edge in edges.values() if len(edge.text) < WIDEST_WRAP)
    lines = []
    for number, page in enumerate(pages, start=1):
        kept = [line for at, line in enumerate(page) if edges.get((number, at)) not in running]
        filled = [index for index, line in enumerate(kept) if line.text]
        lines += kept[filled[0] : filled[-1] + 1] if filled else []
    return lines


def _paragraphs(lines: list[_Line], width: int) -> Iterator[tuple[list[_Line], bool]]:
    """Each group of lines, and whether only a line end parts it from the one before."""
    group: list[_Line] = []
    runs_on = False
    for line in lines:
        if group and (not line.text or _breaks(group, line, width)):
            yield group, runs_on
            group, runs_on = [], bool(line.text)
        if line.text:
            group.append(line)
    if group:
        yield group, runs_on


def _breaks(group: list[_Line], line: _Line, width: int) -> bool:
    last = group[-1]
    room = width > WIDEST_WRAP or len(last.text) + len(line.text.split()[0]) < width - 8
    if len(group) == 1 and room and looks_like_heading(last.text) and not line.text[0].islower():
        return True
    if not ends_sentence(last.text) and not last.text.endswith(":"):
        return bool(_BULLET.match(line.text)) and room
    indented = line.indent > last.indent + 1
    return not line.text[0].islower() and (room or indented or last.page != line.page)


def _block(group: list[_Line], runs_on: bool, joiner: Joiner) -> Block:
    pieces = [group[0].text]
    for line in group[1:]:
        cut, between = joiner.join(pieces[-1], line.text)
        pieces[-1] = pieces[-1][: len(pieces[-1]) - cut] + between
        pieces.append(line.text)
    text = "".join(pieces)
    bullet = _BULLET.match(text)
    if bullet and not looks_like_heading(text):
        return Block(text[bullet.end() :], "item", page=group[0].page, last_page=group[-1].page)
    return Block(text, page=group[0].page, last_page=group[-1].page, runs_on=runs_on)

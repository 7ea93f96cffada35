"""From the lines of a PDF to its headings and paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from rxnsdk.extraction.documents.blocks import Block, Run, flatten
from rxnsdk.extraction.documents.columns import (
    Line,
    Page,
    columns_of,
    lines_of,
    without_line_numbers,
)
from rxnsdk.extraction.documents.headings import CAPTION, ends_sentence, looks_like_heading
from rxnsdk.extraction.documents.wrapping import PAGE_NUMBER, EdgeLine, Joiner, running_lines

MARGIN = 0.14
"""The share of the page's height, at each end, in which running heads are looked for."""
OUTER_MARGIN = 0.065
_BULLET = re.compile(r"(?:[•▪◦●]|\d{1,2}[.)]) (?=[A-Z])")


@dataclass
class _Placed:
    """A line with what the page around it says about it."""

    runs: list[Run]
    text: str
    size: float
    bold: bool
    """All of it is bold."""
    page: Page
    indent: float
    room: float
    """The space left at its end, in characters."""
    width: float
    """That of its column, in characters."""
    drop: float | None
    """The distance from the line above, in font sizes; None at the top of a column."""


def lay_out(pages: list[Page]) -> list[Block]:
    """The blocks of all pages. A paragraph that crosses a column or a page stays one."""
    _drop_running_lines(pages)
    lines = [line for page in pages for line in _placed_lines(page)]
    if not lines:
        return []
    style = _HouseStyle(lines)
    joiner = Joiner([line.text for line in lines])
    blocks = [_block(group, runs_on, style, joiner) for group, runs_on in _paragraphs(lines, style)]
    read = Counter(line.page.number for line in lines)
    unread = [page.number for page in pages if page.pictured and read[page.number] < 3]
    gaps = [Block("", "gap", page=number, last_page=number) for number in unread]
    return sorted([*blocks, *gaps], key=lambda block: block.page or 0)


def _drop_running_lines(pages: list[Page]) -> None:
    edges: list[tuple[Page, Line, EdgeLine]] = []
    for page in pages:
        lines = lines_of(page.fragments)
        for line in _apart(lines, page.top, page) + _apart(lines[::-1], page.bottom, page):
            edges.append(
                (page, line, EdgeLine(page.number, int(line.y - page.top > 300), line.text))
            )
    running = running_lines(edge for _, _, edge in edges)
    # A first page often has a head of its own, which only its place and brevity give away.
    for page, line, edge in edges:
        outermost = min(line.y - page.top, page.bottom - line.y) < OUTER_MARGIN * _height(page)
        if edge in running or (outermost and _reads_like_a_head(edge.text)):
            dropped = set(map(id, line.fragments))
            page.fragments = [f for f in page.fragments if id(f) not in dropped]


def _height(page: Page) -> float:
    return page.bottom - page.top


def _reads_like_a_head(text: str) -> bool:
    publishing = r"(?i)\b(?:doi|www\.|https?:|page \d|supporting|supplementary|20\d\d)\b|©|\bS\d+$"
    return re.search(publishing, text) is not None and not re.search(r"\b(?:was|were)\b", text)


def _apart(lines: list[Line], edge: float, page: Page) -> list[Line]:
    """The first few lines from one end of the page, if a gap parts them from the rest."""
    drops = sorted(abs(b.y - a.y) for a, b in pairwise(lines))
    usual = drops[len(drops) // 2] if drops else 0
    count = 0
    for index, line in enumerate(lines[:3]):
        if abs(line.y - edge) > MARGIN * _height(page):
            break
        gap = abs(lines[index + 1].y - line.y) if index + 1 < len(lines) else _height(page)
        if gap > max(1.3 * usual, 1.6 * line.size) or gap > 4 * line.size:
            count = index + 1
    return lines[:count]


def _placed_lines(page: Page) -> Iterator[_Placed]:
    for column in columns_of(without_line_numbers(page.fragments)):
        left, right = min(line.left for line in column), max(line.right for line in column)
        for above, line in pairwise([None, *column]):
            assert line is not None
            runs = line.runs()
            text, lead = flatten(runs)
            if not text or (len(column) == 1 and PAGE_NUMBER.fullmatch(text)):
                continue
            character = 0.47 * line.size
            yield _Placed(
                runs=runs,
                text=text,
                size=line.size,
                bold=lead == len(text),
                page=page,
                indent=(line.left - left) / line.size,
                room=(right - line.right) / character,
                width=(right - left) / character,
                drop=None if above is None else (line.y - above.y) / line.size,
            )


class _HouseStyle:
    """How this document sets its body text, and how it marks a new paragraph."""

    def __init__(self, lines: list[_Placed]) -> None:
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[line.size] += len(line.text)
        self.size = sizes.most_common(1)[0][0]
        self.heading_sizes = sorted((size for size in sizes if size > self.size), reverse=True)
        inside = [
            (round(line.drop, 1), line.size)
            for above, line in pairwise(lines)
            if line.drop and line.size == above.size and not above.bold and not line.bold
            if not ends_sentence(above.text)
        ]
        self._drops = {size: drop for (drop, size), _ in reversed(Counter(inside).most_common())}
        marked = Counter(
            self.is_set_off(above, line)
            for above, line in pairwise(lines)
            if line.drop and ends_sentence(above.text) and _left_room(above, line)
        )
        self.marks_paragraphs = marked[True] > marked[False]

    def is_set_off(self, above: _Placed, line: _Placed) -> bool:
        """A gap above it, or an indented first line."""
        usual = self._drops.get(line.size, self._drops.get(self.size, 1.2))
        gap = line.drop is not None and line.drop > usual + 0.17
        return gap or (0.7 < line.indent - above.indent < 6 and ends_sentence(above.text))


def _left_room(above: _Placed, line: _Placed) -> bool:
    """The next word would have fitted, so the line was ended on purpose."""
    return above.room > 1.15 * len(line.text.split()[0]) + 3


def _paragraphs(lines: list[_Placed], style: _HouseStyle) -> Iterator[tuple[list[_Placed], bool]]:
    """Each group of lines, and whether the layout leaves open that it goes on from the last."""
    group, runs_on = [lines[0]], False
    for line in lines[1:]:
        certain = _starts_block(group, line, style)
        if certain is None:
            group.append(line)
        else:
            yield group, runs_on
            group, runs_on = [line], not certain
    yield group, runs_on


def _starts_block(group: list[_Placed], line: _Placed, style: _HouseStyle) -> bool | None:
    """True if the line starts a block, False if it may, and None if it goes on with this one."""
    above = group[-1]
    room, ended = _left_room(above, line), ends_sentence(above.text)
    if abs(line.size - above.size) > 0.06 * above.size or style.is_set_off(above, line):
        return True
    if line.page.number > above.page.number + 1 or (ended and _BULLET.match(line.text)):
        return True
    if line.drop is None and (CAPTION.match(line.text) or CAPTION.match(group[0].text)):
        return True
    opens_bold = line.runs[0].bold
    if len(group) < 6 and all(member.bold for member in group):
        unfinished = above.text.endswith("-") or not (room or above.indent > 1)
        return None if unfinished and (opens_bold or line.text[0].islower()) else True
    if line.bold and (ended or room) and len(line.text) > 6:
        return True
    if len(group) == 1 and room and looks_like_heading(above.text) and not line.text[0].islower():
        return True
    if line.text[0].islower() or not (ended or room):
        return None
    if line.drop is None:
        return room and ended if not above.text.endswith(("-", ",")) else None
    return False if room and ended and not style.marks_paragraphs else None


def _block(group: list[_Placed], runs_on: bool, style: _HouseStyle, joiner: Joiner) -> Block:
    runs = list(group[0].runs)
    for above, line in pairwise(group):
        joined = len(above.text.rsplit(" ", 1)[-1]) + len(line.text.split(" ", 1)[0])
        overflowed = above.room < 2.5 and joined > 0.9 * above.width
        cut, between = joiner.join(above.text, line.text, overflowed=overflowed)
        last = runs.pop()
        runs += [last._replace(text=last.text[: len(last.text) - cut]), Run(between, last.bold)]
        runs += line.runs
    text, lead = flatten(runs)
    first = group[0]
    block = Block(
        text.replace("\xad", ""),
        lead=lead,
        page=first.page.number,
        last_page=group[-1].page.number,
        runs_on=runs_on,
        recognised=first.page.recognised,
    )
    if first.size > 1.08 * style.size and looks_like_heading(text, emphasised=True):
        return replace(block, kind="heading", level=style.heading_sizes.index(first.size) + 1)
    if (bullet := _BULLET.match(text)) and not lead and not looks_like_heading(text):
        return replace(block, text=block.text[bullet.end() :], kind="item")
    return replace(block, small=first.size < 0.94 * style.size)

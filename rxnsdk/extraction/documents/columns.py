"""From the fragments on a page to its lines, column by column."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from rxnsdk.extraction.documents.blocks import Run, flatten

NARROWEST_GUTTER = 0.75
"""In font sizes. A wider gap ends a fragment, since it may be the one between two columns."""
MOST_GUTTERS_TRIED = 8


@dataclass(slots=True)
class Fragment:
    """Characters in one style on one baseline. `y` grows down the page."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool = False
    after_space: bool = False

    def is_continued_at(self, left: float, y: float) -> bool:
        near = -1.5 * self.size < left - self.right < NARROWEST_GUTTER * self.size
        return near and abs(y - self.y) < 0.1 * self.size


@dataclass
class Page:
    number: int
    top: float
    bottom: float
    fragments: list[Fragment]
    pictured: bool = False
    recognised: bool = False


@dataclass
class Line:
    """Fragments that share a baseline, with their subscripts and superscripts."""

    fragments: list[Fragment]
    y: float
    size: float

    @property
    def left(self) -> float:
        return self.fragments[0].left

    @property
    def right(self) -> float:
        return max(fragment.right for fragment in self.fragments)

    @property
    def text(self) -> str:
        return flatten(self.runs())[0]

    def runs(self) -> list[Run]:
        runs = []
        for before, fragment in pairwise([self.fragments[0], *self.fragments]):
            gap = (fragment.left - before.right) / self.size
            if gap > 0.2 or (fragment.after_space and gap > 0.05):
                runs.append(Run(" ", before.bold and fragment.bold))
            raised = fragment.y < self.y - 0.2 * self.size and fragment.size < 0.95 * self.size
            runs.append(Run(fragment.text, fragment.bold, raised))
        return runs


def lines_of(fragments: list[Fragment]) -> list[Line]:
    """The lines, from the top down. Small type joins the nearest line of larger type."""
    by_height: dict[int, list[Line]] = defaultdict(list)
    for fragment in sorted(fragments, key=lambda f: (-f.size, -len(f.text))):
        height = int(fragment.y // 10)
        near = (line for step in (-1, 0, 1) for line in by_height[height + step])
        line = min(near, key=lambda line: abs(line.y - fragment.y), default=None)
        reach = 0.62 if line and fragment.size < 0.95 * line.size else 0.4
        if line and abs(line.y - fragment.y) < reach * line.size:
            line.fragments.append(fragment)
        else:
            by_height[height].append(Line([fragment], fragment.y, fragment.size))
    lines = sorted((line for group in by_height.values() for line in group), key=lambda x: x.y)
    for line in lines:
        line.fragments.sort(key=lambda fragment: fragment.left)
        # A symbol borrowed from another font may be larger than the text around it.
        main = max(line.fragments, key=lambda fragment: len(fragment.text))
        if main.size > 0.8 * line.size:
            line.size, line.y = main.size, main.y
    return lines


def without_line_numbers(fragments: list[Fragment]) -> list[Fragment]:
    """Drop the 5, 10, 15 that patents and manuscripts print beside their lines."""
    aligned: dict[int, list[Fragment]] = defaultdict(list)
    for fragment in fragments:
        if fragment.text.isdecimal() and len(fragment.text) < 5:
            middle = int((fragment.left + fragment.right) / 2 // 12)
            aligned[middle].append(fragment)
            aligned[middle + 1].append(fragment)
    numbers = set()
    for group in aligned.values():
        group.sort(key=lambda fragment: fragment.y)
        steps = Counter(int(b.text) - int(a.text) for a, b in pairwise(group))
        for step in (1, 5):
            if steps[step] >= max(2, 0.7 * (len(group) - 1)):
                pairs = (p for p in pairwise(group) if int(p[1].text) - int(p[0].text) == step)
                numbers |= {id(fragment) for pair in pairs for fragment in pair}
    return [fragment for fragment in fragments if id(fragment) not in numbers]


def columns_of(fragments: list[Fragment], depth: int = 0) -> list[list[Line]]:
    """The page's columns in reading order. Text across the page makes a column of its own."""
    if not fragments:
        return []
    left, right = min(f.left for f in fragments), max(f.right for f in fragments)
    edges: Counter[int] = Counter()
    for fragment in fragments:
        if 0.25 < (fragment.left - left) / (right - left or 1) < 0.75:
            edges[round(fragment.left)] += len(fragment.text)
    cuts = [_cut(fragments, edge - 2, depth) for edge, _ in edges.most_common(MOST_GUTTERS_TRIED)]
    score, parts = max(cuts, key=lambda cut: cut[0], default=(0, []))
    if not score or depth > 2:
        return [lines_of(fragments)]
    return [column for part in parts for column in columns_of(part, depth + 1)]


def _cut(fragments: list[Fragment], x: float, depth: int) -> tuple[int, list[list[Fragment]]]:
    """Cut the page at `x` wherever no text crosses it. The score is the text set beside other."""
    crossing = [f for f in fragments if f.left < x and f.right > x - 0.4 * f.size]
    bands: list[tuple[bool, list[Fragment]]] = []
    for fragment in sorted(fragments, key=lambda fragment: fragment.y):
        across = any(abs(fragment.y - f.y) < 0.55 * max(f.size, fragment.size) for f in crossing)
        if bands and bands[-1][0] == across:
            bands[-1][1].append(fragment)
        else:
            bands.append((across, [fragment]))
    score = 0
    parts: list[list[Fragment]] = [[]]
    for across, band in bands:
        left, right = [f for f in band if f.left < x], [f for f in band if f.left >= x]
        if not across and _are_columns(left, right, x, depth):
            score += sum(len(fragment.text) for fragment in band)
            parts += [left, right, []]
        else:
            parts[-1] += band
    return score, parts


def _are_columns(left: list[Fragment], right: list[Fragment], x: float, depth: int) -> bool:
    """Two columns of prose, not a table or one line with a wide space in it."""
    if not left or not right:
        return False
    sides = lines_of(left), lines_of(right)
    lengths = [[sum(len(f.text) for f in line.fragments) for line in side] for side in sides]
    # Justified text that is short of words has wide gaps too, but not in line after line.
    reach = min(fragment.left for fragment in left) * 0.3 + x * 0.7
    full = sum(line.right > reach and n > 20 for line, n in zip(sides[0], lengths[0], strict=True))
    beside = sum(length > 20 for length in lengths[1])
    return full >= 2 and max(lengths[1]) > 8 and (not depth or min(full, beside) >= 3)

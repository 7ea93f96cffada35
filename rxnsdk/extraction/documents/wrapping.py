"""Undoing what pages do to text: line-end hyphens, running heads and page numbers."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rxnsdk.extraction.documents.headings import starts_with_label

PAGE_NUMBER = re.compile(
    r"(?i)[-–—(\[]? ?(?:(?:page|p\.) ?)?(?:S|SI|ESI)?[- ]?\d{1,4}(?: ?(?:of"
    r"|/) ?S?\d{1,4})? ?[-–—)\]]?"
)
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_HYPHENS = ("-", "‐", "‑")
_ALWAYS_HYPHENATED = re.compile(
    r"(?:.|tert|sec|cis|trans|rac|endo|exo|ice|oven|flame|round|off|two|three|half|freeze|air)"
)
# Endings and verbs that show a word to have been broken, though the text has it nowhere whole.
_BROKEN = re.compile(
    r"\w+-(?:ed|ing|tions?|sions?|tures?|ly|ous|ments?|ness|ates?|ated|ides?|ene|ine|um|fied|er)"
    r"|(?:con|ex|sus|evap|fil|mix|so|solu|puri|com|tem|temper|resi|pres|addi|ad|chroma)-\w+"
)


class Joiner:
    """Joins the lines of a paragraph, taking the document's own spelling as evidence."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._words = {word for line in lines for word in _WORD.findall(line.lower()[:-1])}
        self._inner = {word for line in lines for word in line.split()[1:-1]}
        breaks = filter(None, map(_halves, lines, lines[1:]))
        self._hyphenates = any(self._is_one_word(*halves) for halves in breaks)

    def join(self, left: str, right: str, *, overflowed: bool = False) -> tuple[int, str]:
        """How many characters to cut from the left line, and what to put between the two.

        `overflowed` tells that the words on both sides of the break, as one, fill over a line.
        """
        last, first = left.rsplit(" ", 1)[-1], right.split(" ", 1)[0]
        if last.endswith("\xad"):
            return 1, ""
        if last.endswith(_HYPHENS) and len(last) > 1:
            if first in ("and", "or", "to"):
                return 0, " "
            halves = _halves(left, right)
            return int(halves is not None and self._loses_hyphen(*halves)), ""
        if last in ("-", "−") and first[:1].isdigit():
            return 0, " " if re.search(r"\d .$", left[-3:]) else ""
        if len(last) > 1 and last.endswith(("/", "–", "—")):
            return 0, ""
        return 0, "" if self._is_cut_name(last, first, overflowed) else " "

    def _is_one_word(self, head: str, tail: str) -> bool:
        if f"{head}-{tail}" in self._words:
            return False
        return head + tail in self._words or _BROKEN.fullmatch(f"{head}-{tail}") is not None

    def _loses_hyphen(self, head: str, tail: str) -> bool:
        if self._is_one_word(head, tail):
            return True
        both_words = len(head) > 3 and head in self._words and tail in self._words
        kept = f"{head}-{tail}" in self._words or _ALWAYS_HYPHENATED.fullmatch(head) or both_words
        return self._hyphenates and not kept

    def _is_cut_name(self, last: str, first: str, overflowed: bool) -> bool:
        """A long name is broken with no hyphen: at a bracket, or wherever the line ends."""
        if len(last) > 8 and re.search(r"[a-z][)\]}]$", last) and re.match(r"[(\[{][^ ]*-", first):
            return True
        if not overflowed:
            return False
        unopened = sum(map(first.count, ")]}")) > sum(map(first.count, "([{"))
        unclosed = sum(map(last.count, "([{")) > sum(map(last.count, ")]}"))
        if unclosed and unopened:
            return True
        whole = last in self._inner or last.endswith((".", ";", ":")) or first in self._inner
        return not whole and not re.fullmatch(r"\([\d.,]+", first)


def _halves(left: str, right: str) -> tuple[str, str] | None:
    if not left.endswith(_HYPHENS):
        return None
    head, tail = re.search(r"[^\W\d_]+$", left[-40:-1]), re.match(r"[a-z]+", right)
    return (head[0].lower(), tail[0]) if head and tail else None


class EdgeLine(NamedTuple):
    """A line that stands apart at the top or foot of a page."""

    page: int
    place: int
    """Equal for lines that are at the same height on their pages."""
    text: str


def running_lines(lines: Iterable[EdgeLine]) -> set[EdgeLine]:
    """Page numbers, and lines that recur with their figures unchanged or in step with the page."""
    alike: dict[tuple[int, str], list[EdgeLine]] = defaultdict(list)
    running = set()
    for line in lines:
        if PAGE_NUMBER.fullmatch(line.text):
            running.add(line)
        elif not starts_with_label(line.text):
            alike[line.place, re.sub(r"\d+", "#", line.text)].append(line)
    for group in alike.values():
        for earlier, later in itertools.pairwise(group):
            step = later.page - earlier.page
            figures = zip(_figures(earlier.text), _figures(later.text), strict=True)
            # Patents number their columns, two to a page.
            if step and all(after - before in (0, step, 2 * step) for before, after in figures):
                running |= {earlier, later}
    return running


def _figures(text: str) -> list[int]:
    return [int(figure[:12]) for figure in re.findall(r"\d+", text)]

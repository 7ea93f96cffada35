"""What every reader makes of a document: its headings and paragraphs, in reading order."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, NamedTuple

MAX_BLOCKS = 500_000
UNREADABLE = "\ufffd"
"""Stands for a character or formula that the file does not give as text."""

Kind = Literal["heading", "paragraph", "item", "aside", "gap", "start"]
"""An `item` belongs to a list; an `aside` is a caption, table row or note; a `gap` is a page that
could not be read; a `start` opens the next of several documents in one file."""


@dataclass(frozen=True, slots=True)
class Block:
    """One heading or paragraph, on one line."""

    text: str
    kind: Kind = "paragraph"
    level: int = 0
    """A heading's depth, from 1; 0 where the format does not say."""
    lead: int = 0
    """The length of the bold words that open a paragraph."""
    page: int | None = None
    last_page: int | None = None
    runs_on: bool = False
    """The layout does not show whether it starts a paragraph, as at the top of a column."""
    small: bool = False
    """It is set smaller than the body, as footnotes are."""
    recognised: bool = False
    """Its text came from character recognition on a scan."""

    def running_on(self) -> "Block":
        return replace(self, runs_on=True)


class Run(NamedTuple):
    """Characters in one style."""

    text: str
    bold: bool = False
    raised: bool = False


# Adobe's Symbol font draws these for Latin codes: a "mL" in it reads "μL" on the page.
_SYMBOL_FONT = str.maketrans(
    "abcdefghklmnpqrstwDFGLPSWY-@~\xa2\xa3\xab\xae\xb3\xb4\xb7\xbb\xd7\xd2\xe2\xe4",
    "αβχδεφγηκλμνπθρστωΔΦΓΛΠΣΩΨ−≅∼′≤↔→≥×•≈·®®™",
)
_PRIVATE_SYMBOL = re.compile("[\uf020-\uf0ff]")
_NOT_TEXT = re.compile("[\0-\x08\x0e-\x1b\x7f\ud800-\udfff\ue000-\uf8ff\ufffe\uffff]")
_LIGATURES = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\ufeff": "", "\u200b": ""}
)
_RAISED = str.maketrans("0123456789-−–+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻⁺")
_CITATION = re.compile(r"\[?\d{1,3}[a-z]?(?:[,–-] ?\d{1,3}[a-z]?)*\]?")
_CITED = re.compile(r"(?:[a-z]{3}|[.,;:)]|\b[hgC]|mL)$")
_ISOTOPE = re.compile(r"(?:H|C|N|O|F|P|B|I|Si|S|J)(?![a-z]{2})")


def from_symbol_font(text: str) -> str:
    """The characters that the Symbol font draws for this text."""
    return _PRIVATE_SYMBOL.sub(lambda m: chr(ord(m[0]) - 0xF000), text).translate(_SYMBOL_FONT)


def is_symbol_font(name: str) -> bool:
    return (
        re.match(r"(?:\w{6}\+)?symbol(?:mt|ps)?(?:$|[,\-])", name.strip("'\" ").lower()) is not None
    )


def tidy(text: str) -> str:
    """Text on one line, with the Symbol font's private codes read."""
    text = _PRIVATE_SYMBOL.sub(lambda match: from_symbol_font(match[0]), text)
    return " ".join(_NOT_TEXT.sub(UNREADABLE, text.translate(_LIGATURES)).split())


def flatten(runs: Iterable[Run]) -> tuple[str, int]:
    """The text of styled runs, and the length of the bold words that open it."""
    merged = [
        Run("".join(run.text for run in group), *style)
        for style, group in groupby((run for run in runs if run.text), key=lambda run: run[1:])
    ]
    pieces: list[str] = []
    lead = None
    for index, run in enumerate(merged):
        # Titles often leave brackets and stereo letters in the plain face.
        if lead is None and not run.bold and not run.raised and len(run.text.strip(" ()[].:,")) > 1:
            lead = max((n + 1 for n in range(index) if merged[n].bold), default=0)
        following = merged[index + 1].text if index + 1 < len(merged) else ""
        before = "".join(pieces[-3:])[-4:]
        pieces.append(_lowered(run.text, before, following) if run.raised else run.text)
    if lead is None:
        lead = len(merged) if any(run.bold and run.text.strip() for run in merged) else 0
    return tidy("".join(pieces)), len(tidy("".join(pieces[:lead])))


def _lowered(text: str, before: str, after: str) -> str:
    """A superscript as plain text. Its digits must never join the number before it."""
    mark = text.strip()
    if mark in ("o", "O", "0", "º") and re.match(r" ?[CF]\b", after):
        return text.replace(mark, "°")
    if before[-1:].isdigit():
        return text.translate(_RAISED)
    if _CITATION.fullmatch(mark) and _CITED.search(before) and not _ISOTOPE.match(after):
        return text.replace(mark, "")
    return text


def styled_block(runs: Iterable[Run], kind: Kind = "paragraph", level: int = 0) -> Block | None:
    """The block that these runs make, unless they are blank."""
    text, lead = flatten(runs)
    return Block(text.replace("\xad", ""), kind, level, lead) if text else None

"""Cues, the phrases that signal an action, and the file that holds a set of them.

A cue is plain words and slots, such as "centrifuged for [Duration]". Action classes declare
theirs in `cues`; `rxnsdk mine` finds more in a corpus and saves them as a pattern file.
"""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from rxnsdk.errors import InputError
from rxnsdk.files import read_text, write_text

SCHEMA_VERSION = 1
SLOTS = ("Chemical", "Duration", "Temperature", "Pressure", "Quantity", "pH", "Number")
MAX_CUE_PARTS = 24
MAX_CUES = 20_000

_SLOT_BY_LOWER_CASE = {f"[{slot.lower()}]": f"[{slot}]" for slot in SLOTS}
_PART = re.compile(r"\[[^\[\]]*\]|[^\s\[\],;:.()]+|[\[\]]")
_SHIPPED = Path(__file__).with_name("patterns.json")


def parse_cue(cue: str) -> tuple[str, ...]:
    """Split a cue into lower-case words and slots such as "[Duration]", dropping punctuation."""
    if not isinstance(cue, str):
        raise InputError(f"A cue is a string such as 'spun down', not {cue!r}.")
    parts = []
    for part in _PART.findall(cue.lower()):
        if part[0] in "[]" and part not in _SLOT_BY_LOWER_CASE:
            known = ", ".join(_SLOT_BY_LOWER_CASE.values())
            raise InputError(f"The cue {cue!r} has the unknown slot {part}. Use one of {known}.")
        parts.append(_SLOT_BY_LOWER_CASE.get(part, part))
    if all(part[0] == "[" for part in parts):
        raise InputError(f"The cue {cue!r} needs at least one word beside its slots.")
    if len(parts) > MAX_CUE_PARTS:
        raise InputError(f"The cue {cue[:60]!r}… has more than {MAX_CUE_PARTS} words.")
    return tuple(parts)


@dataclass(frozen=True, init=False)
class Patterns:
    """Cues by the name of their action class, best first."""

    cues: Mapping[str, tuple[str, ...]]

    def __init__(self, cues: Mapping[str, Sequence[str]]) -> None:
        for name, listed in cues.items():
            if not isinstance(name, str) or not isinstance(listed, list | tuple):
                raise InputError(f"The patterns of {name!r} must be a list of strings.")
        if sum(map(len, cues.values())) > MAX_CUES:
            raise InputError(f"A set of patterns may hold at most {MAX_CUES:,} cues.")
        for listed in cues.values():
            for cue in listed:
                parse_cue(cue)
        object.__setattr__(self, "cues", {name: tuple(listed) for name, listed in cues.items()})

    def __hash__(self) -> int:
        return hash(frozenset(self.cues.items()))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a pattern file. `schema_version` may be left out of one typed by hand."""
        try:
            saved = json.loads(read_text(Path(path), limit=10_000_000))
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(f"{path} is not a pattern file: it is not JSON ({error}).") from None
        version = saved.get("schema_version", 1) if isinstance(saved, dict) else 1
        if version != SCHEMA_VERSION:
            raise InputError(
                f"{path} has schema_version {version!r}, and this rxnsdk reads version "
                f"{SCHEMA_VERSION}. If the file is newer, upgrade rxnsdk."
            )
        if not isinstance(saved, dict) or not isinstance(saved.get("patterns"), dict):
            raise InputError(
                f'{path} is not a pattern file: expected {{"patterns": {{"Add": ["…"]}}}}.'
            )
        return cls(saved["patterns"])

    @classmethod
    def shipped(cls) -> Self:
        """The patterns mined from patents that come with rxnsdk."""
        return cls.load(_SHIPPED) if _SHIPPED.exists() else cls({})

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a pattern file, whole or not at all."""
        saved = {"schema_version": SCHEMA_VERSION, "patterns": self.cues}
        write_text(Path(path), json.dumps(saved, indent=1, ensure_ascii=False) + "\n")


PatternSource = Patterns | str | os.PathLike[str] | Mapping[str, Sequence[str]]


def as_patterns(source: PatternSource) -> Patterns:
    """Take patterns as they are, from a file, or from a mapping of class names to cues."""
    if isinstance(source, Patterns):
        return source
    if isinstance(source, Mapping):
        return Patterns(source)
    if isinstance(source, str | os.PathLike):
        return Patterns.load(source)
    raise InputError(f"patterns= takes a path or a mapping, not {type(source).__name__}.")

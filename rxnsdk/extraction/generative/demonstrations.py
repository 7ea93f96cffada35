"""Worked examples for the prompt, picked for their likeness to the text."""

import re
import textwrap
import tomllib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from math import log
from pathlib import Path

from rxnsdk_actions import Action
from rxnsdk_actions.vocabulary import vocabulary

_FILE = Path(__file__).with_name("demonstrations.toml")
# What a word is still worth once a chosen example has it, so that the examples differ.
_REPEAT_WEIGHT = 0.4


@dataclass(frozen=True)
class Demonstration:
    text: str
    code: str


@cache
def all_demonstrations() -> tuple[Demonstration, ...]:
    rows = tomllib.loads(_FILE.read_text(encoding="utf-8"))["demonstration"]
    return tuple(
        Demonstration(
            row["text"], f"procedure = [\n{textwrap.indent(row['code'].strip(), '    ')}\n]"
        )
        for row in rows
    )


def pick_demonstrations(
    text: str, classes: Mapping[str, type[Action]], count: int
) -> list[Demonstration]:
    """The likest examples, best first. Rare shared words count most."""
    stems = {example: _stems(example.text) for example in _true_for(classes)}
    frequency = Counter(stem for found in stems.values() for stem in found)
    weights = {s: log(1 + len(stems) / frequency[s]) for s in _stems(text) if s in frequency}
    picked: list[Demonstration] = []
    while stems and len(picked) < count:
        best = max(stems, key=lambda e: sum(weights.get(stem, 0) for stem in sorted(stems[e])))
        picked.append(best)
        for stem in stems.pop(best) & weights.keys():
            weights[stem] *= _REPEAT_WEIGHT
    return picked


def _true_for(classes: Mapping[str, type[Action]]) -> list[Demonstration]:
    """Leave out what the user's classes may have made wrong."""
    built_in = vocabulary()
    own = [name for name, kind in classes.items() if built_in.get(name) is not kind]
    outdated = [f" {name}(" for name in (*own, "InvalidAction")] if own else []
    return [e for e in all_demonstrations() if not any(call in e.code for call in outdated)]


def _stems(text: str) -> frozenset[str]:
    return frozenset(word[:5] for word in re.findall(r"[a-z]{2,}|[°%×]", text.lower()))

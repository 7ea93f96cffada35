"""Runs of steps that mean the same, for Graph Matching Similarity."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from rxnsdk.errors import InputError
from rxnsdk.evaluation.lines import split_steps
from rxnsdk.files import read_text

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
# One value: never the solution just made, nor a list of chemicals.
_VALUE = r"(?!SLN\b)(?:(?! and ).)+?"
_LARGEST_SOLUTION = 8
_MAX_FILE_BYTES = 100_000


@dataclass(frozen=True)
class Equivalence:
    """Two ways to write the same steps, with ``{name}`` for a value that carries over.

    >>> Equivalence("QUENCH with {x}", "ADD {x}").right
    'ADD {x}'
    """

    left: str
    right: str

    def __post_init__(self) -> None:
        """Refuse a pair that cannot be read in both directions."""
        if not (split_steps(self.left) and split_steps(self.right)):
            raise InputError("Each side of an equivalence needs at least one step.")
        left, right = _PLACEHOLDER.findall(self.left), _PLACEHOLDER.findall(self.right)
        if sorted(left) != sorted(right) or len(set(left)) != len(left):
            raise InputError(
                f"{self.left!r} and {self.right!r} must hold the same placeholders, once each."
            )

    def rewritings(self, steps: Sequence[str], start: int) -> list[tuple[int, tuple[str, ...]]]:
        """Return where each side that begins at ``start`` ends, with the other side's steps."""
        found = []
        for source, target in ((self.left, self.right), (self.right, self.left)):
            size, pattern = _compile(source)
            if match := pattern.fullmatch("\n".join(steps[start : start + size])):
                values = dict(zip(_PLACEHOLDER.findall(source), match.groups(), strict=True))
                found.append((start + size, _fill(target, values)))
        return found


def read_equivalences(path: str | Path) -> list[Equivalence]:
    """Read one ``left == right`` on each line; a line that starts with ``#`` is a comment."""
    found = []
    for number, line in enumerate(read_text(path, limit=_MAX_FILE_BYTES).splitlines(), start=1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        sides = [side.strip() for side in line.split("==")]
        try:
            if len(sides) != 2:
                raise InputError("Write two runs of steps with == between them.")
            found.append(Equivalence(*sides))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    return found


@cache
def _compile(side: str) -> tuple[int, re.Pattern[str]]:
    steps = split_steps(side)
    literals = _PLACEHOLDER.split("\n".join(steps))[::2]
    return len(steps), re.compile(f"({_VALUE})".join(map(re.escape, literals)))


def _fill(side: str, values: dict[str, str]) -> tuple[str, ...]:
    return tuple(_PLACEHOLDER.sub(lambda name: values[name[1]], step) for step in split_steps(side))


def _solution_as_additions(size: int) -> Equivalence:
    chemicals = [f"{{chemical{number}}}" for number in range(size)]
    return Equivalence(
        f"MAKESOLUTION with {' and '.join(chemicals)}; ADD SLN",
        "; ".join(f"ADD {chemical}" for chemical in chemicals),
    )


BUILT_IN = (
    *(_solution_as_additions(size) for size in range(2, _LARGEST_SOLUTION + 1)),
    Equivalence("PARTITION with {a} and {b}", "PARTITION with {b} and {a}"),
    Equivalence(
        "STIR for {time} at {temperature}", "SETTEMPERATURE {temperature}; STIR for {time}"
    ),
    Equivalence(
        "WAIT for {time} at {temperature}", "SETTEMPERATURE {temperature}; WAIT for {time}"
    ),
    Equivalence("REFLUX for {time}", "STIR for {time} at reflux"),
    Equivalence("PHASESEPARATION; COLLECTLAYER {layer}", "COLLECTLAYER {layer}"),
    Equivalence("DRYSOLUTION over {agent}; FILTER keep filtrate", "DRYSOLUTION over {agent}"),
)

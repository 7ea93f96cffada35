"""Lines of notation as a scorer sees them.

Lines are split, not parsed, so that another tool's malformed step costs that step alone.
"""

import re
from collections.abc import Iterable, Sequence

from rxnsdk_actions.notation_writer import collapse

NO_ACTION = "NOACTION"
# A semicolon before a keyword, unless a bracket then closes, as in "(2 g; TFA salt)".
_SEPARATOR = re.compile(r"; ?(?=[A-Z][A-Z0-9_]+(?:[ ;]|$))(?![^(;]*\))")


def split_steps(line: str) -> list[str]:
    """Return the steps of a line, without its full stop."""
    body = " ".join(line.split()).removesuffix(".")
    return [step.strip() for step in _SEPARATOR.split(body) if step.strip()]


def join_steps(steps: Sequence[str]) -> str:
    """Write steps as one line; no steps make an empty line."""
    return "; ".join(steps) + "." if steps else ""


def step_type(step: str) -> str:
    """Return the keyword, such as ``ADD``."""
    return step.partition(" ")[0]


def step_arguments(step: str) -> str:
    """Return all that follows the keyword."""
    return step.partition(" ")[2]


def sentence_line(notation: str) -> str:
    """Return the one collapsed line for all that an engine read in a sentence."""
    return join_steps(collapse([s for line in notation.splitlines() for s in split_steps(line)]))


def paragraph_line(lines: Iterable[str]) -> str:
    """Join the lines of a paragraph's sentences, leaving out those with no action."""
    steps = [step for line in lines for step in split_steps(line)]
    return join_steps([step for step in steps if step != NO_ACTION] or steps[:1])

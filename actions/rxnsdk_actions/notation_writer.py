"""Actions to the one-line notation of Vaucher et al. (2020)."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from rxnsdk_actions.action import Action
from rxnsdk_actions.additions import MakeSolution
from rxnsdk_actions.isolation import Yield
from rxnsdk_actions.materials import UNKNOWN, Chemical, Mixture
from rxnsdk_actions.non_steps import UnknownAction
from rxnsdk_actions.templates import template_of

LATEST_SOLUTION = "SLN"
NAME_BRACKET = " \u200c("
"""A bracket that belongs to a name, and so is not read as its quantities."""

_STANDS_ALONE = ("OTHERLANGUAGE", "FOLLOWOTHERPROCEDURE", "INVALIDACTION")


def write_notation(actions: Iterable[Action]) -> str:
    """One line for each sentence."""
    lines = []
    latest = "solution"
    for _, sentence in groupby(actions, lambda action: action.sentence):
        steps = []
        for action in sentence:
            steps.append(write_action(action, latest))
            if isinstance(action, MakeSolution):
                latest = action.label
        lines.append("; ".join(collapse(steps)) + ".")
    return "\n".join(lines)


def collapse(steps: Sequence[str]) -> list[str]:
    """A non-step stands alone for its sentence; NOACTION does so only where nothing else is."""
    for non_step in _STANDS_ALONE:
        if non_step in steps:
            return [non_step]
    return [step for step in steps if step != "NOACTION"] or ["NOACTION"]


def write_action(action: Action, latest_solution: str | None = None) -> str:
    """One action, with no full stop."""
    if isinstance(action, UnknownAction):
        return "INVALIDACTION"
    if isinstance(action, Yield) and action.material is None and action.quantities:
        return "NOACTION"
    words = []
    for part in template_of(type(action)):
        written = ""
        if part.field:
            value = getattr(action, part.field)
            default = type(action).model_fields[part.field].default
            if part.optional and (value is None or value is False or value == default):
                continue
            written = _write_value(value, latest_solution, part.name_only)
        words.append(part.before + written + part.after)
    return " ".join("".join(words).splitlines())


def _write_value(value: object, latest_solution: str | None, name_only: bool = False) -> str:
    if value is None:
        return UNKNOWN
    if isinstance(value, bool):
        return ""
    if isinstance(value, tuple | list):
        return " and ".join(_write_value(item, latest_solution) for item in value)
    if isinstance(value, Mixture):
        name = LATEST_SOLUTION if value.label == latest_solution else value.label
    elif isinstance(value, Chemical):
        name = value.name.replace(" (", NAME_BRACKET)
    else:
        return str(value)
    if name_only or not value.quantities:
        return name
    return f"{name} ({', '.join(quantity.text for quantity in value.quantities)})"

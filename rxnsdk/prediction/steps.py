"""Looking at and rewriting the chemicals of a list of actions."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from rxnsdk_actions import (
    Action,
    Add,
    Chemical,
    MakeSolution,
    Microwave,
    NonStep,
    Reflux,
    Sonicate,
    Stir,
    Wait,
    Yield,
)

CHARGES = (Add, MakeSolution)
HOLDS = (Stir, Reflux, Wait, Microwave, Sonicate)


def used_chemicals(actions: Sequence[Action]) -> Iterator[tuple[int, Chemical]]:
    """Each chemical that a step uses, with the step's index."""
    for index, action in enumerate(actions):
        if not isinstance(action, Yield | NonStep):
            yield from ((index, chemical) for chemical in action.all_chemicals())


def with_chemicals(action: Action, change: Callable[[Chemical], Chemical | None]) -> Action:
    """A copy with each chemical changed, or taken out where `change` gives None."""
    update: dict[str, Any] = {}
    for field, value in action.__dict__.items():
        if isinstance(value, Chemical):
            update[field] = change(value)
        elif field == "materials":
            changed = (change(item) if isinstance(item, Chemical) else item for item in value)
            update[field] = tuple(item for item in changed if item is not None)
    return action.model_copy(update=update) if update else action

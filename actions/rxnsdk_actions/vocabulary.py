"""The action classes that one call knows: the built-in ones and the caller's own."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from rxnsdk_actions import additions, conditioning, isolation, non_steps, separations
from rxnsdk_actions.action import Action
from rxnsdk_actions.errors import InputError
from rxnsdk_actions.non_steps import UnknownAction

ActionClasses = Iterable[type[Action]]


@cache
def built_in_actions() -> tuple[type[Action], ...]:
    """The 28 types. The families that they inherit from have no notation, and are left out."""
    return tuple(
        member
        for module in (additions, conditioning, separations, isolation, non_steps)
        for member in vars(module).values()
        if isinstance(member, type) and issubclass(member, Action) and member.notation
    )


def is_built_in(action: Action) -> bool:
    """False for a user's class, whatever its parent or its name."""
    return type(action) in built_in_actions()


def vocabulary(extra_actions: ActionClasses = ()) -> dict[str, type[Action]]:
    """The classes by name. A user's class with a built-in's name replaces it."""
    classes = {member.__name__: member for member in built_in_actions()}
    given: Any = extra_actions
    for member in [given] if isinstance(given, type) else given or ():
        if not (isinstance(member, type) and issubclass(member, Action)):
            raise InputError(
                f"extra_actions takes subclasses of Action, and {member!r} is not one."
            )
        classes[member.__name__] = member
    return classes


def load_action(data: Any, classes: Mapping[str, type[Action]]) -> Action:
    """An action from its JSON form. Nothing is imported to find a class."""
    if isinstance(data, Action):
        return data
    if not isinstance(data, dict) or not isinstance(data.get("type"), str):
        raise InputError("an action needs a 'type', the name of its class")
    if data["type"] in classes:
        return classes[data["type"]].model_validate(data)
    shared = {name: data[name] for name in Action.model_fields if name in data}
    return UnknownAction(**shared, saved=data)

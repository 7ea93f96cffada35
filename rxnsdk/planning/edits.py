"""Putting a user's value into one action of a procedure."""

import re
from collections.abc import Collection

from pydantic import ValidationError

import rxnsdk_actions as act
from rxnsdk.errors import InputError, explain
from rxnsdk.planning.outline import materials_of

KEY = re.compile(
    r"(?P<index>\d{1,6})\."
    r"(?:(?P<field>duration|temperature|keep|by)|(?P<kind>amount|weighed)(?:\.(?P<place>\d{1,3}))?)"
)
AMOUNT_UNITS = ("g", "mL", "mmol", "equiv", "mol%", "drop")
_WORDS = re.compile(r"(?i)room temperature|r\.?t\.?|ambient|overnight|reflux")


def edited(procedure: act.Procedure, key: str, value: str) -> act.Procedure:
    """The procedure with one value given. A weight or a take-over is only checked here."""
    match = KEY.fullmatch(key)
    assert match, key
    index, name = int(match["index"]), match["field"]
    if index >= len(procedure.actions) or isinstance(procedure.actions[index], act.NoAction):
        raise InputError(f'"{key}" names no operation of this procedure.')
    action = procedure.actions[index]
    if name == "by" and value.casefold() != "operator":
        raise InputError(f'"{key}" can only be "operator": the lab file says what a robot may do.')
    if name == "by" or match["kind"] == "weighed":
        return procedure
    if name and name not in type(action).model_fields:
        raise InputError(f'"{key}" names a {action.type}, which has no {name}.')
    try:
        if name == "keep":
            action = action.replace(keep=value.casefold())
        elif name:
            unit = "s" if name == "duration" else "degC"
            action = action.replace(**{name: given_quantity(key, value, (unit,))})
        else:
            action = _with_amount(action, key, match["place"], value)
    except ValidationError as error:
        raise InputError(f'"{key}" cannot be {value!r}: {explain(error)}.') from None
    return with_action(procedure, index, action)


def with_action(procedure: act.Procedure, index: int, action: act.Action) -> act.Procedure:
    actions = (*procedure.actions[:index], action, *procedure.actions[index + 1 :])
    return procedure.model_copy(update={"actions": actions})


def given_quantity(key: str, words: str, units: Collection[str]) -> act.Quantity:
    """A user's figure, which must have one of these units."""
    quantity = act.Quantity(words.strip() or "?", origin="given")
    is_condition = "s" in units or "degC" in units
    if is_condition and _WORDS.fullmatch(words):
        return quantity
    if quantity.unit not in units or not (quantity.value or quantity.unit == "degC"):
        examples = {"s": "2 h", "degC": "60 °C"}.get(next(iter(units)), "140 mg")
        raise InputError(
            f'"{key}" cannot be {words!r}. Give a figure with its unit, such as "{examples}".'
        )
    return quantity


def with_amounts(chemical: act.Chemical, key: str, words: str) -> act.Chemical:
    """The chemical with these amounts in place of its own. Its strength stays."""
    amounts = [given_quantity(key, each, AMOUNT_UNITS) for each in re.split(r"[,;] ", words)]
    kept = [q for q in chemical.quantities if q.unit and q.unit not in AMOUNT_UNITS]
    return chemical.replace(quantities=(*kept, *amounts))


def with_chemical(action: act.Action, old: act.Chemical, new: act.Chemical) -> act.Action:
    """The action with one of its chemicals exchanged."""
    changes: dict[str, object] = {}
    for name, value in action:
        if value is old:
            changes[name] = new
        elif isinstance(value, tuple) and any(each is old for each in value):
            changes[name] = tuple(new if each is old else each for each in value)
    return action.model_copy(update=changes)


def _with_amount(action: act.Action, key: str, place: str | None, words: str) -> act.Action:
    materials = materials_of(action) or list(action.all_chemicals())
    if place is None and len(materials) > 1:
        raise InputError(
            f'"{key}" could mean any of {len(materials)} chemicals. Add its place: "{key}.0".'
        )
    chemical = materials[int(place or 0)] if int(place or 0) < len(materials) else None
    if not isinstance(chemical, act.Chemical):
        raise InputError(f'"{key}" names no chemical of that {action.type}.')
    return with_chemical(action, chemical, with_amounts(chemical, key, words))

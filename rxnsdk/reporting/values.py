"""An action's fields, flattened into the values that a reviewer checks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rxnsdk.reporting import figures
from rxnsdk_actions import Action, Chemical, Mixture, Quantity
from rxnsdk_actions.values import Span

_BOOKKEEPING = {"type", "span", "sentence", "saved"}
_SELF_EVIDENT = {"material", "materials", "quantities", "first", "second"}


@dataclass(frozen=True)
class Shown:
    """One value. Only chemicals and quantities have an origin."""

    label: str
    text: str
    origin: str | None = None
    span: Span | None = None
    is_name: bool = False

    def __str__(self) -> str:
        origin = "" if self.origin in (None, "stated") else f" [{self.origin}]"
        return f"{self.label} {self.text}{origin}".strip()


def values_of(action: Action) -> list[Shown]:
    """Every field that differs from its default, in the order of the fields."""
    shown: list[Shown] = []
    for name, field in type(action).model_fields.items():
        value = getattr(action, name)
        if name not in _BOOKKEEPING and value is not None and value != field.default:
            shown += _flatten("" if name in _SELF_EVIDENT else name.replace("_", " "), value)
    return shown


def values_across(actions: Sequence[Action]) -> list[Shown]:
    """The values of one action over a plate. One that differs between wells says so."""
    per_well = [values_of(action) for action in actions]
    if len({len(values) for values in per_well}) > 1:
        return [*per_well[0], Shown("", "in the first well; the others differ")]
    merged = []
    for alike in zip(*per_well, strict=True):
        first, texts = alike[0], list(dict.fromkeys(value.text for value in alike))
        text = first.text if len(texts) == 1 else f"{first.text} or {len(texts) - 1} more, by well"
        merged.append(Shown(first.label, text, first.origin, first.span, first.is_name))
    return merged


def _flatten(label: str, value: object) -> Iterator[Shown]:
    if isinstance(value, tuple | list):
        for item in value:
            yield from _flatten(label, item)
    elif isinstance(value, Chemical):
        yield Shown(label, value.name, value.origin, value.span, is_name=True)
        yield from _flatten("", value.quantities)
    elif isinstance(value, Mixture):
        yield Shown(label, value.label, None, value.span, is_name=True)
        yield from _flatten("", value.quantities)
    elif isinstance(value, Quantity):
        evident = label in ("temperature", "duration")
        yield Shown("" if evident else label, _with_number(value), value.origin, value.span)
    elif isinstance(value, bool):
        yield Shown("", label if value else f"not {label}")
    else:
        yield Shown(label, str(value))


def _with_number(quantity: Quantity) -> str:
    """Words such as "ice bath" hide the number that will be used, so it is put beside them."""
    if quantity.value is None or any(character.isdigit() for character in quantity.text):
        return quantity.text
    writers = {"degC": figures.temperature, "s": figures.duration, "mL": figures.volume}
    write = writers.get(quantity.unit or "", lambda number: f"{number:g} {quantity.unit}")
    return f"{quantity.text} = {write(quantity.value)}"

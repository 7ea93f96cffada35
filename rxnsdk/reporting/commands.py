"""Commands in plain words."""

from collections.abc import Iterator, Mapping

from rxnsdk.plans import Plan, Portion
from rxnsdk.plans import commands as bench
from rxnsdk.reporting import figures


def vessel_names(plan: Plan) -> dict[str, str]:
    """What to call each vessel, by id: its label and its place."""
    return {v.id: f"{v.label} ({v.place})" if v.place else v.label for v in plan.vessels}


def describe_portion(portion: Portion) -> str:
    """A solid by its mass and a liquid by its volume."""
    is_liquid = portion.nature in ("aqueous", "organic", "cosolvent")
    if portion.mass_g is not None and not is_liquid:
        return f"{figures.mass(portion.mass_g)} {portion.name}"
    return f"{figures.volume(portion.volume_ml)} {portion.name}"


def describe_command(command: bench.Command, names: Mapping[str, str]) -> Iterator[str]:
    """A line for each move of a pipette, or one line for any other command."""
    if isinstance(command, bench.Transfer | bench.Separate):
        layer = f" of the {command.layer} layer" if isinstance(command, bench.Separate) else ""
        for move in command.moves:
            amount = "all" if move.volume_ml is None else figures.volume(move.volume_ml)
            tip = f", tip {move.stroke.tip}" if move.stroke else ""
            yield (
                f"{command.type} {amount}{layer}: {names[move.source]} "
                f"→ {names[move.destination]}{tip}"
            )
        return
    vessels = [names[vessel] for vessel in bench.vessels_of(command)]
    where = figures.count(len(vessels), "vessel") if len(vessels) > 3 else ", ".join(vessels)
    settings = ", ".join(_settings(command))
    yield ": ".join(filter(None, [f"{command.type} {settings}".strip(), where]))


def _settings(command: bench.Command) -> Iterator[str]:
    by_unit = {"_s": figures.duration, "_c": figures.temperature, "_ml": figures.volume}
    if isinstance(command, bench.Heat) and command.temperature_c is None and not command.reflux:
        yield "off"
    for name, value in command:
        if name in ("type", "vessel", "vessels", "source", "filtrate", "destination", "moves"):
            continue
        if value is None or value == type(command).model_fields[name].default:
            continue
        unit = name[name.rfind("_") :]
        if isinstance(value, Portion):
            yield describe_portion(value)
        elif isinstance(value, tuple):
            yield from (describe_portion(v) if isinstance(v, Portion) else v for v in value)
        elif unit in by_unit:
            yield ("ramp " if name == "ramp_s" else "") + by_unit[unit](value)
        else:
            yield name if value is True else f"{name.replace('_', ' ')} {value}"

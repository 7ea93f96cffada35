"""The words for one step, to follow "the mixture was"."""

from collections.abc import Callable, Sequence

from rxnsdk_actions import (
    PH,
    Action,
    Add,
    Addition,
    Chemical,
    Concentrate,
    Conditioning,
    Degas,
    DrySolid,
    DrySolution,
    Extract,
    Filter,
    Microwave,
    Mixture,
    Partition,
    Purify,
    Quench,
    Recrystallize,
    Reflux,
    SetTemperature,
    Sonicate,
    Triturate,
    Wait,
    Wash,
)

Namer = Callable[[Chemical | Mixture | None], str]

_PH_VERBS = {"acidic": "acidified", "basic": "made basic", "neutral": "neutralized"}
_HOLD_VERBS = {
    Wait: "allowed to stand",
    Reflux: "heated under reflux",
    Microwave: "heated in a microwave reactor",
    Sonicate: "sonicated",
}
_WARM_C, _COLD_C = 35, 15


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def conditions(addition: Addition) -> str:
    """How a material is added, with a leading space; empty for a plain addition."""
    return (
        (" dropwise" if addition.dropwise else " in portions" if addition.portions else "")
        + _after("at", addition.temperature)
        + _after("over", addition.duration)
        + _after("under", addition.atmosphere)
    )


def predicate(action: Action, name: Namer) -> str:
    """Empty for what is no operation."""
    if isinstance(action, Addition):
        return _addition(action, name)
    if isinstance(action, Conditioning):
        return _conditioning(action)
    match action:
        case Partition():
            return f"partitioned between {name(action.first)} and {name(action.second)}"
        case Extract():
            return "extracted" + _portions(action, name)
        case Wash():
            return "washed" + _portions(action, name)
        case Filter():
            kept = " to collect the precipitate" if action.keep == "precipitate" else ""
            return "filtered" + _after("through", action.through) + kept
        case DrySolution():
            return "dried" + _after("over", action.desiccant)
        case DrySolid():
            how = "in" if action.atmosphere == "air" else "under"
            return (
                "dried"
                + _after(how, action.atmosphere)
                + _after("at", action.temperature)
                + _after("for", action.duration)
            )
        case Concentrate():
            return "concentrated under reduced pressure" + _after("to", action.to_volume)
        case Purify():
            return (
                "purified"
                + _after("by", action.method)
                + _after("on", action.sorbent)
                + _after("eluting with", action.eluent)
            )
        case Recrystallize():
            return "recrystallized" + _after("from", action.material and name(action.material))
        case Triturate():
            return "triturated" + _after("with", action.material and name(action.material))
    return ""


def _addition(action: Addition, name: Namer) -> str:
    material = action.material and name(action.material)
    if isinstance(action, PH):
        target = action.ph.text if action.ph else "neutral"
        words = _PH_VERBS.get(target, f"adjusted to pH {target}") + _after("with", material)
    elif isinstance(action, Quench) and not action.reverse:
        words = "quenched" + _after("with", material)
    else:
        slowly = isinstance(action, Add) and action.dropwise
        words = ("added" + _after("to", material)) if slowly else f"poured into {material}"
    return words + conditions(action)


def _conditioning(action: Conditioning) -> str:
    degrees = action.temperature.value if action.temperature else None
    time = _after("for", action.duration)
    if isinstance(action, Degas):
        return "degassed" + _after("with", action.atmosphere) + time
    if isinstance(action, SetTemperature):
        verb = "brought"
        if degrees is not None and not _COLD_C <= degrees <= _WARM_C:
            verb = "heated" if degrees > _WARM_C else "cooled"
        return verb + _after("to", action.temperature) + _after("over", action.duration)
    return (
        _HOLD_VERBS.get(type(action), "stirred")
        + _after("at", action.temperature)
        + (" with a Dean-Stark trap" if isinstance(action, Reflux) and action.dean_stark else "")
        + (" in a sealed vessel" if action.sealed else "")
        + _after("under", action.atmosphere)
        + (f" ({action.pressure})" if action.pressure else "")
        + (" overnight" if time == " for overnight" else time)
    )


def _portions(action: Extract | Wash, name: Namer) -> str:
    material, count = action.material, action.repetitions
    if count > 1 and isinstance(material, Chemical) and (volume := material.quantity("mL")):
        return f" with {material.name} ({count}×{volume})"
    times = {1: "", 2: " twice", 3: " three times"}.get(count, f" {count} times")
    return times + _after("with", material and name(material))


def _after(word: str, value: object) -> str:
    return f" {word} {value}" if value else ""

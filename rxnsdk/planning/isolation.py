"""Filtering, drying, evaporating and purifying; and the steps that only words describe."""

from dataclasses import replace

import rxnsdk_actions as act
from rxnsdk.planning import dosing, layers
from rxnsdk.planning.conditions import bring_to, duration_of, shake, temperature_of
from rxnsdk.planning.drafts import Blocked
from rxnsdk.planning.work import Work
from rxnsdk.plans import commands as do
from rxnsdk.plans.amounts import duration_text, figure, mass_text, moles_text, volume_text

_SCALED = {"mL": volume_text, "g": mass_text, "mmol": moles_text}
_NEEDS_A_LIQUID = (act.Concentrate, act.DrySolution, act.Extract, act.CollectLayer, act.PH)
_NEEDS_A_SOLID = (act.DrySolid, act.Recrystallize, act.Triturate, act.Yield)


def filter_off(work: Work, action: act.Filter, vessel: str) -> None:
    """Part the solid from the liquid, and keep both."""
    work.need("filter", "filter")
    keep = action.keep or _kept_by_what_follows(work)
    if action.keep is None:
        work.remark(
            "assumed-value",
            "note",
            f"The text does not say what this filtration keeps; the next steps suit the {keep}.",
            "Both are kept. Check which one the text goes on with.",
        )
    if action.through:
        work.by_hand(f"it needs a pad of {action.through.name}")
    if action.temperature:
        work.by_hand(f"it is filtered at {action.temperature.text}")
    vessel = _at_hand(work, vessel, cool=action.temperature is None)
    filtrate = work.new_vessel("filtrate", "workup", "bench")
    work.perform(do.Filter(vessel=vessel, filtrate=filtrate, keep=keep))
    notes = work.notes
    notes.current = filtrate if keep == "filtrate" else vessel
    notes.labels |= {action.filtrate_label: filtrate, action.precipitate_label: vessel}
    notes.filtered, notes.layers = (vessel, filtrate), {}
    notes.kept.pop(vessel, None)
    pad = f" through {scaled(work, action.through)}" if action.through else ""
    at = f" ({action.temperature.text})" if action.temperature else ""
    wanted = "the solid" if keep == "precipitate" else work.name(filtrate)
    work.say(f"Filter {work.name(vessel)}{pad}{at}. Go on with {wanted}, and keep the other part.")


def wash(work: Work, action: act.Wash, vessel: str) -> None:
    """Rinse a solid or a filter pad, or else wash a layer."""
    notes, item = work.notes, work.operation.items.get(0)
    if action.until:
        work.by_hand(f'its end is judged by eye: "{action.until}"')
    dry = not any(work[vessel].contents.volume_of(n) for n in ("aqueous", "organic", "cosolvent"))
    if notes.filtered and vessel == notes.filtered[1]:
        watery = item is not None and item.dose is not None and item.dose.layer == "aqueous"
        parts = watery and work[vessel].contents.volume_of("organic") > 0
        dry = action.on is None and not parts
    if not dry:
        return layers.wash(work, action, vessel)
    work.need("wash-solid", "rinse a solid")
    if action.temperature:
        work.by_hand(f"the liquid is at {action.temperature.text}")
    solid, filtrate = notes.filtered or (vessel, work.new_vessel("rinsings", "workup", "bench"))
    notes.filtered = (solid, filtrate)
    measured = dosing.dose_of(work, item) if item else None
    if measured and measured[0].liquid:
        dose, factor = measured
        work.by_hand(dose.unpipettable) if dose.unpipettable else None
        rinse = replace(dosing.drawn(dose, factor, filtrate), kind="rinse", solid=solid)
        for _ in range(layers.repetitions(work, action.repetitions)):
            dosing.deliver(work, rinse)
        work[filtrate].volume_known = False
        liquid = dose.text(factor)
    else:
        work.by_hand("the text does not say what liquid, or how much")
        work.perform(do.Manual(vessel=solid, changes_volume=True))
        liquid = scaled(work, action.material) if action.material else "the text's liquid"
    at = f" at {action.temperature.text}" if action.temperature else ""
    times = layers.times(action.repetitions)
    end = f", {action.until}" if action.until else ""
    work.say(f"Rinse the solid with {liquid}{times}{at}{end}, into {work.name(filtrate)}.")
    return None


def dry_solution(work: Work, action: act.DrySolution, vessel: str) -> None:
    """Dry over a desiccant."""
    work.need("dry", "dry a solution")
    if action.desiccant is None:
        work.by_hand("the text names no desiccant")
    vessel = layers.only_layer(work, _at_hand(work, vessel, parted=False), "organic")
    name = action.desiccant.name if action.desiccant else "a desiccant"
    seconds = duration_of(work, action.duration)
    work.perform(do.Dry(vessel=vessel, desiccant=name, duration_s=seconds))
    work.notes.filtered = None
    over = scaled(work, action.desiccant) if action.desiccant else name
    work.say(f"Dry {work.name(vessel)} over {over}{_time(action.duration, seconds)}.")


def dry_solid(work: Work, action: act.DrySolid, vessel: str) -> None:
    """Dry in air, in an oven or under vacuum."""
    work.need("dry", "dry a solid")
    if action.desiccant:
        work.by_hand(f"it is dried beside {action.desiccant.name}")
    vessel = _at_hand(work, vessel)
    seconds, degrees = duration_of(work, action.duration), _figure(work, action.temperature)
    command = do.Dry(
        vessel=vessel,
        duration_s=seconds,
        temperature_c=degrees,
        pressure_bar=action.pressure.value if action.pressure else None,
        vacuum=bool(action.pressure) or "vacu" in (action.atmosphere or ""),
    )
    work.perform(command)
    how = _with(at=action.temperature, under=action.atmosphere, beside=action.desiccant)
    how += f" ({action.pressure})" if action.pressure else ""
    work.say(f"Dry the solid in {work.name(vessel)}{_time(action.duration, seconds)}{how}.")


def concentrate(work: Work, action: act.Concentrate, vessel: str) -> None:
    """Evaporate, to dryness unless the text says otherwise."""
    work.need("evaporate", "evaporate")
    vessel = _at_hand(work, vessel)
    how = _with(at=action.temperature, under=action.pressure)
    work.notes.filtered, work.notes.layers = None, {}
    work.notes.kept.pop(vessel, None)
    if action.to_volume:
        work.by_hand("its end is judged by eye")
        work.perform(do.Manual(vessel=vessel, changes_volume=True))
        work.say(f"Concentrate {work.name(vessel)} to {_amount(work, action.to_volume)}{how}.")
        return
    bar = action.pressure.value if action.pressure else None
    degrees = _figure(work, action.temperature)
    work.perform(do.Evaporate(vessel=vessel, temperature_c=degrees, pressure_bar=bar))
    work.say(f"Evaporate the solvent from {work.name(vessel)}{how}.")


def purify(work: Work, action: act.Purify, vessel: str) -> None:
    """Chromatography or distillation."""
    work.need("purify", "purify")
    vessel = _at_hand(work, vessel)
    pure = work.notes.current = work.new_vessel("product vessel", "workup", "bench")
    eluent = str(action.eluent) if action.eluent else None
    work.perform(do.Purify(vessel=vessel, destination=pure, method=action.method, eluent=eluent))
    work.notes.filtered, work.notes.layers = None, {}
    sorbent = action.sorbent and scaled(work, action.sorbent)
    how = _with(by=action.method, on=sorbent, at=action.temperature, under=action.pressure)
    how += f", eluting with {eluent}" if eluent else ""
    work.say(f"Purify what is in {work.name(vessel)}{how}, into {work.name(pure)}.")


def crystallise(work: Work, action: act.Recrystallize | act.Triturate, vessel: str) -> None:
    """Recrystallise or triturate."""
    item = work.operation.items.get(0)
    if isinstance(action, act.Recrystallize) or work.lab.deck:
        work.by_hand("it is judged by eye")
    vessel = _at_hand(work, vessel)
    vessel = vessel if work.robot else work.leave_deck(vessel)
    measured = dosing.dose_of(work, item) if item else None
    work.notes.filtered = None
    work.notes.cloudy.add(vessel)
    if measured:
        solvent = dosing.put(work, *measured, vessel)
    else:
        work.by_hand("the text does not say what liquid, or how much")
        solvent = scaled(work, action.material) if action.material else "a suitable solvent"
    at = bring_to(work, vessel, temperature_of(work, action.temperature))
    if isinstance(action, act.Recrystallize):
        work.perform(do.Manual(vessel=vessel, changes_volume=True))
        work.say(f"Recrystallise what is in {work.name(vessel)} from {solvent}{at}.")
        return
    seconds = duration_of(work, action.duration)
    if seconds is None and work.robot:
        seconds, key = work.lab.defaults.wait_s, f"{work.operation.index}.duration"
        work.assume(key, "the time, which the text omits,", duration_text(seconds), "wait_s")
    shake(work, vessel, seconds) if seconds else work.perform(do.Manual(vessel=vessel))
    time = _time(action.duration, seconds)
    work.say(f"Triturate what is in {work.name(vessel)} with {solvent}{time}{at}.")


def weigh_product(work: Work, action: act.Yield, vessel: str) -> None:
    """Record what the work gave."""
    work.by_hand("the product is judged and weighed by hand")
    work.switch_off()
    work.perform(do.Manual(vessel=vessel))
    name = action.material.name if action.material else "the product"
    figures = (*(action.material.quantities if action.material else ()), *action.quantities)
    expected = ", ".join(_amount(work, quantity) for quantity in figures)
    look = f" ({action.appearance})" if action.appearance and action.appearance != name else ""
    scale = f" At this scale the text's yield is {expected}." if expected else ""
    work.say(f"Record what is in {work.name(vessel)}: {name}{look}.{scale}")


def as_written(work: Work, action: act.Action, vessel: str) -> None:
    """An operation that only its words describe: an `InvalidAction`, or a user's own class."""
    work.by_hand("no robot command expresses it")
    work.switch_off()
    procedure = work.outline.procedure
    words = getattr(action, "words", None) or procedure.words(action.span)
    if isinstance(action, act.InvalidAction) and not words:
        reason = "The text has an operation here that was not read, and its words are not kept."
        raise Blocked("unread-text", reason, "Plan from the text, or write the action in.")
    if not isinstance(action, act.InvalidAction):
        values = (
            f"{name} {scaled(work, value) if isinstance(value, act.Chemical) else value}"
            for name, value in action
            if name not in act.Action.model_fields and value not in (None, False, ())
        )
        work.say(f"{action.type}: {', '.join(values) or work.name(vessel)}.")
    if words:
        work.say(f'Do to {work.name(vessel)} as the text says: "{words}".')
    if work.terms.scale != 1 and any(q.unit in _SCALED for q in action.all_quantities()):
        work.say(f"Multiply the text's amounts by {figure(work.terms.scale)}.")
    duration = getattr(action, "duration", None)
    seconds = duration.value if isinstance(duration, act.Duration) else None
    work.perform(do.Manual(vessel=vessel, duration_s=seconds, changes_volume=True))
    work.notes.cloudy.add(vessel)


def scaled(work: Work, material: act.Chemical | act.Mixture) -> str:
    """A material that no command measures, with its amounts at the plan's scale."""
    name = material.name if isinstance(material, act.Chemical) else material.label
    amounts = ", ".join(_amount(work, quantity) for quantity in material.quantities)
    return f"{name} ({amounts})" if amounts else name


def _amount(work: Work, quantity: act.Quantity) -> str:
    if quantity.value is None or quantity.unit not in _SCALED:
        return quantity.text
    return _SCALED[quantity.unit](quantity.value * work.terms.scale)


def _at_hand(work: Work, vessel: str, *, cool: bool = True, parted: bool = True) -> str:
    """The vessel to isolate from: open, off the heater and with one layer only."""
    if work.robot:
        if cool:
            work.to_ambient(vessel) if work[vessel].temperature_c > work.bench.room_c else None
        work.ready(vessel, work[vessel].cap if work[vessel].cap != "sealed" else "vented")
    work.switch_off()
    if not work.robot:
        if work[vessel].cap != "open":
            work.perform(do.Cap(vessels=(vessel,), state="open"))
        work.notes.unmeasured_heat.pop(vessel, None)
        if work[vessel].temperature_c != work.bench.room_c:
            work.perform(do.Heat(vessels=(vessel,), temperature_c=None))
    return layers.only_layer(work, vessel) if parted else vessel


def _kept_by_what_follows(work: Work) -> do.Kept:
    before = work.outline.operations[max(work.operation.position - 1, 0)].action
    if isinstance(before, act.DrySolution):
        return "filtrate"
    for later in work.outline.after(work.operation):
        if isinstance(later.action, _NEEDS_A_LIQUID):
            return "filtrate"
        if isinstance(later.action, _NEEDS_A_SOLID):
            return "precipitate"
    return "filtrate"


def _figure(work: Work, written: act.Temperature | None) -> float | None:
    degrees = temperature_of(work, written)
    if isinstance(degrees, str):
        work.by_hand(f'"{degrees}" is no temperature that a robot can set')
        return None
    return degrees


def _time(written: act.Duration | None, seconds: float | None) -> str:
    if seconds:
        return f" for {duration_text(seconds)}"
    return f' for "{written.text}"' if written else ""


def _with(**details: object) -> str:
    return "".join(f" {word} {value}" for word, value in details.items() if value)

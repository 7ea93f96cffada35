"""Temperature, time and caps: the steps in which a mixture is held."""

import re

import rxnsdk_actions as act
from rxnsdk.planning.drafts import ByHand
from rxnsdk.planning.work import Work, cap_words
from rxnsdk.plans import commands as do
from rxnsdk.plans.amounts import duration_text, temperature_text
from rxnsdk.plans.equipment import CapState

_ROOM = re.compile(r"\b(room|ambient|r\.? ?t)\b", re.I)
_SAME = re.compile(r"\b(same|this|that)\b", re.I)
_REFLUX = re.compile(r"reflux|boil", re.I)
_OVERNIGHT = re.compile(r"(for )?(over[- ]?night|o\.?/?n\.?|(one|a|the) night)", re.I)
_VERB = r"(?:(?P<up>heat|warm)|cool|chill)(?:ed|ing)?\b(?![- ](?:dried|gun))"
_CHANGE = re.compile(rf"(?P<not>\b(?:without|no|not) (?:\w+ )?)?\b{_VERB}", re.I)
_CHANGE_MEANWHILE = re.compile(
    rf"\b(?:(?P<not>without)|with|under|while) (?:\w+ ){{0,2}}{_VERB}", re.I
)
_EITHER_WAY = "heated or cooled"
_BOUND = re.compile(r"below|above|under|exceed|[<>≤≥]|(?:less|more) than|at least", re.I)
_NEGATION = re.compile(r"\b(?:not|never|without|prevent\w*|avoid\w*) (?:\w+ ){0,4}$", re.I)
_CEILING = re.compile(r"(?:exceed(?:s|ed|ing)?|maximum of) $", re.I)
_WIDEST_RANGE_C = 15  # a wider one is a ramp, as "from 25 to 80 °C", and has no middle
_VOLATILE_BELOW_C = 100
_ICE_BATH_C = -10  # from colder than this, the slow warming is part of the reaction
_UNKNOWN_LIQUID_SHARE = 0.15


def temperature_of(work: Work, written: act.Temperature | None) -> float | str | None:
    """A figure in °C, the words where they give none, or None for no change."""
    if written is None or (written.value is None and _SAME.search(written.text)):
        return None
    key = f"{work.operation.index}.temperature"
    if written.value is None:
        if not _ROOM.search(written.text) or re.search(r"\d|below|above", written.text):
            return written.text
        room = temperature_text(work.bench.room_c)
        work.assume(key, f'"{written.text}"', room, "room_temperature_c", "note")
        return work.bench.room_c
    if limit := _as_a_limit(work, written):
        return limit
    if written.upper is None:
        return written.value
    if abs(written.upper - written.value) > _WIDEST_RANGE_C:
        return written.text
    middle = (written.value + written.upper) / 2
    work.assume(key, f"the range {written.text}", temperature_text(middle), None, "note")
    return middle


def _as_a_limit(work: Work, written: act.Temperature) -> str | None:
    """The words of a limit to watch, which a heater must not aim for."""
    start = written.span[0] if written.span and written.origin == "stated" else 0
    before = work.outline.procedure.text[max(0, start - 40) : start]
    if _BOUND.search(written.text):
        return f"not {written.text}" if _NEGATION.search(before) else written.text
    return f"no more than {written.text}" if _CEILING.search(before) else None


def target_of(work: Work, written: act.Temperature | None, vessel: str) -> float | str | None:
    """The same, but a reaction that the operator takes off the robot's heater stays as warm."""
    target = temperature_of(work, written) if written else _unstated_target(work, vessel)
    goes_on = not (
        work.robot or work.operation.stage.workup or vessel in work.notes.unmeasured_heat
    )
    if target is None and goes_on and not work.is_ambient(work.found_at_c):
        return work.found_at_c
    return target


def _unstated_target(work: Work, vessel: str) -> float | str | None:
    """A word for it, where the text changes the temperature and gives no figure."""
    action, degrees = work.operation.action, work[vessel].temperature_c
    if isinstance(action, act.Reflux | act.Microwave) or vessel in work.notes.unmeasured_heat:
        return None
    change = _CHANGE if isinstance(action, act.Conditioning) else _CHANGE_MEANWHILE
    found = change.search(work.outline.procedure.words(action.span))
    if found:
        goes_on = not work.is_ambient(degrees) and (degrees > work.bench.room_c) == bool(
            found["up"]
        )
        if goes_on or found["not"]:  # "heating was continued", or "without heating"
            return work.bench.room_c if goes_on and found["not"] else None
        words = "heated" if found["up"] else "cooled"
    elif isinstance(action, act.SetTemperature):
        words = _EITHER_WAY
    else:
        return None
    message = f"The mixture is {words} here, and the text gives no temperature."
    remedy = f'Override "{work.operation.index}.temperature", or have the operator choose one.'
    work.remark("missing-temperature", "warning", message, remedy)
    return words


def duration_of(work: Work, written: act.Duration | None) -> float | None:
    """A time in seconds; None if the text gives no figure and no word with a default."""
    if written is None:
        return None
    key, defaults = f"{work.operation.index}.duration", work.lab.defaults
    if written.value is None:
        if not _OVERNIGHT.fullmatch(written.text.strip()):
            return None
        night = duration_text(defaults.overnight_s)
        work.assume(key, f'"{written.text}"', night, "overnight_s", "note")
        return defaults.overnight_s
    if written.upper is None:
        return written.value
    longer = max(written.value, written.upper)
    work.assume(key, f"the range {written.text}", duration_text(longer), None, "note")
    return longer


def bring_to(work: Work, vessel: str, target: float | str | None) -> str:
    """Take a vessel to a temperature, or keep it at its own. Returns words such as " at 0 °C"."""
    held, notes = work[vessel], work.notes
    if target is None:
        target = notes.unmeasured_heat.get(vessel, held.temperature_c)
    if isinstance(target, str):
        work.by_hand(f'"{target}" is no temperature that a robot can set')
        work.switch_off()
        notes.unmeasured_heat[vessel] = target
        work.touch(vessel)
        takes_at = target == "reflux" or (" " in target and target != _EITHER_WAY)
        return f" at {target}" if takes_at else f" (kept {target})"
    ambient = work.is_ambient(target)
    if work.robot:
        _bring_by_robot(work, vessel, target, ambient)
    elif target != held.temperature_c or vessel in notes.unmeasured_heat:
        work.switch_off()
        notes.unmeasured_heat.pop(vessel, None)
        work.perform(do.Heat(vessels=(vessel,), temperature_c=None if ambient else target))
    return "" if ambient else f" at {temperature_text(target)}"


def hold(work: Work, action: act.Conditioning, vessel: str) -> None:
    """Stir, wait, heat, cool, reflux, irradiate or degas."""
    if work.is_empty(vessel) and work.lab.deck:
        work.by_hand(f"{work.name(vessel)} is still empty")
    if isinstance(action, act.Microwave | act.Sonicate):
        work.by_hand(f"this lab's robot cannot {action.type.lower()}")
    if isinstance(action, act.Degas) or action.atmosphere:
        work.need("purge", "handle gases")
    if action.pressure and "pressure" not in work.lab.fit_for:
        work.by_hand("this lab is not declared fit for pressure")
    if not work.robot:
        work.switch_off()
    target = target_of(work, action.temperature, vessel)
    boils = isinstance(action, act.Reflux) or (isinstance(target, str) and _REFLUX.search(target))
    boils = bool(boils or (target is None and work.notes.unmeasured_heat.get(vessel) == "reflux"))
    seconds = _holding_time(work, action)
    before = work[vessel].temperature_c
    if isinstance(target, float | int) and work.robot:
        _leave_the_bath(work, action, vessel, target)
    cap = _cap_for(work, action, vessel, "reflux" if boils else target, seconds)
    if work.robot:
        work.ready(vessel, cap)
    elif cap != work[vessel].cap:
        work.perform(do.Cap(vessels=(vessel,), state=cap))
        if not boils:
            work.say(cap_words(work.name(vessel), cap))
    if boils and not work.robot and work.notes.unmeasured_heat.get(vessel) != "reflux":
        work.say(f"Fit {work.name(vessel)} with a condenser.")
    if action.atmosphere or isinstance(action, act.Degas):
        time = seconds if isinstance(action, act.Degas) else None
        work.perform(do.Purge(vessel=vessel, gas=action.atmosphere, duration_s=time))
    at = _reflux(work, action, vessel, target) if boils else bring_to(work, vessel, target)
    if not at and (target is not None or not work.is_ambient(before)):
        at = " at room temperature"
    _pass_time(work, action, vessel, seconds)
    work.say(_words(work, action, vessel, at, seconds))
    if action.until and work.robot:
        question = f"Is the end point reached ({action.until})? If not, wait until it is."
        work.perform(do.Confirm(vessels=(vessel,), question=question))


def shake(work: Work, vessel: str, seconds: float, rpm: int | None = None) -> None:
    """Shake or stir a vessel for a time."""
    module = work.module_of(vessel) if work.robot else None
    if work.robot:
        work.need("mix", "mix")
        if module is None or not module.shakes(None):
            raise ByHand(f"{work.name(vessel)} stands on no shaker")
        if rpm and not module.shakes(rpm):
            raise ByHand(f"its shaker cannot run at {rpm} rpm")
        rpm = rpm or module.nearest_rpm(work.lab.defaults.shake_rpm)
    work.perform(
        do.Mix(vessels=(vessel,), duration_s=seconds, module=module and module.id, rpm=rpm)
    )


def _bring_by_robot(work: Work, vessel: str, target: float, ambient: bool) -> None:
    held, module = work[vessel], work.module_of(vessel)
    heater_on = module is not None and module.id in work.bench.heaters
    if vessel in work.notes.unmeasured_heat and work.lab.deck:
        raise ByHand(f"{work.name(vessel)} is at {work.notes.unmeasured_heat[vessel]}")
    work.notes.unmeasured_heat.pop(vessel, None)
    if ambient and not heater_on:
        if not work.is_ambient(held.temperature_c):
            raise ByHand(f"{work.name(vessel)} is not yet at room temperature")
        return
    if not ambient:
        _check_heating(work, vessel, target)
    assert module is not None
    if ambient or work.bench.heaters.get(module.id) != target or held.temperature_c != target:
        command = do.Heat(
            vessels=(vessel,),
            temperature_c=None if ambient else target,
            module=module.id,
            ramp_s=work.ramp_s(vessel, target),
        )
        work.perform(command)


def _check_heating(work: Work, vessel: str, target: float) -> None:
    lab, held, module = work.lab, work[vessel], work.module_of(vessel)
    degrees = temperature_text(target)
    if target < work.bench.room_c and "cold" not in lab.fit_for:
        raise ByHand(f"this lab is not declared fit for cold work, at {degrees}")
    work.need("heat", "heat or cool")
    if module is None or not module.holds(target):
        raise ByHand(f"no module under {work.name(vessel)} can hold {degrees}")
    for name, other in work.bench.vessels.items():
        shares = lab.deck and name != vessel and other.rack and other.rack.module == module.id
        if shares and not work.is_empty(name):
            raise ByHand(f"{work.name(name)} stands on the same module")
    if target < work.bench.room_c:
        return
    solvent = held.contents.first_to_boil()
    if target > lab.limits.open_below_c and held.rack and held.cap == "open":
        raise ByHand(f"{work.name(vessel)} would stand open at {degrees}")
    unknown = solvent is None or held.contents.unknown_share() > _UNKNOWN_LIQUID_SHARE
    if unknown and target > lab.limits.open_below_c and not work.is_empty(vessel):
        raise ByHand("the mixture's boiling point is not known")
    contained = held.cap == "sealed" and "pressure" in lab.fit_for
    if solvent and solvent.boiling_c and not contained:
        boiling = temperature_text(solvent.boiling_c)
        if target > solvent.boiling_c - lab.limits.boiling_margin_c:
            raise ByHand(f"{solvent.name} boils at {boiling}, too near to {degrees}")


def _leave_the_bath(work: Work, action: act.Conditioning, vessel: str, target: float) -> None:
    """A hold that follows a bath on the bench starts once the operator has it at ambient."""
    held, module = work[vessel], work.module_of(vessel)
    words = work.notes.unmeasured_heat.get(vessel)
    on_module = module is not None and module.id in work.bench.heaters
    if on_module or (work.is_ambient(held.temperature_c) and not words):
        return
    if not work.lab.deck and not work.is_ambient(target):
        return
    if isinstance(action, act.SetTemperature) and work.is_ambient(target):
        raise ByHand(f"{work.name(vessel)} is in the operator's bath")
    if held.temperature_c < _ICE_BATH_C:
        raise ByHand(f"{work.name(vessel)} is too cold for the deck")
    if words or target < held.temperature_c or held.temperature_c < work.bench.room_c:
        work.to_ambient(vessel)


def _reflux(work: Work, action: act.Conditioning, vessel: str, target: float | str | None) -> str:
    work.need("reflux", "reflux")
    if getattr(action, "dean_stark", False):
        work.by_hand("it needs a Dean-Stark trap")
    contents, module = work[vessel].contents, work.module_of(vessel) if work.robot else None
    solvent = contents.first_to_boil()
    known = solvent and contents.unknown_share() <= _UNKNOWN_LIQUID_SHARE
    boiling = solvent.boiling_c if solvent and known else None
    degrees = target if isinstance(target, float | int) else boiling
    if work.robot and not (degrees and module and module.holds(degrees)):
        raise ByHand("its boiling point is not known, or is past the heater's range")
    if degrees:
        command = do.Heat(
            vessels=(vessel,),
            temperature_c=degrees,
            reflux=True,
            module=module and module.id,
            ramp_s=work.ramp_s(vessel, degrees) if module else 0,
        )
        work.perform(command)
    work.notes.unmeasured_heat[vessel] = "reflux"
    about = f" (about {temperature_text(degrees)})" if degrees else ""
    trap = " with a Dean-Stark trap" if getattr(action, "dean_stark", False) else ""
    return f" at reflux{about}{trap}"


def _holding_time(work: Work, action: act.Conditioning) -> float | None:
    seconds = duration_of(work, action.duration)
    key = f"{work.operation.index}.duration"
    if seconds is not None:
        return seconds
    if action.until or action.duration:
        work.by_hand(f'its end is judged by eye: "{action.until or action.duration}"')
    elif isinstance(action, act.Stir | act.Wait):
        default = work.lab.defaults.wait_s
        work.assume(key, "the time, which the text omits,", duration_text(default), "wait_s")
        return default
    elif isinstance(action, act.Reflux) and not _timed_next(work):
        work.by_hand("the text gives no time for the reflux")
    return None


def _timed_next(work: Work) -> bool:
    """Whether the next operation goes on at this temperature, as "heated to reflux and stirred"."""
    following = next((op.action for op in work.outline.after(work.operation)), None)
    goes_on = isinstance(following, act.Stir | act.Wait | act.Add)
    return goes_on and getattr(following, "temperature", None) is None


def _cap_for(
    work: Work,
    action: act.Conditioning,
    vessel: str,
    target: float | str | None,
    seconds: float | None,
) -> CapState:
    """Vented wherever that serves: a reaction may form a gas that no table foresees."""
    held, limits, stage = work[vessel], work.lab.limits, work.operation.stage
    seal = action.sealed or stage.sealed or isinstance(action, act.Microwave)
    if seal and stage.forms_gas:
        message = "The text has this step in a closed vessel, but it forms gas: the plan vents it."
        work.remark("hazard", "warning", message, "Use a vessel with pressure relief.")
    elif seal and target != "reflux":
        if work.pipetting and held.rack and "sealed" not in held.rack.caps:
            raise ByHand(f"the lab has no seal for {work.name(vessel)}")
        return "sealed"
    degrees = held.temperature_c if target is None else target
    solvent = held.contents.first_to_boil()
    volatile = solvent is None or (solvent.boiling_c or 0) < _VOLATILE_BELOW_C
    longest = limits.volatile_hold_s if volatile else limits.open_hold_s
    warm = isinstance(degrees, str) or degrees > limits.open_below_c
    if not (warm or (seconds or 0) > longest or stage.atmosphere):
        return "vented" if held.cap == "sealed" and stage.forms_gas else held.cap
    if held.rack is None or "vented" in held.rack.caps or not work.robot:
        return "vented"
    if "sealed" in held.rack.caps and not stage.forms_gas:
        return "sealed"
    raise ByHand(f"it needs a cap that the lab does not have for {work.name(vessel)}")


def _pass_time(work: Work, action: act.Conditioning, vessel: str, seconds: float | None) -> None:
    if isinstance(action, act.Degas):
        return
    if seconds is None or isinstance(action, act.Microwave | act.Sonicate):
        if not work.robot:
            work.perform(do.Manual(vessel=vessel, duration_s=seconds))
    elif isinstance(action, act.Wait):
        work.need("wait", "wait")
        work.perform(do.Wait(duration_s=seconds))
        work.touch(vessel)
    else:
        speed = getattr(action, "speed", None)
        rpm = round(speed.value) if speed and speed.value and speed.unit == "rpm" else None
        shake(work, vessel, seconds, rpm)


def _words(
    work: Work, action: act.Conditioning, vessel: str, at: str, seconds: float | None
) -> str:
    name = work.name(vessel)
    time = f" for {duration_text(seconds)}" if seconds is not None else ""
    if action.duration and not time:
        time = f' for "{action.duration.text}"'
    gas = f" under {action.atmosphere}" if action.atmosphere else ""
    gas += f" ({action.pressure.text})" if action.pressure else ""
    end = f", {action.until}" if action.until else ""
    if isinstance(action, act.SetTemperature):
        to = (
            at.replace(" at ", " to ", 1)
            if at.startswith(" at ")
            else f" to a temperature of your choice{at}"
        )
        return f"Bring {name}{to}{time.replace(' for ', ' over ', 1)}{gas}{end}."
    if isinstance(action, act.Degas):
        return f"Degas {name} with {action.atmosphere or 'an inert gas'}{time}{at}{end}."
    verb = {
        act.Wait: f"Leave {name} to stand",
        act.Reflux: f"Heat {name}",
        act.Microwave: f"Heat {name} in a microwave reactor",
        act.Sonicate: f"Sonicate {name}",
    }.get(type(action), f"{'Shake' if work.pipetting else 'Stir'} {name}")
    power = f" ({action.power})" if isinstance(action, act.Microwave) and action.power else ""
    if not (time or end or _timed_next(work)):
        end = "; the text gives no time, so judge the end by analysis"
    return f"{verb}{power}{time}{at}{gas}{end}."

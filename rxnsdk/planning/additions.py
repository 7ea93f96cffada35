"""Steps that put things together: solutions, additions, quenches and changes of pH."""

from dataclasses import replace
from typing import Literal

import rxnsdk_actions as act
from rxnsdk.planning import dosing
from rxnsdk.planning.conditions import bring_to, duration_of, shake, target_of, temperature_of
from rxnsdk.planning.doses import Dose, listed
from rxnsdk.planning.drafts import Blocked, Pour
from rxnsdk.planning.outline import Item, Operation, materials_of
from rxnsdk.planning.work import Work, cap_words
from rxnsdk.plans import Portion
from rxnsdk.plans import commands as do
from rxnsdk.plans.amounts import duration_text, volume_text

_MOST_LEFT_BEHIND = 0.15  # of a mixture that the robot moves whole
_WATER = Portion(name="water", volume_ml=1, nature="aqueous", density=1, boiling_c=100, liquid=True)


def make_solution(work: Work, action: act.MakeSolution, _: str) -> None:
    """Make it in the reactor, as a stock before the run, or in a vessel of its own."""
    notes, items = work.notes, list(work.operation.items.values())
    doses = [dosing.dose_of(work, item) for item in items]
    dose = Dose(tuple(part for each in doses if each for part in each[0].parts))
    use = _first_use(work, action.label)
    whole = len(items) == len(action.materials) and all(doses)
    plain = whole and not (action.temperature or action.atmosphere or work.operation.stage.hazards)
    poured = use is not None and _pours_all(use, action.label)
    starts = work.is_empty(notes.current) and (use is None or _starts_with(work, use, action.label))
    light = any(dosing.too_light(work, part, work.terms.scale) for part in dose.parts)
    clear = whole and dose.liquid and not (action.suspension or dose.unpipettable)
    shared = work.terms.among_others or light
    if (
        clear
        and poured
        and (not starts or shared)
        and (light or (plain and _keeps(work, dose, use)))
    ):
        work.by_hand("a stock is made before the run")
        notes.solutions[action.label] = (dose, False)
        work.step.ahead = True
        work.say(f"Make a stock of {dose.label}, as the list of stocks gives it.")
        return
    if starts:
        vessel = notes.current
    else:
        work.by_hand("it is made in a vessel of its own") if work.lab.deck else None
        reverse = use is not None and getattr(use.action, "reverse", False)
        vessel = work.new_vessel("side vessel", "reaction", "shaker" if reverse else "bench")
    notes.labels[action.label] = vessel
    if action.suspension:
        notes.cloudy.add(vessel)
    solids = [part for part in dose.parts if not part.liquid]
    if starts and plain and poured and solids and dose.liquid and work.lab.deck and not light:
        work.by_hand("solids are weighed in before the run")
        weighed = [dosing.weigh_ahead(work, part, vessel) for part in solids]
        work.say(f"Weigh {listed(weighed)} into {work.name(vessel)}.")
        notes.solutions[action.label] = (Dose(tuple(p for p in dose.parts if p.liquid)), True)
        return
    _open(work, vessel, action.atmosphere)
    added = [
        _put(work, material, work.operation.items.get(place), vessel, asked=False)
        for place, material in enumerate(action.materials)
    ]
    at = bring_to(work, vessel, temperature_of(work, action.temperature))
    gas = f" under {action.atmosphere}" if action.atmosphere else ""
    kind = "suspension" if action.suspension else "solution"
    work.say(f"Make a {kind} of {listed(added)} in {work.name(vessel)}{at}{gas}.")
    notes.untouched &= not starts or all(_is_inert_charge(item) for item in items)
    if use is None and not starts:
        message = "This solution is made, but no later step uses it."
        work.remark("unused-solution", "warning", message, "Check where the text adds it.")


def add(work: Work, action: act.Addition, vessel: str) -> None:
    """Add, quench or change the pH."""
    notes, item = work.notes, work.operation.items.get(0)
    label = action.material.label if isinstance(action.material, act.Mixture) else None
    if label in notes.solutions and notes.solutions[label][1]:
        return _finish_solution(work, action, label, vessel)
    if label and notes.labels.get(label) == vessel:
        return _is_there(work, action, vessel)
    if item and _goes_in_first(work, action, item, vessel):
        work.by_hand("solids are weighed in before the run")
        assert item.dose is not None
        work.say(f"Weigh {dosing.weigh_ahead(work, item.dose.carrier, vessel)} into the reactor.")
        return None
    if end_point := _end_point(action):
        work.by_hand(f'its end is judged by eye: "{end_point}"')
    target = target_of(work, action.temperature, vessel)
    if _cools_first(work, action, vessel, target):
        work.to_ambient(vessel) if work.robot or work.bench.heaters else None
        target = work.bench.room_c
    if not work.robot and not action.reverse and _outgrows(work, item, vessel):
        vessel = work.leave_deck(vessel)
    if action.reverse and not work.is_empty(vessel):
        _pour_into(work, action, item, vessel, target)
    else:
        _open(work, vessel, action.atmosphere)
        at = bring_to(work, vessel, target)
        slow_s, how = _pace(work, action, item)
        added = _put(work, action.material, item, vessel, slow_s, action.dropwise)
        gas = f" under {action.atmosphere}" if action.atmosphere else ""
        end = f", {end_point}" if end_point else ""
        verb = "Quench: add" if isinstance(action, act.Quench) else "Add"
        work.say(f"{verb} {added} to {work.name(vessel)}{how}{at}{gas}{end}.")
    notes.untouched &= item is not None and _is_inert_charge(item) and target is None
    notes.filtered = None
    if isinstance(action, act.PH):
        notes.layers.clear()
        work.perform(do.ExpectProduct(vessel=notes.current, layer=None))
    return None


def _first_use(work: Work, label: str) -> Operation | None:
    for later in work.outline.after(work.operation):
        named = (m.label for m in materials_of(later.action) if isinstance(m, act.Mixture))
        if later.action.on == label or label in named:
            return later
        if label in later.action.makes():
            break
    return None


def _pours_all(use: Operation, label: str) -> bool:
    material = getattr(use.action, "material", None)
    named = isinstance(material, act.Mixture) and material.label == label
    return isinstance(use.action, act.Addition) and named and not material.quantities  # type: ignore[union-attr]


def _starts_with(work: Work, use: Operation, label: str) -> bool:
    """Whether a solution is the first charge: nothing else reaches the reactor before it."""
    between = work.outline.operations[work.operation.position + 1 : use.position]
    if any(isinstance(op.action, act.Addition) and op.action.on is None for op in between):
        return False
    if use.action.on == label:  # it is worked on, and may be poured into something else later
        named = (m for op in work.outline.after(use) for m in materials_of(op.action))
        return not any(isinstance(m, act.Mixture) and m.label == label for m in named)
    return _pours_all(use, label) and use.action.on is None


def _keeps(work: Work, dose: Dose, use: Operation | None) -> bool:
    """Whether a stock made before the run will serve, and will be the robot's to dose."""
    assert use is not None
    between = work.outline.operations[work.operation.position + 1 : use.position]
    solutes = sum(not part.reagent.is_solvent for part in dose.parts)
    waits = work.notes.held or any(isinstance(op.action, act.Conditioning) for op in between)
    if solutes > 1 and waits:  # its reagents could react with each other meanwhile
        return False
    return use.stage.hazards <= set(work.lab.fit_for) and use.index not in work.terms.by_hand


def _finish_solution(work: Work, action: act.Addition, label: str, vessel: str) -> None:
    liquids, _ = work.notes.solutions.pop(label)
    added = [dosing.put(work, Dose((p,)), work.terms.scale, vessel) for p in liquids.parts]
    shake(work, vessel, work.lab.defaults.mix_s)
    work.say(f"Add {listed(added)} to {work.name(vessel)}, and mix.")
    work.notes.untouched &= all(part.reagent.is_solvent for part in liquids.parts)
    _set_conditions(work, action, vessel)


def _is_there(work: Work, action: act.Addition, vessel: str) -> None:
    """A mixture that is already in the vessel only needs mixing."""
    if work.notes.steps and work.notes.steps[-1].by != "robot":
        work.by_hand("the operator has just made it")
    work.ready_for_liquid(vessel)
    shake(work, vessel, work.lab.defaults.mix_s)
    work.say(f"Mix {work.name(vessel)}.")
    _set_conditions(work, action, vessel)


def _set_conditions(work: Work, action: act.Addition, vessel: str) -> None:
    if action.atmosphere:
        _open(work, vessel, action.atmosphere)
        work.say(f"Keep it under {action.atmosphere}.")
    if at := bring_to(work, vessel, temperature_of(work, action.temperature)):
        work.notes.untouched = False
        work.say(f"Hold it{at}.")


def _is_inert_charge(item: Item) -> bool:
    return item.dose is not None and (item.reagent.is_solvent or not item.dose.liquid)


def _goes_in_first(work: Work, action: act.Addition, item: Item, vessel: str) -> bool:
    """Whether weighing a solid in early changes nothing but its place ahead of the solvent."""
    if not (item.dose and work.notes.untouched and vessel == work.reactor and work.lab.deck):
        return False
    paced = action.dropwise or action.portions or action.duration or action.until
    special = paced or action.temperature or action.atmosphere or work.operation.stage.hazards
    part = item.dose.carrier
    weighed = not part.liquid and part.reagent.state != "gas" and not item.dose.unpipettable
    light = dosing.too_light(work, part, work.terms.scale)
    able = "add-solid" in work.lab.commands
    return type(action) is act.Add and weighed and not (special or light or able)


def _end_point(action: act.Addition) -> str | None:
    if isinstance(action, act.PH) and action.ph:
        return f"to pH {action.ph.text}" if action.ph.value else f"until {action.ph.text}"
    return action.until


def _cools_first(work: Work, action: act.Addition, vessel: str, target: float | str | None) -> bool:
    """A work-up starts at room temperature, though the text seldom says that it cooled."""
    hot = work[vessel].temperature_c > work.bench.room_c or vessel in work.notes.unmeasured_heat
    hot &= work.notes.unmeasured_heat.get(vessel, "reflux") == "reflux"
    if not (hot and target is None and work.operation.stage.workup):
        return False
    key = f"{work.operation.index}.temperature"
    about = "the temperature of this addition to a hot mixture"
    work.assume(key, about, "room temperature", "room_temperature_c", "note")
    if not work.robot:
        work.say(f"Let {work.name(vessel)} cool first.")
    return True


def _outgrows(work: Work, item: Item | None, vessel: str) -> bool:
    """Whether a work-up by hand needs a larger vessel than the vial."""
    rack = work[vessel].rack
    if not (rack and work.operation.stage.workup) or _robot_goes_on(work):
        return False
    if not (item and item.dose):
        return True
    added = item.dose.volume_ml * dosing.factor_of(work, item)
    return work[vessel].contents.volume_ml + added > rack.working_ml


def _robot_goes_on(work: Work) -> bool:
    """Whether the robot is expected to part the layers that follow."""
    terms, operation = work.terms, work.operation
    able = "separate" in work.lab.commands and terms.workup_on_deck and not terms.dose_only
    if not (able and work.lab.deck and work.outline.layers_ahead(operation)):
        return False
    later = work.outline.after(operation)
    split = next(op for op in later if isinstance(op.action, act.LayerSeparation))
    return split.stage.hazards <= {"cold", *work.lab.fit_for} and split.index not in terms.by_hand


def _open(work: Work, vessel: str, atmosphere: str | None) -> None:
    if atmosphere:
        work.need("purge", "handle gases")
        work.perform(do.Purge(vessel=vessel, gas=atmosphere))
    stays_closed = work.operation.stage.atmosphere or work.bench.heaters
    if not work.robot and work[vessel].cap != "open":
        cap: Literal["open", "vented"] = "vented" if stays_closed else "open"
        if cap != work[vessel].cap:
            work.perform(do.Cap(vessels=(vessel,), state=cap))
            work.say(cap_words(work.name(vessel), cap))
    elif work[vessel].cap == "sealed" and work.lab.deck is None:
        work.ready(vessel, "vented")


def _pace(work: Work, action: act.Addition, item: Item | None) -> tuple[float | None, str]:
    """The time that an addition is spread over, and the words for it."""
    seconds = duration_of(work, action.duration)
    how = " dropwise" if action.dropwise else ""
    if action.portions:
        how += " in portions" if action.portions is True else f" in {action.portions} portions"
    if seconds is None and action.duration:
        work.by_hand(f'"{action.duration.text}" is no time that a robot can keep')
        return None, f'{how} over "{action.duration.text}"'
    liquid = item is None or (item.dose is not None and item.dose.liquid)
    fizzes = work.operation.stage.forms_gas and liquid and work.operation.stage.workup
    if seconds is None and work.robot and (how or fizzes):
        seconds = work.lab.defaults.dropwise_s
        key = f"{work.operation.index}.duration"
        work.assume(key, "the time of this slow addition", duration_text(seconds), "dropwise_s")
    return seconds, how + (f" over {duration_text(seconds)}" if seconds else "")


def _put(
    work: Work,
    material: act.Chemical | act.Mixture | None,
    item: Item | None,
    vessel: str,
    slow_s: float | None = None,
    dropwise: bool = False,
    *,
    asked: bool = True,
) -> str:
    """Put in a chemical or a mixture, and return the words for it."""
    if isinstance(material, act.Mixture):
        return put_mixture(work, material, vessel, slow_s, dropwise)
    if item and not asked and item.dose:
        return dosing.put(work, item.dose, work.terms.scale, vessel)
    if item is None and not work.operation.stage.workup:
        reason = "The text does not say what is added."
        raise Blocked("missing-amount", reason, "Name the chemical and its amount in the text.")
    measured = dosing.dose_of(work, item) if item else None
    by_eye = isinstance(work.operation.action, act.Addition) and _end_point(work.operation.action)
    if measured and not by_eye:
        rack = work[vessel].rack
        total = work[vessel].contents.volume_ml + measured[0].volume_ml * measured[1]
        if rack and total > rack.working_ml and work.operation.stage.workup:
            work.by_hand("the vial has no room for it") if not _robot_goes_on(work) else None
        return dosing.put(work, *measured, vessel, slow_s=slow_s, dropwise=dropwise)
    work.by_hand("the text gives no amount to measure")
    return _put_by_eye(work, item, measured, vessel)


def _put_by_eye(
    work: Work, item: Item | None, measured: tuple[Dose, float] | None, vessel: str
) -> str:
    """An amount that only the operator will know; a mark makes the volume known again."""
    held, name = work[vessel], item.chemical.name if item else "what the text calls for"
    watery = item is not None and (
        item.reagent.nature == "aqueous" or item.reagent.state != "liquid"
    )
    watery &= item is not None and item.reagent.known
    adds = tuple(p.times(measured[1]) for p in measured[0].portions) if measured else ()
    if not adds and item and item.reagent.nature == "aqueous":
        adds = (_WATER.replace(name=name, volume_ml=held.contents.volume_ml / 4),)
    known = held.volume_known
    work.perform(do.Manual(vessel=vessel, adds=adds, changes_volume=True))
    words = " (about ".join(measured[0].text(measured[1]).rsplit(" (", 1)) if measured else name
    if not measured and item and item.chemical.quantities:
        words = f"{item.chemical} as written, × {work.terms.scale:.3g}"
    if (
        known
        and watery
        and held.rack
        and held.contents.volume_of("aqueous") > 2 * held.rack.dead_ml
        and _robot_goes_on(work)
    ):
        mark_ml = float(f"{held.contents.volume_ml * 1.5:.2g}")
        work.perform(do.MakeUp(vessel=vessel, portion=_WATER, mark_ml=mark_ml))
        work.afterwards = (
            f"Then make it up with water to {volume_text(mark_ml)}, which stands "
            f"{held.rack.height_mm(mark_ml):.0f} mm high. If it is past that mark, "
            "stop the run and finish by hand."
        )
    work.notes.kept.pop(vessel, None)
    return words


def put_mixture(
    work: Work,
    mixture: act.Mixture,
    vessel: str,
    slow_s: float | None = None,
    dropwise: bool = False,
) -> str:
    """Put in something that an earlier step made, and return the words for it."""
    notes = work.notes
    if mixture.label in notes.solutions:
        dose, _ = notes.solutions.pop(mixture.label)
        notes.labels[mixture.label] = vessel
        return dosing.put(work, dose, work.terms.scale, vessel, slow_s=slow_s, dropwise=dropwise)
    source = notes.labels.get(mixture.label)
    if source is None or source == vessel or work.is_empty(source):
        if blocked := next((step for step in notes.steps if step.by == "blocked"), None):
            raise Blocked(blocked.code, "What this step adds comes from a blocked step.", "")
        reason = f'No earlier step leaves a "{mixture.label}" to add.'
        raise Blocked("unknown-mixture", reason, "Check the text against the actions read.")
    if work.lab.deck or source in notes.cloudy or "solid" in work[source].contents.phases():
        work.by_hand(f"{work.name(source)} is poured whole")
    work.need("transfer", "move liquids")
    work.ready_for_liquid(vessel)
    notes.kept.pop(vessel, None)
    words, volume_ml = f"all of {work.name(source)}", None
    if mixture.quantities:
        written = next((q.value for q in mixture.quantities if q.unit == "mL"), None)
        if not written:
            reason = f"It is not clear how much of {work.name(source)} this takes: {mixture}."
            raise Blocked("missing-amount", reason, "Give its volume in the text.")
        if written * work.terms.scale < work[source].contents.volume_ml:
            volume_ml = written * work.terms.scale
            words = f"{volume_text(volume_ml)} of {work.name(source)}"
    move = do.Move(source=source, destination=vessel, volume_ml=volume_ml)
    work.perform(do.Transfer(moves=(move,), dropwise=dropwise, duration_s=slow_s))
    if source in notes.cloudy:
        notes.cloudy.add(vessel)
    if volume_ml is None:
        work.follow(source, vessel)
    return words


def _pour_into(
    work: Work, action: act.Addition, item: Item | None, vessel: str, target: float | str | None
) -> None:
    """A reverse addition: the mixture goes into the material."""
    notes, workup = work.notes, work.operation.stage.workup
    label = action.material.label if isinstance(action.material, act.Mixture) else ""
    if work.pipetting:
        _check_drawable(work, vessel)
    elif vessel in notes.cloudy:
        work.by_hand(f"{work.name(vessel)} holds a suspension")
    if not work.robot:
        work.switch_off()
    if label in notes.labels and label not in notes.solutions:
        if work.lab.deck:
            work.by_hand("it is poured whole")
        receiver, added = notes.labels[label], ""
    else:
        on_deck = work[vessel].rack and (not workup or _robot_goes_on(work))
        role: Literal["workup", "reaction"] = "workup" if workup else "reaction"
        receiver = work.new_vessel("receiver", role, "shaker" if on_deck else "bench")
        work.ready_for_liquid(vessel)
        added = _put(work, action.material, item, receiver)
    at = bring_to(work, receiver, target)
    slow_s, how = _pace(work, action, None)
    if added:
        work.say(f"Put {added} into {work.name(receiver)}.")
    held = work[vessel]
    if work.pipetting and held.rack:
        volume_ml = round(held.contents.volume_ml - held.rack.dead_ml - 1e-3, 5)
        work[receiver].contents.receive(held.contents.take_volume(volume_ml))
        pour = Pour("transfer", vessel, receiver, volume_ml, volatile=True)
        work.step.commands.append(replace(pour, slow_s=slow_s, dropwise=action.dropwise))
        work.touch(receiver)
        work.follow(vessel, receiver)
        left = volume_text(held.rack.dead_ml)
        work.say(f"Move {work.name(vessel)} into it{how}{at}; {left} stays behind.")
    else:
        work.pour(vessel, receiver)
        work.step.commands[-1] = work.step.commands[-1].replace(  # type: ignore[union-attr]
            dropwise=action.dropwise, duration_s=slow_s
        )
        work.say(f"Pour {work.name(vessel)} into {work.name(receiver)}{how}{at}.")


def _check_drawable(work: Work, vessel: str) -> None:
    held = work[vessel]
    if not (work.operation.stage.workup and _robot_goes_on(work)):
        work.by_hand("the mixture is poured whole")
    if vessel in work.notes.cloudy or list(held.contents.phases()) not in (
        ["organic"],
        ["aqueous"],
    ):
        work.by_hand(f"{work.name(vessel)} is not one clear phase")
    if held.rack and held.rack.dead_ml > _MOST_LEFT_BEHIND * held.contents.volume_ml:
        work.by_hand("a tip would leave too much of the mixture behind")
    if not work.is_ambient(held.temperature_c) and not work.bench.heaters:
        work.by_hand(f"{work.name(vessel)} is not at room temperature")

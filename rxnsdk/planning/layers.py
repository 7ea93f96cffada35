"""Extraction, washing and parting layers. What is not kept is set aside, never discarded."""

from typing import Literal

import rxnsdk_actions as act
from rxnsdk.planning import dosing
from rxnsdk.planning.additions import put_mixture
from rxnsdk.planning.conditions import shake
from rxnsdk.planning.drafts import ByHand, Pour
from rxnsdk.planning.outline import Item
from rxnsdk.planning.work import Work
from rxnsdk.plans import commands as do
from rxnsdk.plans.amounts import figure, volume_text
from rxnsdk.simulation.contents import other_layer

MAX_REPETITIONS = 30
_LEAST_DRAWN = 0.5  # of a layer; a thinner one is parted by hand
_UNKNOWN_LIQUID_SHARE = 0.1
_UNDER_THE_SURFACE_MM = 0.2


def extract(work: Work, action: act.Extract, vessel: str) -> None:
    """Shake with portions of a liquid, and collect that liquid's layer each time."""
    notes, item = work.notes, work.operation.items.get(0)
    layer = _layer_of(item, "organic")
    rest = other_layer(layer)
    if notes.kept.get(vessel) == layer and rest in notes.layers and action.on is None:
        vessel = notes.layers[rest]  # "extracted again": it is the other layer that is meant
    vessel = _begin(work, vessel)
    into = notes.layers.get(layer) if notes.layers.get(rest) == vessel else None
    if into is None or (work[into].rack and not work.robot):
        into = _leave_deck(work, into) or _receiver(work, f"{layer} vessel", "shaker")
    stays = layer == "aqueous" and not _aqueous_goes_on(work)
    _expect(work, vessel, "organic" if stays else layer)
    drawn = 0.0
    for _ in range(repetitions(work, action.repetitions)):
        added = _add_liquid(work, action.material, item, vessel)
        drawn += _part(work, vessel, layer, into)
    _record(work, action, {layer: into, rest: vessel}, "organic" if stays else layer)
    work.say(
        f"Extract {work.name(vessel)} with {added}{times(action.repetitions)}, and collect the "
        f"{layer} layer{_total(work, drawn)} in {work.name(into)}."
    )


def wash(work: Work, action: act.Wash, vessel: str) -> None:
    """Shake with portions of a liquid, and set that liquid's layer aside each time."""
    item = work.operation.items.get(0)
    layer = _layer_of(item, "aqueous")
    if action.temperature:
        work.by_hand(f"the liquid is at {action.temperature.text}")
    vessel = _begin(work, vessel)
    keep = other_layer(layer)
    aside = _receiver(work, "washings vessel", "rack")
    _expect(work, vessel, keep)
    phases = work[vessel].contents.phases()
    if vessel not in work.notes.kept and keep in phases and _is_deep(work, vessel, layer):
        _part(work, vessel, layer, aside)
        work.say(f"Set the {layer} layer that is there aside.")
    for _ in range(repetitions(work, action.repetitions)):
        added = _add_liquid(work, action.material, item, vessel)
        _part(work, vessel, layer, aside)
    _record(work, action, {layer: aside, keep: vessel}, keep)
    at = f" at {action.temperature.text}" if action.temperature else ""
    at += f", {action.until}" if action.until else ""
    work.say(
        f"Wash {work.name(vessel)} with {added}{times(action.repetitions)}{at}. "
        f"Keep the {keep} layer, and set the {layer} one aside in {work.name(aside)}."
    )


def partition(work: Work, action: act.Partition, vessel: str) -> None:
    """Add both liquids and shake. The next step says which layer is kept."""
    vessel = _begin(work, vessel)
    added = [
        _add_liquid(work, material, work.operation.items.get(place), vessel)
        for place, material in enumerate((action.first, action.second))
    ]
    _settle(work, vessel)
    work.notes.layers.clear()
    work.notes.labels |= dict.fromkeys(action.makes(), vessel)
    work.say(f"Add {added[0]} and {added[1]} to {work.name(vessel)}, mix, and let it settle.")


def collect(work: Work, action: act.PhaseSeparation | act.CollectLayer, vessel: str) -> None:
    """Part the layers if that is still to do, and go on with one."""
    notes = work.notes
    wanted = action.layer if isinstance(action, act.CollectLayer) else "organic"
    there = work[vessel].contents.layers()
    if wanted in notes.layers and (vessel in notes.kept or len(there) < 2):
        _record(work, action, notes.layers, wanted)
        work.say(f"Go on with the {wanted} layer, in {work.name(notes.layers[wanted])}.")
        work.idle = True
        return
    if there == [wanted] and isinstance(action, act.CollectLayer):
        work.say(f"Go on with {work.name(vessel)}: only an {wanted} layer is expected.")
        work.idle = True
        return
    vessel = _begin(work, vessel)
    _expect(work, vessel, "aqueous" if _aqueous_goes_on(work) else "organic")
    into = _receiver(work, "organic vessel", "shaker")
    drawn = _part(work, vessel, "organic", into)
    _record(work, action, {"organic": into, "aqueous": vessel}, wanted)
    work.say(
        f"Mix {work.name(vessel)}, let it settle, and draw the organic layer{_total(work, drawn)} "
        f"into {work.name(into)}. Go on with the {wanted} layer, and keep the other."
    )


def only_layer(work: Work, vessel: str, layer: do.Layer | None = None) -> str:
    """The vessel for one layer alone, without what a tip had to leave of the other."""
    layer = work.notes.kept.get(vessel, layer)
    if layer is None or len(work[vessel].contents.layers()) < 2:
        return vessel
    if work.lab.deck:
        work.by_hand("the last of the other layer must be left behind")
    flask = work.new_vessel("flask", "workup", "bench")
    left = volume_text(work[vessel].contents.phases()[other_layer(layer)])
    _draw_all(work, vessel, layer, flask)
    work.say(
        f"Take the {layer} layer from {work.name(vessel)} into {work.name(flask)}, "
        f"leaving about {left} of the other."
    )
    work.notes.kept[flask] = layer
    work.notes.layers[layer] = work.notes.current = flask
    return flask


def _layer_of(item: Item | None, usual: do.Layer) -> do.Layer:
    if item is None or not (item.reagent.known or item.reagent.solvents):
        return usual
    if item.dose and item.dose.liquid:
        return item.dose.layer
    return "aqueous" if item.reagent.nature in ("aqueous", "salt") else usual


def _aqueous_goes_on(work: Work) -> bool:
    """Whether the text next changes the aqueous layer's pH: then the product is a salt in it."""
    action = work.operation.action
    aqueous = isinstance(action, act.Extract) or getattr(action, "layer", "") == "aqueous"
    for later in work.outline.after(work.operation):
        if isinstance(later.action, act.CollectLayer):
            aqueous = later.action.layer == "aqueous"
        elif later.action.on and "layer" in later.action.on:
            aqueous = "aqueous" in later.action.on
        if isinstance(later.action, act.PH):
            return aqueous
        if isinstance(later.action, act.Isolation | act.Filter):
            break
    return False


def _begin(work: Work, vessel: str) -> str:
    """Have the mixture at room temperature, where whoever parts it can work."""
    work.notes.filtered = None
    if work.pipetting and not work.terms.workup_on_deck:
        raise ByHand("at this scale the work-up does not fit the deck's vessels")
    work.need("separate", "part layers")
    if work.robot:
        work.to_ambient(vessel)
        work.ready_for_liquid(vessel)
        return vessel
    work.switch_off()
    warm = work.notes.unmeasured_heat.pop(vessel, None)
    if warm or not work.is_ambient(work[vessel].temperature_c):
        work.perform(do.Heat(vessels=(vessel,), temperature_c=None))
        work.say(f"Let {work.name(vessel)} reach room temperature.")
    return work.leave_deck(vessel)


def _leave_deck(work: Work, vessel: str | None) -> str | None:
    return vessel and work.leave_deck(vessel)


def _receiver(work: Work, label: str, where: str) -> str:
    on_deck: Literal["shaker", "rack"] = (
        "shaker" if where == "shaker" and not _heats_later(work) else "rack"
    )
    vessel = work.new_vessel(label, "workup", on_deck if work.pipetting else "bench")
    if work.pipetting and work[vessel].rack is None:
        raise ByHand("the deck has no vessel left for a layer")
    return vessel


def _heats_later(work: Work) -> bool:
    later = (op.action for op in work.outline.after(work.operation))
    return any(isinstance(a, act.Conditioning) and a.temperature for a in later)


def repetitions(work: Work, count: int) -> int:
    if count > MAX_REPETITIONS:
        work.by_hand(f"a robot repeats a step at most {MAX_REPETITIONS} times")
    return min(count, MAX_REPETITIONS)


def _expect(work: Work, vessel: str, layer: do.Layer) -> None:
    if isinstance(work.operation.action, act.Extract) and layer == "organic":
        later = (op.action for op in work.outline.after(work.operation))
        moves_on = any(getattr(action, "layer", "") == "aqueous" for action in later)
        layer = "aqueous" if moves_on and _aqueous_goes_on(work) else layer
    if work[vessel].contents.favours != layer:
        work.perform(do.ExpectProduct(vessel=vessel, layer=layer))


def _add_liquid(
    work: Work, material: act.Chemical | act.Mixture | None, item: Item | None, vessel: str
) -> str:
    if isinstance(material, act.Mixture):
        return put_mixture(work, material, vessel)
    if item and (measured := dosing.dose_of(work, item)):
        fizzes = work.operation.stage.forms_gas and work.robot
        slow_s = work.lab.defaults.dropwise_s if fizzes else None
        slowly = ", added slowly as it gives gas" if work.operation.stage.forms_gas else ""
        return dosing.put(work, *measured, vessel, slow_s=slow_s) + slowly
    work.by_hand("the text does not say what liquid, or how much")
    work.perform(do.Manual(vessel=vessel, changes_volume=True))
    return item.chemical.name if item else "the liquid that the text calls for"


def _settle(work: Work, vessel: str) -> None:
    """Mix, and wait for two layers that a robot can tell apart."""
    held, defaults = work[vessel], work.lab.defaults
    if work.robot:
        _check_layers(work, vessel)
    module = work.module_of(vessel)
    if work.pipetting and held.rack and not (module and module.shakes(None)):
        work.need("mix", "mix")
        volume_ml = held.contents.volume_ml - held.rack.dead_ml
        work.step.commands.append(Pour("mix", vessel, vessel, volume_ml, volatile=True))
    else:
        shake(work, vessel, defaults.mix_s)
    work.perform(do.Wait(duration_s=defaults.settle_s))


def _check_layers(work: Work, vessel: str) -> None:
    contents = work[vessel].contents
    if "solid" in contents.phases() and work.pipetting:
        raise ByHand(f"{work.name(vessel)} may hold a solid, and no tip draws from a suspension")
    if len(contents.layers()) < 2:
        raise ByHand("the liquids named are not expected to form two layers")
    if contents.unknown_share() > _UNKNOWN_LIQUID_SHARE:
        raise ByHand("an unknown liquid leaves the layers' order open")
    if contents.position("organic") is None:
        raise ByHand("the layers are too close in density to tell which lies on top")


def _part(work: Work, vessel: str, layer: do.Layer, into: str) -> float:
    """Mix, settle and draw one layer off. Returns the volume drawn."""
    _settle(work, vessel)
    held = work[vessel]
    contents, before = held.contents, held.contents.volume_ml
    if work.robot:
        _confirm_split(work, vessel, layer)
    if not (work.pipetting and held.rack):
        _draw_all(work, vessel, layer, into)
        return before - contents.volume_ml
    work.ready_for_liquid(into)
    volume_ml, draw_mm = _reach(work, vessel, layer)
    if volume_ml < _LEAST_DRAWN * contents.phases()[layer]:
        raise ByHand(f"the {layer} layer is too thin for a tip")
    carrier = max((p for p in contents.portions() if p.nature == layer), key=lambda p: p.volume_ml)
    reagent = work.outline.table.resolve(carrier.name)
    pour = Pour(
        "separate",
        vessel,
        into,
        volume_ml,
        reagent.liquid_class or "unknown",
        volatile=layer == "organic",
        draw_mm=draw_mm,
        layer=layer,
        position=contents.position(layer),
    )
    work[into].contents.receive(contents.take_layer(layer, volume_ml))
    work.step.commands.append(pour)
    work.touch(into)
    return volume_ml


def _reach(work: Work, vessel: str, layer: do.Layer) -> tuple[float, float]:
    """How much of a layer a tip can draw while it keeps its margin, and at what height."""
    held, limits = work[vessel], work.lab.limits
    rack, phases = held.rack, held.contents.phases()
    assert rack is not None
    pipette = max((p for p in work.lab.pipettes if p.works_alone), key=lambda p: p.reach_mm)
    lowest_mm = max(limits.floor_clearance_mm, rack.depth_mm - pipette.reach_mm)
    if held.contents.position(layer) == "bottom":
        draw_mm = lowest_mm
        left_ml = (draw_mm + limits.interface_margin_mm) * rack.ml_per_mm
    else:
        interface_mm = rack.height_mm(phases.get(other_layer(layer), 0))
        draw_mm = round(max(interface_mm + limits.interface_margin_mm, lowest_mm) + 0.005, 2)
        left_ml = (draw_mm - interface_mm + _UNDER_THE_SURFACE_MM) * rack.ml_per_mm
    most_ml = min(phases.get(layer, 0) - left_ml, held.contents.volume_ml - rack.dead_ml - 1e-4)
    return (round(most_ml, 5) if most_ml * 1000 >= pipette.min_ul else 0), draw_mm


def _is_deep(work: Work, vessel: str, layer: do.Layer) -> bool:
    there = work[vessel].contents.phases().get(layer, 0)
    if not (there and work.pipetting):
        return there > 0
    return _reach(work, vessel, layer)[0] >= _LEAST_DRAWN * there


def _confirm_split(work: Work, vessel: str, layer: do.Layer) -> None:
    """Ask for a look where the estimate of the layers is doubtful."""
    held = work[vessel]
    contents = held.contents
    share = contents.volume_of("cosolvent") / contents.volume_ml
    if share <= work.lab.limits.cosolvent_share and vessel not in work.notes.cloudy:
        return
    work.notes.cloudy.discard(vessel)
    lower = layer if contents.position(layer) == "bottom" else other_layer(layer)
    question = f"Are there two clear layers, with no solid, and the {lower} one below"
    if held.rack:
        height, margin = held.rack.height_mm(contents.phases()[lower]), work.lab.limits
        question += (
            f", meeting within {figure(margin.interface_margin_mm)} mm of "
            f"{height:.0f} mm above the floor"
        )
    work.perform(do.Confirm(vessels=(vessel,), question=question + "?"))


def _draw_all(work: Work, vessel: str, layer: do.Layer, into: str) -> None:
    contents = work[vessel].contents
    position = contents.position(layer) if len(contents.layers()) > 1 else None
    move = do.Move(source=vessel, destination=into, volume_ml=None)
    if contents.layers() == [layer] and isinstance(work.operation.action, act.Wash):
        work.perform(do.Manual(vessel=vessel, changes_volume=True))  # no split is foreseen
    else:
        work.perform(do.Separate(moves=(move,), layer=layer, position=position))


def _record(
    work: Work, action: act.LayerSeparation, layers: dict[do.Layer, str], wanted: do.Layer
) -> None:
    notes = work.notes
    notes.layers, notes.current = dict(layers), layers[wanted]
    for layer, vessel in layers.items():
        notes.kept[vessel] = layer
        notes.labels[action.organic_label if layer == "organic" else action.aqueous_label] = vessel


def times(count: int) -> str:
    return {1: "", 2: ", twice"}.get(count, f", {count} times")


def _total(work: Work, volume_ml: float) -> str:
    return f" ({volume_text(volume_ml)})" if work.pipetting else ""

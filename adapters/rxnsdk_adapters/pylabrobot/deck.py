"""A lab file's deck in PyLabRobot's terms. A slot is "RAIL/SITE"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rxnsdk.plans import Labware, Module, Plan
from rxnsdk_actions import Finding
from rxnsdk_adapters.program import used_liquids
from rxnsdk_adapters.python_source import Call
from rxnsdk_adapters.racks import lab_fault, shape_of, used_racks

TIP_CARRIER, PLATE_CARRIER, MODULE_CARRIER = (
    "TIP_CAR_480_A00", "PLT_CAR_L5AC_A00", "MFX_CAR_L4_SHAKER",
)  # fmt: skip
MODULE_TOP_MM = 74.2
_SLOT = re.compile(r"([0-9]{1,2})/([0-9])")


@dataclass(frozen=True)
class Carrier:
    """What stands on one rail: racks, or modules with their racks, by site."""

    rail: int
    model: str
    racks: dict[int, Labware]
    modules: dict[int, Module]


def carriers(plan: Plan) -> list[Carrier]:
    """The carriers that the plan uses, from left to right."""
    by_rail: dict[int, Carrier] = {}
    for rack in used_racks(plan):
        module = plan.lab.module_under(rack)
        part = module or rack
        rail, site = map(int, part.slot.split("/"))
        usual = MODULE_CARRIER if module else TIP_CARRIER if rack.role == "tips" else PLATE_CARRIER
        model = str(part.options.get("carrier", usual))
        carrier = by_rail.setdefault(rail, Carrier(rail, model, {}, {}))
        carrier.racks[site] = rack
        if module:
            carrier.modules[site] = module
    return [by_rail[rail] for rail in sorted(by_rail)]


def rack_maker(rack: Labware) -> Call:
    """The call that makes a rack."""
    if rack.model:
        return Call(f"resources.{rack.model}", (rack.id,))
    return Call("vial_rack", (rack.id,), shape_of(rack))


def module_top_mm(module: Module) -> float:
    """How high a module holds its labware."""
    return float(module.options.get("top_mm", MODULE_TOP_MM))


def liquid_settings(plan: Plan) -> dict[str, dict[str, object]]:
    """Each liquid class in use, as `Robot` takes it."""
    fields = {"delay_s", "correction", "vendor_class"}
    classes = {name: plan.lab.liquid_classes[name] for name in used_liquids(plan)}
    return {
        name: {"speed": liquid.speed, **liquid.model_dump(include=fields, exclude_defaults=True)}
        for name, liquid in classes.items()
    }


def deck_faults(plan: Plan) -> Iterator[Finding]:
    """What PyLabRobot could not build. Only names that it really has reach a script."""
    from pylabrobot import resources

    racks = used_racks(plan)
    parts: list[Labware | Module] = [plan.lab.module_under(rack) or rack for rack in racks]
    if odd := [part for part in parts if not _SLOT.fullmatch(part.slot)]:
        yield lab_fault(
            f"The slot {odd[0].slot!r} of {odd[0].id!r} is not a rail and a site.",
            'Write it as "RAIL/SITE", such as "7/2".',
        )
        return
    if plan.lab.deck not in ("STARLetDeck", "STARDeck"):
        yield lab_fault(
            f"A script cannot be written for the deck {plan.lab.deck!r}.",
            'Choose "STARLetDeck" or "STARDeck", or run the plan in process on your own deck.',
        )
    for carrier in carriers(plan):
        if carrier.modules and len(carrier.modules) < len(carrier.racks):
            yield lab_fault(
                f"Rail {carrier.rail} holds both modules and plain labware.",
                "Give modules a carrier of their own.",
            )
    models = [rack.model for rack in racks if rack.model] + [c.model for c in carriers(plan)]
    for model in dict.fromkeys(models):
        if not callable(vars(resources).get(model)):
            yield lab_fault(
                f"PyLabRobot has no resource {model!r}.", "Give a name from pylabrobot.resources."
            )
    for name, settings in liquid_settings(plan).items():
        if settings.get("vendor_class", "WATER") not in resources.Liquid.__members__:
            yield lab_fault(
                f"The liquid class {name!r} names a vendor class that PyLabRobot lacks.",
                'Give a member of pylabrobot.resources.Liquid, such as "ETHANOL".',
            )

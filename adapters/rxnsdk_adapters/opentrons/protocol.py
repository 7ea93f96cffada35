"""Writes a plan as an Opentrons Python protocol."""

from collections.abc import Iterator
from dataclasses import replace

from rxnsdk.planning.sheets import hand_off_note
from rxnsdk.plans import Labware, Plan
from rxnsdk_adapters.program import Program, Section, used_liquids
from rxnsdk_adapters.python_source import Call, Name, statement
from rxnsdk_adapters.racks import shape_of, unmeasured, used_racks
from rxnsdk_adapters.script_parts import ScriptWriter, carried_source
from rxnsdk_adapters.wording import one_line, start_text

API_LEVEL = "2.22"  # the first with `load_liquid` on labware
NOTES = ["Import it in the Opentrons App. After a cancelled run, check that the modules are off."]
COLOURS = ("#4477AA", "#EE6677", "#228833", "#CCBB44", "#66CCEE", "#AA3377", "#BBBBBB")
REFUSAL = """\
    if UNMEASURED and not protocol.is_simulating():
        raise RuntimeError(
            f"Refused: {', '.join(UNMEASURED)} never measured on this robot. "
            "Give the sizes and `calibrated = true` in your lab file, and compile again."
        )
"""


class _OpentronsProgram(Program):
    """Opentrons tracks no volumes, and its channels all move as the first one does."""

    def sections(self, start_at: int = 0) -> Iterator[Section]:
        for section in super().sections(start_at):
            calls = [
                replace(call, args=tuple(filter(_on_first_channel, call.args)))
                for call in section.calls
                if call.function not in ("set_volumes", "tips_replaced")
            ]
            yield replace(section, calls=calls)


def _on_first_channel(argument: object) -> bool:
    return not (isinstance(argument, Call) and argument.options.get("channel"))


def write_protocol(plan: Plan, robot_type: str) -> str:
    """The whole protocol: the sheets, the deck, the steps, then the code that drives them."""
    imports, definitions = carried_source("rxnsdk_adapters.opentrons")
    writer = ScriptWriter(_OpentronsProgram(plan), [r.id for r in used_racks(plan)], definitions)
    fields = {"speed", "delay_s", "correction"}
    liquids = {n: plan.lab.liquid_classes[n].model_dump(include=fields) for n in used_liquids(plan)}
    warnings = dict.fromkeys(f.message for f in plan.findings if f.severity == "warning")
    metadata = {
        "protocolName": f"rxnsdk: {len(plan.reactions)} reaction{'s' * (len(plan.reactions) > 1)}",
        "description": one_line(" ".join(warnings) or plan.lab.description),
    }
    lines = [
        *writer.head(NOTES),
        "",
        imports,
        "",
        *statement(metadata, before="metadata = "),
        *statement({"robotType": robot_type, "apiLevel": API_LEVEL}, before="requirements = "),
        "",
        *statement(unmeasured(plan), before="UNMEASURED = "),
        *statement(liquids, before="LIQUIDS = "),
        "\n",
        "def run(protocol):",
        REFUSAL,
        *_deck(writer, robot_type),
        "",
        *writer.vessel_lines(depth=1),
        *_loads(writer),
        "",
        "    with robot.guarded():",
        *writer.call(Call("pause", (start_text(plan),)), depth=2),
        *writer.steps(depth=2, before=lambda call: ""),
        "",
        *statement(Call("protocol.comment", (hand_off_note(plan),)), depth=1),
        "\n",
        "# What follows is the same in every protocol.",
        "\n",
        definitions,
        "",
    ]
    return "\n".join(lines)


def _deck(writer: ScriptWriter, robot_type: str) -> Iterator[str]:
    lab = writer.plan.lab
    if robot_type == "Flex":
        yield from statement(
            Call("protocol.load_trash_bin", (lab.options.get("trash", "A3"),)), depth=1
        )
    # Every module is loaded, used or not, so that the pipettes keep clear of it.
    modules = {module.id: writer.names.new(module.id, "module") for module in lab.modules}
    for module in lab.modules:
        load = Call("protocol.load_module", (module.model, module.slot))
        yield from statement(load, before=f"{modules[module.id].source} = ", depth=1)
    for rack in used_racks(writer.plan):
        base = modules[rack.module].source if rack.module else "protocol"
        slot: tuple[str, ...] = () if rack.module else (rack.slot,)
        if adapter := rack.options.get("adapter"):
            holder = writer.names.new(f"{rack.id} adapter", "rack").source
            load = Call(f"{base}.load_adapter", (adapter, *slot))
            yield from statement(load, before=f"{holder} = ", depth=1)
            base, slot = holder, ()
        before = f"{writer.racks[rack.id].source} = "
        yield from statement(_load(rack, base, slot), before=before, depth=1)
    pipettes = []
    for pipette in lab.pipettes:
        if tip_racks := [writer.racks[rack] for rack in pipette.tips if rack in writer.racks]:
            arguments = (pipette.model, pipette.mount)
            pipettes.append(Call("protocol.load_instrument", arguments, {"tip_racks": tip_racks}))
    yield from statement(pipettes, before="pipettes = ", depth=1)
    robot = Call("Robot", (Name("protocol"), Name("pipettes"), modules, Name("LIQUIDS")))
    yield from statement(robot, before="robot = ", depth=1)


def _load(rack: Labware, base: str, slot: tuple[str, ...]) -> Call:
    if rack.model:
        return Call(f"{base}.load_labware", (rack.model, *slot), {"label": one_line(rack.id)})
    options = shape_of(rack)
    # The robot keeps its offsets by this name, so racks of another shape must not share it.
    name = f"vials_{rack.rows}x{rack.columns}_" + "_".join(
        f"{value:g}" for value in options.values() if isinstance(value, float)
    )
    if adapter := rack.options.get("adapter"):
        name, options = f"{name}_stacked", {**options, "adapter": adapter}
    definition = Call("vial_rack", (name,), options)
    label: dict[str, object] = {"label": one_line(rack.id)}
    return Call(f"{base}.load_labware_from_definition", (definition, *slot), label)


def _loads(writer: ScriptWriter) -> Iterator[str]:
    """Declare what each vessel starts with, so that the app shows what to load."""
    volumes = writer.program.volumes_before(0)
    for number, vessel in enumerate(writer.plan.vessels):
        if vessel.place is None:
            continue
        rack, wells = writer.racks[vessel.place.labware].source, [vessel.place.well]
        if volume := volumes[vessel.place]:
            looks = (one_line(vessel.label), one_line(vessel.preparation), COLOURS[number % 7])
            liquid = Call("protocol.define_liquid", looks)
            yield from statement(Call(f"{rack}.load_liquid", (wells, volume, liquid)), depth=1)
        else:
            yield from statement(Call(f"{rack}.load_empty", (wells,)), depth=1)

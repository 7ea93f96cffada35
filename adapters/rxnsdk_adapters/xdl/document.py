"""Writes a plan as one XDL document, or as parts that end where the operator is needed."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Comment, Element, SubElement, indent, tostring

from rxnsdk.errors import InputError
from rxnsdk.plans import Plan
from rxnsdk.plans.commands import Confirm, vessels_of
from rxnsdk.simulation.api import simulate
from rxnsdk_actions import Finding
from rxnsdk_adapters.program import unsupported
from rxnsdk_adapters.wording import heading, one_line, source_sentence, visit_text
from rxnsdk_adapters.xdl.steps import Inexpressible, Translator, XdlStep

DIALECTS = ("0.5", "2.0")

Entry = XdlStep | str
"""A step, or a comment."""


def write_document(plan: Plan, *, dialect: str, part: int | str | None) -> str:
    """The plan as XDL. `part` counts from 1."""
    if dialect not in DIALECTS:
        raise InputError(f"The XDL dialect must be {' or '.join(DIALECTS)}, not {dialect!r}.")
    translator = Translator(plan, dialect)
    parts = _parts(plan, translator)
    notes = []
    if part is not None:
        if str(part) not in map(str, range(1, len(parts) + 1)):
            raise InputError(f"This plan has the parts 1 to {len(parts)}, not {part!r}.")
        notes = [f"This is part {part} of {len(parts)}."]
        parts = [parts[int(part) - 1]]

    synthesis = Element("Synthesis")
    synthesis.append(_comment("\n    ".join(["", *heading(plan, notes)]) + "\n  "))
    hardware = SubElement(synthesis, "Hardware")
    for name, kind in translator.components.items():
        SubElement(hardware, "Component", id=name, type=kind)
    reagents = SubElement(synthesis, "Reagents")
    for name, solid in translator.reagents.items():
        marks = {"solid": "true"} if solid and dialect == "2.0" else {}
        SubElement(reagents, "Reagent", {"name": name, **marks})
    SubElement(synthesis, "Procedure").extend(
        _comment(f" {entry} ") if isinstance(entry, str) else Element(entry.tag, entry.attributes)
        for entries in parts
        for entry in entries
    )
    root = synthesis
    if dialect == "2.0":
        root = Element("XDL")
        root.append(synthesis)
    indent(root)
    return tostring(root, encoding="unicode") + "\n"  # 0.5 refuses a declared encoding


def faults(plan: Plan) -> Iterator[Finding]:
    """What XDL cannot say."""
    translator = Translator(plan, DIALECTS[0])
    states = {moment.step: moment.vessels for moment in simulate(plan).timeline}
    for index, step in enumerate(plan.steps):
        try:
            if step.by == "robot":
                translator.translate(step, states.get(index, {}))
        except Inexpressible as fault:
            yield unsupported(step, str(fault))
    if pauses := plan.pause_count():
        yield Finding(
            code="cannot-pause",
            severity="warning",
            message=f"The operator is needed during the run ({pauses} times), and standard XDL has "
            "no step that waits for a person: run whole, the file would skip that work.",
            remedy=f"Run it in parts: emit it with the option part=1 to part={pauses + 1}.",
        )


def _parts(plan: Plan, translator: Translator) -> list[list[Entry]]:
    states = {moment.step: moment.vessels for moment in simulate(plan).timeline}
    visits = {visit[0]: visit for visit in plan.visits()}
    parts: list[list[Entry]] = [[]]

    def stop_for(work: str) -> None:
        parts[-1].append(f"STOP. End of part {len(parts)}. The operator does this: {work}")
        parts.append([])

    for index in plan.stages()[1]:
        step = plan.steps[index]
        if index in visits:
            touched = (
                v for i in visits[index] for c in plan.steps[i].commands for v in vessels_of(c)
            )
            places = {name: translator.homes[name] for name in touched if name in translator.homes}
            moved = [f"{name} is in {home}." for name, home in places.items() if name != home]
            stop_for(one_line(" ".join([visit_text(plan, visits[index]), *moved])))
        elif step.by == "robot":
            words = source_sentence(plan, index)
            parts[-1].append(one_line(f"Step {index}: {step.instruction} {words and f'“{words}”'}"))
            for command in step.commands:
                if isinstance(command, Confirm):
                    stop_for(one_line(command.question))
                alone = step.model_copy(update={"commands": (command,)})
                parts[-1] += translator.translate(alone, states.get(index, {}))
    parts[-1] += translator.switch_off()
    for index in plan.stages()[2]:
        parts[-1].append(f"Afterwards, by the operator. {one_line(visit_text(plan, [index]))}")
    return parts


def _comment(text: str) -> Element:
    # Two hyphens would end the comment.
    return Comment(re.sub("-(?=-)", "- ", text))  # type: ignore[return-value]

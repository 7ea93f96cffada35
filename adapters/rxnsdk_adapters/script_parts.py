"""The parts that the PyLabRobot and Opentrons scripts have in common."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files

from rxnsdk.plans import Place
from rxnsdk_adapters.program import Program
from rxnsdk_adapters.python_source import Call, Name, Names, comment, literal, mapped, statement
from rxnsdk_adapters.wording import heading, source_sentence


class ScriptWriter:
    """Prints a program with a variable for each rack and vessel."""

    def __init__(self, program: Program, racks: list[str], carried: str) -> None:
        self.program, self.plan = program, program.plan
        names = Names({*re.findall(r"^(?:class |def )?(\w+)", carried, re.M), *_ALWAYS_TAKEN})
        self.names = names
        self.racks = {rack: names.new(rack, "rack") for rack in racks}
        self.vessels = {
            vessel.place: names.new(vessel.label if vessel.role == "stock" else vessel.id, "well")
            for vessel in self.plan.vessels
            if vessel.place
        }

    def head(self, notes: list[str]) -> list[str]:
        """The comment at the top: warnings, what to load, and what to do before the run."""
        return [line for text in heading(self.plan, notes) for line in comment(text)]

    def vessel_lines(self, depth: int) -> Iterator[str]:
        """A variable for each vessel."""
        for place, name in self.vessels.items():
            yield from statement(self._indexed(place), before=f"{name.source} = ", depth=depth)

    def call(self, call: Call, *, depth: int, before: str = "") -> list[str]:
        """One call on the script's `robot`."""
        named = mapped(call, self._named)
        assert isinstance(named, Call)
        method = Call(f"robot.{named.function}", named.args, named.options)
        return statement(method, before=before, depth=depth)

    def steps(self, *, depth: int, before: Callable[[Call], str]) -> Iterator[str]:
        """Every step of the run, under the sentence that it came from."""
        for section in self.program.sections():
            yield ""
            sentences = (source_sentence(self.plan, index) for index in section.steps)
            for sentence in dict.fromkeys(filter(None, sentences)):
                yield from comment(f"“{sentence}”", depth=depth)
            first = self.plan.steps[section.steps[0]]
            calls = section.calls
            if first.by == "robot":
                calls = [Call("step", (section.steps[0], first.instruction)), *calls]
            for call in calls:
                yield from self.call(call, depth=depth, before=before(call))

    def _named(self, value: object) -> object:
        if not isinstance(value, Place):
            return value
        return self.vessels.get(value) or self._indexed(value)

    def _indexed(self, place: Place) -> Name:
        return Name(f"{self.racks[place.labware].source}[{literal(place.well)}]")


_ALWAYS_TAKEN = ("robot", "protocol", "run", "deck", "metadata", "requirements", "resources")


@cache
def carried_source(package: str) -> tuple[str, str]:
    """A package's `runtime.py`, which its scripts carry: the imports, then the definitions."""
    source = files(package).joinpath("runtime.py").read_text(encoding="utf-8")
    body = source.split('"""\n', 1)[1].strip("\n")
    imports, definitions = body.split("\n\n\n", 1)
    return imports, definitions

"""A plan: how one lab will carry out one procedure, or many side by side."""

from collections.abc import Collection
from itertools import groupby
from typing import Literal, Self

from pydantic import Field, JsonValue, model_validator

from rxnsdk.plans.commands import Confirm, ReplaceTips, moves_of, vessels_of
from rxnsdk.plans.lab import Lab
from rxnsdk.plans.steps import Step
from rxnsdk.plans.vessels import Vessel
from rxnsdk_actions import Finding, Origin, Procedure, Value
from rxnsdk_actions.stored import Stored

Mode = Literal["full", "dose-only"]


class Reaction(Value):
    """One procedure and the scale that it runs at."""

    id: str
    procedure: Procedure
    scale: float = Field(gt=0, description="The factor on the written amounts.")
    workup_scale: float = Field(gt=0, description="The factor on the written work-up volumes.")


class Question(Value):
    """A value that the text does not give. `overrides` answers it under its key."""

    key: str = Field(description="Such as '3.amount': the action's index, then the value's name.")
    reaction: str
    action: int
    about: str
    assumed: str | None = Field(description="What the plan took; empty if it needs an answer.")
    default: str | None = Field(default=None, description="The lab default that it came from.")


class Weighing(Value):
    """A solid to weigh before the run. `overrides` takes its actual weight under its key."""

    key: str
    reaction: str
    action: int
    name: str
    mass_g: float | None = Field(description="Empty if its molar mass is not known.")
    amount_mmol: float | None = None
    vessel: str | None = Field(description="Empty if it waits in a vial of its own.")
    origin: Origin = "derived"


class Plan(Stored):
    """How a lab carries out a procedure. It saves to JSON and loads again."""

    schema_version: int = 1
    lab: Lab
    mode: Mode = "full"
    reactions: tuple[Reaction, ...]
    vessels: tuple[Vessel, ...]
    steps: tuple[Step, ...]
    questions: tuple[Question, ...] = ()
    weighings: tuple[Weighing, ...] = ()
    substances: JsonValue = Field(default=None, description="The user's own, for fresh checks.")
    remarks: tuple[Finding, ...] = Field(
        default=(), description="The findings that only planning can make; `findings` has them too."
    )
    findings: tuple[Finding, ...] = ()

    def vessel(self, vessel_id: str) -> Vessel:
        """The vessel with this id."""
        return {vessel.id: vessel for vessel in self.vessels}[vessel_id]

    def reaction(self, reaction_id: str) -> Reaction:
        """The reaction with this id."""
        return {reaction.id: reaction for reaction in self.reactions}[reaction_id]

    def source_words(self, step: Step) -> str:
        """The words of the text that a step came from; empty for set-up."""
        if step.action is None:
            return ""
        procedure = self.reaction(step.reactions[0]).procedure
        return procedure.words(procedure.actions[step.action].span)

    def stages(self) -> tuple[list[int], list[int], list[int]]:
        """Step indices: the preparation sheet's, the run's, and the hand-off note's."""
        robot = [index for index, step in enumerate(self.steps) if step.by == "robot"]
        start, end = (robot[0], robot[-1]) if robot else (len(self.steps), len(self.steps))
        stages: tuple[list[int], list[int], list[int]] = ([], [], [])
        for index, step in enumerate(self.steps):
            stages[0 if index < start or step.ahead else 1 if index <= end else 2].append(index)
        return stages

    def visits(self) -> list[list[int]]:
        """The indices of the operator's steps during the run, grouped by visit."""
        runs = groupby(self.stages()[1], key=lambda index: self.steps[index].by != "robot")
        return [list(indices) for by_hand, indices in runs if by_hand]

    def pause_count(self) -> int:
        """How often the run waits for the operator: the visits, and the robot's own questions."""
        asked = (c for step in self.steps if step.by == "robot" for c in step.commands)
        return len(self.visits()) + sum(isinstance(c, Confirm | ReplaceTips) for c in asked)

    def starting_volumes(self) -> dict[str, float | None]:
        """Each deck vessel's volume in mL once the preparation sheet is done; None if unknown."""
        volumes: dict[str, float | None] = {v.id: v.load_ml for v in self.vessels if v.place}
        for index in self.stages()[0]:
            for back in self.steps[index].returns:
                if back.vessel in volumes:
                    volumes[back.vessel] = back.volume_ml
        return volumes

    @model_validator(mode="after")
    def _references_hold(self) -> Self:
        """An edited plan may name what it does not hold; readers can then trust every id."""
        wells = {rack.id: set(rack.wells) for rack in self.lab.labware}
        places = [vessel.place for vessel in self.vessels if vessel.place]
        known: dict[str, Collection[str | None]] = {
            "vessel": {vessel.id for vessel in self.vessels},
            "pipette": {pipette.id for pipette in self.lab.pipettes},
            "module": {module.id for module in self.lab.modules} | {None},
            "liquid class": set(self.lab.liquid_classes),
        }
        if len(known["vessel"]) < len(self.vessels) or len(set(places)) < len(places):
            raise ValueError("two vessels have the same id or place")
        sizes = {reaction.id: len(reaction.procedure.actions) for reaction in self.reactions}
        for number, step in enumerate(self.steps):
            for reaction in step.reactions or (None,):
                if reaction not in sizes or not -1 < (step.action or 0) < max(sizes[reaction], 1):
                    raise ValueError(f"step {number} names a reaction or action that is not there")
            named = [("vessel", back.vessel) for back in step.returns]
            for command in step.commands:
                named += [("vessel", name) for name in vessels_of(command)]
                named.append(("module", command.__dict__.get("module")))  # type: ignore[arg-type]
                for stroke in (move.stroke for move in moves_of(command) if move.stroke):
                    named += [("pipette", stroke.pipette), ("liquid class", stroke.liquid_class)]
                    places.append(stroke.tip)
            for kind, name in named:
                if name not in known[kind]:
                    raise ValueError(f"step {number} names an unknown {kind}, {name!r}")
        for place in places:
            if place.well not in wells.get(place.labware, ()):
                raise ValueError(f"the lab has no place {place}")
        return self

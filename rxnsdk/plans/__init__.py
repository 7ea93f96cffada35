"""The values that planning makes and every reader shares: Lab, Plan, commands and Run."""

from rxnsdk.plans.equipment import Labware, LiquidClass, Module, Pipette, Place
from rxnsdk.plans.lab import Lab
from rxnsdk.plans.plan import Plan, Question, Reaction, Weighing
from rxnsdk.plans.run import Run
from rxnsdk.plans.steps import Return, Step
from rxnsdk.plans.vessels import Portion, Vessel

__all__ = [
    "Lab",
    "Labware",
    "LiquidClass",
    "Module",
    "Pipette",
    "Place",
    "Plan",
    "Portion",
    "Question",
    "Reaction",
    "Return",
    "Run",
    "Step",
    "Vessel",
    "Weighing",
]

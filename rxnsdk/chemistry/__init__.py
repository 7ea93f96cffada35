"""Substances, their amounts, and what a vessel holds as a procedure goes on."""

from rxnsdk.chemistry.amounts import Amounts
from rxnsdk.chemistry.hazards import HAZARDS
from rxnsdk.chemistry.phases import Limiting, limiting_reactant
from rxnsdk.chemistry.reagent import Reagent
from rxnsdk.chemistry.stages import Stage, follow
from rxnsdk.chemistry.substance import Substance
from rxnsdk.chemistry.table import Substances, substances_from

__all__ = [
    "HAZARDS",
    "Amounts",
    "Limiting",
    "Reagent",
    "Stage",
    "Substance",
    "Substances",
    "follow",
    "limiting_reactant",
    "substances_from",
]

"""Temperatures that a solvent does not allow, and times that are missing."""

from collections.abc import Iterator

import rxnsdk_actions as act
from rxnsdk.checks.subject import Subject
from rxnsdk.plans.amounts import temperature_text
from rxnsdk_actions import Finding

_DEPRESSION_C = 8  # solutes keep a solvent liquid about this far below its melting point


def boiling(subject: Subject) -> Iterator[Finding]:
    """Heating past the boiling point with neither a condenser nor a seal."""
    for index, action, stage in subject.steps():
        degrees, boils = stage.temperature_c, stage.boiling_c
        if not (_sets_temperature(action) and degrees and boils and degrees > boils):
            continue
        if not (stage.refluxing or stage.sealed):
            solvent = next(s.name for s in stage.solvents if s.boiling_c == boils)
            yield subject.finding(
                "above-boiling-point",
                "warning",
                f"The mixture is heated to {temperature_text(degrees)}, and {solvent} boils at "
                f"{temperature_text(boils)}.",
                "It needs a condenser or a pressure vessel, unless the figure is miswritten.",
                index,
                getattr(action, "temperature", None),
            )


def freezing(subject: Subject) -> Iterator[Finding]:
    """Cooling to where every solvent is solid."""
    for index, action, stage in subject.steps():
        points = [solvent.melting_c for solvent in stage.solvents]
        if not _sets_temperature(action) or stage.temperature_c is None or None in points:
            continue
        lowest = min(stage.solvents, key=lambda solvent: solvent.melting_c or 0, default=None)
        # Salts and acids keep water liquid down to an ice and salt bath.
        margin = _DEPRESSION_C * (2.5 if lowest and lowest.name == "water" else 1)
        if lowest and stage.temperature_c < (lowest.melting_c or 0) - margin:
            yield subject.finding(
                "below-freezing-point",
                "warning",
                f"The mixture is cooled to {temperature_text(stage.temperature_c)}, and "
                f"{lowest.name} freezes at {temperature_text(lowest.melting_c or 0)}.",
                "Check the temperature and the solvent; a frozen mixture does not stir.",
                index,
                getattr(action, "temperature", None),
            )


def missing_times(subject: Subject) -> Iterator[Finding]:
    """Holds with neither a time nor an end point."""
    for index, action, _ in subject.steps():
        timed = act.Stir | act.Wait | act.Reflux | act.Microwave
        if isinstance(action, timed) and not (action.duration or action.until):
            yield subject.finding(
                "missing-time",
                "note",
                f"The text gives no time for this {action.type}.",
                f'Override "{index}.duration", or see what the plan takes.',
                index,
            )


def _sets_temperature(action: act.Action) -> bool:
    return isinstance(action, act.Addition | act.Conditioning) and action.temperature is not None

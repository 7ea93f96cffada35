"""Choosing the scale: draft, see how full the vessels get, and draft again."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rxnsdk.errors import InputError
from rxnsdk.planning.drafting import draft
from rxnsdk.planning.drafts import Draft, Pour
from rxnsdk.planning.merging import disagreements
from rxnsdk.planning.outline import Outline, usable_layer_ml
from rxnsdk.planning.work import Terms
from rxnsdk.plans.amounts import figure
from rxnsdk_actions import Finding, LayerSeparation, Quantity

Scale = str | float | Quantity

_ROUNDS = 8
_FULL = 1 + 1e-9
_LEAST_FOR_A_WORKUP = 2.5
"""To get a work-up on the deck, a reaction shrinks to no less than this many dead volumes."""
_FACTORS = (1e-9, 1e9)
_PROBES = 2


@dataclass(frozen=True)
class Job:
    """One reaction, and what it is drafted under."""

    outline: Outline
    terms: Terms
    pinned: bool = False
    """Whether the user set its scale, or the weight of its limiting reactant did."""


def read_scale(scale: Scale | None) -> float | Quantity | None:
    """A factor, or an amount of the limiting reactant."""
    if scale is None:
        return None
    wanted: float | Quantity | None = None
    if isinstance(scale, Quantity):
        wanted = scale
    elif (
        isinstance(scale, str | int | float) and not isinstance(scale, bool) and str(scale).strip()
    ):
        try:
            wanted = float(str(scale).strip().rstrip("x×"))
        except ValueError:
            wanted = Quantity(str(scale), origin="given")
    if isinstance(wanted, Quantity):
        valid = wanted.unit in ("mmol", "g") and wanted.upper is None
        number = wanted.value if valid else None
    else:
        number = wanted
    if number is None or not _FACTORS[0] <= number <= _FACTORS[1]:
        raise InputError(
            f"The scale {scale!r} is not understood. Give the limiting reactant's amount "
            '("0.05 mmol"), its mass ("20 mg") or a factor above zero (0.1).'
        )
    return wanted


def fit(
    jobs: Sequence[Job], wanted: float | Quantity | None, *, workup_scale: float | None
) -> tuple[list[Draft], list[Finding]]:
    """Every reaction's draft at the scale asked for, or else at the largest that fits."""
    remarks: list[Finding] = []
    jobs = [_pinned(job, wanted, remarks) for job in jobs]
    # The fullest wells of a plate stand for all while the scale is searched for.
    probes = sorted(jobs, key=lambda job: -job.outline.reaction_ml * job.terms.scale)[:_PROBES]
    lab = jobs[0].outline.lab
    share = None if lab.deck else 1.0
    factor, drafts = _shrink(probes, _first_guess(probes[0]), share)
    if lab.deck and _may_part_layers(probes[0]):
        factor, share, drafts = _with_workup(probes, factor, drafts, workup_scale)
    given_up = share is None and drafts[0].workup_on_deck
    if given_up:
        reasons = _why_by_hand(probes[0], drafts[0])
        jobs = [
            replace(job, terms=replace(job.terms, by_hand={**reasons, **job.terms.by_hand}))
            for job in jobs
        ]
    if len(jobs) > 1 or given_up or workup_scale:
        factor, drafts = _shrink(jobs, factor, share, workup_scale)
    if factor < 1 and not all(job.pinned for job in jobs):
        message = f"The amounts are {figure(factor)} times the written ones, to fit the vessels."
        remedy = "Ask for a scale of your own if you want another."
        remarks.append(Finding(code="scaled", severity="note", message=message, remedy=remedy))
    return drafts, remarks


def _first_guess(job: Job) -> float:
    """What the reaction's own volume allows, which spares a draft that is sure to overflow."""
    outline = job.outline
    racks = outline.lab.racks("reaction")
    fill = outline.reaction_ml / racks[0].working_ml if racks and outline.stays_in_reactor else 0
    return _rounded_down(1 / fill, outline) if fill > 1 else 1


def _pinned(job: Job, wanted: float | Quantity | None, remarks: list[Finding]) -> Job:
    outline, limiting = job.outline, job.outline.limiting
    factor = wanted if isinstance(wanted, float) else None
    mass = limiting and outline.table.amounts(outline.table.identify(limiting.chemical)).g
    if isinstance(wanted, Quantity):
        written = limiting and (limiting.mmol if wanted.unit == "mmol" else mass and mass.value)
        if written and wanted.value:
            factor = wanted.value / written
        else:
            what = "moles" if wanted.unit == "mmol" else "mass"
            remarks.append(
                Finding(
                    code="missing-amount",
                    severity="error",
                    message=f"The scale {wanted.text} needs the limiting reactant's {what}, "
                    "which the text does not give.",
                    remedy="Give the scale as a factor, or add the amount to the text.",
                    reaction=outline.name,
                )
            )
    for _, item in outline.items():
        weighed_g = job.terms.weighed_g.get(item.key.replace("amount", "weighed"))
        planned_g = item.dose and item.dose.carrier.mass_g
        if weighed_g and planned_g and limiting and item.chemical.name == limiting.chemical.name:
            factor = weighed_g / planned_g
            break
    return job if factor is None else Job(outline, replace(job.terms, scale=factor), pinned=True)


def _at(job: Job, factor: float, workup: float | None, *, on_deck: bool = True) -> Job:
    scale = job.terms.scale if job.pinned else factor
    terms = replace(job.terms, scale=scale, workup_scale=workup or scale, workup_on_deck=on_deck)
    return replace(job, terms=terms)


def _workup_scale(job: Job, factor: float, share: float) -> float:
    """A share of the reaction's scale, unless that leaves layers too thin for a tip."""
    scale = job.terms.scale if job.pinned else factor
    typical_ml = job.outline.typical_workup_ml()
    if not (typical_ml and job.outline.lab.deck):
        return scale
    deep_enough = min(usable_layer_ml(job.outline.lab) / typical_ml, max(scale, 1))
    return max(scale * share, deep_enough)


def _drafts(jobs: Sequence[Job]) -> list[Draft]:
    """Draft every reaction. What one well needs the operator for, all get the operator for."""
    by_hand: dict[int, str] = {}
    while True:
        drafts = [
            draft(job.outline, replace(job.terms, by_hand={**by_hand, **job.terms.by_hand}))
            for job in jobs
        ]
        more = {k: why for k, why in disagreements(drafts).items() if k not in by_hand}
        if not more:
            return drafts
        by_hand |= more


def _attempt(
    jobs: Sequence[Job], factor: float, share: float | None, workup: float | None = None
) -> list[Draft]:
    """A `share` of None leaves the parting of layers to the operator."""
    if share is None:
        return _drafts([_at(job, factor, workup, on_deck=False) for job in jobs])
    return _drafts([_at(job, factor, workup or _workup_scale(job, factor, share)) for job in jobs])


def _shrink(
    jobs: Sequence[Job], factor: float, share: float | None, workup: float | None = None
) -> tuple[float, list[Draft]]:
    drafts = _attempt(jobs, factor, share, workup)
    for _ in range(_ROUNDS):
        fill = max(
            (d.fill for job, d in zip(jobs, drafts, strict=True) if not job.pinned), default=0
        )
        if fill <= _FULL:
            break
        factor = _rounded_down(factor / fill, jobs[0].outline)
        drafts = _attempt(jobs, factor, share, workup)
    return factor, drafts


def _with_workup(
    jobs: Sequence[Job], factor: float, by_hand: list[Draft], workup: float | None
) -> tuple[float, float | None, list[Draft]]:
    """Try to get the work-up on the deck: first with less of its liquids, then of everything."""
    outline = jobs[0].outline
    least_share = min(1, outline.reaction_ml / (outline.typical_workup_ml() or 1)) or 1
    least_ml = _LEAST_FOR_A_WORKUP * outline.lab.racks("reaction")[0].dead_ml
    trial, share, fullest = factor, 1.0, math.inf
    for _ in range(_ROUNDS):
        drafts = _attempt(jobs, trial, share, workup)
        fill = max(each.fill for each in drafts)
        if fill <= _FULL:
            if not _parts_layers(drafts):
                return factor, None, drafts
            if _blocked(drafts) <= _blocked(by_hand):
                return trial, share, drafts
            break
        if share > least_share:
            share = max(least_share, float(figure(share / fill**1.5 / 1.05, 2)))
            continue
        trial = _rounded_down(trial / fill / 1.05, outline)
        stuck = fill > fullest * 0.97 and fill > 1.1  # the layers are as thin as they may be
        if stuck or any(job.pinned for job in jobs) or trial * outline.reaction_ml < least_ml:
            break
        fullest = fill
    return factor, None, by_hand


def _may_part_layers(job: Job) -> bool:
    lab, terms = job.outline.lab, job.terms
    splits = any(
        isinstance(operation.action, LayerSeparation) and job.outline.layers_ahead(operation)
        for operation in job.outline.operations
    )
    return splits and "separate" in lab.commands and not terms.dose_only


def _parts_layers(drafts: list[Draft]) -> bool:
    commands = (command for step in drafts[0].steps for command in step.commands)
    return any(isinstance(command, Pour) and command.kind == "separate" for command in commands)


def _blocked(drafts: list[Draft]) -> int:
    return sum(step.by == "blocked" for each in drafts for step in each.steps)


def _why_by_hand(job: Job, tried: Draft) -> dict[int, str]:
    """The reasons for which a work-up that did fit the deck is the operator's all the same."""
    actions = job.outline.procedure.actions
    return {
        step.action: step.reason
        for step in tried.steps
        if step.action is not None
        and step.by == "operator"
        and isinstance(actions[step.action], LayerSeparation)
    }


def _rounded_down(factor: float, outline: Outline) -> float:
    """A factor that gives a round amount of the limiting reactant."""
    unit = outline.limiting.mmol if outline.limiting else 1
    step = 10.0 ** (math.floor(math.log10(factor * unit)) - 1)
    return float(f"{math.floor(factor * unit / step) * step / unit:.12g}")

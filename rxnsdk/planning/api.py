"""`plan`: how one lab will carry out a procedure."""

from collections.abc import Iterable
from pathlib import Path

from rxnsdk.checks.api import Check, own_findings
from rxnsdk.chemistry import Substances, substances_from
from rxnsdk.errors import InputError
from rxnsdk.planning.merging import merge
from rxnsdk.planning.outline import Outline
from rxnsdk.planning.overrides import Given, Overrides
from rxnsdk.planning.places import lay_out
from rxnsdk.planning.realising import Realiser
from rxnsdk.planning.review import fresh_findings
from rxnsdk.planning.scaling import Job, Scale, fit, read_scale
from rxnsdk.planning.work import Terms
from rxnsdk.plans import Lab, Plan, Reaction
from rxnsdk.plans.plan import Mode
from rxnsdk.plates.api import Variations, vary_procedure
from rxnsdk.targets.discovery import builtin_lab
from rxnsdk_actions import Finding, Procedure

MAX_ACTIONS = 2000


def plan(
    procedure: Procedure,
    *,
    lab: Lab | str | Path = "pylabrobot",
    scale: Scale | None = None,
    vary: Variations | None = None,
    overrides: Given | None = None,
    mode: Mode = "full",
    sample: float | None = None,
    substances: Substances | str | Path | None = None,
    extra_checks: Iterable[Check] = (),
) -> Plan:
    """Plan a procedure for a lab. What is wrong with the chemistry is in `plan.findings`.

    Args:
        procedure: As `extract` or `predict` gives it.
        lab: A built-in lab's name, a TOML file or a `Lab`.
        scale: Of the limiting reactant ("0.05 mmol", "20 mg"), or a factor. The default is the
            written scale, or the largest below it that fits.
        vary: One reaction for each row of a CSV or xlsx file or of a list of dicts; a dict of
            lists gives the full grid.
        overrides: Your values, by the keys of `plan.questions`, as a dict or a TOML file.
        mode: With "dose-only" the robot doses the reaction, then stops.
        sample: End each reaction with a sample, diluted this many times.
        substances: A table of your own substances and stocks.
        extra_checks: Functions that take a procedure and yield findings.
    """
    _refuse_bad_arguments(procedure, mode, sample)
    table, given, wanted = substances_from(substances), Overrides.read(overrides), read_scale(scale)
    given.check_belongs_to(procedure)
    wells, remarks = vary_procedure(procedure, vary, table)
    deck, places = lay_out(given.lab(_lab_from(lab)), [well.name for well in wells])
    given.check_reactions(places)
    jobs = []
    for (name, own_places), well in zip(places.items(), wells, strict=True):
        answered = given.apply(well.procedure, name)
        terms = Terms(
            own_places,
            dose_only=mode == "dose-only",
            among_others=len(wells) > 1,
            dilution=sample,
            by_hand=given.taken_over(name),
            weighed_g=given.weights(name),
        )
        jobs.append(Job(Outline(name, answered, table, deck), terms))
    drafts, scale_remarks = fit(jobs, wanted, workup_scale=given.workup_scale)
    given.check_weighed(weighing for draft in drafts for weighing in draft.weighings)
    realiser = Realiser(deck, table, drafts)
    steps = realiser.steps(merge(drafts, jobs[0].outline))

    extra_checks = tuple(extra_checks)
    remarks += scale_remarks + realiser.stocks.remarks
    for job, draft in zip(jobs, drafts, strict=True):
        own = own_findings(job.outline.procedure, extra_checks)
        remarks += [*draft.remarks, *(_of(draft.name, finding) for finding in own)]
    made = Plan(
        lab=realiser.lab(),
        mode=mode,
        reactions=tuple(
            Reaction(
                id=draft.name,
                procedure=job.outline.procedure,
                scale=draft.scale,
                workup_scale=draft.workup_scale,
            )
            for job, draft in zip(jobs, drafts, strict=True)
        ),
        vessels=tuple(realiser.vessels.values()),
        steps=tuple(steps),
        questions=tuple(question for draft in drafts for question in draft.questions),
        weighings=tuple(weighing for draft in drafts for weighing in draft.weighings),
        substances=table.saved(),
        remarks=tuple(remarks),
    )
    return made.model_copy(update={"findings": tuple(fresh_findings(made))})


def _refuse_bad_arguments(procedure: object, mode: object, sample: object) -> None:
    if not isinstance(procedure, Procedure):
        raise InputError(
            f"plan takes a Procedure, not a {type(procedure).__name__}. "
            "Call rxnsdk.extract(text) first, or pass a prediction's `.procedure`."
        )
    if len(procedure.actions) > MAX_ACTIONS:
        raise InputError(
            f"This procedure has {len(procedure.actions):,} actions, and a plan takes up to "
            f"{MAX_ACTIONS:,}. Plan one procedure at a time."
        )
    if mode not in ("full", "dose-only"):
        raise InputError(f'The mode is "full" or "dose-only", not {mode!r}.')
    if sample is not None and not (isinstance(sample, int | float) and 2 <= sample <= 10_000):
        raise InputError(f"sample is a dilution from 2 to 10,000, such as 50, not {sample!r}.")


def _lab_from(lab: Lab | str | Path) -> Lab:
    if isinstance(lab, Lab):
        return lab
    if not isinstance(lab, str | Path):
        raise InputError(f"lab is a name, a TOML file or a Lab, not a {type(lab).__name__}.")
    is_file = isinstance(lab, Path) or Path(lab).suffix or len(Path(lab).parts) > 1
    return Lab.load(lab) if is_file else builtin_lab(str(lab))


def _of(reaction: str, finding: Finding) -> Finding:
    return finding.model_copy(update={"reaction": reaction})

"""Fills the review page's template."""

import base64
import hashlib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from rxnsdk.plans import Run
from rxnsdk.reporting import figures
from rxnsdk.reporting.deck import loads_of, plate_maps, racks_of
from rxnsdk.reporting.findings import group_findings, name_wells
from rxnsdk.reporting.source_text import segments_of
from rxnsdk.reporting.steps import action_cards, step_cards
from rxnsdk.reporting.structures import scheme_of, structures_of
from rxnsdk.reporting.summary import headline_figures
from rxnsdk.reporting.timeline import contents_by_step, timeline_of
from rxnsdk_actions import Finding, Procedure, Yield


def render_page(
    procedure: Procedure,
    findings: Sequence[Finding],
    *,
    run: Run | None = None,
    prediction: Any = None,
    title: str | None = None,
) -> str:
    """The page for a procedure and, with a run, its plan. On a plate, the first well's text."""
    groups = group_findings(findings)
    procedures = [reaction.procedure for reaction in run.plan.reactions] if run else [procedure]
    script = (files(__package__) / "templates" / "page.js").read_text(encoding="utf-8")
    template = _environment().get_template("page.html")
    return template.render(
        title=title or _title(procedures),
        verdict=_verdict([group.finding for group in groups], planned=run is not None),
        groups=groups,
        on_plate=len(procedures) > 1,
        flagged=_flagged_wells(findings),
        segments=segments_of(procedure, [group.finding for group in groups]),
        cards=step_cards(run) if run else action_cards(procedure),
        structures=structures_of(procedures, getattr(run and run.plan, "substances", None)),
        prediction=prediction,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        run=run,
        **_pictures(run) if run else {},
    )


def _pictures(run: Run) -> dict[str, Any]:
    loads = loads_of(run.plan)
    return {
        "facts": headline_figures(run.plan, run),
        "loads": loads,
        "racks": racks_of(run.plan, loads),
        "plates": plate_maps(run.plan),
        "timeline": timeline_of(run),
        "frames": contents_by_step(run),
    }


def _title(procedures: Sequence[Procedure]) -> str:
    if len(procedures) > 1:
        return f"A screen of {len(procedures)} reactions"
    yields = (a for procedure in procedures for a in procedure.actions if isinstance(a, Yield))
    return next((a.material.name for a in yields if a.material), "Procedure")


def _verdict(findings: Sequence[Finding], *, planned: bool) -> tuple[str, str]:
    counts = Counter(finding.severity for finding in findings)
    if counts["error"]:
        return "error", f"Cannot run: {figures.count(counts['error'], 'error')} to put right"
    done = "The dry run passed" if planned else "Not yet planned or dry-run"
    if counts["warning"]:
        return "warning", f"{done}; {figures.count(counts['warning'], 'warning')} to read first"
    return "passed" if planned else "note", done


def _flagged_wells(findings: Sequence[Finding]) -> set[str | None]:
    return {finding.reaction for finding in findings if finding.severity == "error"}


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(scheme=scheme_of, wells=name_wells, counted=figures.count)
    return environment

"""For your own tests: one line that dry-runs a procedure, and says what went wrong."""

from collections.abc import Collection
from typing import Any

from rxnsdk.extraction.api import extract
from rxnsdk.planning.api import plan
from rxnsdk.planning.review import fresh_findings
from rxnsdk.plans import Plan, Run
from rxnsdk.reporting.display import as_table
from rxnsdk.reporting.findings import findings_as_text
from rxnsdk.simulation.api import simulate
from rxnsdk_actions import InputError, Procedure

__all__ = ["assert_runs"]


def assert_runs(
    subject: Plan | Procedure | str,
    *,
    strict: bool = False,
    allow: Collection[str] = (),
    **plan_options: Any,
) -> Run:
    """Fail unless it passes the checks and the dry run. Returns the run, for more assertions.

    Args:
        subject: A plan, or a procedure or its text, which is planned with `plan_options`.
        strict: Warnings fail too.
        allow: The codes of warnings that do not fail a strict test.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    if isinstance(subject, Plan) and plan_options:
        raise InputError(f"This is planned already, so {', '.join(plan_options)} cannot apply.")
    if not isinstance(subject, Plan):
        subject = plan(extract(subject) if isinstance(subject, str) else subject, **plan_options)
    run = simulate(subject)
    failing = [
        finding
        for finding in fresh_findings(subject)
        if finding.severity == "error"
        or (strict and finding.severity == "warning" and finding.code not in allow)
    ]
    if failing:
        raise AssertionError(
            f"The dry run fails.\n\n{findings_as_text(failing)}\n\n{as_table(run)}"
        )
    return run

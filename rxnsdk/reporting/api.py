"""The review page: the text, the steps and the dry run, to be checked before a robot starts."""

import html
import os
from dataclasses import dataclass, field
from typing import Any

from rxnsdk.errors import InputError
from rxnsdk.files import write_text
from rxnsdk.plans import Plan, Run
from rxnsdk.reporting.page import render_page
from rxnsdk_actions import Procedure


@dataclass(frozen=True)
class Page:
    """One HTML file that needs no other and no network."""

    text: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as UTF-8. The file appears whole or not at all."""
        write_text(os.fspath(path), self.text)

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return (
            '<iframe title="rxnsdk review" sandbox="allow-scripts" style="width:100%;height:720px;'
            f'border:1px solid #ccc;resize:vertical" srcdoc="{html.escape(self.text)}"></iframe>'
        )


def report(subject: Any, *, title: str | None = None, **plan_options: Any) -> Page:
    """Draw the review page of a Procedure, a prediction, a Plan or a Run.

    What is not yet planned is planned first, with the options of `rxnsdk.plan`.

    >>> report(procedure, lab="opentrons-flex").save("review.html")
    """
    if isinstance(subject, Plan | Run):
        if plan_options:
            raise InputError(f"This is planned already, so {', '.join(plan_options)} cannot apply.")
        return draw(subject, title=title)
    from rxnsdk.planning.api import plan

    procedure = getattr(subject, "procedure", subject)
    if not isinstance(procedure, Procedure):
        kind = type(subject).__name__
        raise InputError(f"report takes a Procedure, a prediction, a Plan or a Run, not a {kind}.")
    prediction = None if procedure is subject else subject
    return draw(plan(procedure, **plan_options), title=title, prediction=prediction)


def draw(subject: Any, *, title: str | None = None, prediction: Any = None) -> Page:
    """The page of a value as it stands: a procedure is not planned."""
    if isinstance(subject, Plan | Run):
        from rxnsdk.planning.review import fresh_findings
        from rxnsdk.simulation.api import simulate

        run = subject if isinstance(subject, Run) else simulate(subject)
        procedure = run.plan.reactions[0].procedure if run.plan.reactions else Procedure()
        findings = fresh_findings(run.plan)  # the plan may have been edited
        return Page(render_page(procedure, findings, run=run, prediction=prediction, title=title))
    if isinstance(subject, Procedure):
        return Page(render_page(subject, subject.findings, title=title))
    procedure = getattr(subject, "procedure", None) or Procedure(text=subject.text)
    return Page(render_page(procedure, subject.findings, prediction=subject, title=title))

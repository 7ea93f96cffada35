"""What `print` and a notebook show for a Procedure, a Plan, a Run or a prediction."""

from __future__ import annotations

import io
import shutil
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from rxnsdk.reporting import figures
from rxnsdk.reporting.findings import findings_as_text, printable
from rxnsdk.reporting.values import values_of
from rxnsdk_actions import Action, Procedure

if TYPE_CHECKING:
    from rxnsdk.plans import Plan, Run

_DEFAULT_WIDTH = 110


def as_text(subject: Any) -> str:
    """Its table, then its findings."""
    findings = findings_as_text(subject.findings)
    return "\n\n".join(filter(None, [as_table(subject), findings]))


def as_html(subject: Any) -> str:
    """The review page in a frame, which keeps its styles and script out of the notebook's."""
    from rxnsdk.reporting.api import draw

    return draw(subject)._repr_html_()


def as_table(subject: Any) -> str:
    """Its table alone."""
    if isinstance(subject, Procedure):
        return _actions(subject)
    from rxnsdk.plans import Plan, Run

    if isinstance(subject, Plan):
        return steps_table(subject, None)
    if isinstance(subject, Run):
        return steps_table(subject.plan, subject) + "\n\n" + _vessels(subject)
    body = _actions(subject.procedure) if hasattr(subject, "procedure") else printable(subject.text)
    precedents = [(p.id, f"{p.similarity:.2f}") for p in subject.precedents]
    return f"{body}\n\n{table([f'Precedent in {subject.library}', 'Similarity'], precedents)}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Columns wrapped to the terminal's width. No cell is cut short or read as markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for title in header:
        grid.add_column(Text(printable(title)), overflow="fold")
    for row in rows:
        grid.add_row(*(Text(printable(cell)) for cell in row))
    sheet = io.StringIO()
    width = shutil.get_terminal_size((_DEFAULT_WIDTH, 0)).columns
    Console(file=sheet, width=width, color_system=None, force_jupyter=False).print(grid)
    return "\n".join(line.rstrip() for line in sheet.getvalue().splitlines())


def _actions(procedure: Procedure) -> str:
    rows = [
        (str(index), action.type, _values(action), _shortened(procedure.words(action.span)))
        for index, action in enumerate(procedure.actions)
    ]
    columns = 4 if procedure.text and any(row[3] for row in rows) else 3
    return table(("#", "Action", "Values", "From the text")[:columns], (r[:columns] for r in rows))


def _values(action: Action) -> str:
    lines: list[str] = []
    for value in values_of(action):
        if value.is_name or not lines:
            lines.append(str(value))
        else:
            lines[-1] += f", {value}"
    return "\n".join(lines)


def _shortened(words: str, most: int = 90) -> str:
    return words if len(words) <= most else f"{words[: most // 2]} … {words[-most // 2 :]}"


def steps_table(plan: Plan, run: Run | None) -> str:
    """The steps and who does them, with the clock if there was a dry run."""
    from rxnsdk.reporting.summary import headline_figures

    rows = []
    starts = {moment.step: moment.start_s for moment in run.timeline} if run else {}
    for index, step in enumerate(plan.steps):
        action = "" if step.action is None else str(step.action)
        clock = [figures.duration(starts[index]) if index in starts else ""] if run else []
        why = f" ({step.reason})" if step.reason and step.reason not in step.instruction else ""
        rows.append((str(index), action, *clock, step.by, step.instruction + why))
    header = ("Step", "Action", *(["At"] if run else []), "By", "Instruction")
    facts = "; ".join(f"{name}: {value}" for name, value in headline_figures(plan, run).items())
    return f"{table(header, rows)}\n\n{printable(facts)}"


def _vessels(run: Run) -> str:
    rows = []
    for vessel in run.plan.vessels:
        state = run.vessels[vessel.id]
        if vessel.load or state.volume_ml:
            left = ("" if state.volume_known else "about ") + figures.volume(state.volume_ml)
            place = str(vessel.place or "off the deck")
            rows.append((vessel.label, place, figures.volume(vessel.load_ml), left))
    return table(("Vessel", "Place", "At the start", "At the end"), rows)

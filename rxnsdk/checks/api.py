"""`check`: the findings on a procedure, whatever lab it is for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from rxnsdk.checks import amounts, conditions, order, reagents
from rxnsdk.checks.subject import Subject
from rxnsdk.chemistry import Stage, Substances, follow, substances_from
from rxnsdk.errors import InputError
from rxnsdk_actions import Finding, Procedure

Check = Callable[[Procedure], Iterable[Finding] | None]

_BUILT_IN = (
    amounts.disagreeing,
    amounts.missing,
    amounts.impossible_yields,
    reagents.unknown,
    reagents.hazardous,
    reagents.dangerous_pairs,
    conditions.boiling,
    conditions.freezing,
    conditions.missing_times,
    order.out_of_order,
    order.not_carried_out,
)


def check(
    procedure: Procedure,
    *,
    substances: Substances | str | Path | None = None,
    extra_checks: Iterable[Check] = (),
) -> list[Finding]:
    """The findings of reading a procedure, and those of the chemistry checks.

    Args:
        procedure: As `extract` or `predict` gives it.
        substances: A table of your own substances and stocks.
        extra_checks: Functions that take a procedure and yield findings.
    """
    if not isinstance(procedure, Procedure):
        raise InputError(
            f"check takes a Procedure, not a {type(procedure).__name__}. "
            "Call rxnsdk.extract(text) first."
        )
    table = substances_from(substances)
    built_in = procedure_findings(procedure, table, follow(procedure, table))
    return [*built_in, *own_findings(procedure, extra_checks)]


def procedure_findings(
    procedure: Procedure, table: Substances, stages: Sequence[Stage]
) -> list[Finding]:
    """The procedure's own findings and the built-in checks'."""
    subject = Subject(procedure, table, stages)
    return [*procedure.findings, *(finding for each in _BUILT_IN for finding in each(subject))]


def own_findings(procedure: Procedure, checks: Iterable[Check]) -> Iterator[Finding]:
    """What a user's checks find."""
    for each in checks:
        for finding in each(procedure) or ():
            if not isinstance(finding, Finding):
                raise InputError(f"A check must yield Findings, and {each!r} gave {finding!r}.")
            yield finding

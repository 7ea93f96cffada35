"""`emit`: the last gate between a plan and a robot."""

from collections.abc import Iterable, Iterator
from inspect import Parameter, signature

from rxnsdk.errors import Error, InputError
from rxnsdk.plans import Plan
from rxnsdk.targets.adapter import Adapter, Protocol
from rxnsdk.targets.discovery import default_lab, find_adapter
from rxnsdk_actions import Finding

SHOWN_IN_MESSAGE = 5


class Refused(Error):
    """A plan may not go to a robot. `findings` holds every reason."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = tuple(findings)
        super().__init__(self.findings)

    def __str__(self) -> str:
        lines = [f"- {finding}" for finding in self.findings[:SHOWN_IN_MESSAGE]]
        if more := len(self.findings) - len(lines):
            lines.append(f"- and {more} more, in this error's `findings`")
        return "\n".join(["This plan cannot be run:", *lines])


def emit(
    plan: Plan,
    target: str,
    *,
    accept_predicted: bool = False,
    strict: bool = False,
    **options: object,
) -> Protocol:
    """Write a plan in one robot's language.

    Args:
        plan: It is checked and dry-run afresh, since it may have been edited.
        target: "pylabrobot", "opentrons-ot2", "opentrons-flex", "xdl", "json" or an installed one.
        accept_predicted: You have reviewed the predicted procedure in this plan.
        strict: Every warning is an error.
        options: The target's own, such as `dialect="2.0"` for XDL.

    Raises:
        Refused: The plan has an error or a blocked step, or was made for another kind of lab.
    """
    adapter = find_adapter(target)
    _check_options(adapter, target, options)
    plan = cleared(plan, target, accept_predicted=accept_predicted, strict=strict)
    text = adapter.write(plan, **options)
    return Protocol(target=target, text=text, suffix=adapter.suffix, findings=plan.findings)


def cleared(plan: Plan, target: str, *, accept_predicted: bool, strict: bool) -> Plan:
    """The plan with fresh findings, if none of them stops it from running on this target."""
    from rxnsdk.planning.review import fresh_findings

    if not isinstance(plan, Plan):
        raise InputError(
            f"A Plan is needed, not a {type(plan).__name__}. Call rxnsdk.plan(procedure) first."
        )
    adapter = find_adapter(target)
    if adapter.lab_kind not in (None, plan.lab.kind):
        raise Refused([_wrong_lab(plan, target)])
    findings = list(fresh_findings(plan))
    if not any(finding.severity == "error" for finding in findings):
        findings += _unreported_blocks(plan)
        findings += adapter.check(plan) if adapter.check else ()
    if not accept_predicted:
        findings += _unaccepted_predictions(plan)
    stopping = ("error", "warning") if strict else ("error",)
    if reasons := [finding for finding in findings if finding.severity in stopping]:
        raise Refused(reasons)
    return plan.model_copy(update={"findings": tuple(findings)})


def _check_options(adapter: Adapter, target: str, options: dict[str, object]) -> None:
    if not options:
        return
    parameters = signature(adapter.write).parameters.values()
    if any(parameter.kind is Parameter.VAR_KEYWORD for parameter in parameters):
        return
    known = [parameter.name for parameter in parameters if parameter.kind is Parameter.KEYWORD_ONLY]
    if unknown := [name for name in options if name not in known]:
        raise InputError(
            f"The target {target!r} has no option {unknown[0]!r}. "
            f"It takes {', '.join(known) or 'none'}."
        )


def _wrong_lab(plan: Plan, target: str) -> Finding:
    return Finding(
        code="wrong-lab",
        severity="error",
        message=f"The plan is for a lab of the kind {plan.lab.kind!r}, not for {target!r}.",
        remedy=f"Plan it again for the lab {default_lab(target)!r}, or one that extends it.",
    )


def _unreported_blocks(plan: Plan) -> Iterator[Finding]:
    for index, step in enumerate(plan.steps):
        if step.by == "blocked":
            yield Finding(
                code=step.code or "blocked",
                severity="error",
                message=f"Step {index} is blocked. {step.reason}".strip(),
                remedy=step.remedy or None,
                action=step.action,
            )


def _unaccepted_predictions(plan: Plan) -> Iterator[Finding]:
    for reaction in plan.reactions:
        procedure = reaction.procedure
        origins = (
            value.origin
            for action in procedure.actions
            for values in (action.all_chemicals(), action.all_quantities())
            for value in values
        )
        if "predicted" in origins:
            yield Finding(
                code="predicted",
                severity="error",
                message="This procedure is a prediction: nobody is known to have carried it out.",
                remedy="Review it, then pass accept_predicted=True or --accept-predicted.",
                reaction=reaction.id,
            )
            return

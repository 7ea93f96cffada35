"""The few figures that head a plan's table and its page."""

from rxnsdk.plans import Plan, Run
from rxnsdk.reporting import figures


def headline_figures(plan: Plan, run: Run | None) -> dict[str, str]:
    """Lab, scale, who does how much and, after a dry run, time and tips."""
    operations = [step for step in plan.steps if step.action is not None]
    by_robot = sum(step.by == "robot" for step in operations)
    facts = {"Lab": plan.lab.name}
    if len(plan.reactions) > 1:
        facts["Reactions"] = str(len(plan.reactions))
    if plan.reactions:
        first = plan.reactions[0]
        facts["Scale"] = _factor(first.scale)
        if first.workup_scale != first.scale:
            facts["Work-up scale"] = _factor(first.workup_scale)
    facts["Robot steps"] = f"{by_robot} of {len(operations)}"
    facts["Operator visits"] = str(len(plan.visits()))
    if run:
        facts["Time"] = figures.duration(run.duration)
        facts["Tips"] = str(sum(run.tips.values()))
    return facts


def _factor(scale: float) -> str:
    return "as written" if scale == 1 else f"× {scale:.3g}"

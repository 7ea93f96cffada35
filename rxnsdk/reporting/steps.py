"""The review page's list of steps."""

from dataclasses import dataclass, field

from rxnsdk.plans import Plan, Run, Step
from rxnsdk.reporting import figures
from rxnsdk.reporting.commands import describe_command, vessel_names
from rxnsdk.reporting.findings import name_wells
from rxnsdk.reporting.values import Shown, values_across, values_of
from rxnsdk_actions import NoAction, Procedure


@dataclass(frozen=True)
class Card:
    """One step or, where there is no plan, one action."""

    number: int
    action: int | None
    title: str
    values: list[Shown]
    step: Step | None = None
    stage: str = ""
    """The heading of the stage that begins with it, if one does."""
    wells: str = ""
    clock: str = ""
    commands: list[str] = field(default_factory=list)


def action_cards(procedure: Procedure) -> list[Card]:
    """A card for each action that does something."""
    return [
        Card(index, index, figures.spaced(action.type), values_of(action))
        for index, action in enumerate(procedure.actions)
        if not isinstance(action, NoAction)
    ]


def step_cards(run: Run) -> list[Card]:
    """A card for each step of the plan that was run."""
    plan, names = run.plan, vessel_names(run.plan)
    procedures = {reaction.id: reaction.procedure for reaction in plan.reactions}
    starts = {moment.step: moment.start_s for moment in run.timeline}
    headings = _stage_headings(plan)
    cards = []
    for number, step in enumerate(plan.steps):
        title, values = "Set-up", []
        if step.action is not None:
            actions = [procedures[well].actions[step.action] for well in step.reactions]
            title = figures.spaced(actions[0].type)
            values = values_across(actions) + _assumptions(plan, step)
        on_some = 0 < len(step.reactions) < len(plan.reactions)
        card = Card(
            number=number,
            action=step.action,
            title=title,
            values=values,
            step=step,
            stage=headings.get(number, ""),
            wells=name_wells(step.reactions) if on_some else "",
            clock=figures.duration(starts[number]) if number in starts else "",
            commands=[line for c in step.commands for line in describe_command(c, names)],
        )
        cards.append(card)
    return cards


def _stage_headings(plan: Plan) -> dict[int, str]:
    before, during, after = plan.stages()
    if not during:
        return {}
    stages = ((before, "Before the run"), (during, "The run"), (after, "After the run"))
    return {steps[0]: heading for steps, heading in stages if steps}


def _assumptions(plan: Plan, step: Step) -> list[Shown]:
    assumed = (
        Shown(question.key.partition(".")[2].replace("_", " "), question.assumed, "assumed")
        for question in plan.questions
        if question.assumed
        and (question.action, question.reaction) == (step.action, step.reactions[0])
    )
    return list(dict.fromkeys(assumed))

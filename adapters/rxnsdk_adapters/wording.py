"""Text for the people who read a protocol."""

from rxnsdk.planning.sheets import hand_off_note, preparation_sheet, returns_text
from rxnsdk.plans import Plan


def one_line(text: str) -> str:
    """The text with every line break, control code and invisible character made a space.

    Each of them could end a comment, be refused by an XML parser or reorder what a reviewer sees.
    """
    if not text.isprintable():
        text = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(text.split())


def source_sentence(plan: Plan, index: int) -> str:
    """The sentence of the text that a step came from; empty for set-up."""
    step = plan.steps[index]
    if step.action is None:
        return ""
    procedure = plan.reaction(step.reactions[0]).procedure
    return procedure.sentence_of(procedure.actions[step.action])


def visit_text(plan: Plan, indices: list[int]) -> str:
    """What the operator does in one visit, and what comes back."""
    steps = {index: plan.steps[index] for index in indices}
    lines = [
        f"Step {index}{' (cannot wait)' if step.urgent else ''}: {step.instruction}"
        for index, step in steps.items()
    ]
    lines += returns_text(plan, steps.values())
    return "\n".join(one_line(line) for entry in lines for line in entry.split("\n"))


def heading(plan: Plan, notes: list[str]) -> list[str]:
    """The lines at the head of a protocol: warnings first, then the operator's sheets."""
    warnings = dict.fromkeys(
        f"- {finding.message} {finding.remedy or ''}"
        for finding in plan.findings
        if finding.severity == "warning"
    )
    parts = [
        # Python reads an encoding from a script's first two lines, so they hold no user's text.
        ["Written by rxnsdk. Read it against the procedure before you run it."],
        ["WARNINGS", *warnings] if warnings else [],
        [f"Lab: {plan.lab.name}. {plan.lab.description}", *notes],
        preparation_sheet(plan).splitlines(),
        hand_off_note(plan).splitlines(),
    ]
    return [one_line(line) for part in parts if part for line in (*part, "")][:-1]


def start_text(plan: Plan) -> str:
    """The question before the first move. It announces each pause that cannot wait."""
    urgent = [index for visit in plan.visits() for index in visit if plan.steps[index].urgent]
    lines = ["Check that the preparation sheet is done and the deck is loaded as it says."]
    lines += [f"Be at the robot for step {i}: {plan.steps[i].instruction}" for i in urgent]
    return "\n".join(map(one_line, lines))

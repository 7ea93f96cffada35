"""The one prompt of training and inference: a task description, examples, then the input."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from rxnsdk.prediction.reactions import Reaction, fragments, parse_reaction
from rxnsdk.prediction.records import Precedent, Record

Task = Literal["procedure", "caption"]
Messages = list[dict[str, str]]

PROMPT_VERSION = 1
"""Raise it with any change to the wording or layout: an adapter knows only the one it learned."""

_ROLE = "You are an expert chemist. Given a reaction as SMILES and its compounds, "
DESCRIPTIONS: dict[Task, str] = {
    "caption": _ROLE
    + "describe the experiment in one paragraph, as a patent would: the compounds and their "
    "amounts, the temperature and time, the work-up and the result. Write nothing else.",
    "procedure": _ROLE
    + "write its procedure on one line, as actions such as ADD, STIR, EXTRACT, WASH and YIELD "
    "joined by semicolons, with amounts, temperature and time. Write nothing else.",
}


def build_prompt(
    task: Task, reaction: Reaction, names: Mapping[str, str], examples: Sequence[Precedent]
) -> Messages:
    """Write the chat. Of the examples, given best first, the best stands next to the input."""
    turns = [("system", DESCRIPTIONS[task])]
    for example in reversed(examples):
        turns.append(("user", _question(parse_reaction(example.reaction), example.names)))
        turns.append(("assistant", answer_of(example, task)))
    turns.append(("user", _question(reaction, names)))
    return [{"role": role, "content": content} for role, content in turns]


def answer_of(row: Record | Precedent, task: Task) -> str:
    """What a model should write for a known reaction."""
    return _plain(row.text if task == "caption" else row.notation)


def compounds_of(side: Iterable[str], names: Mapping[str, str]) -> dict[str, str]:
    """Name the compounds of one side, joining a salt's ions; SMILES stands in for a lost name."""
    present = set(fragments(side))
    found: dict[str, str] = {}
    unnamed = set(present)
    for smiles in sorted(names, key=lambda smiles: (-smiles.count("."), smiles)):
        parts = set(smiles.split("."))
        if parts <= present and parts & unnamed:
            found[smiles] = names[smiles]
            unnamed -= parts
    return dict(sorted((found | {smiles: smiles for smiles in unnamed}).items()))


def named_reactants(reaction: Reaction, names: Mapping[str, str]) -> dict[str, str]:
    """The reactants that have a name, and so can be looked for in prose."""
    compounds = compounds_of(reaction.reactants, names)
    return {smiles: name for smiles, name in compounds.items() if smiles in names}


def _question(reaction: Reaction, names: Mapping[str, str]) -> str:
    sides = {
        "Reactants": reaction.reactants,
        "Agents": reaction.agents,
        "Products": reaction.products,
    }
    lines = [
        f"{title}: {'; '.join(map(_plain, compounds_of(side, names).values()))}"
        for title, side in sides.items()
        if side
    ]
    return "\n".join([f"Reaction: {reaction.smiles}", *lines])


def _plain(text: str) -> str:
    """One line, in which nothing reads as a chat template's control token."""
    return " ".join(text.split()).replace("<|", "< |")

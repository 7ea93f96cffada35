"""A library's rows: as read from a file, as stored, and as found for a query."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from rxnsdk_actions import NoAction, Procedure, Value
from rxnsdk_actions.procedure import AnyAction

Role = Literal["reactant", "reagent", "solvent", "catalyst", "workup", "product"]


class Compound(Value):
    """One substance of a reaction; a salt's ions are one compound."""

    name: str | None = None
    smiles: str
    role: Role = "reactant"


class Row(Value):
    """A reaction with its written procedure."""

    id: str
    reaction: str
    text: str
    patent: str | None = None
    compounds: tuple[Compound, ...] = ()
    notation: str = Field(default="", description="Its actions, on one line.")

    @property
    def names(self) -> dict[str, str]:
        """The name of each compound by its SMILES, without those of the work-up."""
        return {c.smiles: c.name for c in self.compounds if c.name and c.role != "workup"}


class Precedent(Row):
    """A known reaction that is like the query."""

    similarity: float = Field(description="The cosine of the two fingerprints.")


class Record(Row):
    """A row with its actions, whose chemicals carry their SMILES where it could be told."""

    actions: tuple[AnyAction, ...] = ()

    @property
    def procedure(self) -> Procedure:
        return Procedure(text=self.text, actions=self.actions)

    def as_precedent(self, similarity: float) -> Precedent:
        return Precedent(**{f: getattr(self, f) for f in Row.model_fields}, similarity=similarity)


@dataclass(frozen=True)
class Skipped:
    """A row that was left out of a library."""

    where: str
    reason: str

    def __str__(self) -> str:
        return f"{self.where}: {self.reason}"


def one_line(procedure: Procedure) -> str:
    """All the steps of a procedure as one line of notation, as the field scores them."""
    lines = Procedure(actions=procedure.actions).to_notation().splitlines()
    steps = [line.removesuffix(".") for line in lines if line != f"{NoAction.notation}."]
    return "; ".join(steps or [str(NoAction.notation)]) + "."

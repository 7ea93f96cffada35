"""What a tuning run achieved on its held-out rows."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from pydantic import BaseModel

from rxnsdk.evaluation.tables import aligned
from rxnsdk.prediction.tuning.workspace import Attempt, Row, Stage

_TITLES = {"base": "Untuned", "stage1": "After stage 1", "stage2": "After stage 2"}


class Measure(BaseModel):
    """One model on the held-out rows of one task, or of all."""

    stage: Stage
    task: str
    rows: int
    loss: float
    """Mean negative log-likelihood of a token of the reference answer."""
    structure: float
    """Share of sampled answers that end by themselves and pass the discriminator."""


class Report(BaseModel):
    """Saved as report.json when a run ends."""

    schema_version: int = 1
    adapter: str
    training_rows: int
    pairs: int
    left_out: dict[str, int]
    reference_structure: float
    measures: list[Measure]

    def __str__(self) -> str:
        table = [
            [f"{_TITLES[m.stage]}, {m.task}", str(m.rows), f"{m.loss:.3f}", f"{m.structure:.1%}"]
            for m in sorted(self.measures, key=lambda measure: measure.task)
        ]
        return (
            aligned([["Held out", "Rows", "Loss", "Structure success"], *table])
            + f"\nThe reference answers pass the discriminator in {self.reference_structure:.1%}.\n"
            f"Stage 1 trained on {self.training_rows} rows, and stage 2 on {self.pairs} pairs.\n"
            f"Adapter: {self.adapter}\n"
        )


def succeeds(row: Row, attempt: Attempt) -> bool:
    """An answer that was cut off has no structure, whatever it held until then."""
    return attempt.finished and row.is_well_formed(attempt.text)


def measure(stage: Stage, rows: Sequence[Row], attempts: Mapping[int, Attempt]) -> list[Measure]:
    """Score a stage's attempts by task and, if there are two, together."""
    answered = [(row, attempts[number]) for number, row in enumerate(rows)]
    groups: dict[str, list[tuple[Row, Attempt]]] = {
        task: [pair for pair in answered if pair[0].task == task]
        for task in sorted({row.task for row in rows})
    }
    if len(groups) > 1:
        groups["both"] = answered
    return [
        Measure(
            stage=stage,
            task=task,
            rows=len(group),
            loss=sum(each.loss for _, each in group) / sum(each.tokens for _, each in group),
            structure=fmean(succeeds(*pair) for pair in group),
        )
        for task, group in groups.items()
    ]

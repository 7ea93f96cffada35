"""An evaluation as plain text: the measures, the action types and the errors."""

from collections.abc import Iterable, Mapping, Sequence

from rxnsdk.evaluation.scores import Evaluation, Mistake, Scores


def measures_table(columns: Mapping[str, Scores]) -> str:
    """One row for each measure and one column for each set of scores."""
    rows = [
        [field.title or name, *(_cell(getattr(scores, name)) for scores in columns.values())]
        for name, field in Scores.model_fields.items()
    ]
    return aligned([["Measure", *columns], *rows])


def types_table(evaluation: Evaluation) -> str:
    """One row for each action type."""
    rows = [
        [name, *map(_cell, scores.model_dump().values())]
        for name, scores in evaluation.by_type.items()
    ]
    return aligned([["Type", "Expected", "Predicted", "Precision", "Recall", "F1", "Exact"], *rows])


def error_listing(mistakes: Iterable[Mistake]) -> str:
    """Each wrong sentence with both lines, and the steps in which they differ."""
    return "\n".join(map(_entry, mistakes))


def _entry(mistake: Mistake) -> str:
    lines = [
        f"{mistake.id}, sentence {mistake.sentence}: {' '.join(mistake.text.split())}",
        f"  expected   {mistake.expected}",
        f"  predicted  {mistake.predicted or '(nothing)'}",
        *(f"  - {step}" for step in mistake.missing),
        *(f"  + {step}" for step in mistake.extra),
    ]
    return "\n".join(lines) + "\n"


def _cell(value: float | None) -> str:
    if value is None:
        return "-"
    return str(value) if isinstance(value, int) else f"{value:.3f}"


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Names to the left and figures to the right, whatever the terminal's width."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) + "\n"
        for name, *cells in rows
    )

"""The result of scoring an extractor, and how it is computed from pairs of lines."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from pydantic import BaseModel, ConfigDict, Field

from rxnsdk.evaluation import metrics
from rxnsdk.evaluation.equivalences import Equivalence
from rxnsdk.evaluation.graphs import graph_kernel_installed, graph_similarity
from rxnsdk.evaluation.lines import split_steps, step_type


class _Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Scores(_Value):
    """Measures from 0 to 1. All but BLEU are means over the lines."""

    count: int = Field(title="Lines")
    exact: float = Field(title="Exact match")
    levenshtein: float = Field(title="Levenshtein similarity")
    bleu: float = Field(title="Modified BLEU")
    precision: float = Field(title="Operation precision")
    recall: float = Field(title="Operation recall")
    f1: float = Field(title="Operation F1")
    sm_o: float = Field(title="SM-O")
    sm_a: float = Field(title="SM-A")
    graph: float | None = Field(title="Graph Matching Similarity")


class TypeScores(_Value):
    """How one action type was read, counting steps within each sentence."""

    expected: int
    predicted: int
    precision: float
    recall: float
    f1: float
    exact: float = Field(description="Share of the expected steps found word for word.")


class Mistake(_Value):
    """A sentence whose line differs from its label."""

    id: str
    sentence: int = Field(description="Its place in the paragraph, from 0.")
    text: str
    expected: str
    predicted: str
    missing: tuple[str, ...] = Field(description="Expected steps that were not predicted.")
    extra: tuple[str, ...] = Field(description="Predicted steps that were not expected.")

    def concerns(self, action_type: str) -> bool:
        """Say whether a step of this type, such as ``WASH``, is missing or extra."""
        return action_type.upper() in map(step_type, self.missing + self.extra)


class Evaluation(_Value):
    """An extractor's scores on labelled paragraphs."""

    schema_version: int = 1
    sentences: Scores
    paragraphs: Scores
    by_type: dict[str, TypeScores]
    errors: tuple[Mistake, ...]
    notes: tuple[str, ...] = Field(description="What was left out or failed.")


def score_lines(
    expected: Sequence[str], predicted: Sequence[str], equivalences: Sequence[Equivalence] | None
) -> Scores:
    """Score pairs of lines. With no table of equivalences, the graph measure is left out."""
    lines = list(zip(expected, predicted, strict=True))
    steps = [(split_steps(wanted), split_steps(found)) for wanted, found in lines]
    operations = [metrics.operation_scores(*pair) for pair in steps]
    precision, recall, f1 = map(fmean, zip(*operations, strict=True))
    sm_o, sm_a = map(fmean, zip(*(metrics.sequence_match(*pair) for pair in steps), strict=True))
    graph = None
    if equivalences is not None and graph_kernel_installed():
        graph = fmean(graph_similarity(*pair, equivalences) for pair in steps)
    return Scores(
        count=len(lines),
        exact=fmean(wanted == found for wanted, found in lines),
        levenshtein=fmean(metrics.levenshtein_similarity(*pair) for pair in lines),
        bleu=metrics.modified_bleu(expected, predicted),
        precision=precision,
        recall=recall,
        f1=f1,
        sm_o=sm_o,
        sm_a=sm_a,
        graph=graph,
    )


def score_types(expected: Sequence[str], predicted: Sequence[str]) -> dict[str, TypeScores]:
    """Score each action type, the commonest first."""
    wanted: Counter[str] = Counter()
    found: Counter[str] = Counter()
    matched: Counter[str] = Counter()
    exact: Counter[str] = Counter()
    for expected_line, predicted_line in zip(expected, predicted, strict=True):
        label, guess = split_steps(expected_line), split_steps(predicted_line)
        label_types, guess_types = Counter(map(step_type, label)), Counter(map(step_type, guess))
        wanted += label_types
        found += guess_types
        matched += label_types & guess_types
        exact.update(map(step_type, (Counter(label) & Counter(guess)).elements()))
    table = {}
    for name in sorted(wanted | found, key=lambda name: (-wanted[name], name)):
        precision, recall, f1 = metrics.precision_recall_f1(
            matched[name], wanted[name], found[name]
        )
        table[name] = TypeScores(
            expected=wanted[name],
            predicted=found[name],
            precision=precision,
            recall=recall,
            f1=f1,
            exact=exact[name] / wanted[name] if wanted[name] else 0.0,
        )
    return table

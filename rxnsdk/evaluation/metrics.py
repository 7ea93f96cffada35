"""How alike two lines of notation are. Every measure runs from 0 to 1."""

import math
from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from rxnsdk.evaluation.lines import step_arguments, step_type

_BLEU_ORDER = 4


def levenshtein_similarity(expected: str, predicted: str) -> float:
    """One minus the edit distance in characters over the longer length."""
    return float(Levenshtein.normalized_similarity(expected, predicted))


def modified_bleu(expected: Sequence[str], predicted: Sequence[str]) -> float:
    """Corpus BLEU-4 on whitespace tokens; short lines are padded, or they could never match."""
    matched, offered = [0] * _BLEU_ORDER, [0] * _BLEU_ORDER
    expected_length = 0
    for expected_line, predicted_line in zip(expected, predicted, strict=True):
        reference, candidate = _padded_tokens(expected_line), _padded_tokens(predicted_line)
        expected_length += len(reference)
        for order in range(_BLEU_ORDER):
            grams = _grams(candidate, order + 1)
            matched[order] += (grams & _grams(reference, order + 1)).total()
            offered[order] += grams.total()
    if not all(matched):
        return 0.0
    brevity = min(1.0, math.exp(1 - expected_length / offered[0]))
    return brevity * float((math.prod(matched) / math.prod(offered)) ** (1 / _BLEU_ORDER))


def _padded_tokens(line: str) -> list[str]:
    tokens = line.split()
    return tokens + [""] * (_BLEU_ORDER - len(tokens))


def _grams(tokens: Sequence[str], size: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(tokens[at : at + size]) for at in range(len(tokens) - size + 1))


def precision_recall_f1(matched: int, expected: int, predicted: int) -> tuple[float, float, float]:
    """Return the three from counts; with nothing matched, all are 0."""
    if not matched:
        return 0.0, 0.0, 0.0
    return matched / predicted, matched / expected, 2 * matched / (expected + predicted)


def operation_scores(
    expected: Sequence[str], predicted: Sequence[str]
) -> tuple[float, float, float]:
    """Precision, recall and F1 on the two sets of action types."""
    wanted, found = set(map(step_type, expected)), set(map(step_type, predicted))
    return precision_recall_f1(len(wanted & found), len(wanted), len(found))


def sequence_match(expected: Sequence[str], predicted: Sequence[str]) -> tuple[float, float]:
    """Return SM-O and SM-A.

    Of several longest common subsequences, the one whose arguments agree best counts.
    """
    best = [(0, 0.0)] * (len(predicted) + 1)
    for wanted in expected:
        above, best = best, [(0, 0.0)]
        for column, found in enumerate(predicted):
            choices = [above[column + 1], best[column]]
            if step_type(wanted) == step_type(found):
                length, weight = above[column]
                likeness = levenshtein_similarity(step_arguments(wanted), step_arguments(found))
                choices.append((length + 1, weight + likeness))
            best.append(max(choices))
    length, weight = best[-1]
    total = len(expected) + len(predicted)
    return (2 * length / total, 2 * weight / total) if total else (1.0, 1.0)

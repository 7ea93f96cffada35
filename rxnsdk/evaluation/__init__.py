"""Measuring how well procedures are read."""

from rxnsdk.evaluation.equivalences import Equivalence
from rxnsdk.evaluation.extraction import evaluate
from rxnsdk.evaluation.scores import Evaluation

__all__ = ["Equivalence", "Evaluation", "evaluate"]

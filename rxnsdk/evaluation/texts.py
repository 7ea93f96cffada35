"""The measures by which predicted texts are compared in the field, from 0 to 100."""

import re
import warnings
from collections.abc import Sequence
from statistics import fmean

from rxnsdk.evaluation.metrics import levenshtein_similarity
from rxnsdk.extras import require

_TOKEN = re.compile(r"\w+|[^\w\s]")


class _NoSynonyms:
    """Stands in for WordNet, so that METEOR needs no download and is the same everywhere."""

    def synsets(self, word: str) -> list[object]:
        return []


def text_scores(
    references: Sequence[str], predictions: Sequence[str], *, notation: bool
) -> dict[str, float]:
    """BLEU, ROUGE, METEOR and the LEV shares.

    Prose is split into lower-case words and marks. The notation is split at white space.
    """
    bleu = require("nltk.translate.bleu_score", extra="evaluate").corpus_bleu
    meteor = require("nltk.translate.meteor_score", extra="evaluate").single_meteor_score
    scorer = require("rouge_score.rouge_scorer", extra="evaluate").RougeScorer(
        ["rouge1", "rouge2", "rougeL"]
    )
    wanted, given = (
        [text.split() if notation else _TOKEN.findall(text.lower()) for text in texts]
        for texts in (references, predictions)
    )
    pairs = list(zip(references, predictions, strict=True))
    with warnings.catch_warnings(action="ignore"):  # NLTK remarks on every score of zero
        two, four = bleu([[tokens] for tokens in wanted], given, [(0.5,) * 2, (0.25,) * 4]) or (
            0,
            0,
        )
    rouge = [scorer.score(*pair) for pair in pairs]
    likeness = [levenshtein_similarity(*pair) for pair in pairs]
    scores = {
        "BLEU-2": two,
        "BLEU-4": four,
        **{f"ROUGE-{n}": fmean(each[f"rouge{n}"].fmeasure for each in rouge) for n in "12L"},
        "METEOR": fmean(
            meteor(*pair, wordnet=_NoSynonyms()) for pair in zip(wanted, given, strict=True)
        ),
        **{f"{n}%LEV": fmean(each >= n / 100 for each in likeness) for n in (100, 90, 75, 50)},
    }
    return {name: 100 * score for name, score in scores.items()}

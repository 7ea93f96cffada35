"""Scoring an extractor against labelled paragraphs."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from rxnsdk.errors import InputError
from rxnsdk.evaluation import graphs
from rxnsdk.evaluation.equivalences import BUILT_IN, Equivalence
from rxnsdk.evaluation.labels import LabelledParagraph, read_labels
from rxnsdk.evaluation.lines import paragraph_line, sentence_line, split_steps
from rxnsdk.evaluation.readings import FAILED, Engine, read_predictions, read_with
from rxnsdk.evaluation.scores import Evaluation, Mistake, score_lines, score_types
from rxnsdk.progress import track


def evaluate(
    labels: str | Path,
    *,
    engine: Engine | None = None,
    predictions: str | Path | None = None,
    alone: bool = False,
    limit: int | None = None,
    graph: bool = True,
    equivalences: Iterable[Equivalence] = (),
    threads: int = 1,
) -> Evaluation:
    """Score an engine, or a file of predictions, against a file of labelled paragraphs.

    Args:
        labels: JSON Lines with ``id``, ``text`` and ``sentences`` (``span``, ``actions``).
        engine: Turns text into a Procedure or notation, or None where it fails. The default
            is the offline engine.
        predictions: A file to score in place of an engine.
        alone: Show the engine one sentence at a time, as published scores do.
        limit: Score only the first so many sentences.
        graph: Compute Graph Matching Similarity, the slowest measure.
        equivalences: Added to the built-in ones for that measure.
        threads: Paragraphs read at once, for an engine that waits on a server.
    """
    if predictions is not None and (engine is not None or alone):
        raise InputError("Score a file of predictions or run an engine, not both.")
    if (limit is not None and limit < 1) or threads < 1:
        raise InputError("The limit and the number of threads must be 1 or more.")
    every_paragraph = read_labels(labels)
    paragraphs = list(_first_sentences(every_paragraph, limit))
    if predictions is not None:
        in_file = zip(paragraphs, read_predictions(predictions, every_paragraph), strict=False)
        lines = [found[: len(paragraph.sentences)] for paragraph, found in in_file]
    else:
        if engine is None:
            from rxnsdk.extraction.api import extract

            engine = extract
        lines = _read_all(partial(read_with, engine, alone=alone), paragraphs, threads)
    return _score(paragraphs, lines, [*BUILT_IN, *equivalences] if graph else None)


def _read_all(
    read: Callable[[LabelledParagraph], list[str]],
    paragraphs: Sequence[LabelledParagraph],
    threads: int,
) -> list[list[str]]:
    with ThreadPoolExecutor(threads) as pool:
        readings = (pool.map if threads > 1 else map)(read, paragraphs)
        return list(track(readings, "Reading", total=len(paragraphs)))


def _first_sentences(
    paragraphs: Sequence[LabelledParagraph], limit: int | None
) -> Iterator[LabelledParagraph]:
    for paragraph in paragraphs:
        if limit is not None:
            if limit < len(paragraph.sentences):
                if kept := paragraph.sentences[:limit]:
                    text = paragraph.text[: kept[-1].span[1]]
                    yield paragraph.model_copy(update={"sentences": kept, "text": text})
                return
            limit -= len(paragraph.sentences)
        yield paragraph


def _score(
    paragraphs: Sequence[LabelledParagraph],
    predicted: Sequence[Sequence[str]],
    equivalences: Sequence[Equivalence] | None,
) -> Evaluation:
    expected = [[sentence_line(s.actions) for s in paragraph.sentences] for paragraph in paragraphs]
    expected_lines = [line for lines in expected for line in lines]
    predicted_lines = [line for lines in predicted for line in lines]
    notes = []
    if failures := predicted_lines.count(FAILED):
        notes.append(f"Sentences with no prediction, each scored as wrong: {failures}.")
    if equivalences is not None and not graphs.graph_kernel_installed():
        notes.append(graphs.UNAVAILABLE)
    return Evaluation(
        sentences=score_lines(expected_lines, predicted_lines, equivalences),
        paragraphs=score_lines(
            [paragraph_line(lines) for lines in expected],
            [paragraph_line(lines) for lines in predicted],
            equivalences,
        ),
        by_type=score_types(expected_lines, predicted_lines),
        errors=tuple(
            mistake
            for each in zip(paragraphs, expected, predicted, strict=True)
            for mistake in _mistakes(*each)
        ),
        notes=tuple(notes),
    )


def _mistakes(
    paragraph: LabelledParagraph, expected: Sequence[str], predicted: Sequence[str]
) -> Iterator[Mistake]:
    sentences = zip(paragraph.sentence_texts(), expected, predicted, strict=True)
    for index, (text, label, guess) in enumerate(sentences):
        if label != guess:
            wanted, found = Counter(split_steps(label)), Counter(split_steps(guess))
            yield Mistake(
                id=paragraph.id,
                sentence=index,
                text=text,
                expected=label,
                predicted=guess,
                missing=tuple((wanted - found).elements()),
                extra=tuple((found - wanted).elements()),
            )

"""A passage of the user's text, indexed for grounding. Offsets are those of the clean text."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache

from rxnsdk.extraction.generative.grounding.figures import AMOUNT_UNITS, Figure, find_figures
from rxnsdk.extraction.generative.grounding.names import NameIndex
from rxnsdk.extraction.generative.grounding.verbs import Lexicon, Verb
from rxnsdk.extraction.generative.passages import Passage
from rxnsdk.extraction.offline.normalise import normalise
from rxnsdk_actions.values import Span

_ANALYSIS = re.compile(
    r"NMR|\b(?:HR|LR|LC[-/]?|GC[-/]?|ESI?[-/]?)?MS\b|m/[ze]|\bIR\b|\bR[fFtT] ?[=:(]"
    r"|\bt ?R\b|δ|\[α\]"
    r"|(?i:\b[mb]\.? ?pt?\b|(?:melting|boiling) (?:point|at|range)|\bmelt(?:s|ed) at|\banal\b"
    r"|\bcalc(?:d|'d|ulated)?\b|retention time|\bfound:|\bmass spec|\banalysis (?:for|calc))"
)
# Each is replaced by one character, so that offsets stay as they are.
_LOOK_ALIKES = str.maketrans("º˚µ\n", "°°μ ")


@lru_cache(maxsize=4096)
def tidy(words: str) -> str:
    """A model's words, cleaned as the text is."""
    return " ".join(normalise(words).text.translate(_LOOK_ALIKES).split())


class Source:
    """The passage and its context. Sentences are numbered from the first of the context."""

    def __init__(self, passage: Passage, lexicon: Lexicon) -> None:
        self._passage = passage
        spans = [*passage.context, *passage.sentences]
        self._offset = spans[0][0]
        self._written = passage.clean.text[self._offset : spans[-1][1]]
        self.text = self._written.translate(_LOOK_ALIKES)
        self.sentences = [(start - self._offset, end - self._offset) for start, end in spans]
        self.own_sentences = range(len(passage.context), len(spans))
        self.names = NameIndex(self.text)
        self.figures = [f for span in self.sentences for f in find_figures(self.text, *span)]
        self.verbs = [lexicon.find(self.text, *span) for span in self.sentences]
        self._starts = [start for start, _ in self.sentences]

    def sentence_at(self, position: int) -> int:
        return max(0, bisect_right(self._starts, position) - 1)

    def sentence_text(self, sentence: int) -> str:
        return self.text[slice(*self.sentences[sentence])]

    def words(self, span: Span) -> str:
        """The words of a span as written, on one line."""
        return " ".join(self._written[slice(*span)].split())

    def given_span(self, span: Span) -> Span:
        """Where a span lies in the text as the user gave it."""
        return self._passage.clean.source_span(span[0] + self._offset, span[1] + self._offset)

    def given_sentence(self, sentence: int) -> int:
        return self._passage.first_sentence + sentence - self.own_sentences.start

    def steps(self, sentence: int) -> list[Verb]:
        return [verb for verb in self.verbs[sentence] if verb.is_step]

    def figures_in(self, start: int, end: int) -> Sequence[Figure]:
        return [figure for figure in self.figures if start <= figure.start and figure.end <= end]

    def is_heading(self, position: int) -> bool:
        """Whether a place lies in a sentence that does nothing and measures nothing out."""
        sentence = self.sentence_at(position)
        amounts = (
            f.measure.unit in AMOUNT_UNITS for f in self.figures_in(*self.sentences[sentence])
        )
        return not (self.steps(sentence) or any(amounts) or self.is_analysis(position))

    def is_ramp(self, figure: Figure) -> bool:
        """Whether it ends a change, as in "warmed from 0 °C to 20 °C", rather than a range."""
        return bool(re.search(r"\bfrom [^,;]{0,25}$", self.text[: figure.start][-40:]))

    def is_analysis(self, position: int) -> bool:
        """Whether a place lies in a spectrum, a melting point or other data on the product."""
        sentence = self.sentence_at(position)
        steps = [verb.end for verb in self.steps(sentence) if verb.end <= position]
        start = max(steps, default=self.sentences[sentence][0])
        return bool(_ANALYSIS.search(self.text, start, position))


def hull(spans: Sequence[Span]) -> Span:
    return min(start for start, _ in spans), max(end for _, end in spans)


def overlaps(span: Span, others: Sequence[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)

"""Split a text at sentence boundaries into passages that one reply can cover."""

from collections.abc import Iterator
from dataclasses import dataclass

from rxnsdk.extraction.offline.normalise import Normalised, normalise
from rxnsdk.extraction.offline.sentences import split_sentences
from rxnsdk_actions.values import Span

CONTEXT_LENGTH = 400


@dataclass(frozen=True)
class Passage:
    """Whole sentences, and those just before them. Spans are in the clean text."""

    clean: Normalised
    sentences: tuple[Span, ...]
    context: tuple[Span, ...]
    first_sentence: int

    @property
    def text(self) -> str:
        return self._words(self.sentences)

    @property
    def before(self) -> str:
        return self._words(self.context)

    @property
    def given_spans(self) -> list[Span]:
        """Its sentences in the text as the user gave it."""
        return [self.clean.source_span(*span) for span in self.sentences]

    def halves(self) -> tuple["Passage", "Passage"]:
        """The passage cut at its middle sentence."""
        middle = len(self.sentences) // 2
        first, second = self.sentences[:middle], self.sentences[middle:]
        near = tuple(span for span in first if second[0][0] - span[0] <= CONTEXT_LENGTH)
        return (
            Passage(self.clean, first, self.context, self.first_sentence),
            Passage(self.clean, second, near, self.first_sentence + middle),
        )

    def _words(self, spans: tuple[Span, ...]) -> str:
        """Line breaks inside a sentence go; one is kept after a heading or a list item."""
        lines = (" ".join(self.clean.text[start:end].split()) for start, end in spans)
        return "".join(line + (" " if line.endswith(".") else "\n") for line in lines).rstrip()


def split_passages(text: str, length: int) -> Iterator[Passage]:
    """Passages of up to `length` characters. A longer sentence is a passage by itself."""
    clean = normalise(text)
    spans = split_sentences(clean.text)
    first = 0
    while first < len(spans):
        start, last, context = spans[first][0], first + 1, first
        while last < len(spans) and spans[last][1] - start <= length:
            last += 1
        while context > 0 and start - spans[context - 1][0] <= CONTEXT_LENGTH:
            context -= 1
        yield Passage(clean, tuple(spans[first:last]), tuple(spans[context:first]), first)
        first = last

"""The chemicals and figures that a text mentions, for tools that mask or check them."""

from collections.abc import Iterator
from typing import NamedTuple

from rxnsdk.extraction.offline.naming import find_things
from rxnsdk.extraction.offline.normalise import normalise
from rxnsdk.extraction.offline.sentences import split_sentences
from rxnsdk.extraction.offline.tagging import tag
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.tokens import Token, scan
from rxnsdk.extraction.offline.verbs import lexicon_for

SLOT_OF_ROLE = {
    "duration": "Duration", "temperature": "Temperature", "pressure": "Pressure", "ph": "pH",
    "amount": "Quantity", "strength": "Quantity", "setting": "Quantity", "count": "Number",
}  # fmt: skip


class Mention(NamedTuple):
    """`kind` is the name of a cue's slot. A chemical's span takes in its amounts."""

    kind: str
    start: int
    end: int


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The span of each sentence in the text as given."""
    clean = normalise(text)
    return [clean.source_span(*span) for span in split_sentences(clean.text)]


def tag_mentions(text: str) -> list[Mention]:
    """The mentions in order, none overlapping, with spans in the text as given."""
    clean, lexicon = normalise(text), lexicon_for((), None)
    flat = clean.text.replace("\n", " ")
    return [
        Mention(kind, *clean.source_span(token.start, token.end))
        for span in split_sentences(clean.text)
        for kind, token in _slots(find_things(tag(scan(flat, *span), lexicon), flat))
    ]


def slot_of(token: Token) -> str | None:
    """The slot of a cue that a token can fill."""
    if isinstance(token, Thing):
        return "Chemical" if token.sort == "chemical" else None
    return SLOT_OF_ROLE.get(token.role)


def _slots(tokens: list[Token]) -> Iterator[tuple[str, Token]]:
    return ((slot, token) for token in tokens if (slot := slot_of(token)))

"""Sentences as lower-case words, with a slot in place of each chemical and quantity."""

import re
from collections.abc import Iterator

from rxnsdk.extraction.offline.mentions import tag_mentions
from rxnsdk.extraction.offline.normalise import normalise
from rxnsdk.extraction.offline.sentences import split_sentences

Words = tuple[str, ...]

_WORD = re.compile(r"[,;:]|[^\s,;:.()\[\]]+")
_PLAIN = re.compile(r"[a-z]+(?:-[a-z]+)*|[,;:]")
_ASIDE = re.compile(r"\([^()]*\)")


def mask(text: str) -> Iterator[Words]:
    """Each sentence of a text. Nothing is left in it that T5's tokenizer would corrupt."""
    clean = normalise(text).text
    for start, end in split_sentences(clean):
        sentence, position = clean[start:end], 0
        words: list[str] = []
        for mention in tag_mentions(sentence):
            if mention.start >= position:
                words += [*_plain_words(sentence[position : mention.start]), f"[{mention.kind}]"]
                position = mention.end
        yield (*words, *_plain_words(sentence[position:]))


def is_slot(word: str) -> bool:
    return word[0] == "["


def _plain_words(text: str) -> Iterator[str]:
    for word in _WORD.findall(_ASIDE.sub(" ", text).lower()):
        if _PLAIN.fullmatch(word):
            yield word
        elif any(character.isdigit() for character in word):
            yield "[Number]"

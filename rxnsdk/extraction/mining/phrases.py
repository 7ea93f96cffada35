"""The places in a masked corpus where a step may be announced, and the phrase at each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from rxnsdk.extraction.mining.masking import Words, is_slot
from rxnsdk.extraction.offline import words as english

_PARTICLES = frozenset({"off", "out", "up", "down", "away"})
_FILLERS = english.DETERMINERS | (english.ADVERBS - _PARTICLES) | {"then", "subsequently"}
_BOUNDARIES = english.LINKS | english.AUXILIARIES | english.NEGATIONS
_VERB_ENDINGS = ("ed", "ing", "tion", "graphy")
_IRREGULAR = frozenset(
    """taken shaken kept held stood left put brought gave give afford yield obtain provide furnish
    spun ground frozen blown drawn driven made set run stir stand warm cool reflux""".split()  # noqa: SIM905
)
_MOST_WORDS_AFTER = 4


class Place(NamedTuple):
    """A verb in its sentence, and the phrase round it."""

    words: Words
    head: int
    phrase: Words


def without_fillers(words: Iterable[str]) -> Words:
    """Articles and adverbs would split one pattern into many rare ones."""
    return tuple(word for word in words if word not in _FILLERS)


def places_in(sentence: Words, cue_words: frozenset[str] = frozenset()) -> Iterator[Place]:
    """Each word that may be a verb. `cue_words` are taken for verbs whatever their form."""
    words = without_fillers(sentence)
    for head, word in enumerate(words):
        if is_verb(word) or word in cue_words:
            yield Place(words, head, _phrase_at(words, head))


def is_verb(word: str) -> bool:
    closed = word in _BOUNDARIES or word in english.PREPOSITIONS
    return not closed and (word in _IRREGULAR or (word.endswith(_VERB_ENDINGS) and len(word) > 4))


def head_of(pattern: Words) -> int:
    """The word of a pattern that names the operation: its first verb, or its longest word."""
    plain = [index for index, word in enumerate(pattern) if not is_slot(word)]
    return max(plain, key=lambda i: (1, -i) if is_verb(pattern[i]) else (0, len(pattern[i])))


class Labeller:
    """Gives a place the action of the longest pattern that matches there."""

    def __init__(self, patterns: Mapping[Words, str]) -> None:
        self._by_head: dict[str, list[tuple[Words, int]]] = defaultdict(list)
        for pattern in sorted(patterns, key=len, reverse=True):
            head = head_of(pattern)
            self._by_head[pattern[head]].append((pattern, head))

    def pattern_at(self, place: Place) -> Words | None:
        for pattern, head in self._by_head.get(place.words[place.head], ()):
            start = place.head - head
            if start >= 0 and place.words[start : start + len(pattern)] == pattern:
                return pattern
        return None


def _phrase_at(words: Words, head: int) -> Words:
    """The verb with its object, as "rinsed with [Chemical]", or else with its subject.

    Empty where there is neither, or where the word only describes: "a stirred solution".
    """
    after: list[str] = []
    for word in words[head + 1 : head + 2 + _MOST_WORDS_AFTER]:
        if word in _BOUNDARIES or (after and is_slot(after[-1])) or (after and is_verb(word)):
            break
        after.append(word)
    while after and after[-1] in english.PREPOSITIONS:
        after.pop()
    is_bare_verb = words[head] in _IRREGULAR
    governs = after and (after[0] in english.PREPOSITIONS | _PARTICLES or is_bare_verb)
    if governs and len(after) <= _MOST_WORDS_AFTER:
        return (words[head], *after)
    passive = head >= 2 and words[head - 1] in english.AUXILIARIES
    if passive and words[head - 2] not in _BOUNDARIES:
        return words[head - 2 : head + 1]
    return (words[head], *after) if after and is_slot(after[0]) else ()

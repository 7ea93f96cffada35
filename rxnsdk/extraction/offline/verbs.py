"""Turn the cues of the action classes into a table of verb forms."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.patterns import Patterns, parse_cue
from rxnsdk_actions import Action, InvalidAction
from rxnsdk_actions.vocabulary import built_in_actions

Form = Literal["past", "ing", "base", "present", "noun"]


class Verb(NamedTuple):
    """One form of a cue. `lemma` is the form in the cue; no `action` means that nothing is done."""

    lemma: str
    form: Form
    action: type[Action] | None = None
    misspelt: bool = False


class Cue(NamedTuple):
    """A user's cue, which counts only where all of its words and slots are in the clause."""

    parts: tuple[str, ...]
    action: type[Action]


class Lexicon(NamedTuple):
    """Verbs by their words, and longer cues by the lemma that they refine."""

    verbs: dict[str, Verb]
    refinements: dict[str, list[Cue]]
    phrase_starts: frozenset[str]
    replacements: dict[type[Action], type[Action]]
    """The user's class for each built-in one whose name it has."""

    def nearest(self, word: str) -> Verb | None:
        """The verb behind "rediluted" or "back-washed", or behind a slip such as "extrated"."""
        if known := self.verbs.get(_PREFIX.sub("", word)):
            return known
        if len(word) < _SHORTEST_MISSPELT:
            return None
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extractOne

        found = extractOne(word, list(self.verbs), scorer=OSA.distance, score_cutoff=2)
        if (
            found
            and found[1] == 2
            and not (found[0][:5] == word[:5] and len(word) > _SHORTEST_MISSPELT)
        ):
            return None
        return self.verbs[found[0]]._replace(misspelt=True) if found else None


_PREFIX = re.compile(r"^(?:re|pre|co|back|vacuum|flash|hot|ph)-?")
# Shorter verbs are one letter away from other real verbs: "cooked", "cooled".
_SHORTEST_MISSPELT = 8
_IRREGULAR = {
    "gave": "give given", "got": "get gotten", "taken": "take took", "shaken": "shake shook",
    "kept": "keep", "held": "hold", "stood": "stand", "left": "leave", "sat": "sit", "put": "put",
    "brought": "bring", "came": "come", "rose": "rise", "made": "make", "set": "set", "let": "let",
    "became": "become", "began": "begin", "seen": "see", "found": "find", "run": "run ran",
    "shown": "show", "spun": "spin", "ground": "grind", "frozen": "freeze froze", "added": "add",
    "blown": "blow blew", "freed": "free", "fed": "feed", "led": "lead", "done": "do",
    "undertaken": "undertake",
}  # fmt: skip
_NOUN_ENDINGS = ("tion", "ment", "al", "graphy", "sis")
_GLUE = words.AUXILIARIES | words.DETERMINERS | words.PREPOSITIONS | words.LINKS
_PARTICLES = ("down", "off", "up", "out")
_PHRASES = words.DETERMINERS | words.PREPOSITIONS | words.LINKS | words.ADVERBS | words.SILENT_VERBS


def forms_of(phrase: str) -> Iterator[tuple[str, Form]]:
    """A cue such as "spun down" in each form: spin down, spinning down and so on."""
    parts = phrase.split()
    at = next((i for i, p in enumerate(parts) if p in _IRREGULAR or p.endswith("ed")), None)
    if at is None:
        yield phrase, "noun" if phrase.endswith(_NOUN_ENDINGS) else "base"
        if not phrase.endswith(_NOUN_ENDINGS):
            past = f"{parts[0].removesuffix('e')}ed"
            yield from forms_of(" ".join([past, *parts[1:]]))
        return
    for word, form in _inflections(parts[at]):
        yield " ".join([*parts[:at], word, *parts[at + 1 :]]), form


def _inflections(past: str) -> Iterator[tuple[str, Form]]:
    yield past, "past"
    if past in _IRREGULAR:
        base, *others = _IRREGULAR[past].split()
        yield from ((other, "past") for other in others)
        bases, stems = [base], [base.removesuffix("e"), base + base[-1]]
    elif past.endswith("ied"):
        bases = stems = [past[:-3] + "y"]
        yield past[:-1] + "s", "present"
    else:
        # Spelling does not show which of these is the word; the others never occur.
        stem = past[:-2]
        stems = [stem]
        bases = [stem, stem + "e", *([stem[:-1]] if stem[-1:] == stem[-2:-1] else [])]
    for base in bases:
        yield base, "base"
        yield base + "s", "present"
    for stem in stems:
        yield stem + "ing", "ing"


def trigger_of(parts: tuple[str, ...]) -> str:
    """The words of a cue that name the operation: "spun down" in "was spun down for [Duration]"."""
    runs: list[list[str]] = [[]]
    for part in parts:
        if part[0] == "[" or part in _GLUE or part in words.ADVERBS - {*_PARTICLES}:
            runs.append([])
        else:
            runs[-1].append(part)
    runs = [run for run in runs if run]
    verbal = [run for run in runs if any(w.endswith(("ed", "ing")) or w in _IRREGULAR for w in run)]
    named = [run for run in runs if run[-1] not in words.HEAD_SORTS]
    return " ".join(next(iter(verbal or named or runs), []))


@lru_cache(maxsize=32)
def lexicon_for(extra: tuple[type[Action], ...], patterns: Patterns | None) -> Lexicon:
    """The built-in verbs, with those of the caller's classes and patterns."""
    verbs: dict[str, Verb] = {}
    for action in built_in_actions():
        for cue in action.cues:
            _enter(verbs, cue, action)
    for lemma in sorted(words.SILENT_VERBS | words.LIGHT_VERBS | words.SOURCE_VERBS):
        _enter(verbs, lemma, None)
    refinements: dict[str, list[Cue]] = {}
    classes = {action.__name__: action for action in (*built_in_actions(), *extra)}
    for action, cue in _further_cues(extra, patterns.cues if patterns else {}, classes):
        parts = parse_cue(cue)
        trigger = trigger_of(parts)
        known = verbs.get(trigger)
        if (
            known
            and known.action is not InvalidAction
            and (known.action in built_in_actions() or known.action is None)
        ):
            if action in extra:
                refinements.setdefault(known.lemma, []).append(Cue(parts, action))
        elif trigger and (action in extra or trigger not in words.HEAD_SORTS):
            _enter(verbs, trigger, action, over_invalid=action in extra)
    starts = {phrase.split()[0] for phrase in (*verbs, *_PHRASES) if " " in phrase}
    replaced = {old: classes[old.__name__] for old in built_in_actions()}
    replacements = {old: new for old, new in replaced.items() if new is not old}
    return Lexicon(verbs, refinements, frozenset(starts), replacements)


def _further_cues(
    extra: tuple[type[Action], ...],
    patterns: Mapping[str, tuple[str, ...]],
    classes: Mapping[str, type[Action]],
) -> Iterator[tuple[type[Action], str]]:
    for action in extra:
        yield from ((action, cue) for cue in action.cues)
    for name, cues in patterns.items():
        if name in classes:
            yield from ((classes[name], cue) for cue in cues)


def _enter(
    verbs: dict[str, Verb], lemma: str, action: type[Action] | None, over_invalid: bool = False
) -> None:
    """The first class to claim a word keeps it, but a user's class takes what none expressed."""
    for written, form in forms_of(lemma):
        if written not in verbs or (over_invalid and verbs[written].action is InvalidAction):
            verbs[written] = Verb(lemma, form, action)

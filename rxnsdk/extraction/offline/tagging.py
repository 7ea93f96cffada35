"""Give each word its role. The hard part: "concentrated" is a verb, but not before "HCl"."""

import re

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.tokens import CONDITIONS, EDGE, Role, Token
from rxnsdk.extraction.offline.verbs import Lexicon, Verb
from rxnsdk_actions import InvalidAction

_ROLES: dict[str, Role] = {
    **dict.fromkeys(words.ADVERBS, "adverb"),
    **dict.fromkeys(words.DETERMINERS, "determiner"),
    **dict.fromkeys(words.AUXILIARIES, "auxiliary"),
    **dict.fromkeys(words.NEGATIONS, "negation"),
    **dict.fromkeys(words.PREPOSITIONS, "preposition"),
    **dict.fromkeys(words.LINKS, "link"),
}
_LONGEST_PHRASE = 5
# Forms of verbs that also describe a chemical: "distilled water", "dry THF".
_DESCRIBING = words.word_set(
    """concentrated distilled diluted dilute dry dried warm cool cooled chilled degassed boiling
    refluxing purified mixed combined precipitated condensed reduced free oven-dried sublimed
    heated sealed stirred filter drying cooling heating starting resulting remaining washing
    deoxygenated recrystallized isolated collected separated obtained protected expected ground"""
)
_GRADES = words.word_set("concentrated distilled degassed")
_NOUNS = words.word_set(
    """extract extracts concentrate filtrate filtrates filter yield yields wash washes mix pump
    charge drop drops rest stop cap vent seal form forms use change run pass mill sieve sieves
    suspend can stage store age layer layers pool cover show contents tan sat left hold
    pellet pellets amount amounts"""
)
_PARTICIPLE = re.compile(r"[a-z-]{3,}(?:ed|ing)|ground|frozen|spun|blown|cut|drawn|swept")
_NOT_PARTICIPLES = words.word_set("bed red infrared hundred speed seed ring string morning tubing")


def tag(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    """The tokens with their roles, set phrases such as "followed by" joined into one."""
    tagged = _look_up(tokens, lexicon)
    for index, token in enumerate(tagged):
        if token.role in ("verb", "name", "adverb", "determiner", "preposition"):
            before = _neighbour(tagged, index, -1)
            after = tagged[index + 1] if index + 1 < len(tagged) else EDGE
            _settle(token, before, after)
            if token.role == "verb" and token.verb:
                if token.verb.action is InvalidAction and token.word not in lexicon.verbs:
                    token.verb = lexicon.nearest(token.word) or token.verb
                if token.verb.form in ("noun", "ing"):
                    _settle_manners(tagged[max(0, index - 4) : index])
    return tagged


def _look_up(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    tagged = []
    index = 0
    while index < len(tokens):
        token, length = tokens[index], 1
        if token.role == "name":
            if token.word in lexicon.phrase_starts:
                token, length = _longest_phrase(tokens[index : index + _LONGEST_PHRASE], lexicon)
            token.verb = lexicon.verbs.get(token.word)
            token.role = _ROLES.get(token.word) or ("verb" if token.verb else "name")
            if token.role == "preposition":
                token.word = words.PREPOSITION_SENSES.get(token.word, token.word)
        tagged.append(token)
        index += length
    return tagged


def _longest_phrase(tokens: list[Token], lexicon: Lexicon) -> tuple[Token, int]:
    for length in range(len(tokens), 1, -1):
        phrase = " ".join(token.word for token in tokens[:length])
        if phrase in _ROLES or phrase in lexicon.verbs:
            return Token("name", tokens[0].start, tokens[length - 1].end, phrase), length
    return tokens[0], 1


def _neighbour(tokens: list[Token], index: int, step: int) -> Token:
    """The nearest token that is not an adverb; "was then" counts as "was"."""
    for at in range(index + step, max(-1, index - 6), step):
        token = tokens[at]
        after_auxiliary = at > 0 and tokens[at - 1].role == "auxiliary"
        if token.role not in ("adverb", "manner") and not (
            token.role == "link" and after_auxiliary
        ):
            return token
    return EDGE


def _settle_manners(before: list[Token]) -> None:
    """In "slow, careful addition" the adjectives work as adverbs do."""
    for token in reversed(before):
        if token.role in ("name", "verb") and token.word in words.MANNERS:
            token.role = "manner" if token.word == "slow" else "adverb"
            token.word = "slowly" if token.word == "slow" else token.word
        elif token.word == "," and before[before.index(token) - 1].word in words.MANNERS:
            token.role = "adverb"
        elif token.role != "manner":
            return


def _settle(token: Token, before: Token, after: Token) -> None:
    if token.role == "verb":
        if not _acts_as_verb(token, before, after):
            token.role = "name"
    elif token.role == "name":
        _settle_unknown(token, before, after)
    elif token.role == "determiner":
        if (token.word == "a" and before.role == "name" and not _continues_name(after)) or (
            token.word in ("this", "these") and not _continues_name(after, or_verb=True)
        ):
            token.role = "name"
        elif token.word == "that" and before.role in ("name", "aside"):
            token.role, token.word = "link", "which"
        elif after.role == "verb" and before.role in ("auxiliary", "link"):
            token.role = "adverb" if token.word in ("further", "all", "each") else token.role
    elif token.word == "above" and after.role != "temperature":
        token.role = "name" if before.role == "determiner" else "adverb"
    elif token.word == "off" and after.word == "white":
        token.role = "name"


def _continues_name(token: Token, or_verb: bool = False) -> bool:
    if or_verb and token.role == "verb":
        return token.word in _DESCRIBING or token.word in _NOUNS
    return token.role in ("name", "strength", "amount") or token.word == "above"


def _acts_as_verb(token: Token, before: Token, after: Token) -> bool:
    assert token.verb
    form = token.verb.form
    noun_follows = (
        after.role in ("name", "strength")
        or (after.role == "verb" and (after.word in _NOUNS or after.word in _DESCRIBING))
    ) and not after.word.endswith("ly")
    if after.word in ("hot", "cold", "warm") and before.role in ("link", "auxiliary"):
        noun_follows = False
    if form == "noun":
        return not (noun_follows and after.word in words.HEAD_SORTS)
    if words.HEAD_SORTS.get(after.word) in ("apparatus", "bath") and before.role != "auxiliary":
        return False
    if token.word == "flush" and after.word in ("column", "chromatography"):
        return False
    if form in ("base", "present"):
        return _is_plain_verb(token, before, after, noun_follows)
    if before.role == "auxiliary" or before.role == "negation":
        return not (token.word in _GRADES and words.looks_chemical(after.word) and noun_follows)
    describes = token.word in _DESCRIBING or token.word in words.HISTORY
    if before.role == "determiner":
        return form == "ing" and not noun_follows and not describes_next(after)
    if before.role in ("strength", "amount") or before.word in words.DESCRIPTIONS:
        if before.word not in words.HEAD_SORTS and (noun_follows or describes_next(after)):
            return False
    if before.role == "preposition" and form == "past":
        return before.word in ("to", "as") and not noun_follows
    if not (describes and noun_follows):
        return True
    if form == "ing" and before.word in ("after", "by", "followed by", "before"):
        return after.word in words.HEAD_SORTS and after.word not in ("bath", "agent")
    return False


def describes_next(after: Token) -> bool:
    """Whether a describing word can go on into this token, as in "a cooled (0 °C) solution"."""
    return after.role in ("aside", "temperature", "verb") or after.word in (",", "and")


def _is_plain_verb(token: Token, before: Token, after: Token, noun_follows: bool) -> bool:
    assert token.verb
    if token.verb.form == "present":
        if token.word in _NOUNS and token.word != "yields":
            return False
        return before.role != "determiner" and before.word not in words.DESCRIPTIONS
    if after.role == "auxiliary" or (token.word in _DESCRIBING and noun_follows):
        return token.word == "filter" and after.word not in ("cake", "pad", "paper", "residue")
    if token.word == "yield" and before.word != "to":
        return False
    if token.word in _NOUNS and before.word == "to" and after.word in ("", ",", "and"):
        return token.word in ("mix", "filter", "age", "rest", "concentrate")
    if token.word in words.HEAD_SORTS and token.verb.action is None:
        return before.word == "to"
    if before.word == "to" or before.role in ("link", "auxiliary", "negation"):
        return token.word != "sat" and token.word != "free"
    if before.verb and before.verb.lemma in words.LIGHT_VERBS:
        return True
    return before.role in CONDITIONS and token.word not in _NOUNS


def _settle_unknown(token: Token, before: Token, after: Token) -> None:
    """A word that no table holds is still an adverb or a verb if it stands where only one can."""
    word = token.word
    if word.endswith("ly") and word.isalpha() and len(word) > 5:
        if after.role != "name" and before.role != "determiner":
            token.role = "adverb"
        return
    if word in words.DESCRIPTIONS or word in words.HEAD_SORTS or word in _NOT_PARTICIPLES:
        return
    stands_free = after.role not in ("name", "strength", "aside", "amount")
    if _PARTICIPLE.fullmatch(word):
        if word.endswith("ing"):
            is_verb = stands_free and before.word in ("after", "by", "followed by", "before")
        else:
            follows_subject = before.word in words.HEAD_SORTS and before.role == "name"
            is_verb = stands_free and (before.role == "link" or follows_subject)
            is_verb = (is_verb and after.role != "verb") or before.role == "auxiliary"
        if is_verb and (word != "saturated" or before.role == "auxiliary"):
            token.role, token.verb = "verb", Verb(word, "past", InvalidAction)
    elif _is_command(word, before, after):
        token.role, token.verb = "verb", Verb(word, "base", InvalidAction)


def _is_command(word: str, before: Token, after: Token) -> bool:
    """Whether it stands where only an imperative can: "Vortex the tube", "then spin for 2 min"."""
    if not word.isalpha() or word.endswith(("ing", "s")) or words.looks_chemical(word):
        return False
    if before is EDGE:
        return after.word in ("the", "it", "for", "at", "each", "until", "down", "overnight")
    return before.word in ("then", "and") and after.word in ("the", "it", "for", "down")

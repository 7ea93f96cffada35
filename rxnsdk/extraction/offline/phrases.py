"""Join noun phrases that name one material, and take out remarks that are not steps."""

import re

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.figures import Figure
from rxnsdk.extraction.offline.things import Thing, is_measure_word, is_vague_amount
from rxnsdk.extraction.offline.tokens import CONDITIONS, Token, as_token
from rxnsdk.extraction.offline.verbs import Verb
from rxnsdk_actions import SetTemperature, Wait

_SUPPORTS = re.compile(r"(?i:carbon|charcoal|alumina|silica|celite|barium|calcium|\bC\b)")
_PROVENANCE = words.SOURCE_VERBS | {"obtained", "described", "produced", "made", "isolated"}
_EDGE = Token("link", 0, 0, "")


def join_phrases(tokens: list[Token], text: str) -> list[Token]:
    """Simplify a sentence's tokens, so that each verb that is left heads a clause."""
    tokens = _without_provenance(tokens, text)
    tokens = _without_descriptive_verbs(tokens)
    joined: list[Token] = []
    for token in tokens:
        joined.append(token)
        while _join_last(joined, text):
            pass
    return _with_waits(joined)


def _at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else _EDGE


def is_reference(token: Token) -> bool:
    """Whether a phrase points to another place in the document, as "Example 3" does."""
    return isinstance(token, Thing) and any(part in words.REFERENCES for part in token.parts)


def _without_provenance(tokens: list[Token], text: str) -> list[Token]:
    """Drop "prepared in Example 2" after a name, but keep the amounts that follow it."""
    kept: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        owner = kept[-1] if kept else None
        end = _provenance_end(tokens, index) if isinstance(owner, Thing) else index
        if isinstance(owner, Thing) and end > index:
            for dropped in tokens[index:end]:
                if isinstance(dropped, Thing):
                    _take_source(owner, dropped, tokens[index], text)
                elif dropped.role == "aside":
                    owner.take_aside(dropped)
            index = end
        else:
            kept.append(token)
            index += 1
    return kept


def _take_source(owner: Thing, source: Thing, lead: Token, text: str) -> None:
    if owner.sort in ("residue", "solid") and is_reference(source):
        link = lead.word if lead.role == "preposition" else "from"
        owner.name, owner.sort = f"{owner.name} {link} {source.name}", "chemical"
    owner.take_figures(source)


def _provenance_end(tokens: list[Token], start: int) -> int:
    at = start + (tokens[start].word == ",")
    while _at(tokens, at).role == "adverb" or _at(tokens, at).word == "as":
        at += 1
    lead = _at(tokens, at)
    if lead.word in ("from", "of") and is_reference(_at(tokens, at + 1)):
        at += 2
    elif lead.verb and lead.verb.form == "past" and lead.verb.lemma in _PROVENANCE:
        if not any(token.role == "verb" for token in tokens[at + 1 : at + 40]):
            return start
        if tokens[start - 1].word in words.HEAD_SORTS and _at(tokens, at + 1).word == "by":
            return at + 1 if tokens[start].word != "," else start
        at += 1
    else:
        return start
    while at < len(tokens) and _continues_provenance(tokens, at):
        at += 1
    return at + (tokens[start].word == "," and _at(tokens, at).word == ",")


def _continues_provenance(tokens: list[Token], at: int) -> bool:
    token, following = tokens[at], _at(tokens, at + 1)
    if token.role in ("adverb", "aside") or is_reference(token) or token.word == "according":
        return True
    if token.role == "preposition" or token.word in (",", "following"):
        described = following.verb is not None and following.verb.lemma == "described"
        return is_reference(following) or (described and token.word != ",")
    return token.verb is not None and token.verb.lemma == "described"


def _without_descriptive_verbs(tokens: list[Token]) -> list[Token]:
    """In "to X cooled to 0 °C was added Y dissolved in Z", only "added" heads a clause."""
    kept: list[Token] = []
    for index, token in enumerate(tokens):
        verb = token.verb if token.role == "verb" else None
        if verb and verb.form in ("past", "ing") and (lead := _describes_from(kept)) is not None:
            if _is_descriptive(tokens, index, kept[:lead]):
                del kept[lead:]
                if verb.action is SetTemperature:
                    kept.append(Token("manner", token.start, token.end, "brought"))
                elif verb.lemma == "charged":
                    tokens[index + 1].word = "containing"
                continue
        kept.append(token)
    return kept


def _describes_from(kept: list[Token]) -> int | None:
    """Where the words start that tie a participle to the noun before it."""
    at = len(kept)
    while at and (kept[at - 1].role == "adverb" or kept[at - 1].word == ","):
        at -= 1
    if at > 1 and kept[at - 1].role == "auxiliary":
        opener = at - 1 - (kept[at - 2].role == "auxiliary")
        if kept[opener - 1].word in words.RELATIVE_LINKS and kept[at - 1].word == "been":
            return opener - 1
    before = _at(kept, at - 1)
    return at if before.role == "thing" or before.role in CONDITIONS else None


def _is_descriptive(tokens: list[Token], index: int, earlier: list[Token]) -> bool:
    verb, following = tokens[index].verb, _at(tokens, index + 1)
    assert verb
    holds = verb.action is SetTemperature or verb.lemma in ("kept", "maintained", "stirred", "held")
    dissolves = verb.lemma in ("dissolved", "suspended", "diluted") and following.word == "in"
    if not (holds or dissolves or (verb.lemma == "charged" and following.word == "with")):
        return False
    rest = tokens[index + 1 : index + 40]
    upto = next((i for i, t in enumerate(rest) if t.role in ("verb", "auxiliary")), len(rest))
    if holds and any(token.role == "duration" for token in rest[:upto]):
        return False
    verbs = [token for token in earlier[-40:] if token.role == "verb"]
    if not verbs:
        return _at(rest, upto).role == "auxiliary" and _at(rest, upto - 1).word not in (
            "and",
            "then",
        )
    owner = _at(earlier, len(earlier) - 1)
    if tokens[index - 1].word == "," or not (isinstance(owner, Thing) and owner.sort == "chemical"):
        return False
    return dissolves or bool(verbs[-1].verb and verbs[-1].verb.lemma == "added")


def _join_last(tokens: list[Token], text: str) -> bool:
    """Join the last phrase to the one before it, if the two name one material."""
    last = tokens[-1]
    if len(tokens) > 1 and last.role == "aside" and isinstance(tokens[-2], Thing):
        tokens[-2].take_aside(tokens.pop())
        return False
    if len(tokens) < 3 or not isinstance(last, Thing) or not isinstance(first := tokens[-3], Thing):
        return False
    link = tokens[-2].word
    if link == "of" and is_measure_word(first):
        if is_vague_amount(first):
            first.quantities.append(Figure("strength", first.start, first.end, first.name, "vague"))
        last.take_figures(first)
        tokens[-3:] = [last]
        return True
    if not _name_one_material(first, link, last):
        return False
    first.name = f"{first.full_name if link == 'in' else first.name} {link} {last.name}"
    first.notes = [] if link == "in" else first.notes
    first.has_strength = first.has_strength or last.has_strength
    first.sort = "chemical"
    first.parts += last.parts
    first.take_figures(last)
    del tokens[-2:]
    return True


def _name_one_material(first: Thing, link: str, last: Thing) -> bool:
    if link == "on":
        return first.sort == "chemical" and bool(_SUPPORTS.search(last.name))
    if last.sort != "chemical":
        return link == "in" and first.has_strength and last.word == "oil"
    if link == "of":
        if first.word in words.SOLUTION_HEADS:
            ready_made = {"aqueous", "saturated", "sat.", "aq.", "dilute"} & {*first.parts}
            if first.has_strength or ready_made:
                return True
            return _has_strength(last) and not last.has_amount
        return first.sort == "chemical" and not (first.has_amount and last.has_amount)
    if link == "in" and first.sort == "chemical":
        if first.has_amount:
            return _has_strength(first) and not last.quantities
        return first.has_strength or _has_strength(last, only_in_brackets=True)
    return False


def _has_strength(thing: Thing, only_in_brackets: bool = False) -> bool:
    in_brackets = any(q.sense in ("mol/L", "eq/L", "%") for q in thing.quantities) or any(
        re.search(r"\d ?(?:[MN%]|mol/)", note) for note in thing.notes
    )
    return in_brackets or (thing.has_strength and not only_in_brackets)


def _with_waits(tokens: list[Token]) -> list[Token]:
    """A bare "after 2 h" is a clause with no verb; give it one. Loose brackets are opened."""
    result: list[Token] = []
    for index, token in enumerate(tokens):
        if token.role == "aside" and token.aside and token.aside.conditions:
            if (
                _at(tokens, index - 1).role != "temperature"
                or _at(tokens, index - 1).word != "degC"
            ):
                result += map(as_token, token.aside.conditions)
        result.append(token)
        if token.word == "after" and _time_passes(tokens[index + 1 : index + 8]):
            result.append(
                Token("verb", token.start, token.end, "", verb=Verb("after", "ing", Wait))
            )
    return result


def _time_passes(tokens: list[Token]) -> bool:
    rest = [t for t in tokens if t.role != "adverb" and t.word not in ("of", "period", "time")]
    if not rest or rest[0].role != "duration":
        return False
    following = _at(rest, 1).verb
    return not (following and following.form in ("ing", "noun") and rest[1].role == "verb")

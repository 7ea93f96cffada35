"""Take out verbs that only describe a material, so that each verb that is left heads a clause."""

import re

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.tokens import CONDITIONS, Token, token_at
from rxnsdk_actions import SetTemperature

_PROVENANCE = words.SOURCE_VERBS | words.word_set("obtained described produced made isolated")
_REFERENCE_WORDS = words.word_set("according accordance analogously similarly above-mentioned")
_REFERENCE_CODE = re.compile(r"(?:ex|int)[-.]\w+|\(?\w{1,3}\)")
_HOLDING = words.word_set("kept maintained stirred held")
_DISSOLVING = words.word_set("dissolved suspended diluted")
_REACH = 40
"""How many tokens away a main verb is looked for."""


def without_remarks(tokens: list[Token]) -> list[Token]:
    return _without_descriptive_verbs(_without_provenance(tokens))


def is_reference(token: Token) -> bool:
    """Whether a phrase points to another place in the document, as "Example 3" does."""
    if not isinstance(token, Thing):
        return False
    if len(token.parts) == 1 and token.word.startswith("ex") and _REFERENCE_CODE.match(token.word):
        return True
    return any(part in words.REFERENCES or part in _REFERENCE_WORDS for part in token.parts)


def _without_provenance(tokens: list[Token]) -> list[Token]:
    """Drop "prepared in Example 2" after a name, but keep the amounts that follow it."""
    kept: list[Token] = []
    index = 0
    while index < len(tokens):
        owner = kept[-1] if kept else None
        if isinstance(owner, Thing) and (end := _provenance_end(tokens, index, owner)) > index:
            for dropped in tokens[index:end]:
                if isinstance(dropped, Thing):
                    _take_source(owner, dropped, tokens[index])
                elif dropped.role == "aside":
                    owner.take_aside(dropped)
            index = end
        else:
            kept.append(tokens[index])
            index += 1
    return kept


def _take_source(owner: Thing, source: Thing, lead: Token) -> None:
    # Two chemicals that were both called "compound" would be taken for one.
    if owner.sort in ("residue", "solid") and source.word not in _REFERENCE_WORDS:
        link = lead.word if lead.role == "preposition" else "from"
        owner.name, owner.sort = f"{owner.name} {link} {source.name}", "chemical"
    owner.take_figures(source)


def _provenance_end(tokens: list[Token], start: int, owner: Thing) -> int:
    at = start + (tokens[start].word == ",")
    while token_at(tokens, at).role == "adverb" or token_at(tokens, at).word == "as":
        at += 1
    lead, following = token_at(tokens, at), token_at(tokens, at + 1)
    if owner.sort == "abstract":
        return start
    if lead.word in ("from", "of") and is_reference(following):
        if lead.word == "of" and (owner.sort == "mixture" or owner.word in words.SOLUTION_HEADS):
            return start
        at += 2
    elif lead.verb and lead.verb.form == "past" and lead.verb.lemma in _PROVENANCE:
        nearby = tokens[max(0, start - _REACH) : start] + tokens[at + 1 : at + _REACH]
        later = tokens[at + 1 : at + _REACH]
        if not any(t.role == "verb" and t.word != "described" for t in nearby):
            return start
        if tokens[at - 1].word == "as" and _describes_the_work(
            tokens[max(0, start - _REACH) : start], later, owner
        ):
            return start
        if owner.sort != "chemical" and not any(t.role == "verb" for t in later):
            return start
        if token_at(tokens, start - 2).word in ("and", ",") and not _has_main_verb(later):
            return start
        at += 1
    else:
        return start
    while at < len(tokens) and _continues_provenance(tokens, at):
        at += 1
    return at + (tokens[start].word == "," and token_at(tokens, at).word == ",")


def _describes_the_work(earlier: list[Token], later: list[Token], owner: Thing) -> bool:
    """After "was made from X", "as described in Example 2" tells of the making, not of X."""
    verbs = [token.verb for token in earlier if token.role == "verb" and token.verb]
    if verbs and verbs[-1].lemma in words.SOURCE_VERBS:
        return True
    has_dose = owner.has_amount or any(
        (t.aside and t.aside.has_amount) or (isinstance(t, Thing) and t.has_amount) for t in later
    )
    return bool(verbs) and not has_dose and not _has_main_verb(later)


def _has_main_verb(tokens: list[Token]) -> bool:
    return any(token.role == "auxiliary" for token in tokens)


def _continues_provenance(tokens: list[Token], at: int) -> bool:
    token, following = tokens[at], token_at(tokens, at + 1)
    if token.role in ("adverb", "aside") or is_reference(token):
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
        lead = _describes_from(kept) if verb and verb.form in ("past", "ing") else None
        if not verb or lead is None or not _is_descriptive(tokens, index, kept[:lead][-_REACH:]):
            kept.append(token)
            continue
        del kept[lead:]
        if verb.lemma == "charged":
            tokens[index + 1].word = "containing"
    return kept


def _describes_from(kept: list[Token]) -> int | None:
    """Where the words start that tie a participle to the noun before it."""
    at = len(kept)
    while at and (kept[at - 1].role == "adverb" or kept[at - 1].word == ","):
        at -= 1
    before = token_at(kept, at - 1)
    return at if before.role == "thing" or before.role in CONDITIONS else None


def _is_descriptive(tokens: list[Token], index: int, earlier: list[Token]) -> bool:
    verb, following = tokens[index].verb, token_at(tokens, index + 1)
    assert verb
    holds = verb.action is SetTemperature or verb.lemma in _HOLDING
    dissolves = verb.lemma in _DISSOLVING and following.word in ("in", "with")
    if not (holds or dissolves or (verb.lemma == "charged" and following.word == "with")):
        return False
    rest = tokens[index + 1 : index + _REACH]
    upto = next((i for i, t in enumerate(rest) if t.role in ("verb", "auxiliary")), len(rest))
    if holds and any(token.role == "duration" for token in rest[:upto]):
        return False
    verbs = [token for token in earlier if token.role == "verb"]
    leads_to_verb = token_at(rest, upto).role == "auxiliary"
    if not verbs:
        return leads_to_verb and token_at(rest, upto - 1).word not in ("and", "then")
    owner = earlier[-1]
    if not (isinstance(owner, Thing) and owner.sort == "chemical"):
        return False
    after_adding = bool(verbs[-1].verb and verbs[-1].verb.lemma == "added")
    if tokens[index - 1].word == ",":
        ends = not any(token.role == "link" for token in rest[:upto])
        return holds and after_adding and ends and upto == len(rest)
    is_subject = token_at(earlier, len(earlier) - 2).role == "link"
    return (dissolves and (leads_to_verb or after_adding or not is_subject)) or after_adding

"""Decide where one clause ends and the next begins."""

from itertools import pairwise

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.tokens import CONDITIONS, EDGE, Token
from rxnsdk_actions import Add, Yield

_BESIDE_VERB = ("auxiliary", "adverb", "manner", "negation")


def boundary(
    between: list[Token], head: Token, fronted: bool = False, previous: Token = EDGE
) -> int:
    """Where, in the words between two verbs, the second verb's clause starts."""
    end = len(between)
    while end and _leans_on_verb(between, end - 1, fronted):
        end -= 1
    has_auxiliary = any(token.role == "auxiliary" for token in between[end:])
    if has_auxiliary and not fronted and _has_stray_comma(between[:end], previous):
        end -= 1
    starts = [i for i in range(end) if _may_start_clause(between, i)]
    is_act = previous.verb is not None and previous.verb.form in ("noun", "ing")
    if is_act and head.verb and head.verb.action is Yield and not has_auxiliary:
        return _own_lead_in(between, end)  # "Crystallisation from A and B gave C"
    if head.verb and head.verb.form != "past" and not has_auxiliary and not fronted:
        # Such a verb has no subject before it: "to give X melting at", "and wash with".
        if not (between and between[end - 1].role == "thing" and head.verb.form != "ing"):
            return _own_lead_in(between, end)
    if starts == [0] and between[0].role == "thing" and not (has_auxiliary or fronted):
        return end
    if not starts:
        return 0 if fronted else end
    if head.verb and head.verb.action is Add and not fronted:
        goals = [i for i in starts if between[i].role == "link" and _opens_goal(between, i)]
        if goals:
            return goals[0]
    plural = any(token.word in words.PLURAL for token in between[end:])
    if fronted and (unlinked := _unlinked_subject(between, starts)):
        return unlinked
    chosen = _subject_start(between[:end], starts, plural)
    return _with_fronted_conditions(between, starts, chosen) if not fronted else chosen


def _has_stray_comma(words_before: list[Token], previous: Token) -> bool:
    """In "then X, 2 g, was added" the last comma parts no clauses: the subject is before it."""
    if len(words_before) < 2 or words_before[-1].word != "," or words_before[-2].role == "link":
        return False
    opens = words.SEQUENCE_LINKS | words.HARD_LINKS
    pairs = list(pairwise(words_before[:-1]))
    if any(link.word in opens and thing.role == "thing" for link, thing in pairs):
        return True
    waited = previous.verb is not None and previous.verb.lemma == "after"
    return waited and any(link.word == "," and thing.role == "thing" for link, thing in pairs)


def _own_lead_in(between: list[Token], end: int) -> int:
    """Where the "and then", "to" or "by" before a verb with no subject starts."""
    at = end
    while at and between[at - 1].role in ("preposition", "adverb", "manner"):
        at -= 1
    while at and between[at - 1].role in ("link", "adverb"):
        at -= 1
    return next((i for i in range(at, end) if between[i].role in ("link", "preposition")), end)


def _unlinked_subject(between: list[Token], starts: list[int]) -> int | None:
    """In "to A in B (5 mL) C and D were added", nothing but a gap marks the subject."""
    gaps = [i for i in starts if i and between[i].role == between[i - 1].role == "thing"]
    return gaps[0] if len(gaps) == 1 else None


def _leans_on_verb(between: list[Token], at: int, fronted: bool) -> bool:
    token = between[at]
    if token.role == "link":
        return fronted or (at > 0 and between[at - 1].role == "auxiliary")
    if token.role in ("manner", "adverb"):
        return any(t.role in ("link", "auxiliary") for t in between[max(0, at - 3) : at])
    return token.role in _BESIDE_VERB


def _may_start_clause(between: list[Token], at: int) -> bool:
    token, before = between[at], between[at - 1] if at else None
    if token.role == "link":
        return before is None or before.role != "link"
    if token.role == "preposition":
        return at == len(between) - 1 and (before is None or before.role != "link")
    if token.role != "thing" or before is None:
        return token.role == "thing"
    return before.role in CONDITIONS or before.role in ("thing", "aside")


def _first_word(between: list[Token], at: int) -> int:
    while at < len(between) and between[at].role in ("link", "adverb"):
        at += 1
    return at


def _opens_goal(between: list[Token], at: int) -> bool:
    opening = between[_first_word(between, at) :][:2]
    return (
        len(opening) == 2 and opening[0].word in ("to", "into") and opening[1].role != "temperature"
    )


def _subject_start(between: list[Token], starts: list[int], plural: bool) -> int:
    """Walk back through a list such as "A, B and C" to the link that is not part of it."""
    open_choices: list[int] = []
    for start in reversed(starts):
        word = _first_word(between, start)
        first = between[word] if word < len(between) else None
        links = {token.word for token in between[start:word] if token.role == "link"}
        if not isinstance(first, Thing):
            if open_choices and not any(token.role == "thing" for token in between[word:][:2]):
                break
            return start
        if start == 0 and not links and open_choices:
            break
        before = between[start - 1] if start else None
        in_list = (
            isinstance(before, Thing) and links and links <= words.LIST_LINKS | {"followed by"}
        )
        if not in_list or not isinstance(before, Thing):
            return start
        if first.sort != "chemical":
            if not (plural and before.sort == first.sort and start != starts[0]):
                return start
        elif before.sort != "chemical":
            return start
        open_choices.append(start)
    return _likeliest(between, open_choices, plural)


def _likeliest(between: list[Token], choices: list[int], plural: bool) -> int:
    """Of several links in one run of chemicals (last first), the one that parts two clauses."""

    def links(at: int) -> list[str]:
        return [token.word for token in between[at : _first_word(between, at)]]

    if not plural or len(choices) == 1:
        return choices[0]
    earlier = choices[:0:-1]
    for wanted in ([",", "and"], ["and"]):
        for choice in earlier:
            if links(choice) == wanted:
                return choice
    return earlier[0]


def _with_fronted_conditions(between: list[Token], starts: list[int], chosen: int) -> int:
    """In "and, at 0 °C, X was added" the temperature belongs to what follows."""
    earlier = [start for start in starts if start < chosen and between[start].role == "link"]
    if not earlier or (between[chosen].word != "," and between[chosen].role == "link"):
        return chosen
    if between[chosen + 1 : chosen + 2] and between[chosen + 1].role == "link":
        return chosen
    phrase = between[earlier[-1] : chosen]
    opens = {token.word for token in phrase[:3]} & (words.EARLIER_LINKS - {"following"})
    only_conditions = not any(token.role in ("thing", "duration") for token in phrase)
    return earlier[-1] if only_conditions or opens else chosen

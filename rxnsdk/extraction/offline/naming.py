"""Find where each noun phrase starts and ends, what it is called and what sort of thing it is."""

import re

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.figures import Figure
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.tokens import EDGE, Token, as_token, token_at

# Compound numbers: 12, 3a, 1-4, II-7, B12. Formulas such as N2 and I2 are not.
_LABEL = re.compile(
    r"\(?(?:\d{1,4}[A-Za-z]{0,2}|[A-Z]{1,3}-\d{1,4}[a-z]?|[A-EGJ-MP-Z]\d{1,3}[a-z]?)"
    r"(?:[-.]\d{1,3})?[′']?\)?"
)
_COLD = words.word_set("ice-cooled ice-cold ice-chilled")
_KEPT_HISTORY = words.word_set("ice-cooled cooled chilled degassed mixed freshly")
_LOOKS = (words.COLOURS | words.TEXTURES | words.word_set("finely ground sliced")) - {"red"}
_ENDS_PHRASE = words.word_set("mixture filtrate residue flask vial tube reactor vessel suspension")
_PORTIONS = words.word_set("portion portions aliquots lots volumes fractions")
_BETWEEN_COUNT_AND_SIZE = words.word_set("separate successive further more additional")
_LEAD_IN_WORDS = words.word_set("of each portions portion aliquots by_weight by_volume in_total")
_NOUNS = frozenset(words.HEAD_SORTS) | {"resultant"}


def find_things(tokens: list[Token], text: str) -> list[Token]:
    """The tokens, with each noun phrase made into one `Thing`."""
    found: list[Token] = []
    index = 0
    while index < len(tokens):
        thing, after = _thing_at(tokens, index, text)
        if thing:
            found.append(thing)
        elif tokens[index].role != "determiner":
            found.append(tokens[index])
        index = max(after, index + 1)
    return found


def _thing_at(tokens: list[Token], index: int, text: str) -> tuple[Thing | None, int]:
    first = tokens[index]
    if first.role not in ("determiner", "amount", "strength", "name", "count"):
        return None, index
    thing = Thing("thing", first.start, first.end, "")
    start = _read_lead_in(thing, tokens, index)
    end = _name_end(tokens, start, after_goal=token_at(tokens, index - 1).word in _GOALS)
    if end == start:
        return None, index
    _read_name(thing, tokens[start:end], text)
    if thing.name.isdigit() and _ends_a_range(tokens, index):
        thing.sort = "abstract"
    while length := _trailing_amount(tokens, end, thing):
        end += length
        thing.take_aside(tokens[end - 1])
    if thing.sort in ("mixture", "solid", "residue", "waste") and thing.has_amount:
        thing.sort = "chemical" if _own_names(thing.parts[:-1]) else thing.sort
    return thing, end


def _ends_a_range(tokens: list[Token], index: int) -> bool:
    """The 3 of "fractions 1 to 3" is no compound's number, nor the 20 of "a period of 20"."""
    link, before = token_at(tokens, index - 1).word, token_at(tokens, index - 2).word
    return (link == "to" and before.isdigit()) or (link == "of" and before == "period")


_GOALS = ("to", "into", "in")


def _read_lead_in(thing: Thing, tokens: list[Token], at: int) -> int:
    """Read "a further 2 × 4 g (20 mmol) of the", and give the place where the name starts."""
    start = at
    while at < len(tokens) and at - start < 12:
        token, following = tokens[at], token_at(tokens, at + 1)
        if token.role == "determiner":
            thing.definite = thing.definite or token.word in words.DEFINITE
            thing.each = thing.each or (
                token.word in ("each", "each of") and bool(thing.quantities)
            )
        elif token.role == "amount" or (token.role == "aside" and thing.quantities):
            if token.aside and not (token.aside.quantities or following.word == "of"):
                break
            thing.take_aside(token)
        elif token.role == "count" and token.figure and following.role == "amount":
            thing.count = int(token.figure.value)
        elif token.word in words.COUNTS and _counts_portions(tokens, at):
            thing.count = words.COUNTS[token.word]
            at += following.word in _BETWEEN_COUNT_AND_SIZE
        elif token.word in _PORTIONS and thing.count > 1:
            pass
        elif token.word == "%" and token.figure and following.word == "of":
            thing.quantities.append(token.figure)
        elif token.word == "total" and following.role == "amount":
            pass
        elif token.word == "excess" and following.role in ("name", "strength"):
            thing.quantities.append(Figure("strength", token.start, token.end, "excess", "vague"))
        elif not thing.quantities:
            break
        elif token.word == "," and following.role in ("amount", "strength"):
            if following.role == "strength" and token_at(tokens, at + 2).word != "of":
                break
        elif token.word not in _LEAD_IN_WORDS:
            break
        at += 1
    return at


def _counts_portions(tokens: list[Token], at: int) -> bool:
    """As the first word of "three 20 mL portions of" does."""
    at += token_at(tokens, at + 1).word in _BETWEEN_COUNT_AND_SIZE
    return token_at(tokens, at + 1).role == "amount" and token_at(tokens, at + 2).word in _PORTIONS


def _name_end(tokens: list[Token], start: int, after_goal: bool) -> int:
    at = end = start
    only_described = True
    while at < len(tokens):
        token, following = tokens[at], token_at(tokens, at + 1)
        if token.role == "name":
            end = at + 1
            only_described = only_described and _only_describes(token.word)
            if after_goal and token.word in _ENDS_PHRASE and _starts_chemical(following):
                break  # The comma is missing from "to the filtrate TFA was added".
        elif token.role == "strength":
            end = at + 1 if end > start and following.role != "name" else end
        elif token.role == "aside" and token.aside:
            if token.aside.has_amount and following.word not in words.SOLUTION_HEADS:
                break
        elif token.word in ("by weight", "by volume") and tokens[at - 1].role == "strength":
            token.role = "strength"
        elif not (only_described and _joins_descriptions(tokens, start, at)):
            break
        at += 1
    return end


def _starts_chemical(token: Token) -> bool:
    if token.role != "name":
        return token.role == "strength"
    return token.word not in _NOUNS and len(token.word) > 2


def _only_describes(word: str) -> bool:
    return word not in _NOUNS and (is_description(word) or word in _GRADES)


_GRADES = words.word_set("saturated sat. anhydrous dilute conc.")


def is_description(word: str) -> bool:
    """Whether a word tells of a thing's looks or history rather than of what it is."""
    if word in words.DESCRIPTIONS:
        return True
    return len(word) < 24 and all(part in words.DESCRIPTIONS for part in re.split("[-/]", word))


def _joins_descriptions(tokens: list[Token], start: int, at: int) -> bool:
    """As the comma and the temperature do in "a stirred, 0 °C solution"."""
    token, following = tokens[at], token_at(tokens, at + 1)
    if token.role == "temperature":
        return following.role == "name" or following.word == ","
    if token.role == "adverb":
        return following.role == "name" and is_description(following.word)
    goes_on = is_description(following.word) or following.role in ("temperature", "amount")
    joins = token.word in (",", "and") or (token.word == "to" and following.word in words.COLOURS)
    return at > start and joins and goes_on


def _trailing_amount(tokens: list[Token], at: int, thing: Thing) -> int:
    """How many tokens the next bracket or amount after a name takes, with any comma before it."""
    comma = token_at(tokens, at).word == ","
    token, following = token_at(tokens, at + comma), token_at(tokens, at + comma + 1)
    if token.role == "aside" and not comma:
        return 1
    is_amount = token.role == "amount" or bool(token.aside and token.aside.has_amount)
    if not is_amount or thing.has_amount or thing.sort not in ("chemical", "residue", "solid"):
        return 0
    if following.role == "aside":
        following = token_at(tokens, at + comma + 2)
    starts_another = following.role in ("name", "strength") or following.word in ("of", "each")
    return 0 if starts_another or (following.role == "verb" and comma) else 1 + comma


def _read_name(thing: Thing, tokens: list[Token], text: str) -> None:
    thing.end = max(thing.end, tokens[-1].end)
    kept = []
    for token in tokens:
        if token.role == "temperature":
            thing.conditions.append(token)
        elif token.aside and (token.aside.has_amount or token.aside.conditions):
            thing.take_aside(token)
        elif token.role in ("name", "strength", "aside") or token.word == ",":
            kept.append(token)
    names = [token for token in kept if token.role == "name"] or [EDGE]
    thing.parts = [token.word for token in names]
    thing.has_strength = any(token.role == "strength" for token in kept)
    labelled = len(names) > 1 and _LABEL.fullmatch(text, names[-1].start, names[-1].end) is not None
    thing.word = names[-2 if labelled else -1].word
    thing.sort = _sort_of(thing, labelled)
    if labelled and _is_named_without_label(thing.parts[:-1]):
        kept = kept[: kept.index(names[-2]) + 1]
    while len(kept) > 1 and _is_dropped(kept, thing):
        kept.pop(0)
    if thing.word in words.SOLUTION_HEADS or thing.sort == "mixture":
        thing.conditions += [_ice(token) for token in names if token.word in _COLD]
    thing.name = _joined(kept, text)


def _is_dropped(kept: list[Token], thing: Thing) -> bool:
    """A name loses what only points back to it or says how it looks."""
    word = kept[0].word
    if word == "," or (word in words.HISTORY and word not in _KEPT_HISTORY):
        return kept[1].word != "identified"
    is_systematic = any(len(token.word) > 12 for token in kept[1:])
    if word in ("compound", "desired", "intermediate", "title", "product", "target", "expected"):
        return is_systematic
    return word in _LOOKS and thing.sort == "chemical" and (is_systematic or len(word) > 5)


def _ice(token: Token) -> Token:
    return as_token(Figure("temperature", token.start, token.end, token.word, "ice"))


def _joined(tokens: list[Token], text: str) -> str:
    pieces = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        gap = " " if before and before.end < token.start else ""
        pieces.append(gap + text[token.start : token.end])
    return " ".join("".join(pieces).split())


def _is_named_without_label(parts: list[str]) -> bool:
    """A systematic name or "the title compound" needs no number, but "aldehyde 3g" does."""
    if parts[-1] in words.REFERENCES or parts[-1] in ("formula", "no.", "celite", "grade"):
        return False
    if any(len(part) > 14 or part in ("title", "desired") for part in parts):
        return True
    return parts[-1] not in words.GENERIC_NAMES and len(_own_names(parts)) > 1


def _own_names(parts: list[str]) -> list[str]:
    return [word for word in parts if not is_description(word) and word not in words.HEAD_SORTS]


def _sort_of(thing: Thing, labelled: bool) -> words.Sort:
    sort = words.HEAD_SORTS.get(thing.word)
    if sort is None:
        return "abstract" if all(map(_only_describes, thing.parts)) else "chemical"
    modifiers = thing.parts[: -2 if labelled else -1]
    named = _own_names(modifiers)
    if labelled and (sort == "residue" or (thing.word == "example" and thing.has_amount)):
        return "chemical"
    if sort in ("mixture", "solid", "residue", "waste", "solvent"):
        if thing.word in ("solution", "solutions") and {"organic", "extract"} & {*modifiers}:
            return "layer"
        if thing.has_strength or (named and not thing.definite):
            return "chemical"
    if sort == "layer" and thing.word in ("aqueous", "organic") and (named or thing.has_strength):
        return "chemical"
    is_part = sort in ("fractions", "filtrate") or thing.word in ("portion", "portions")
    return "layer" if is_part and {"organic", "aqueous"} & {*modifiers} else sort

"""Noun phrases: chemicals with their amounts, and the mixtures, layers and vessels spoken of."""

import re
from dataclasses import dataclass, field, replace

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.figures import Figure
from rxnsdk.extraction.offline.tokens import Token, as_token

_LABEL = re.compile(r"\(?(?:[a-z]{0,2}-?\d{1,4}[a-z]{0,2}(?:[-.]\d{1,3})?[′']?|[a-z]|[ivx]+)\)?")
_VAGUE_HEADS = words.word_set("amount amounts quantity excess piece drops volume crystal minimum")
_PART_HEADS = words.word_set("portion portions batch crop sample aliquot total lot")
_APPEARANCE = words.word_set("powdered finely ground")
_COLD = {"ice-cooled": "ice", "ice-cold": "ice", "ice-chilled": "ice"}


@dataclass(slots=True, eq=False)
class Thing(Token):
    """A noun phrase. Its `word` is its head noun."""

    sort: words.Sort = "chemical"
    name: str = ""
    parts: list[str] = field(default_factory=list)
    quantities: list[Figure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    conditions: list[Token] = field(default_factory=list)
    count: int = 1
    definite: bool = False
    has_strength: bool = False

    @property
    def has_amount(self) -> bool:
        return any(figure.kind == "amount" for figure in self.quantities)

    @property
    def full_name(self) -> str:
        return " ".join([self.name, *(f"({note})" for note in self.notes)])

    def split(self, mark: str) -> "list[Thing]":
        """The two liquids of "ether/water"."""
        names = [name.strip() for name in self.name.split(mark, 1)]
        if self.quantities or not all(names):
            return [self]
        return [replace(self, name=name) for name in names]

    def take_figures(self, other: "Thing") -> None:
        """Take over another phrase's amounts, keeping them in the order written."""
        self.quantities = sorted(self.quantities + other.quantities, key=lambda q: q.start)
        self.notes += other.notes
        self.conditions += other.conditions
        self.count = max(self.count, other.count)
        self.start, self.end = min(self.start, other.start), max(self.end, other.end)

    def take_aside(self, token: Token) -> None:
        """Take the figures of a bracket or of one loose amount."""
        if token.aside:
            self.quantities += token.aside.quantities
            self.notes += token.aside.notes
            self.conditions += map(as_token, token.aside.conditions)
            self.count = max(self.count, token.aside.count)
        elif token.figure:
            self.quantities.append(token.figure)
        self.end = max(self.end, token.end)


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
    at = _read_lead_in(thing, tokens, index)
    end = _name_end(tokens, at)
    named = [token for token in tokens[at:end] if token.role == "name"]
    if not named:
        return None, index
    _read_name(thing, tokens[at:end], text)
    while end < len(tokens) and _trails(tokens, end, thing):
        thing.take_aside(tokens[end])
        end += 1
    return thing, end


def _role(tokens: list[Token], index: int) -> str:
    return tokens[index].role if index < len(tokens) else ""


def _word(tokens: list[Token], index: int) -> str:
    return tokens[index].word if index < len(tokens) else ""


def _read_lead_in(thing: Thing, tokens: list[Token], at: int) -> int:
    """Read "a further 2 × 4 g (20 mmol) of the", and give the place where the name starts."""
    start = at
    while at < len(tokens) and at - start < 12:
        token = tokens[at]
        if token.role == "determiner":
            thing.definite = thing.definite or token.word in words.DEFINITE
        elif token.role == "amount" or (token.role == "aside" and thing.quantities):
            if token.aside and not (token.aside.quantities or _word(tokens, at + 1) == "of"):
                break
            thing.take_aside(token)
        elif token.role == "count" and token.figure and _role(tokens, at + 1) == "amount":
            thing.count = int(token.figure.value)
        elif token.word == "%" and token.figure and _word(tokens, at + 1) == "of":
            thing.quantities.append(token.figure)
        elif not thing.quantities:
            break
        elif token.word == "," and _role(tokens, at + 1) in ("amount", "strength"):
            if _role(tokens, at + 1) == "strength" and _word(tokens, at + 2) != "of":
                break
        elif token.word not in ("of", "each", "portions", "portion", "by weight", "by volume"):
            break
        at += 1
    return at


def _name_end(tokens: list[Token], start: int) -> int:
    at = end = start
    while at < len(tokens):
        token = tokens[at]
        only_described = all(_describes(t) for t in tokens[max(start, at - 6) : at])
        if token.role == "name":
            end = at + 1
        elif token.role == "strength":
            end = at + 1 if end > start and _role(tokens, at + 1) != "name" else end
        elif token.role == "aside" and token.aside:
            if token.aside.has_amount and _word(tokens, at + 1) not in words.SOLUTION_HEADS:
                break
        elif not (only_described and _joins_descriptions(tokens, start, at)):
            break
        at += 1
    return end


def _describes(token: Token) -> bool:
    if token.role != "name":
        return True
    return token.word not in _NOT_ONLY_DESCRIBING and is_description(token.word)


_NOT_ONLY_DESCRIBING = frozenset(words.HEAD_SORTS) | {"resultant"}


def is_description(word: str) -> bool:
    """Whether a word tells of a thing's looks or history rather than of what it is."""
    return word in words.DESCRIPTIONS or all(
        p in words.DESCRIPTIONS for p in re.split("[-/]", word)
    )


def _joins_descriptions(tokens: list[Token], start: int, at: int) -> bool:
    """As the comma and the temperature do in "a stirred, 0 °C solution"."""
    token = tokens[at]
    if token.role == "temperature":
        return _role(tokens, at + 1) == "name" or _word(tokens, at + 1) == ","
    following = _word(tokens, at + 1)
    if token.role == "adverb":
        return _role(tokens, at + 1) == "name" and is_description(following)
    goes_on = is_description(following) or _role(tokens, at + 1) in ("temperature", "amount")
    return at > start and token.word in (",", "and") and goes_on


def _trails(tokens: list[Token], at: int, thing: Thing) -> bool:
    token = tokens[at]
    if token.role == "aside":
        return True
    starts_another = _role(tokens, at + 1) in ("name", "strength") or _word(tokens, at + 1) == "of"
    return token.role == "amount" and not thing.has_amount and not starts_another


def _read_name(thing: Thing, tokens: list[Token], text: str) -> None:
    thing.end = max(thing.end, tokens[-1].end)
    kept = []
    for token in tokens:
        if token.role == "temperature":
            thing.conditions.append(token)
        elif token.aside and (token.aside.has_amount or token.aside.conditions):
            thing.take_aside(token)
        elif token.role in ("name", "strength", "aside"):
            kept.append(token)
    names = [token for token in kept if token.role == "name"]
    thing.parts = [token.word for token in names]
    thing.has_strength = any(token.role == "strength" for token in kept)
    labelled = len(names) > 1 and _LABEL.fullmatch(names[-1].word)
    thing.word = names[-2 if labelled else -1].word
    thing.sort = _sort_of(thing, bool(labelled))
    if labelled and _is_named_without_label(thing.parts[:-1]):
        kept = kept[: kept.index(names[-2]) + 1]
    while len(kept) > 1 and _is_dropped(kept[0].word, thing):
        kept.pop(0)
    if thing.sort == "mixture":
        thing.conditions += [_ice(token) for token in names if token.word in _COLD]
    thing.name = _joined(kept, text)


def _is_dropped(word: str, thing: Thing) -> bool:
    if word in ("ice-cooled", "cooled", "chilled", "degassed", "mixed", "freshly"):
        return False
    return word in words.HISTORY or (word == "compound" and len(thing.parts[-1]) > 12)


def _ice(token: Token) -> Token:
    return as_token(Figure("temperature", token.start, token.end, token.word, "ice"))


def _joined(tokens: list[Token], text: str) -> str:
    pieces = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        gap = " " if before and before.end < token.start else ""
        pieces.append(gap + text[token.start : token.end])
    return " ".join("".join(pieces).split())


def _is_named_without_label(parts: list[str]) -> bool:
    """ "Aldehyde 3g" needs its number; a systematic name or "the title compound" does not."""
    if parts[-1] in words.REFERENCES or parts[-1] in ("formula", "no.", "celite", "grade"):
        return False
    if parts[-1] not in words.GENERIC_NAMES:
        return len(parts[-1]) > 6 or len(parts) > 1
    return any(len(part) > 12 or part in ("title", "desired") for part in parts)


def _sort_of(thing: Thing, labelled: bool) -> words.Sort:
    sort = words.HEAD_SORTS.get(thing.word)
    if sort is None:
        return "chemical"
    modifiers = thing.parts[: -2 if labelled else -1]
    named = [
        word for word in modifiers if not is_description(word) and word not in words.HEAD_SORTS
    ]
    if sort in ("mixture", "solid", "residue", "waste", "solvent"):
        if thing.word in ("solution", "solutions") and {"organic", "combined"} & {*modifiers}:
            return "layer" if "organic" in modifiers else sort
        if labelled and sort == "residue":
            return "chemical"
        if thing.has_strength or (named and (not thing.definite or thing.has_amount)):
            return "chemical"
    if sort == "layer" and thing.word in ("aqueous", "organic") and (named or thing.has_strength):
        return "chemical"
    if thing.word in ("portion", "portions", "fraction", "fractions"):
        return "layer" if {"organic", "aqueous"} & {*modifiers} else sort
    return sort


def is_measure_word(thing: Thing) -> bool:
    """Whether it only says how much, as "a catalytic amount" and "a 2 g portion" do."""
    return thing.word in _VAGUE_HEADS or thing.word in _PART_HEADS


def is_vague_amount(thing: Thing) -> bool:
    """Whether it is an amount with no figure."""
    return thing.word in _VAGUE_HEADS

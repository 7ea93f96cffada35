"""Cut a sentence into words, figures and bracketed asides. A systematic name stays whole."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from rxnsdk.extraction.offline.asides import Aside, read_aside
from rxnsdk.extraction.offline.brackets import pair_brackets
from rxnsdk.extraction.offline.figures import PLACEHOLDER, Figure, Kind, figure_at

if TYPE_CHECKING:
    from rxnsdk.extraction.offline.verbs import Verb

Role = Kind | Literal[
    "name", "aside", "determiner", "auxiliary", "negation", "preposition", "link", "adverb",
    "verb", "thing",
]  # fmt: skip
CONDITIONS = frozenset(
    ("duration", "temperature", "pressure", "setting", "ph", "count", "gas", "vacuum", "manner")
)


@dataclass(slots=True, eq=False)
class Token:
    """A piece of a sentence. `word` is its text in lower case, or the sense of a set phrase."""

    role: Role
    start: int
    end: int
    word: str
    figure: Figure | None = None
    aside: Aside | None = None
    verb: "Verb | None" = None


_NEXT = re.compile(r"\S")
_PLAIN = re.compile(r"(?:[^\s(\[{,;:]|[,:](?=\S)(?!(?<=[a-z]{3},)[a-z]{3})|;(?=\d))*")
# "N, N-dimethyl" and "2, 4-dichloro" are one name, typed with a space.
_SPLIT_LOCANTS = re.compile(r"(?<![\w.][\w.]{2})(?<=[\dNO′']), (?=(?:\d{1,2}|[NO])[′']?[-,]\S)")
_HOLDS_AMOUNT = re.compile(r"\d ?(?i:[mμµuk]?[gl]|[mμµu]?mole?s?|eq\w*|cc)\b|\d ?[x×]|\d%")
_DISSOLVED = re.compile(
    r"(?P<solute>\d[^()%]{1,40}?),? (?:dissolved )?in "
    r"(?P<solvent>[\d.]+ ?[mμµu][lL]\.?(?: of)? [\w ,-]{2,30}?|[\w -]{2,30} \([\d.]+ ?m[lL]\))"
    r"(?: contained in .*)?"
)
_LABEL = re.compile(r"\d{1,3}[a-zCKL]")
_AFTER_LABEL = re.compile(r" ?[(\[][^()]{0,20}\d ?(?:[mμµk]?g|m[lL])\b")
_BEFORE_FIGURE = re.compile(r"(?i:\b(?:for|after|over|at|to|in|with|of|and|about|further)|^|,) ?$")


def scan(text: str, start: int, end: int) -> list[Token]:
    """The tokens of one sentence. Every word is a "name" until it is tagged."""
    pairs = pair_brackets(text, start, end)
    tokens: list[Token] = []
    position = start
    while found := _NEXT.search(text, position, end):
        token = _next_token(text, found.start(), end, pairs)
        position = token.end
        if token.role == "aside":
            tokens += _with_solvent_outside(token, text)
        elif token.word not in ("", "/") or token.role != "name":
            tokens.append(token)
    return tokens


def _with_solvent_outside(token: Token, text: str) -> list[Token]:
    """Read "X (2 g in 5 mL of DMF)" as "X (2 g) in 5 mL of DMF"."""
    inside = _DISSOLVED.fullmatch(text, token.start + 1, token.end - 1)
    if not inside or not token.aside or token.aside.notes:
        return [token]
    first, last = inside.span("solute")
    own = Token("aside", token.start, last, inside["solute"], aside=read_aside(text, first, last))
    link = Token("preposition", last + 1, last + 3, "in its own")
    return [own, link, *scan(text, *inside.span("solvent"))]


EDGE = Token("link", 0, 0, "")
"""What lies beyond either end of a sentence."""


def token_at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else EDGE


def as_token(figure: Figure) -> Token:
    """A figure as a piece of the sentence."""
    return Token(figure.kind, figure.start, figure.end, figure.sense, figure)


def _next_token(text: str, start: int, limit: int, pairs: dict[int, int]) -> Token:
    if text[start] in ",;:" or text[start : start + 2] == ". ":
        return Token("link", start, start + 1, text[start].replace(".", ";"))
    is_placeholder = text[start] == "{" and PLACEHOLDER.match(text, start, limit)
    if start in pairs and not is_placeholder and _is_aside(text, start, pairs[start], limit):
        end = pairs[start]
        inside = text[start + 1 : end - 1].lower()
        return Token("aside", start, end, inside, aside=read_aside(text, start + 1, end - 1))
    figure = figure_at(text, start, limit)
    if figure and not _is_label(text, figure):
        return as_token(figure)
    end = _word_end(text, start, limit, pairs)
    word = text[start:end].lower()
    if end == limit and word[-1] in ".!?":
        if len(word) > 1:
            return Token("name", start, end - 1, word[:-1].rstrip("."))
        word = ""
    return Token("name", start, end, word)


def _is_aside(text: str, start: int, end: int, limit: int) -> bool:
    if end >= limit or text[end] in " \n,;:." or text[start + 1 : end - 1].count(" ") > 3:
        return end >= limit or text[end] != "-"
    return bool(_HOLDS_AMOUNT.search(text, start, end))


def _word_end(text: str, start: int, limit: int, pairs: dict[int, int]) -> int:
    position = start
    while True:
        plain = _PLAIN.match(text, position, limit)
        position = plain.end() if plain else position
        if position >= limit:
            return limit
        if text[position] in "([{":
            closed = pairs.get(position, position + 1)
            if position > start and _HOLDS_AMOUNT.search(text, position, closed):
                return position
            position = closed
        elif _SPLIT_LOCANTS.match(text, position, limit):
            position += 2
        else:
            return max(position, start + 1)


def _is_label(text: str, figure: Figure) -> bool:
    """In "aldehyde 3g (210 mg)" the 3g is a compound's number."""
    if figure.value[-1] == "H" and re.match(r",\d|-", text[figure.end : figure.end + 2]):
        return True  # "2H,4H-pyrrolo…"
    if not _LABEL.fullmatch(figure.value):
        return False
    if _AFTER_LABEL.match(text, figure.end):
        return True
    before = text[max(0, figure.start - 14) : figure.start]
    if re.search(r"(?i:compound|example|step|intermediate|preparation|procedure) $", before):
        return True
    if text[figure.start - 1 : figure.end + 1] == f"({figure.value})":
        return figure.kind != "amount"
    if figure.kind == "amount":
        return not re.match(r" of | ?\(| (?!was|were|is|as|in|and)\w", text[figure.end :][:8])
    return not _BEFORE_FIGURE.search(before) and not re.search(r"(?:ed|ing|al|er) $", before)

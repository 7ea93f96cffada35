"""Undo what PDFs and web pages do to text, keeping a map back to the user's offsets."""

import html
import re
import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

_BLOCK_TAGS = "p|div|li|ol|ul|tr|table|h[1-6]|section|article|body|html|blockquote"
_INLINE_TAGS = "sub|sup|inf|i|b|u|em|strong|span|a|small|font|sc|italic|bold|code|br|td|th"
_CITATION = r"\d{1,3}[a-z]?(?:\s?[,–-]\s?\d{1,3}[a-z]?){0,8}"
_FAULT = re.compile(
    rf"""(?=[<&*\r\n\t\f\v\-\x80-\U0010ffff]|\ [ \r\n])(?:
      (?P<block></?(?i:{_BLOCK_TAGS})(?:\s[^<>]{{0,300}})?/?>)
    | (?P<citation>(?:(?<=[a-z]{{3}})|(?<=[.,;)]))
        (?:<sup>\[?{_CITATION}\]?</sup>|[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,˒⁻]{{0,12}})(?=[\s.,;<]|$))
    | (?P<exponent>(?<=10)(?:<sup>[-−–]?\d{{1,2}}</sup>|⁻?[⁰¹²³⁴-⁹]{{1,2}}))
    | (?P<tag></?(?i:{_INLINE_TAGS})(?:\s[^<>]{{0,300}})?/?>)
    | (?P<entity>&(?:\#\d{{1,7}}|\#[xX][0-9a-fA-F]{{1,6}}|[A-Za-z][A-Za-z0-9]{{1,10}});)
    | (?P<bold>\*\*)
    | (?P<wrap>(?<=\S)[-‐‑\xad][ ]{{0,3}}(?:\r\n|\r|\n)[ \t]{{0,20}}(?=\S))
    | (?P<line_end>[ ]{{0,200}}(?:\r\n?|[\u2028\u2029\x85\f\v])[ ]*|[ ]{{1,200}}\n[ ]*|\n[ ]+)
    | (?P<spaces>[ ]{{2,}})
    | (?P<character>[\t\xa0\xad\u2000-\u2011\u202a-\u202f\u205f\u2060\u3000-\u3002\ufeff]
        |(?<=[\d ])[º˚⁰∘](?=\ ?C\b)|[₀-₉⁰¹²³⁴-⁹⁺⁻\ufb00-\ufb06\uff01-\uff5e㎎㎏㎖㎕㏄])
    )""",
    re.VERBOSE,
)
_CHARACTERS = {
    "º": "°",
    "˚": "°",
    "∘": "°",
    "\t": " ",
    "‐": "-",
    "‑": "-",
    "。": ". ",
    "、": ", ",
    "，": ", ",
    "；": "; ",
}
# Before a line break, the hyphen after one of these belongs to the word.
_HYPHENATED = re.compile(
    r"(?:\b(?:[a-z]|tert|sec|cis|trans|rac|ice|oven|flame|round|off|two|three|one|half|freeze"
    r"|air|water|acetate|ether|methanol|ethanol|[a-z]+ane))$"
)


@dataclass(frozen=True, slots=True)
class Normalised:
    """Clean text, and for each repair its place in the clean text and in the source."""

    text: str
    starts: list[int]
    ends: list[int]
    sources: list[tuple[int, int]]

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]` lies in the text as the user gave it."""
        if not self.starts:
            return start, end
        first = bisect_right(self.starts, start) - 1
        if first >= 0:
            inside = start < self.ends[first]
            low, high = self.sources[first]
            start = low if inside else high + start - self.ends[first]
        last = bisect_left(self.starts, end) - 1
        if last >= 0:
            end = self.sources[last][1] + max(0, end - self.ends[last])
        return start, max(start, end)


def normalise(text: str) -> Normalised:
    """Remove tags, entities, ligatures, invisible characters and line-end hyphens."""
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    sources: list[tuple[int, int]] = []
    position = length = 0
    for fault in _FAULT.finditer(text):
        kept, repair = text[position : fault.start()], _repair(fault)
        pieces += (kept, repair)
        starts.append(length + len(kept))
        length += len(kept) + len(repair)
        ends.append(length)
        sources.append(fault.span())
        position = fault.end()
    pieces.append(text[position:])
    return Normalised("".join(pieces), starts, ends, sources)


def _repair(fault: re.Match[str]) -> str:
    written = fault[0]
    match fault.lastgroup:
        case "block":
            return "\n\n"
        case "tag":
            name = written.strip("</>").lower()
            return "\n" if name.startswith("br") else " " if name[:2] in ("td", "th") else ""
        case "exponent":
            return "^" + unicodedata.normalize("NFKC", re.sub("</?sup>", "", written))
        case "entity":
            meant = html.unescape(written)
            return _plain_character(meant) if _is_faulty(meant) else meant
        case "wrap":
            return "-" if _keeps_hyphen(fault) else ""
        case "line_end":
            return "\n"
        case "spaces":
            return " "
        case "character":
            return _plain_character(written)
    return ""


def _is_faulty(character: str) -> bool:
    fault = _FAULT.fullmatch(character)
    return fault is not None and fault.lastgroup == "character"


def _plain_character(character: str) -> str:
    if unicodedata.category(character) == "Cf":
        return ""
    return _CHARACTERS.get(character) or unicodedata.normalize("NFKC", character)


def _keeps_hyphen(wrap: re.Match[str]) -> bool:
    if wrap[0][0] == "\xad":
        return False
    before, after = wrap.string[max(0, wrap.start() - 24) : wrap.start()], wrap.string[wrap.end()]
    broken_word = before[-1].isalpha() and before[-1].islower() and after.islower()
    return not broken_word or _HYPHENATED.search(before.lower()) is not None

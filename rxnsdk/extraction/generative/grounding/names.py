"""Find a name in the text, whatever its spaces, hyphens and letter case."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from rxnsdk_actions.values import Span

Pieces = tuple[Span, ...]

# A decimal stays whole, so "5 M" is not in "0.5 M". Signs and primes tell isomers apart.
_TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+|%|['′’″]|(?<=\()[-+−–±](?=\))")
_SAME = str.maketrans("′’−–", "''--")
_WORD = re.compile(r"\d[\d.]* ?(?:[MN%]|wt ?%)(?![A-Za-z,-])|\S+")
_GLUE = frozenset(["a", "an", "the", "of", "in", "solution", "soln", "as"])
_BETWEEN_PIECES = re.compile(
    r"(?:[\s,;:()]|\d[\d.]* ?(?:[μmk]?[gLl]|[μm]?mol\w*|eq\w*)\b\.?"
    r"|\b(?:an?|the|of|in|as|solution|mixed|mixture|aqueous|aq\.?|dispersion|suspension)\b)*"
)
_MOST_PIECES = 4
_FARTHEST_PIECE = 80

_NAME_PART = re.compile(
    r"(?i:[\w,'()\[\]-]{2,}(?:yl|ium|ic|ide|ate|ite|[aeiy]ne|one|ol|oxy|[rmnd]o)|acid|ester|ether"
    r"|copper|zinc|iron|tin|silver|nickel|hydrogen|carbon|boron|petroleum|sulfur|phosphorus"
    r"|ferrous|cuprous|stannous|tert|bis|tris)"
)
_PLAIN_WORDS = re.compile(
    r"(?i:(?:in)?organic|catalytic|acidic|basic|provide|separate|isolate|intermediate|crystalline"
    r"|filtrate|precipitate|concentrate|combine|evaporate|cool|alkaline|white|alone|fine|zero|vacuo"
    r"|medium|appropriate|generate|racemic|magnetic|stoichiometric|eluate|triturate|[μm]?mol|vol)"
)
_SAYS_HOW = re.compile(
    r"(?i:ice|cold|cooled|hot|dry|dried|free|saturated|washed|\d[\d.]*[MN%]|[MN])"
)


class NameIndex:
    """The text as one run of letters and digits, in which a name must start and end on a token."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts: dict[int, int] = {}
        self._ends: dict[int, int] = {}
        keys, length = [], 0
        for token in _TOKEN.finditer(text):
            keys.append(_key(token[0]))
            self._starts[length] = token.start()
            length += len(keys[-1])
            self._ends[length] = token.end()
        self._run = "".join(keys)
        self.find = cache(self._find)

    def find_whole(self, name: str) -> list[Span]:
        """Every place that has these words in one piece."""
        key = "".join(map(_key, _TOKEN.findall(name)))
        spans, at = [], self._run.find(key) if key else -1
        while at >= 0:
            if at in self._starts and at + len(key) in self._ends:
                spans.append(self._balanced(self._starts[at], self._ends[at + len(key)]))
            at = self._run.find(key, at + 1)
        return spans

    def _find(self, name: str) -> list[Pieces]:
        """Also in pieces, as "HCl (4 M in ether)" is in "HCl (2 mL of a 4 M solution in ether)"."""
        whole: list[Pieces] = [(span,) for span in self.find_whole(name)]
        words = [w for w in _WORD.findall(name) if _TOKEN.search(w)]
        if not 1 < len(words) < 30:
            return whole
        taken = [pieces[0] for pieces in whole]
        scattered = {
            pieces[0]: pieces
            for pieces in self._scattered(words, ())
            if not any(start <= piece[0] < end for start, end in taken for piece in pieces)
        }
        return whole + list(scattered.values())

    def _scattered(self, words: Sequence[str], found: Pieces) -> Iterator[Pieces]:
        if not words:
            if found and all(map(self._may_join, found, found[1:])):
                yield found
            return
        for length in range(len(words), 0, -1) if len(found) < _MOST_PIECES else ():
            for span in self.find_whole(" ".join(words[:length])):
                if not found or (
                    found[0][0] - _FARTHEST_PIECE < span[1] < found[-1][1] + _FARTHEST_PIECE
                ):
                    pieces = tuple(sorted([*found, span]))
                    if whole := next(self._scattered(words[length:], pieces), None):
                        yield whole
        if words[0].strip("()").lower() in _GLUE:
            yield from self._scattered(words[1:], found)

    def _may_join(self, left: Span, right: Span) -> bool:
        """Pieces may be parted by amounts and glue, but not by the comma of a list."""
        gap = self._text[left[1] : right[0]]
        listed = re.search(r"^[^(]*[,;]|\)[,;]", gap) and not self.in_brackets(left[0])
        return left[1] <= right[0] and not listed and bool(_BETWEEN_PIECES.fullmatch(gap))

    def in_brackets(self, position: int) -> bool:
        return self._text.rfind("(", 0, position) > self._text.rfind(")", 0, position)

    def _balanced(self, start: int, end: int) -> Span:
        """Take in the brackets at either end that pair with one inside."""
        depth = lowest = 0
        for bracket in re.findall(r"[()\[\]{}]", self._text[start:end]):
            depth += 1 if bracket in "([{" else -1
            lowest = min(lowest, depth)
        for _ in range(-lowest):
            start -= start > 0 and self._text[start - 1] in "([{"
        for _ in range(depth - lowest):
            end += self._text[end : end + 1] in (")", "]", "}")
        return start, end


def rest_of_name(text: str, span: Span) -> Iterator[Span]:
    """Words on either side that carry a name on: the "4-" of "4-bromoanisole", or a "hydride"."""
    start, end = span
    before = re.search(
        r"([^\s/]*[\w)\]'′])(?:([-/·]|(?<=[\dN]),|(?<=[)\]]))| )$", text[max(0, start - 60) : start]
    )
    if before and _carries_on(before[1], glued=before[2] is not None):
        yield start - len(before[0]), start - len(before[0]) + len(before[1])
    after = re.match(r"(?:([-/·]|(?=\([IV0]+\)))| )(\([IV0]+\)|\w+)", text[end : end + 60])
    if after and _carries_on(after[2], glued=after[1] is not None):
        yield end + after.start(2), end + after.end()


def _carries_on(word: str, *, glued: bool) -> bool:
    if glued:
        return not _SAYS_HOW.fullmatch(word.strip("()"))
    closes_an_aside = word.count(")") > word.count("(")
    return (
        not closes_an_aside
        and bool(_NAME_PART.fullmatch(word))
        and not _PLAIN_WORDS.fullmatch(word)
    )


def _key(token: str) -> str:
    return f"<{token}>" if token[0].isdigit() else token.casefold().translate(_SAME)

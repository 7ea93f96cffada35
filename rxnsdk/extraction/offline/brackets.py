"""Pair up brackets, which patents often leave unbalanced."""

import re

_BRACKET = re.compile(r"[()\[\]{}]")
_OPENER_OF = {")": "(", "]": "[", "}": "{"}
# No name or aside is longer; past this an opener is taken to have lost its partner.
_LONGEST_PAIR = 700


def pair_brackets(text: str, start: int, end: int) -> dict[int, int]:
    """Map the offset of each opening bracket to the offset just past its partner."""
    pairs: dict[int, int] = {}
    unclosed: list[int] = []
    for bracket in _BRACKET.finditer(text, start, end):
        opener = _OPENER_OF.get(bracket[0])
        if opener is None:
            unclosed.append(bracket.start())
        elif unclosed:
            if len(unclosed) > 1 and text[unclosed[-1]] != opener == text[unclosed[-2]]:
                unclosed.pop()
            opened = unclosed.pop()
            if bracket.end() - opened <= _LONGEST_PAIR:
                pairs[opened] = bracket.end()
    return pairs

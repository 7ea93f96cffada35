"""Numbers as chemists write them: 1,200 and 1,5; 26 1/2 and 1½; one and a half."""

import re
from unicodedata import numeric

_COUNTING = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_COUNTING.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), start=2)
}
_FRACTIONS = {"half": 0.5, "quarter": 0.25, "quarters": 0.25}

_WORD = "|".join(sorted([*_WORDS, *_FRACTIONS, "hundred"], key=len, reverse=True))
IN_WORDS = (
    rf"(?i:(?:an? )?(?:{_WORD})(?:[ -](?:and )?(?:an? )?(?:{_WORD})){{0,5}}(?: of)?(?: an?)?)\b"
)
IN_DIGITS = (
    r"(?:\d{1,3}[ -])?\d/\d(?![\d.])|\d{0,3} ?[½¼¾⅓⅔]"
    r"|[1-9]\d{0,2}(?:,\d{3}){1,3}(?:\.\d+)?(?!\d)"
    r"|(?:\d{1,12}(?:[.,·]\d{1,12})?|\.\d{1,12})(?:[eE][-+]?\d{1,2})?"
)
NUMBER = rf"(?:{IN_DIGITS}|{IN_WORDS}|(?i:an?)\b)"

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_FRACTION = re.compile(r"(?:(\d+)[ -])?(\d)/(\d)")


def number_from(written: str) -> float | None:
    """The value of text that matches `NUMBER`. A comma before three digits marks thousands."""
    if fraction := _FRACTION.fullmatch(written):
        whole, above, below = (int(part or 0) for part in fraction.groups())
        return whole + above / below if below else None
    if written[-1] in "½¼¾⅓⅔":
        return float(written[:-1].strip() or 0) + numeric(written[-1])
    if written[0].isalpha():
        return _from_words(written.lower())
    if _THOUSANDS.fullmatch(written):
        return float(written.replace(",", ""))
    return float(written.replace(",", ".").replace("·", "."))


def plain_number(cell: str) -> float | None:
    """The value of a cell that holds only digits. None for "1,234", which reads two ways."""
    is_plain = re.fullmatch(IN_DIGITS, cell) and not re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell)
    return number_from(cell) if is_plain else None


def _from_words(written: str) -> float:
    total = 0.0
    for term in written.split(" and "):
        words = [word for word in re.split("[ -]", term) if word not in ("a", "an", "of")]
        value = 0.0 if words else 1.0
        for word in words:
            if word in _WORDS:
                value += _WORDS[word]
            else:
                value = (value or 1) * _FRACTIONS.get(word, 100)
        total += value
    return total

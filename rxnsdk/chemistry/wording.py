"""Taking apart a name such as "sat. aq. NaHCO3" or "n-BuLi (2.5 M in hexanes)"."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from rxnsdk.chemistry.substance import Substance, name_key
from rxnsdk_actions import Quantity

MAX_NAME_LENGTH = 400
"""A longer name is not taken apart: it is unknown."""
_MOST_TOKENS_IN_A_NAME = 24

_NUMBER = r"\d+(?:[.,]\d+)?|\.\d+"
_STRENGTH = re.compile(
    rf"(?<![\w.,])(?:(?:{_NUMBER}) ?(?:[-–~]|to) ?)?(?:{_NUMBER})[ -]?"
    r"(?:(?:[mμµ]?M|N)(?![a-z'′]|,N)|(?i:mol/l|mmol/ml|mol/dm3|molar|normal|[m]?g/m?l)\b"
    r"|(?P<percent>(?i:(?:(?:wt|weight|vol|mass|w/w|w/v|v/v)\.? ?-?)?(?:%|per ?cent))))"
)
_BY_VOLUME = re.compile(r"(?i)\bv ?[/:] ?v\b|\bvol\b|by volume")
_PER_VOLUME = re.compile(r"(?i)\bw(?:t\.?)? ?/ ?v")
_BASIS = re.compile(r"(?i)\b[wv](?:t\.?|ol\.?)?(?: ?[/:] ?[wv](?:t|ol)?)+\b|\bwt\b\.? ?%?")
_RATIO = re.compile(r"(?<![\w.,])\d+(?:\.\d+)?(?: ?[:/] ?\d+(?:\.\d+)?)+(?![\w,]\d|\w)")
_COMPOUND_NUMBER = re.compile(r" \(\d{1,3}[a-z]?\)")
_WATERS = re.compile(r"(?i)[.·•*×] ?(\d{0,2}) ?H2O\b")
_TOKEN = re.compile(r"[^\W_]+|[/:+]|[-‐‑–—−]")

_HYDRATES = {
    f"{prefix}hydrate": count
    for prefix, count in {
        "hemi": 0.5, "": 1, "mono": 1, "sesqui": 1.5, "di": 2, "tri": 3, "tetra": 4, "penta": 5,
        "hexa": 6, "hepta": 7, "octa": 8, "nona": 9, "deca": 10, "dodeca": 12,
    }.items()
}  # fmt: skip
_MARKS = {
    word: mark
    for mark, words in {
        "aqueous": "aq aqu aqueous",
        "saturated": "sat satd saturated",
        "half": "half semi",
        "concentrated": "conc concd con concentrated c",
        "fuming": "fuming",
        "dilute": "dil dilute diluted",
        "solution": "solution solutions soln sol",
        "dispersion": "dispersion oil mineral paraffin oily nujol",
        "suspension": "suspension slurry",
        "gas": "gas gaseous g",
        "solid": "solid powder powdered pellets flakes granules crystals turnings dust metal "
        "metallic ground granular filings shavings wire s",
        "dry": "dry anhydrous anhyd anh absolute abs glacial neat dried",
        "in": "in",
        "joined": "/ : + - ‐ ‑ – — − and mixture mixed mix",
        "": "a an the of by as cold hot warm boiling chilled cooled precooled icecold fresh "
        "freshly distilled redistilled degassed deoxygenated deionized deionised "
        "demineralized pure "
        "purified finely fine crushed additional more further excess about approx ca weight "
        "volume strength grade reagent hplc technical commercial solvent catalyst catalytic cat "
        "activated wet purity content liquid prepared aldrich sigma fluka merck acros ratio cool",
    }.items()
    for word in words.split()
}
_SOLVENT_ADJECTIVES = {"methanolic": "methanol", "ethanolic": "ethanol", "ethereal": "ether"}
_PREFIX = re.compile(r"[A-Za-z]{1,2}-")  # the "c" of "c-hexane" does not mean concentrated
_IDIOMS = (
    (re.compile(r"(?i)\bice[- ](?:cold|cooled|chilled)\b"), "cold"),
    (re.compile(r"(?i)\bsat'd\b"), "saturated"),
    (re.compile(r"(?i)\b(?:brine|saturated saline)\b"), "saturated aqueous NaCl"),
    (re.compile(r"(?i)\b(?:common )?salt(?= solution| water)"), "NaCl"),
    (re.compile(r"(?i)\bDI[- ](?=water|H2O)"), ""),
    (re.compile(r"(?i)\bsaline\b"), "aqueous NaCl"),
)


@dataclass
class Wording:
    """The parts of a name. It is understood only if no word is `left` over."""

    substances: list[Substance] = field(default_factory=list)
    carriers: list[Substance] = field(default_factory=list)
    """The substances that the name gives as the medium: "in THF", "methanolic"."""
    marks: set[str] = field(default_factory=set)
    strengths: list[Quantity] = field(default_factory=list)
    ratio: tuple[float, ...] = ()
    waters: float = 0
    left: list[str] = field(default_factory=list)


def read_name(name: str, index: Mapping[str, Substance]) -> Wording:
    """Find the substances, the strength and the describing words in a name."""
    if len(name) > MAX_NAME_LENGTH:
        return Wording(left=[name])
    if whole := index.get(name_key(name)):
        return Wording([whole], marks={"aqueous"} if _is_named_as_aqueous(name) else set())
    wording = Wording()
    text = _COMPOUND_NUMBER.sub("", name.replace("\u200c", ""))
    for idiom, plain in _IDIOMS:
        text = idiom.sub(plain, text)
    if _is_named_as_aqueous(text):
        wording.marks.add("named-as-aqueous")
    _read_words(_without_figures(text, wording), wording, index)
    return wording


def _is_named_as_aqueous(name: str) -> bool:
    return bool(re.search(r"(?i)hydr\w+ic acid|bleach|formalin", name))


def _without_figures(text: str, wording: Wording) -> str:
    if _PER_VOLUME.search(text):
        wording.marks.add("per-volume")
    elif _BY_VOLUME.search(text):
        wording.marks.add("by-volume")
    for match in _STRENGTH.finditer(text):
        figure = match[0].removesuffix(match["percent"] or "") + ("%" if match["percent"] else "")
        wording.strengths.append(Quantity(figure))
    text = _BASIS.sub(" ", _STRENGTH.sub(" ", text))
    if ratio := _RATIO.search(text):
        wording.ratio = tuple(float(part) for part in re.split("[:/]", ratio[0]))
        text = text.replace(ratio[0], " ", 1)
    if waters := _WATERS.search(text):
        wording.waters = int(waters[1] or 1)
        text = text.replace(waters[0], " ", 1)
    return text


def _read_words(text: str, wording: Wording, index: Mapping[str, Substance]) -> None:
    tokens, at = list(_TOKEN.finditer(text)), 0
    while at < len(tokens):
        word = tokens[at][0].casefold()
        found = _longest_name(text, tokens[at : at + _MOST_TOKENS_IN_A_NAME], index)
        substance, length = found or (index.get(_SOLVENT_ADJECTIVES.get(word, "")), 1)
        if substance:
            if substance not in wording.substances:
                wording.substances.append(substance)
            if not found:
                wording.marks.add("solution")
            if (not found or "in" in wording.marks) and substance not in wording.carriers:
                wording.carriers.append(substance)
        elif word in _HYDRATES:
            wording.waters = _HYDRATES[word]
            wording.marks.add(word)
        elif word in _MARKS and not _PREFIX.match(text, tokens[at].start()):
            wording.marks.add(_MARKS[word])
        else:
            wording.left.append(tokens[at][0])
        at += length


def _longest_name(
    text: str, tokens: list[re.Match[str]], index: Mapping[str, Substance]
) -> tuple[Substance, int] | None:
    if not tokens[0][0].isalnum():
        return None
    for length in range(len(tokens), 0, -1):
        last = tokens[length - 1]
        if last[0].isalnum():
            substance = index.get(name_key(text[tokens[0].start() : last.end()]))
            if substance:
                return substance, length
    return None

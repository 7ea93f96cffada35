"""Find figures with units, and the set phrases that stand for a condition."""

import re
from typing import Literal, NamedTuple

from rxnsdk_actions.measures import measure
from rxnsdk_actions.numerals import IN_DIGITS, IN_WORDS
from rxnsdk_actions.units import SPELLINGS

Kind = Literal[
    "amount", "strength", "duration", "temperature", "pressure", "setting", "ph", "count", "gas",
    "vacuum", "manner",
]  # fmt: skip


class Figure(NamedTuple):
    """`value` is the figure as the notation writes it; `sense` says more about a set phrase."""

    kind: Kind
    start: int
    end: int
    value: str
    sense: str = ""


_KINDS: dict[str, Kind] = {
    "mL": "amount", "g": "amount", "mmol": "amount", "equiv": "amount", "mol%": "amount",
    "drop": "amount", "part": "amount", "mL/g": "amount", "%": "strength", "mol/L": "strength",
    "eq/L": "strength", "g/L": "strength", "mmol/g": "strength", "s": "duration",
    "degC": "temperature", "bar": "pressure",
}  # fmt: skip

_UNIT = "(?i:{})".format("|".join(map(re.escape, sorted(SPELLINGS, key=len, reverse=True))))
_HEDGE = (
    r"(?:(?i:about|approximately|approx\.?|ca\.?|around|roughly|at least|not? more than"
    r"|less than) ?|[~˜∼≈<>≤≥] ?)"
)
_NUMBER = rf"(?:(?:[-−–—+]|minus )? ?(?:{IN_DIGITS})|{IN_WORDS})"
_RANGE = r"(?: ?[-−–—~˜∼±] ?| to | or )"
_TIME_UNIT = r"(?i:h|hrs?|hours?|min|mins|minutes?|days?|s|sec|seconds)"
_FIGURE = re.compile(
    rf"(?:(?P<between>between )|{_HEDGE})?{_NUMBER}"
    rf"(?:(?: ?(?:° ?C?\.?|%|{_TIME_UNIT}))?(?(between) and |{_RANGE}){_HEDGE}?{_NUMBER})?"
    rf"(?P<more> (?:more|additional|further))?[ -]?(?P<unit>{_UNIT})"
    rf"(?:(?<=[%°])|(?![\w/])|(?=[x×] ?\d|/ ?\d))"
)
_POWER_OF_TEN = re.compile(rf"[\d.]{{1,8}} ?[x×] ?10\^? ?[-−–] ?\d ?{_UNIT}\b")
# A number with a space typed into it, as in "0 5 mmol", "1. 5 g" and "1 000 mL".
_BROKEN_NUMBER = re.compile(
    rf"(?:0[.,]? \d+|\d+ ?\. \d+|\d+ \.\d+|\d{{1,2}} 000|"
    rf"(?<=[gL], )\d{{1,3}} \d{{1,2}}) ?{_UNIT}(?![\w/])"
)
# A plate's table fills it in: "{time} h".
PLACEHOLDER = re.compile(r"\{[^\W\d][\w -]{0,40}\}")
_OPEN_FIGURE = re.compile(rf"{PLACEHOLDER.pattern} ?(?P<unit>{_UNIT})(?:(?<=%)|(?![\w/]))")
_BOUND = re.compile(r"(?i:below|above|near|under) ")
_SMALLER_TIME = re.compile(r",? (?:and )?\d{1,2} ?(?i:min|mins|minutes?|s|sec|seconds)\b")
_ABBREVIATED = re.compile(r"(?i:[cfghl]|m[gl]s?|gms?|kg|cc|hrs?|mins?|sec|eq|equiv|m?mol|deg)$")

GAS = (
    r"(?:(?i:nitrogen|argon|hydrogen(?! [a-z]+ide| carbonate)|oxygen|helium|carbon [md]\w+oxide)"
    r"|N2|Ar|H2|O2|CO2?)(?![\w-])"
)
_BLANKET = r"(?:atmosphere|atm\.?|streams?|blanket|flow|balloon|current|pressure|protection|purge)"
_ICE = r"(?:ice(?:[-/ ](?:and )?(?:cold )?(?:water|H2O))?|water[-/]ice)"
_TIMES = r"(?:\d{1,2}|one|two|three|four|five|six|seven|eight|nine|ten)"
_SET_PHRASES: list[tuple[Kind, str, str]] = [
    ("temperature", "", r"(?:room|ambient|atmospheric|ordinary|normal)[ -]temp(?:eratures?|\b)"),
    ("temperature", "", r"r\. ?t\b\.?|rt\b(?! ?[=:])|ambient\b(?! [a-z]*(?:pressure|air|atmos))"),
    ("temperature", "same", r"(?:this|that|the same|same|said) temp(?:erature|\b)(?: as above)?"),
    (
        "temperature",
        "dry ice",
        r"(?:acetone[-/ ]+)?(?:dry[- ]ice|CO2)(?:[-/ ]+(?:acetone|isopropanol))? (?:cooling )?bath",
    ),
    ("temperature", "bath", r"ice[-/ ](?:salt|brine|NaCl|acetone|m?ethanol|[ME][et]OH) bath"),
    ("temperature", "ice", (r"ice-?(?:cooled|cold|cooling) conditions?|(?<=ooled (?:in"
                           r"|on) )ice\b(?![- ][bw])")),
    ("temperature", "ice", r"(?<=\bon )ice(?= for|\.|$)|(?<=ooling (?:in|on) )ice\b(?![- ][bw])"),
    ("temperature", "ice", rf"{_ICE}[- ]?(?:cooling )?bath(?: cooling| temperature)?"),
    ("temperature", "ice", rf"{_ICE}[- ]cooling|(?<=with |nder )cooling (?:with|in|on) {_ICE}\b"),
    ("duration", "", r"over[- ]?night|(?<=over )(?:the|a) week-?end|(?<=for )(?:the|a) weekend"),
    ("duration", "", r"(?:about )?(?:an hour and a half|an hour|a day|a week|a minute)\b"),
    ("duration", "", r"(?:several|a few|few|some|a couple of) (?:hours|minutes|days|seconds)"),
    ("duration", "", r"(?:(?<=additional )|(?<=another |further ))(?:hour|day|minute)\b"),
    ("count", "", (r"(?:twice|thrice|once(?= with| more| again|[,.]|$)"
                  rf"|{_TIMES}[- ]times)\b(?! the)")),
    ("count", "", r"two-?fold|\d{1,2} ?[x×*](?![a-z])|[x×*] ?\d{1,2}\b(?![.,]\d| ?m[lL])"),
    (
        "gas",
        "",
        rf"(?:under|in(?= an? | {GAS} {_BLANKET})) (?:an? |the )?"
        r"(?:(?:dry|inert|constant|positive|gentle|slow|static|protective) )*"
        rf"(?:{_BLANKET} of )?(?:dry )?"
        rf"(?-i:{GAS})(?: gas| ?\(g\))?(?:[ -]{_BLANKET})?",
    ),
    ("gas", "", rf"(?:and maintained )?(?:with|under) an inert atmosphere of (?-i:{GAS})"),
    ("gas", "", r"(?:under|in) (?:an )?inert (?:gas )?(?:atmosphere|gas|conditions)"),
    (
        "vacuum",
        "",
        r"[ie]n[ -]?vacc?uo|i\. ?vac\b\.?|(?:under|in|at|by|on|with) (?:a |the )?"
        r"(?:(?:high|house|full|reduced|partial|dynamic) )?vacu(?:um|o)\b(?! filtr| distil)"
        r"(?: oven| pump| line)?"
        r"|(?:under|at|in) (?:a )?(?:reduced|diminished) pressure",
    ),
    ("manner", "dropwise", r"dr[oi]p[- ]?wise|drop by drop|in drops"),
    ("manner", "slowly", r"slowly"),
    (
        "manner",
        "portions",
        rf"portion[- ]?wise|in (?:(?:{_TIMES}|several|small|equal) )*(?:portions|batches|lots)",
    ),
    (
        "manner",
        "stirring",
        r"(?:with|while|whilst|under) (?:\w+ )?(?:stirring|agitation|shaking)(?! (?:was|is"
        r"|the|bar|rod|blade)\b)",
    ),
    ("manner", "dean-stark", r"dean[- –]+(?:and |& )?stark\b(?: (?:trap|apparatus|conditions))?"),
    (
        "manner",
        "reflux",
        r"(?:at|to|under|until) (?:a |the |its )?(?:gentle |vigorous )?"
        r"(?:reflux(?:ing)?(?! condenser)|boil(?:ing(?: point)?)?(?! [a-z]+(?:ol|er|ne)\b))\b"
        r"(?: temperature| conditions?)?",
    ),
    (
        "manner",
        "microwave",
        r"microwaves?\b(?! (?:reaction |reactor )?(?:vial|tube|vessel))"
        r"(?: (?:irradiation|radiation|reactor|oven|conditions|heating|synthesizer|apparatus))?",
    ),
    ("ph", "", r"(?-i:pH|PH)(?: value)?(?: of| ?=| to)? ?(?:about |approx\w*\.? |ca\. ?|[~˜<>≈] ?)?"
     r"\d{1,2}(?:\.\d+)?(?:(?: ?[-–~˜] ?| to )\d{1,2}(?:\.\d+)?)?(?!\w)"),
]  # fmt: skip
_SET_PHRASE = re.compile(
    "(?:{})".format("|".join(f"({pattern})" for _, _, pattern in _SET_PHRASES)), re.IGNORECASE
)
_GAS = re.compile(GAS)
_FIGURE_START = re.compile(
    r"[-−–—+~˜∼≈<>≤≥.\d½¼¾]|(?i:ab|ap|ar|at l|ca|ro|bet|min|a [hq]|not? m|less)"
)
_NUMBER_WORD = re.compile(IN_WORDS)
_COUNTS = {"once": "1", "twice": "2", "thrice": "3", "twofold": "2", "two-fold": "2"}


def figure_at(text: str, position: int, end: int) -> Figure | None:
    """The figure or set phrase that starts at this offset."""
    if text[position] == "{":
        open_ = _OPEN_FIGURE.match(text, position, end)
        unit = measure(f"1 {open_['unit']}").unit if open_ else None
        if open_ and unit:
            return Figure(_KINDS.get(unit, "setting"), position, open_.end(), open_[0], unit)
    elif text[position].isdigit():
        if odd := _POWER_OF_TEN.match(text, position, end):
            return Figure("amount", position, odd.end(), odd[0], measure(odd[0]).unit or "")
        if odd := _BROKEN_NUMBER.match(text, position, end):
            unit = measure(odd[0].split(" ", 1)[1].strip(". ")).unit or ""
            return Figure(_KINDS.get(unit, "setting"), position, odd.end(), odd[0], unit)
    elif (bound := _BOUND.match(text, position, end)) and bound.end() < end:
        figure = _BOUND.match(text, bound.end()) is None and figure_at(text, bound.end(), end)
        if figure and figure.kind == "temperature" and figure.sense in ("degC", ""):
            return figure._replace(start=position, value=f"{bound[0]}{figure.value}")
    if _FIGURE_START.match(text, position) or _NUMBER_WORD.match(text, position):
        match = _FIGURE.match(text, position, end)
        if figure := match and _measured(match, end):
            return figure
        # In "for 5 min to 21 g of zinc" the "to" makes no range.
        cut = text.find(" to ", position, match.end()) if match else -1
        first = _FIGURE.fullmatch(text, position, cut) if cut > 0 else None
        if figure := first and _measured(first, end):
            return figure
    match = _SET_PHRASE.match(text, position, end)
    return _set_phrase(match) if match else None


def figures_in(text: str, start: int, end: int) -> list[Figure]:
    """Every figure in a stretch of text, wherever it stands."""
    found: list[Figure] = []
    for word in _WORD_START.finditer(text, start, end):
        if not found or word.start() >= found[-1].end:
            if figure := figure_at(text, word.start(), end):
                found.append(figure)
    return found


_WORD_START = re.compile(
    r"(?<![^\s(\[=:;/×*])[^\s(\[]|(?<=[\d ]x)\d|×|(?<=[lL])[x*]|(?<=%)[~˜]|(?<=[a-z],)\d"
)


def _measured(match: re.Match[str], limit: int) -> Figure | None:
    text, end = match.string, match.end()
    value = match[0].replace(match["more"] or "\0", "").strip().replace("C. ", "C ")
    unit = measure(value).unit
    if unit is None or (match["between"] and " and " not in value):
        return None
    if unit == "s" and (rest := _SMALLER_TIME.match(text, end, limit)):
        if measure(value + rest[0]).unit:
            value, end = value + rest[0], rest.end()
    if text[end : end + 1] == "." and end < limit and _ABBREVIATED.search(match["unit"]):
        end += not text[end + 1 : end + 2].isalnum()
    return Figure(_KINDS.get(unit, "setting"), match.start(), end, value, unit)


def _set_phrase(match: re.Match[str]) -> Figure:
    kind, sense, _ = _SET_PHRASES[(match.lastindex or 1) - 1]
    value = match[0]
    if kind == "gas":
        gas = _GAS.search(value)
        value = gas[0] if gas else "inert atmosphere"
    elif kind == "ph":
        value = re.sub(r"(?i)^ph(?: value)?(?: of| ?=| to)? ?", "", value)
    elif kind == "count":
        value = _count(value)
    elif kind == "duration" and " " not in value and value[0] in "hdm":
        value = f"1 {value}"
    return Figure(kind, match.start(), match.end(), value, sense)


def _count(words: str) -> str:
    number = re.sub(r"[- ]times|[x×* ]+$|^[x×* ]+", "", words.lower().replace("six", "6"))
    return _COUNTS.get(number) or str(int(measure(f"{number} g").value or 1))

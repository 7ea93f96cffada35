"""Values that words imply by the notation's conventions, and words that mean the same."""

import re
from typing import NamedTuple

_ROOM = r"(?:room|ambient)[ -]temp(?:erature)?|ambient(?! pressure)|(?<!\w)r\.? ?t\b\.?(?! ?[=:])"
_NO_FIGURE = r"(?! (?:\w+ ){0,3}?(?:to|at|below|in|with|on|using)\b(?! (?:give|afford|yield))| ?\()"


class Convention(NamedTuple):
    field_unit: str | None
    """The unit of the quantity that it fills; None for a gas, which is plain text."""
    value: str
    synonyms: re.Pattern[str]
    """Words that state the value."""
    cues: re.Pattern[str] | None
    """Words that only imply it."""
    must_be_read: bool


def _convention(
    unit: str | None, value: str, synonyms: str, cues: str = "", *, must_be_read: bool = False
) -> Convention:
    stated, implied = (re.compile(rf"\b(?:{w})(?!\w)", re.IGNORECASE) for w in (synonyms, cues))
    return Convention(unit, value, stated, implied if cues else None, must_be_read)


CONVENTIONS = (
    _convention(
        "degC",
        "0 °C",
        "0 °C",
        r"(?<!dry )(?<!dry-)(?<!salt[-/ ])(?<!acetone[-/ ])ice[-/ ]*(?:(?:water|H2O)[- ])?"
        r"(?:bath|cool\w*|cold|chill\w*)|(?:cool|chill)\w* (?:\w+ )?(?:in|on|with|over"
        r"|by) ice(?![-/]s)|on ice",
    ),
    _convention(
        "degC",
        "−78 °C",
        "−78 °C",
        r"(?:dry[- ]ice|CO2)(?:[-/ ]+(?:and )?(?:acetone|isopropanol|IPA)|(?= bath))"
        r"|acetone[-/ ]+dry[- ]ice",
    ),
    _convention(
        "degC",
        "room temperature",
        _ROOM,
        rf"(?<!ice-)(?<!ice )(?:cool(?:ed|ing)?|to warm(?: up)?)\b{_NO_FIGURE}"
        r"|(?:bath|cooling|heating|heat) (?:\w+ ){0,3}(?:removed|discontinued|stopped)"
        r"|remov\w+ (?:\S+ ){0,4}(?:bath|heat|cooling)",
        must_be_read=True,
    ),
    _convention(
        "degC", "same temperature", "same temp(?:erature)?", r"(?:that|this|said) temp(?:erature)?"
    ),
    _convention("s", "overnight", r"over[- ]?night|o/n", must_be_read=True),
    _convention("pH", "acidic", "acidic", r"acidif\w+|made acid"),
    _convention("pH", "basic", "basic|alkaline", r"basif\w+|alkali[nsz]\w+|alkalif\w+"),
    _convention("pH", "neutral", "neutral(?:ity)?", r"neutrali[sz]\w+"),
    _convention("bar", "reduced pressure", r"(?:reduced|diminished) pressure|(?:in )?vacuo|vacuum"),
    _convention(None, "vacuum", r"vacuum|(?:in )?vacuo|vac|(?:reduced|diminished) pressure"),
    _convention(None, "hydrogen", r"hydrogen(?! \w+(?:ide|ate))|H2", r"hydrogen(?:at|oly)\w+"),
    _convention(None, "nitrogen", "nitrogen|N2"),
    _convention(None, "argon", "argon|Ar"),
    _convention(None, "oxygen", "oxygen|O2"),
)

CHANGES_TEMPERATURE = re.compile(rf"\b(?:{_ROOM}|reflux|cool|warm|heat|bath|boil)", re.IGNORECASE)

FLAG_CUES = {
    name: re.compile(words, re.IGNORECASE)
    for name, words in {
        "dropwise": r"drop[- ]?wise|drop by drop|slow|dropp|drip|gradual|syringe pump|in drops",
        "portions": r"portion|batch|in (?:small )?(?:lots|parts|amounts)|little by little",
        "dean_stark": r"dean|water (?:separator|trap)|azeotrop",
        "sealed": r"seal|capped|closed|stopper|autoclave|bomb|pressure (?:tube|vessel)",
    }.items()
}
"""What the sentence must hold for a built-in flag to be set."""

LAYER_CUES = {
    "aqueous": re.compile(r"\b(?:aq|water|H2O|acid|basic|alkaline|lower|upper|bottom|top)", re.I),
    "organic": re.compile(
        r"organic|extracts?\b|\b(?!(?:aqueous|aq|water|the)\b)\w+\)? "
        r"(?:layer|phase|fraction|portion|solution)",
        re.IGNORECASE,
    ),
}

KEPT_AGAINST = {
    "filtrate": re.compile(
        r"collected (?:by|via|on|through)|filter(?:ed)? cake was (?:dried|collected)", re.I
    ),
    "precipitate": re.compile(
        r"(?:through|over) (?:\w+ ){0,4}celite|\bthe filtrate was (?:conc|evap)", re.I
    ),
}
"""Words which show that a filtration keeps the other part."""

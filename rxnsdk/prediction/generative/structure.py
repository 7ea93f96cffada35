"""ReactGPT's structure discriminator: has a text its compounds, conditions and results?"""

import re
from collections.abc import Mapping

from rxnsdk.chemistry import substances_from
from rxnsdk.prediction.generative.prompts import Task

AMOUNT = re.compile(
    r"\d\s*(?:[kmµμu]?g|[mµμu]?l|cc|cm3|[mµμu]?mol(?:e?s)?|mole|(?:milli)?(?:grams?|liters?|litres?)"
    r"|mls|parts?|eq|equiv\w*|drops?)\b",
    re.IGNORECASE,
)
_TEMPERATURE = re.compile(
    r"\d\s*(?:[°º˚℃]|deg)|\b(?:room|ambient) temp|\b(?:r\.?t\b|reflux|heat|cool|warm|chill|boil)"
    r"|\b(?:ice|steam|oil|water)[- ]bath",
    re.IGNORECASE,
)
# A capital H after a figure counts protons, not hours.
_TIME = re.compile(
    r"(?:[\d½¼¾]|\b(?:an?|one|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|\w+ty"
    r"|half|few|several))[ -]?(?:(?-i:h)|hrs?|hours?|mins?|minutes?|seconds?|days?|weeks?)\b"
    r"|\bover ?night|\bweekend",
    re.IGNORECASE,
)
_RESULTS: dict[Task, re.Pattern[str]] = {
    "procedure": re.compile(r"\bYIELD\b"),
    "caption": re.compile(
        r"\b(?:yield|afford|to (?:give|obtain|provide|furnish|leave)|gave|gives|giving|obtained"
        r"|melting|m\.? ?p\b|b\.? ?p\b|m/[ez]|anal(?:\.|ysis))|NMR|\b(?-i:(?:HR|LC)?MS|IR)\b",
        re.IGNORECASE,
    ),
}


def missing_parts(
    text: str, *, task: Task = "caption", reactants: Mapping[str, str] | None = None
) -> list[str]:
    """Return which of compounds, temperature, time and results the text lacks; none is a pass.

    The compounds are there if some amount is given and each of `reactants`, a mapping from
    SMILES to name, is named.

    >>> missing_parts("Urea (2 g) was heated to give biuret.")
    ['time']
    """
    present = {
        "compounds": AMOUNT.search(text) and not unnamed_reactants(text, reactants or {}),
        "temperature": _TEMPERATURE.search(text),
        "time": _TIME.search(text),
        "results": _RESULTS[task].search(text),
    }
    return [part for part, found in present.items() if not found]


def unnamed_reactants(text: str, reactants: Mapping[str, str]) -> list[str]:
    """Return the names of the reactants that the text calls by none of their names."""
    words = spelling(text)
    return [
        name
        for smiles, name in reactants.items()
        if not any(_is_named(spelling(alias), words) for alias in aliases(smiles, name))
    ]


def aliases(smiles: str, name: str) -> list[str]:
    """The given name, and those that the substance table has for the structure."""
    substance = substances_from(None).by_smiles(smiles)
    return [name, *([substance.name, *substance.synonyms] if substance else [])]


def spelling(name: str) -> str:
    """A name without the differences of case and spacing that mean nothing."""
    return " ".join(name.replace("\u200c", "").casefold().split())


def _is_named(name: str, words: str) -> bool:
    # Ethanol is not named by "methanol", nor aniline by "4-chloroaniline".
    return bool(re.search(rf"(?<!\w)(?<!\w-){re.escape(name)}(?![\w])", words))

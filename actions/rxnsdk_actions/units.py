"""Unit spellings, and their conversion to one unit per dimension."""

from typing import NamedTuple


class Unit(NamedTuple):
    """How a written unit converts: `value = number * factor + offset`, in `symbol`."""

    symbol: str
    factor: float = 1.0
    offset: float = 0.0


DIMENSIONS = {
    "mL": "volume",
    "g": "mass",
    "mmol": "amount",
    "degC": "temperature",
    "s": "duration",
    "mol/L": "concentration",
    "eq/L": "normality",
    "g/L": "mass concentration",
    "equiv": "equivalents",
    "mol%": "mole percent",
    "%": "percent",
    "bar": "pressure",
    "drop": "drops",
    "part": "parts",
    "mL/g": "relative volume",
    "mmol/g": "loading",
    "mL/s": "flow rate",
    "rpm": "speed",
    "W": "power",
    "nm": "wavelength",
    "pH": "pH",
}

# Case tells these apart: M is molar and m metres, mM millimolar and mm millimetres.
_EXACT = {
    "M": Unit("mol/L"),
    "mM": Unit("mol/L", 1e-3),
    "μM": Unit("mol/L", 1e-6),
    "uM": Unit("mol/L", 1e-6),
    "nM": Unit("mol/L", 1e-9),
    "N": Unit("eq/L"),
    "K": Unit("degC", 1, -273.15),
    "C": Unit("degC"),
    "W": Unit("W"),
    "nm": Unit("nm"),
    "d": Unit("s", 86400),
    "s": Unit("s"),
    "mPa": Unit("bar", 1e-8),
}

_ANY_CASE = {
    Unit("mL", 1e-6): "nl",
    Unit("mL", 1e-3): "μl|ul|mcl|microliter|microliters|microlitre|microlitres",
    Unit("mL"): "ml|mls|cc|c.c|cm3|cm³|milliliter|milliliters|millilitre|millilitres",
    Unit("mL", 1e3): "l|lt|ltr|dm3|dm³|liter|liters|litre|litres",
    Unit("g", 1e-6): "μg|ug|mcg|microgram|micrograms",
    Unit("g", 1e-3): "mg|mgs|milligram|milligrams",
    Unit("g"): "g|gm|gms|gr|gram|grams|gramme|grammes",
    Unit("g", 1e3): "kg|kgs|kilogram|kilograms",
    Unit("mmol", 1e-6): "nmol|nmole|nmoles",
    Unit("mmol", 1e-3): "μmol|umol|μmole|μmoles|umole|umoles|micromol|micromole|micromoles",
    Unit("mmol"): "mmol|mmols|mmole|mmoles|m mol|m mole|m moles|millimol|millimole|millimoles",
    Unit("mmol", 1e3): "mol|mols|mole|moles",
    Unit("mmol", 1e6): "kmol",
    Unit("degC"): (
        "°c|° c|°|℃|oc|degc|deg c|deg. c|deg|degree|degrees|degree c|degrees c|celsius|"
        "degrees celsius|degree celsius|degrees centigrade|° celsius"
    ),
    Unit("degC", 5 / 9, -160 / 9): "°f|° f|degrees f|degrees fahrenheit",
    Unit("degC", 1, -273.15): "°k|° k|kelvin",
    Unit("s"): "sec|secs|second|seconds",
    Unit("s", 60): "min|mins|mn|minute|minutes",
    Unit("s", 3600): "h|hr|hrs|hour|hours",
    Unit("s", 86400): "day|days",
    Unit("s", 604800): "week|weeks",
    Unit("mol/L"): "mol/l|molar|mol/dm3|mol dm-3|mol l-1|mmol/ml",
    Unit("mol/L", 1e-3): "mmol/l|millimolar",
    Unit("eq/L"): "normal",
    Unit("g/L"): "g/l|mg/ml",
    Unit("g/L", 1e3): "g/ml",
    Unit("equiv"): (
        "eq|eqs|equ|eqv|equiv|equivs|equivalent|equivalents|mol eq|mol equiv|mole equivalent|"
        "mole equivalents|molar equiv|molar equivalent|molar equivalents"
    ),
    Unit("mol%"): "mol%|mol %|mol-%|mole%|mole %|mole percent|mol percent",
    Unit("%"): "%|percent|per cent|wt%|wt %|wt.%|wt. %|% w/w|% v/v|% w/v|% wt|vol%|vol %",
    Unit("bar"): "bar|bars",
    Unit("bar", 1e-3): "mbar|hpa|millibar",
    Unit("bar", 1.01325): "atm|atmosphere|atmospheres",
    Unit("bar", 0.0689475729): "psi|psia|p.s.i",
    Unit("bar", 0.0689475729, 1.01325): "psig",
    Unit("bar", 0.00133322368): "torr|mmhg|mm hg",
    Unit("bar", 1e-5): "pa",
    Unit("bar", 1e-2): "kpa",
    Unit("bar", 10): "mpa",
    Unit("drop"): "drop|drops",
    Unit("part"): "part|parts",
    Unit("mL/g"): "ml/g|l/kg|vol|vols|volumes|volume equivalents",
    Unit("mmol/g"): "mmol/g",
    Unit("mL/s", 1 / 60): "ml/min",
    Unit("mL/s", 1 / 3600): "ml/h",
    Unit("rpm"): "rpm",
    Unit("W"): "watt|watts",
}
_FOLDED = {name: unit for unit, names in _ANY_CASE.items() for name in names.split("|")}

SPELLINGS = frozenset({*_EXACT, *_FOLDED})


def unit_named(spelling: str) -> Unit | None:
    """The unit that a spelling stands for, if any."""
    spelling = spelling.strip().removesuffix(".").replace("\u00b5", "μ")
    return _EXACT.get(spelling) or _FOLDED.get(spelling.lower())

"""Numbers and names as a chemist would write them."""

import re


def volume(ml: float) -> str:
    """In µL below one millilitre."""
    return (
        f"{ml * 1000:.4g} µL" if 0 < abs(ml) < 1 else f"{ml:.6g} mL" if ml > 999 else f"{ml:.4g} mL"
    )


def mass(grams: float) -> str:
    """In mg below one gram."""
    return f"{grams * 1000:.4g} mg" if grams < 1 else f"{grams:.5g} g"


def temperature(celsius: float) -> str:
    """With a true minus sign."""
    return f"{celsius:.4g} °C".replace("-", "−")


def duration(seconds: float) -> str:
    """In its two largest units."""
    hours, rest = divmod(round(seconds), 3600)
    minutes, rest = divmod(rest, 60)
    parts = [(hours, "h"), (minutes, "min")] if hours else [(minutes, "min"), (rest, "s")]
    return " ".join(f"{number} {unit}" for number, unit in parts if number) or "0 s"


def count(number: int, noun: str) -> str:
    """A number and its noun, plural where it needs to be."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def spaced(class_name: str) -> str:
    """An action's class name as words: "MakeSolution" gives "Make solution"."""
    if class_name == "PH":
        return "Adjust pH"
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", class_name).capitalize()

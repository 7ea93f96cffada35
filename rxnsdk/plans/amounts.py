"""Amounts in the units that a chemist would write on a sheet."""

from rxnsdk.plans.vessels import Portion


def figure(number: float, digits: int = 3) -> str:
    """A number to a few significant digits, never in exponent form."""
    return f"{float(f'{number:.{digits}g}'):.12f}".rstrip("0").rstrip(".")


def volume_text(volume_ml: float) -> str:
    """A volume in µL, mL or L."""
    if volume_ml < 0.9995:
        return f"{figure(volume_ml * 1000)} µL"
    return f"{figure(volume_ml)} mL" if volume_ml < 999.5 else f"{figure(volume_ml / 1000)} L"


def mass_text(mass_g: float) -> str:
    """A mass in mg, g or kg."""
    if mass_g < 0.9995:
        return f"{figure(mass_g * 1000)} mg"
    return f"{figure(mass_g, 4)} g" if mass_g < 999.5 else f"{figure(mass_g / 1000, 4)} kg"


def moles_text(amount_mmol: float) -> str:
    """An amount of substance in mmol or mol."""
    if amount_mmol < 999.5:
        return f"{figure(amount_mmol)} mmol"
    return f"{figure(amount_mmol / 1000)} mol"


def duration_text(duration_s: float) -> str:
    """A time in s, min or h."""
    if duration_s < 60:
        return f"{figure(duration_s)} s"
    if duration_s < 3600 or (duration_s < 10_800 and duration_s % 1800):
        return f"{figure(duration_s / 60)} min"
    return f"{figure(duration_s / 3600)} h"


def temperature_text(temperature_c: float) -> str:
    """A temperature in °C."""
    return f"{figure(temperature_c)} °C"


def weighed_text(portion: Portion) -> str:
    """A portion that is weighed: its name, with its mass and moles as far as they are known."""
    figures = [
        write(value)
        for write, value in ((mass_text, portion.mass_g), (moles_text, portion.amount_mmol))
        if value
    ]
    return f"{portion.name} ({', '.join(figures)})" if figures else portion.name

"""Solutions in water: how strong they get, and how dense they are."""

from typing import NamedTuple

WATER_DENSITY = 0.998
_USUAL_SOLUTE_DENSITY = 2.0


class Grade(NamedTuple):
    """A solution's percentage by mass and its density, near 20 °C."""

    percent: float
    density: float


CONCENTRATED = {
    "hydrogen chloride": Grade(37, 1.19),
    "hydrogen bromide": Grade(48, 1.49),
    "hydrogen iodide": Grade(57, 1.70),
    "hydrogen fluoride": Grade(48, 1.15),
    "sulfuric acid": Grade(97, 1.84),
    "nitric acid": Grade(68, 1.41),
    "phosphoric acid": Grade(85, 1.69),
    "perchloric acid": Grade(70, 1.67),
    "ammonia": Grade(28, 0.90),
    "hydrogen peroxide": Grade(30, 1.11),
    "formaldehyde": Grade(37, 1.09),
    "methylamine": Grade(40, 0.90),
    "dimethylamine": Grade(40, 0.89),
    "ethylamine": Grade(70, 0.81),
    "sodium hypochlorite": Grade(12, 1.20),
}
"""The usual strongest grade on sale."""

SATURATED = {
    "sodium chloride": Grade(26.4, 1.20),
    "potassium chloride": Grade(25.5, 1.17),
    "lithium chloride": Grade(45, 1.29),
    "ammonium chloride": Grade(27.1, 1.075),
    "sodium bicarbonate": Grade(8.7, 1.06),
    "potassium bicarbonate": Grade(25, 1.18),
    "sodium carbonate": Grade(17.7, 1.19),
    "potassium carbonate": Grade(52.5, 1.56),
    "cesium carbonate": Grade(70, 2.2),
    "sodium hydroxide": Grade(52, 1.54),
    "potassium hydroxide": Grade(52, 1.53),
    "lithium hydroxide": Grade(11, 1.11),
    "potassium phosphate": Grade(47, 1.56),
    "sodium acetate": Grade(31.7, 1.17),
    "ammonium acetate": Grade(59, 1.10),
    "sodium sulfate": Grade(16, 1.15),
    "sodium sulfite": Grade(21, 1.20),
    "sodium bisulfite": Grade(30, 1.25),
    "sodium thiosulfate": Grade(41, 1.39),
    "sodium nitrite": Grade(45, 1.34),
    "sodium azide": Grade(29, 1.19),
    "sodium bromide": Grade(47.5, 1.53),
    "potassium bromide": Grade(39, 1.37),
    "sodium iodide": Grade(64, 1.91),
    "potassium iodide": Grade(59, 1.71),
    "potassium bisulfate": Grade(33, 1.26),
    "potassium sodium tartrate": Grade(39, 1.29),
    "copper(II) sulfate": Grade(16.7, 1.19),
    "citric acid": Grade(59, 1.29),
    "hydroxylamine hydrochloride": Grade(45, 1.21),
    "urea": Grade(51, 1.15),
}


def density_at(solute: str, mass_fraction: float, neat_density: float | None = None) -> float:
    """A solution's density, taking the solute to fill the same room at every strength."""
    if grade := CONCENTRATED.get(solute) or SATURATED.get(solute):
        share = grade.percent / 100
        ml_per_g = (1 / grade.density - (1 - share) / WATER_DENSITY) / share
    else:
        ml_per_g = 1 / (neat_density or _USUAL_SOLUTE_DENSITY)
    return 1 / ((1 - mass_fraction) / WATER_DENSITY + mass_fraction * ml_per_g)


def mass_fraction_at(solute: str, g_per_ml: float, neat_density: float | None = None) -> float:
    """The inverse: the share by mass at which a millilitre holds this much solute."""
    room = 1 / density_at(solute, 1, neat_density)
    return min(1, g_per_ml / (g_per_ml + max(0, 1 - g_per_ml * room) * WATER_DENSITY))

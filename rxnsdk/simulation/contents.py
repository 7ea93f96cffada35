"""What a vessel holds, and how it settles into layers. Reactions are not run."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Literal

from rxnsdk.plans.commands import Layer
from rxnsdk.plans.vessels import Nature, Portion

Kind = Literal["organic", "aqueous", "solid"]
Position = Literal["top", "bottom"]

TRACE_ML = 1e-7
LIQUIDS = ("aqueous", "organic", "cosolvent")

_WET = 0.25  # with less water than this per volume of cosolvent, no aqueous layer forms
_CLEAR_DENSITY_GAP = 0.04  # g/mL; closer layers may lie either way up
_BULK_SHARE = 0.1  # a smaller part does not set the boiling point
_SOLUTE_DENSITY = 1.1


def other_layer(layer: Layer) -> Layer:
    """The layer that is not this one."""
    return "aqueous" if layer == "organic" else "organic"


class Contents:
    """Multiples of portions, and the share of the product that they carry."""

    def __init__(self, portions: Iterable[Portion] = (), *, product: float = 0) -> None:
        self._multiples: dict[Portion, float] = {}
        self.volume_ml = 0.0
        self.product = product
        self.favours: Layer | None = "organic"
        for portion in portions:
            self.add(portion)

    def add(self, portion: Portion, multiple: float = 1) -> None:
        """Put in a portion, or a multiple of it."""
        self._multiples[portion] = self._multiples.get(portion, 0) + multiple
        self.volume_ml += portion.volume_ml * multiple

    def receive(self, other: "Contents") -> None:
        """Put in everything that was taken from somewhere else."""
        for portion, multiple in other._multiples.items():
            self.add(portion, multiple)
        if other.product > self.product:
            self.favours = other.favours
        self.product += other.product

    def copy(self) -> "Contents":
        """The same contents, to be changed on their own."""
        twin = Contents()
        twin.receive(self)
        twin.favours = self.favours
        return twin

    def take(self, share_of: Callable[[Portion], float], *, product: float) -> "Contents":
        """Remove a share of each portion, and a share of the product."""
        taken = Contents(product=self.product * product)
        taken.favours = self.favours
        self.product -= taken.product
        before, self._multiples, self.volume_ml = self._multiples, {}, 0.0
        for portion, multiple in before.items():
            share = share_of(portion)
            if share > 0:
                taken.add(portion, multiple * share)
            if share < 1:
                self.add(portion, multiple * (1 - share))
        return taken

    def take_volume(self, volume_ml: float | None) -> "Contents":
        """Remove a well-mixed part, or everything."""
        share = (
            1 if volume_ml is None or volume_ml >= self.volume_ml else volume_ml / self.volume_ml
        )
        return self.take(lambda _: share, product=share)

    def take_layer(self, layer: Layer, volume_ml: float | None) -> "Contents":
        """Remove part of one layer, or all of it."""
        volumes, shares = self.phases(), self._shares(layer)
        there = volumes.get(layer, 0)
        part = 1 if volume_ml is None or volume_ml >= there else volume_ml / there
        product = self.product_shares().get(layer, 0)
        return self.take(lambda portion: shares[portion.nature] * part, product=product * part)

    def volume_of(self, *natures: Nature) -> float:
        """The volume of the portions of these natures."""
        by_nature = self._by_nature()
        return sum(by_nature[nature] for nature in natures)

    def phases(self) -> dict[Kind, float]:
        """The volume of each layer that there is, and of the solids."""
        by_nature = self._by_nature()
        volumes: dict[Kind, float] = {}
        for layer in ("organic", "aqueous"):
            shares = self._shares(layer)
            volumes[layer] = sum(shares[nature] * ml for nature, ml in by_nature.items())
        volumes["solid"] = self.volume_ml - sum(volumes.values())
        return {kind: volume for kind, volume in volumes.items() if volume > TRACE_ML}

    def layers(self) -> list[Layer]:
        """The liquid layers that there are."""
        return [kind for kind in self.phases() if kind != "solid"]

    def position(self, layer: Layer) -> Position | None:
        """Where a layer lies, by density; None if that is too close to call."""
        gap = self.density(layer) - self.density(other_layer(layer))
        if abs(gap) < _CLEAR_DENSITY_GAP:
            return None
        return "bottom" if gap > 0 else "top"

    def density(self, layer: Layer) -> float:
        """A layer's density in g/mL, taking volumes as additive."""
        shares, mass, volume = self._shares(layer), 0.0, 0.0
        for portion, multiple in self._multiples.items():
            part = portion.volume_ml * multiple * shares[portion.nature]
            usual = 1 if portion.nature in LIQUIDS else _SOLUTE_DENSITY
            mass, volume = mass + part * (portion.density or usual), volume + part
        return mass / volume if volume else 0

    def product_shares(self) -> dict[Kind, float]:
        """How the product here is spread over the phases; the shares add up to 1."""
        volumes = self.phases()
        layers: dict[Kind, float] = {k: ml for k, ml in volumes.items() if k != "solid"}
        if not layers:
            return {"solid": 1}
        if self.favours in layers:
            return {self.favours: 1}
        return {kind: volume / sum(layers.values()) for kind, volume in layers.items()}

    def bulk(self) -> list[Portion]:
        """The chemicals that make up much of the volume, the largest first."""
        large = (p for p in self.portions() if p.volume_ml >= _BULK_SHARE * self.volume_ml > 0)
        return sorted(large, key=lambda portion: -portion.volume_ml)

    def first_to_boil(self) -> Portion | None:
        """The bulk chemical with the lowest boiling point, of those that have one."""
        rated = (portion for portion in self.bulk() if portion.boiling_c is not None)
        return min(rated, key=lambda portion: portion.boiling_c or 0, default=None)

    def unknown_share(self) -> float:
        """The share of the volume whose properties nobody knows."""
        unknown = sum(p.volume_ml * k for p, k in self._multiples.items() if not p.known)
        return unknown / self.volume_ml if self.volume_ml else 0

    def portions(self) -> tuple[Portion, ...]:
        """One portion for each chemical, in the order added."""
        merged: dict[tuple[str, str], Portion] = {}
        for portion, multiple in self._multiples.items():
            key, part = (portion.name, portion.nature), portion.times(multiple)
            merged[key] = merged[key].plus(part) if key in merged else part
        return tuple(merged.values())

    def _by_nature(self) -> defaultdict[Nature, float]:
        volumes: defaultdict[Nature, float] = defaultdict(float)
        for portion, multiple in self._multiples.items():
            volumes[portion.nature] += portion.volume_ml * multiple
        return volumes

    def _shares(self, layer: Layer) -> defaultdict[Nature, float]:
        """The share of each nature that lies in a layer."""
        volumes = self._by_nature()
        water, oil, cosolvent = (volumes[nature] for nature in ("aqueous", "organic", "cosolvent"))
        wet = water > TRACE_ML and water >= _WET * cosolvent
        shares: dict[Nature, float] = {}
        if wet and oil > TRACE_ML:
            # A cosolvent divides as the volumes do, so drawing one layer leaves the other as it is.
            shares = (
                {"organic": 1, "solute": 1, "cosolvent": oil / (oil + water)}
                if layer == "organic"
                else {"aqueous": 1, "salt": 1, "cosolvent": water / (oil + water)}
            )
        elif layer == ("aqueous" if wet else "organic") and self._flows(water + oil + cosolvent):
            shares = {"aqueous": 1, "organic": 1, "cosolvent": 1, "solute": 1, "salt": wet}
        return defaultdict(float, shares)

    def _flows(self, solvent_ml: float) -> bool:
        return solvent_ml > TRACE_ML or any(portion.liquid for portion in self._multiples)

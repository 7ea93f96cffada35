"""Reaction fingerprints: unit vectors whose inner product is the similarity."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from rxnsdk.errors import InputError
from rxnsdk.prediction.molecules import molecule
from rxnsdk.prediction.reactions import Reaction, find_substrates, fragments

Vector = NDArray[np.float32]

DIMENSIONS = 512
# The share of the similarity that each view of the reaction holds; tuned on held-out patents.
WEIGHTS = {"centre": 0.4, "surroundings": 0.15, "reagents": 0.35, "product": 0.1}


@dataclass(frozen=True)
class Fingerprint:
    name: str
    encode: Callable[[Reaction], Vector]
    width: int
    close: float
    """Below this similarity a precedent is seldom the same kind of reaction."""


def get_fingerprint(name: str) -> Fingerprint:
    if name == "rdkit":
        return Fingerprint(name, rdkit_fingerprint, DIMENSIONS, close=0.45)
    if name == "rxnfp":
        from rxnsdk.prediction.rxnfp import rxnfp_fingerprint

        return Fingerprint(name, lambda query: unit(rxnfp_fingerprint(query.key)), 256, close=0.9)
    raise InputError(f"There is no fingerprint {name!r}. Choose 'rdkit' or 'rxnfp'.")


def rdkit_fingerprint(reaction: Reaction) -> Vector:
    """What changes, with which reagents, on what kind of product, from Morgan environments."""
    views = reaction_views(reaction)
    return unit(np.sum([views[view] * weight**0.5 for view, weight in WEIGHTS.items()], axis=0))


def reaction_views(reaction: Reaction) -> dict[str, Vector]:
    substrates = find_substrates(reaction.inputs, reaction.products)
    centre: Counter[int] = Counter()
    product: Counter[int] = Counter()
    for smiles in set(fragments(reaction.products)):
        centre.update(molecule(smiles).near)
        product.update(molecule(smiles).far)
    surroundings = product.copy()
    for smiles in substrates:
        centre.subtract(molecule(smiles).near)
        surroundings.subtract(molecule(smiles).far)
    reagents = np.zeros(DIMENSIONS, np.float32)
    for smiles in sorted(set(fragments(reaction.inputs)) - set(substrates)):
        reagents += _fold({crc32(smiles.encode()): 1}, salt=3) + _fold(
            molecule(smiles).near, salt=3
        )
    return {
        "centre": _fold(centre, salt=1),
        "surroundings": _fold(surroundings, salt=2),
        "reagents": unit(reagents),
        "product": _fold(product, salt=4),
    }


def _fold(counts: Mapping[int, int], *, salt: int) -> Vector:
    """Hash each feature to four signed places, so that no one collision counts for much."""
    keys = np.fromiter(counts.keys(), np.uint64, len(counts))
    values = np.fromiter(counts.values(), np.float64, len(counts))
    mixed = (keys + np.uint64(salt << 32)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> np.uint64(29)
    hashes = mixed.astype("<u8").view("<u2").astype(np.int64)
    weights = np.repeat(np.sign(values) * np.sqrt(np.abs(values)), 4) * (1 - 2 * (hashes >> 15))
    return unit(np.bincount(hashes % DIMENSIONS, weights, DIMENSIONS))


def unit(vector: NDArray[np.generic]) -> Vector:
    values = np.asarray(vector, dtype=np.float32)
    length = float(np.sqrt(values @ values))
    return values / length if length else values

"""Pairs that are dangerous together, or that make a hazardous reagent in the vessel."""

from typing import NamedTuple


class Pair(NamedTuple):
    """Any tag of `first` meeting any tag of `second` leads to `outcome`."""

    first: str
    second: str
    outcome: str
    hazard: str | None = None
    gas: bool = False
    unless: str = ""


_ACIDS = "acid mild-acid acylating"

PAIRS = (
    Pair("cyanide", _ACIDS, "can release hydrogen cyanide", "toxic-gas", gas=True),
    Pair("azide", "acid mild-acid", "can release hydrazoic acid, which is toxic and explosive",
         "toxic-gas", gas=True),
    Pair("ionic-azide", "dihalomethane", "can form explosive azidomethanes", "explosive"),
    Pair("ionic-azide", "metal silver", "can form an explosive metal azide", "explosive"),
    Pair("sulfide", "acid mild-acid", "release hydrogen sulfide or a thiol", "toxic-gas", gas=True),
    Pair("hypochlorite", "acid", "release chlorine or its oxides", "toxic-gas", gas=True),
    Pair("hypochlorite", "ammonia", "form chloramines", "toxic-gas", gas=True),
    Pair("sulfite", "strong-acid", "release sulfur dioxide", gas=True),
    Pair("nitrite", "acid", "form nitrous fumes and, with an amine, an unstable diazonium salt",
         "explosive", gas=True),
    Pair("alkyl-nitrite", "any", "can form an unstable diazonium salt", "explosive", gas=True),
    Pair("fluoride", "strong-acid", "form hydrogen fluoride", "hydrogen-fluoride"),
    Pair("formaldehyde", "hydrogen-chloride", "can form bis(chloromethyl) ether", "acutely-toxic"),
    Pair("peroxide", "ketone acylating", "can form an explosive peroxide", "explosive"),
    Pair("peroxide", "acid", "form a peracid", "strong-oxidiser"),
    Pair("peroxide", "metal silver hypochlorite", "give off oxygen", "violent-reaction", gas=True),
    Pair("silver", "ammonia", "can form explosive silver nitride", "explosive"),
    Pair("strong-oxidiser", "flammable", "can ignite", "violent-reaction"),
    Pair("oxidiser", "hydride organometallic alkali-metal", "can react violently",
         "violent-reaction", unless="iodine"),
    Pair("oxidiser", "hydrogen-halide", "can form the free halogen", "halogen", unless="halogen"),
    Pair("alkali-metal", "halogenated", "can explode on contact", "explosive"),
    Pair("hydroxide alkoxide", "chloroform", "form dichlorocarbene, with much heat",
         "violent-reaction"),
    Pair("saline-hydride", "dipolar", "can run away, above all when warm", "violent-reaction"),
    Pair("inserts", "halide", "form an organometallic in the vessel", "organometallic",
         unless="protic"),
    Pair("metal", "acid", "give off hydrogen", "reactive-gas", gas=True),
    Pair("hydride active-metal", "protic acid", "give off hydrogen", gas=True),
    Pair("organometallic", "protic acid", "react violently", gas=True),
    Pair("water-reactive", "protic", "react violently and give off acid fumes", gas=True),
    Pair("carbonate", "acid", "give off carbon dioxide", gas=True),
)  # fmt: skip

ROLES = {
    "dichloromethane": "dihalomethane",
    "chloroform": "dihalomethane chloroform",
    "N,N-dimethylformamide": "dipolar",
    "N,N-dimethylacetamide": "dipolar",
    "dimethyl sulfoxide": "dipolar",
    "sodium hydride": "saline-hydride",
    "potassium hydride": "saline-hydride",
    "sodium azide": "ionic-azide",
    "hydrogen chloride": "hydrogen-chloride",
    "hydrogen bromide": "hydrogen-halide",
    "hydrogen iodide": "hydrogen-halide",
    "iodine": "iodine",
}
"""Tags that only the pairs above need."""

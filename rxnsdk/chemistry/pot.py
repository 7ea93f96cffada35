"""What one vessel holds as a procedure goes on, and what that makes it."""

from dataclasses import dataclass, field

from rxnsdk.chemistry.pairs import PAIRS, ROLES, Pair
from rxnsdk.chemistry.reagent import Reagent
from rxnsdk.chemistry.substance import Substance

COLD_BELOW_C = 15
_BULK_SHARE = 0.25
_UNSTATED_ML = 1e6  # a solvent with no volume is taken to be the bulk

DESTROYED_BY_WATER = frozenset({
    "hydride", "organometallic", "pyrophoric", "active-metal", "strong-base", "water-reactive",
    "strong-acid", "violent-reaction",
})  # fmt: skip
DESTROYED_BY_REDUCER = frozenset({"halogen", "strong-oxidiser"})
_SPENT_TAGS = DESTROYED_BY_WATER - {"strong-acid"} | {"saline-hydride", "alkali-metal", "inserts"}
# A wash with acid sets these free, however late in the work-up it comes.
_CLINGING_TAGS = frozenset({"cyanide", "azide", "sulfide"})
_PAIRS = [(set(p.first.split()), set(p.second.split()), p) for p in PAIRS]


@dataclass(frozen=True)
class Meeting:
    """Two chemicals, by name, that form one of the dangerous pairs."""

    first: str
    second: str
    pair: Pair


@dataclass
class Pot:
    tags: dict[str, str] = field(default_factory=dict)
    """Each tag that is present, and the name of a chemical that has it."""
    hazards: set[str] = field(default_factory=set)
    solvents: dict[Substance, float] = field(default_factory=dict)
    other_ml: float = 0
    temperature_c: float | None = None
    atmosphere: str | None = None
    gas_hazard: str | None = None
    sealed: bool = False
    pressurised: bool = False
    gassing: bool = False
    used: bool = False
    held: bool = False
    """It has been stirred or heated since its last reactive addition."""

    def lasting(self) -> frozenset[str]:
        """The hazards of what it holds, and of how it is kept."""
        cold = self.temperature_c is not None and self.temperature_c < COLD_BELOW_C
        kept = (cold and "cold", self.pressurised and "pressure", self.gas_hazard)
        return frozenset(self.hazards).union(hazard for hazard in kept if hazard)

    def bulk_solvents(self) -> tuple[Substance, ...]:
        total = sum(self.solvents.values()) + self.other_ml
        return tuple(s for s, ml in self.solvents.items() if ml >= _BULK_SHARE * total)

    def add(self, reagent: Reagent, ml: float | None, *, stays: bool = True) -> list[Meeting]:
        """Put in a reagent; a wash does not stay."""
        tags = dict.fromkeys(_tags_of(reagent), reagent.name)
        meetings = self._meet(tags)
        if stays:
            hazards = reagent.hazards - {"inert-gas", "cold"}
            if ml and ml < _BULK_SHARE * sum(self.solvents.values()):
                hazards -= {"strong-acid"}  # a little acid in much solvent is dilute
            self.held &= not hazards
            self.hazards |= hazards
            self.tags = tags | self.tags
            for solvent, share in reagent.solvents:
                volume = ml if ml is not None else _UNSTATED_ML * reagent.is_solvent
                self.solvents[solvent] = self.solvents.get(solvent, 0) + volume * share
            self.other_ml += 0 if reagent.solvents else ml or 0
        self.used = True
        return meetings

    def pour_in(self, other: "Pot") -> list[Meeting]:
        meetings = self._meet(other.tags)
        if not self.used:
            self.temperature_c, self.held = other.temperature_c, other.held
        self.tags = other.tags | self.tags
        self.held &= not other.hazards
        self.hazards |= other.hazards
        for solvent, ml in other.solvents.items():
            self.solvents[solvent] = self.solvents.get(solvent, 0) + ml
        self.other_ml += other.other_ml
        self.atmosphere = self.atmosphere or other.atmosphere
        self.gas_hazard = self.gas_hazard or other.gas_hazard
        self.gassing |= other.gassing
        self.used = True
        return meetings

    def destroy(self, hazards: frozenset[str]) -> None:
        self.hazards -= hazards
        if "hydride" in hazards:
            self._keep_tags(self.tags.keys() - _SPENT_TAGS)

    def open(self) -> None:
        """It is taken to the air and to room temperature, for a work-up."""
        self.temperature_c = self.atmosphere = self.gas_hazard = None
        self.sealed = self.pressurised = self.gassing = False

    def wash_out(self) -> None:
        """The salts go with the aqueous layer."""
        self._keep_tags(_CLINGING_TAGS | (_SPENT_TAGS if self.hazards else frozenset()))

    def evaporate(self) -> None:
        self.solvents, self.other_ml = {}, 0
        self.hazards -= {"halogen", "strong-acid", "reactive-gas"}
        gone = {"protic", "flammable", "halogenated", "dihalomethane", "chloroform", "ketone"}
        self._keep_tags(self.tags.keys() - gone)

    def purify(self) -> None:
        self.tags, self.hazards = {}, set()

    def _keep_tags(self, kept: "frozenset[str] | set[str]") -> None:
        self.tags = {tag: name for tag, name in self.tags.items() if tag in kept}

    def _meet(self, new: dict[str, str]) -> list[Meeting]:
        meetings = []
        for first, second, pair in _PAIRS:
            for one, other in ((new, self.tags), (self.tags, new)):
                if (a := first & one.keys()) and (b := second & other.keys()):
                    if pair.unless not in new and pair.unless not in self.tags:
                        meetings.append(Meeting(one[min(a)], other[min(b)], pair))
                    break
        self.hazards.update(m.pair.hazard for m in meetings if m.pair.hazard)
        self.gassing |= "gives-gas" in new or any(m.pair.gas for m in meetings)
        return meetings


def _tags_of(reagent: Reagent) -> set[str]:
    tags = {"any", *(reagent.tags - {"strong-oxidiser", "flammable"}), *reagent.hazards}
    for part in (reagent.substance, *reagent.liquids):
        tags.update(ROLES.get(part.name, "").split() if part else ())
    for liquid in reagent.liquids:
        tags |= liquid.tags & {"flammable", "protic", "halogenated", "ketone"}
    if "azide" in tags and not reagent.known:
        tags.add("ionic-azide")
    if reagent.form == "solution" and "hydroxide" in tags and reagent.is_wash:
        tags.discard("hydroxide")  # chloroform is washed with dilute alkali every day
    return tags

"""Noun phrases: chemicals with their amounts, and the mixtures, layers and vessels spoken of."""

from dataclasses import dataclass, field, replace

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.figures import Figure
from rxnsdk.extraction.offline.tokens import Token, as_token


@dataclass(slots=True, eq=False)
class Thing(Token):
    """A noun phrase. Its `word` is its head noun, and its `parts` all its words in lower case."""

    sort: words.Sort = "chemical"
    name: str = ""
    parts: list[str] = field(default_factory=list)
    quantities: list[Figure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    conditions: list[Token] = field(default_factory=list)
    count: int = 1
    definite: bool = False
    has_strength: bool = False
    each: bool = False
    """Its amount holds for the rest of its list too: "20 mL each of A, B and C"."""

    @property
    def has_amount(self) -> bool:
        return any(figure.kind == "amount" for figure in self.quantities)

    @property
    def full_name(self) -> str:
        return " ".join([self.name, *(f"({note})" for note in self.notes)])

    @property
    def is_substance(self) -> bool:
        """Whether it is surely a chemical, by its amount or the form of its name."""
        return self.sort == "chemical" and (self.has_amount or words.looks_chemical(self.name))

    @property
    def is_gas(self) -> bool:
        named = [part for part in self.parts if part not in _GAS_WORDS]
        return len(named) == 1 and named[0] in words.GASES and not self.has_amount

    @property
    def is_solvent(self) -> bool:
        """Whether it is a common solvent, or is measured as solvents are: by volume alone."""
        units = {figure.sense for figure in self.quantities if figure.kind == "amount"}
        if "mmol" in units or "equiv" in units:
            return False
        return units == {"mL"} or self.names_solvent

    @property
    def names_solvent(self) -> bool:
        return any(part in words.SOLVENTS for part in self.parts)

    def renamed(self, name: str, quantities: list[Figure]) -> "Thing":
        """A chemical that this phrase names in passing, as "THF solution" names THF."""
        parts = name.lower().split()
        return replace(
            self, sort="chemical", name=name, word=parts[-1], parts=parts, quantities=quantities,
            notes=[], conditions=[], definite=False,
        )  # fmt: skip

    def take_figures(self, other: "Thing") -> None:
        """Take over another phrase's amounts, keeping them in the order written."""
        self.quantities = sorted(self.quantities + other.quantities, key=lambda q: q.start)
        self.notes += other.notes
        self.conditions += other.conditions
        self.count = max(self.count, other.count)
        self.start, self.end = min(self.start, other.start), max(self.end, other.end)

    def take_aside(self, token: Token) -> None:
        """Take the figures of a bracket or of one loose amount."""
        if token.aside:
            self.quantities += token.aside.quantities
            self.notes += token.aside.notes
            self.conditions += map(as_token, token.aside.conditions)
            self.count = max(self.count, token.aside.count)
        elif token.figure:
            self.quantities.append(token.figure)
        self.end = max(self.end, token.end)


_GAS_WORDS = words.word_set("gas gaseous dry atmosphere balloon stream inert of pressure")

"""From figures and noun phrases to the vocabulary's values, with spans in the user's text."""

from rxnsdk.extraction.offline.arguments import Lot
from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.figures import Figure
from rxnsdk.extraction.offline.normalise import Normalised
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.tokens import Token
from rxnsdk_actions import Chemical, Duration, Pressure, Quantity, Temperature, Vessel, Volume

_BATHS = {"ice": "0 °C", "dry ice": "−78 °C"}


class Values:
    """Builds values for one text."""

    def __init__(self, clean: Normalised) -> None:
        self.text = clean.text.replace("\n", " ")  # within a sentence, a line end is a space
        self.span = clean.source_span
        self.used: set[Thing] = set()
        """The things that some action holds."""
        self.taken: set[int] = set()
        """Where each figure starts that some action holds."""

    def quantity(self, figure: Figure) -> Quantity:
        self.taken.add(figure.start)
        return Quantity(figure.value, span=self.span(figure.start, figure.end))

    def chemical(self, thing: Thing) -> Chemical:
        self.used.add(thing)
        return Chemical(
            name=thing.full_name,
            quantities=tuple(map(self.quantity, thing.quantities)),
            span=self.span(thing.start, thing.end),
        )

    def blend(self, things: list[Thing], lot: Lot | None = None) -> Chemical:
        """Liquids that are used as one, as in "recrystallised from ether and hexane"."""
        if len(things) == 1:
            return self.chemical(things[0])
        self.used.update(things)
        *others, last = (thing.full_name for thing in things)
        name = f"{', '.join(others)} {'in' if lot and lot.solvents else 'and'} {last}"
        return Chemical(
            name=f"{lot.carrier.name} of {name}" if lot and lot.carrier else name,
            quantities=tuple(self.quantity(q) for thing in things for q in thing.quantities),
            span=self.span(min(t.start for t in things), max(t.end for t in things)),
        )

    def temperature(self, token: Token, latest: Temperature | None) -> Temperature:
        assert token.figure
        self.taken.add(token.start)
        span = self.span(token.start, token.end)
        if token.word in _BATHS:
            return Temperature(_BATHS[token.word], origin="derived", span=span)
        if token.word != "same":
            return Temperature(token.figure.value, span=span)
        value, upper = (latest.value, latest.upper) if latest else (None, None)
        return Temperature(
            "same temperature", value=value, upper=upper, unit="degC", origin="derived", span=span
        )

    def room_temperature(self, cue: Token) -> Temperature:
        """What "cooled" means after heating."""
        return Temperature("room temperature", origin="derived", span=self.span(cue.start, cue.end))

    def duration(self, clause: Clause) -> Duration | None:
        return next(map(self.duration_of, clause.conditions("duration")), None)

    def duration_of(self, token: Token) -> Duration:
        assert token.figure
        self.taken.add(token.start)
        return Duration(token.figure.value, span=self.span(token.start, token.end))

    def pressure(self, clause: Clause) -> Pressure | None:
        for token in clause.conditions("pressure") + clause.conditions("vacuum"):
            assert token.figure
            self.taken.add(token.start)
            stated = token.figure.value if token.role == "pressure" else "reduced pressure"
            return Pressure(stated, span=self.span(token.start, token.end))
        return None

    def setting(self, clause: Clause, unit: str) -> Quantity | None:
        """A dial's value, such as a speed in rpm."""
        found = (t.figure for t in clause.conditions("setting") if t.figure and t.word == unit)
        return next(map(self.quantity, found), None)

    def volume(self, figures: list[Figure]) -> Volume | None:
        found = (figure for figure in figures if figure.sense == "mL")
        return next((Volume(f.value, span=self.span(f.start, f.end)) for f in found), None)

    def vessel(self, clause: Clause) -> Vessel | None:
        for token in clause.tokens:
            if isinstance(token, Thing) and token.sort == "vessel":
                return Vessel(name=token.name, size=self.volume(token.quantities))
        return None

    def words(self, start: int, end: int) -> str:
        return " ".join(self.text[start:end].split())


def gas_in(clause: Clause) -> str | None:
    """The gas that the clause is done under."""
    return next((token.figure.value for token in clause.conditions("gas") if token.figure), None)

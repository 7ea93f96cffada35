"""Clauses that say what the work gave."""

from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.figures import Figure, figures_in
from rxnsdk.extraction.offline.reading import Reading
from rxnsdk.extraction.offline.things import Thing
from rxnsdk_actions import Chemical, Filter, Yield

_PRODUCT_SORTS = ("chemical", "residue", "solid", "mixture")


def read_yield(reading: Reading, clause: Clause) -> None:
    values = reading.values
    named = clause.things("", "of")
    if clause.is_passive or not named:
        named = [thing for lot in clause.subject for thing in lot.things] + named
    products = [thing for thing in named if thing.sort in _PRODUCT_SORTS]
    looks = clause.things("as")
    if clause.by_means_of(Filter) and not any(t.has_amount for t in clause.all_things):
        return
    if len(products) > 1 and all(thing.has_amount for thing in products):
        for thing in products:
            reading.add(Yield, clause, material=values.chemical(thing))
        return
    if not (product := next(iter(products + looks), None)):
        return
    figures = yield_figures(reading, clause)
    material = Chemical(
        name=product.name,
        quantities=tuple(map(values.quantity, figures)),
        span=values.span(product.start, product.end),
    )
    appearance = looks[0].name if looks and looks[0] is not product else None
    reading.add(Yield, clause, material=material, appearance=appearance)


def yield_figures(reading: Reading, clause: Clause) -> list[Figure]:
    """The product's amounts and percent yield, wherever in the clause they stand."""
    figures: list[Figure] = []
    others = clause.things("from", "with", "using", "by")
    for token in clause.tokens if clause.is_passive else clause.after:
        if isinstance(token, Thing):
            if token not in others:
                figures += token.quantities
            if token.word == "yield" and token.has_strength:
                figures += figures_in(reading.values.text, token.start, token.end)[:1]
        elif token.aside:
            figures += token.aside.quantities
        elif token.figure:
            figures.append(token.figure)
    wanted = {f for f in figures if f.kind == "amount" or f.sense in ("%", "vague")}
    return sorted(wanted, key=lambda figure: figure.start)

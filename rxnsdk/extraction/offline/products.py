"""Clauses that say what the work gave."""

import re

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.figures import Figure, figures_in
from rxnsdk.extraction.offline.reading import Draft, Reading
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.tokens import Token
from rxnsdk_actions import Chemical, Filter, Yield

_PRODUCT_SORTS = ("chemical", "residue", "solid", "mixture")
_NOT_A_YIELD = re.compile(r"(?i:purity|pure|\bee\b|\bde\b|conversion|content|selectivity)")
_YIELD_WORD = re.compile(r"(?i:\byield)")


def read_yield(reading: Reading, clause: Clause) -> None:
    tokens, named = _products_named(clause)
    products = [thing for thing in named if thing.sort in _PRODUCT_SORTS]
    if clause.by_means_of(Filter) and not any(t.has_amount for t in clause.all_things):
        return
    if len(products) > 1 and all(thing.has_amount for thing in products):
        for thing in products:
            reading.add(
                Yield, clause, material=_product(reading, thing, _figures(reading, [thing]))
            )
        return
    looks = [thing for thing in clause.things("as") if thing.sort in _PRODUCT_SORTS]
    figures = _figures(
        reading, [t for t in tokens if t not in clause.things("from", "with", "using", "by")]
    )
    if not products and not looks:
        topic = clause.topic
        if not (figures and topic and topic.word == "product" and clause.verb.form == "past"):
            if figures:
                reading.add(Yield, clause, quantities=tuple(map(reading.values.quantity, figures)))
            return
        products = [topic]
    product = _best_name(products, looks)
    if not figures and _is_passing(clause, product):
        return
    appearance = next(
        (t.name for t in looks + products if t.sort != "chemical" and t is not product), None
    )
    reading.values.used.update(products + looks)
    reading.add(Yield, clause, material=_product(reading, product, figures), appearance=appearance)


def _products_named(clause: Clause) -> tuple[list[Token], list[Thing]]:
    """The words that tell of the product, and the things among them that may be it."""
    objects = clause.things("", "of")
    subjects = [thing for lot in clause.subject for thing in lot.things]
    is_passive = clause.is_passive or (
        clause.verb.form == "past" and not objects and clause.verb.lemma in _PASSIVE
    )
    tokens, named = (clause.tokens, subjects + objects) if is_passive else (clause.after, objects)
    later = clause.following
    if later and not named and later.links[-1:] in (["after"], ["upon"]):
        # "gave, after chromatography, 2 g of X"
        named = [t for t in later.all_things if t.has_amount][-1:]
        tokens = [*tokens, *(t for t in later.after if named and t.start >= named[0].start)]
    has_figures = any(thing.has_amount for thing in named)
    while (later and not has_figures and later.verb.action is None) or (later and later.is_negated):
        tokens, later = [*tokens, *later.tokens], later.following
    return tokens, named


_PASSIVE = words.word_set("obtained isolated recovered produced collected")


def _best_name(products: list[Thing], looks: list[Thing]) -> Thing:
    """A chemical's name says more than "the product" beside it, and that more than "an oil"."""
    named = [
        thing for thing in products if thing.is_substance and thing.word not in words.HEAD_SORTS
    ]
    first = (products or looks)[0]
    if first.sort != "chemical" and first.word not in ("compound", "compounds", "product"):
        named += [thing for thing in looks if thing.sort == "chemical" and len(thing.name) > 20]
    if not named or (first.sort != "chemical" and len(named[0].name) < 12):
        return first
    if len(named) == 2 and all(len(thing.name) > 14 for thing in named):
        return named[0].renamed(f"{named[0].name} and {named[1].name}", [])
    return named[0]


def _is_passing(clause: Clause, product: Thing) -> bool:
    """Whether it only tells how the mixture looked on the way: "to give a clear solution"."""
    if product.sort == "mixture" or product.word in words.SOLUTION_HEADS or "=" in product.name:
        return True
    later = clause.following
    goes_on = later and {*later.links} & (words.RELATIVE_LINKS | {"to which"})
    if not (later and goes_on and later.verb.action) or later.is_negated:
        return product.name in ("residue", "precipitate")
    return product.sort != "chemical" and not {"compound", "product", "crude"} & {*product.parts}


def _product(reading: Reading, thing: Thing, figures: list[Figure]) -> Chemical:
    reading.values.used.add(thing)
    return Chemical(
        name=thing.name,
        quantities=tuple(map(reading.values.quantity, figures)),
        span=reading.values.span(thing.start, thing.end),
    )


def _figures(reading: Reading, tokens: list[Token]) -> list[Figure]:
    """The product's amounts and percent yield, wherever they stand."""
    text = reading.values.text
    figures: list[Figure] = []
    for token in tokens:
        if isinstance(token, Thing):
            figures += token.quantities
            if token.word == "yield" and token.has_strength:
                figures += figures_in(text, token.start, token.end)[:1]
        elif token.aside:
            figures += token.aside.quantities
        elif token.figure and not _NOT_A_YIELD.search(
            text, max(0, token.start - 30), token.end + 8
        ):
            figures.append(token.figure)
    wanted = {
        f for f in figures if f.kind == "amount" or f.sense == "%" or f.value.startswith("quant")
    }
    return sorted(wanted, key=lambda figure: figure.start)


def read_bare_yield(reading: Reading, tokens: list[Token]) -> None:
    """A sentence with no verb that gives the outcome: "Yield: 2.1 g, 80%"."""
    text, span = reading.values.text, (tokens[0].start, tokens[-1].end)
    figures = [f for f in figures_in(text, *span) if f.kind == "amount" or f.sense == "%"]
    things = [token for token in tokens if isinstance(token, Thing)]
    described = any(thing.sort in ("solid", "residue") for thing in things)
    if not figures or not (described or _YIELD_WORD.search(text, *span)):
        return
    named = [t for t in things if t.sort in _PRODUCT_SORTS and (t.has_amount or described)]
    named = [t for t in named if not _YIELD_WORD.search(t.name)]
    fields = (
        {"material": _product(reading, named[0], figures)}
        if named
        else {"quantities": tuple(map(reading.values.quantity, figures))}
    )
    reading.drafts.append(Draft(Yield, fields, span, reading.sentence))

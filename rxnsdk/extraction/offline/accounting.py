"""After a sentence is read: the chemicals and conditions in it that no step took up."""

from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.reading import Reading
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.tokens import Token
from rxnsdk_actions import (
    Add,
    Chemical,
    Conditioning,
    InvalidAction,
    Isolation,
    Quantity,
    Separation,
    Yield,
)

_CONDITIONS = ("duration", "temperature", "pressure")


def loose_chemicals(reading: Reading, tokens: list[Token]) -> list[Chemical]:
    """Take up the chemicals that nothing holds yet."""
    things = (token for token in tokens if isinstance(token, Thing) and reading.is_unused(token))
    return [reading.values.chemical(t) for t in things if t.has_amount or t.is_substance]


def loose_figures(reading: Reading, tokens: list[Token]) -> list[Quantity]:
    """Take up the figures that nothing holds yet."""
    figures = [token.figure for token in tokens if token.figure and token.role != "manner"]
    figures += [figure for token in tokens if token.aside for figure in token.aside.quantities]
    return [
        reading.values.quantity(figure)
        for figure in figures
        if figure.kind in ("amount", "setting", *_CONDITIONS)
        and figure.start not in reading.values.taken
    ]


def account_for(reading: Reading, tokens: list[Token], clauses: list[Clause]) -> None:
    """Doubt what was left over. A reagent left out before the work-up stops the run."""
    drafts = reading.drafts
    for draft in drafts:
        if draft.kind is InvalidAction and draft.clause:
            draft.fields["materials"] = tuple(loose_chemicals(reading, draft.clause.tokens))
            draft.fields["quantities"] = tuple(loose_figures(reading, draft.clause.tokens))
    ends = [d.span[0] for d in drafts if issubclass(d.kind, (Separation, Isolation, Yield))]
    for thing in (token for token in tokens if isinstance(token, Thing)):
        dosed = [f for f in thing.quantities if f.kind == "amount"]
        if thing.sort != "chemical" or not dosed or dosed[0].start in reading.values.taken:
            continue
        in_reaction = not reading.worked_up and thing.start < min(ends, default=thing.end)
        reason = "no step uses this, so one may be missing."
        reading.doubt(thing, reason, "error" if in_reaction else "warning", "unread-quantity")
    reading.worked_up = reading.worked_up or bool(ends)
    for clause in clauses:
        if clause.verb.action and issubclass(clause.verb.action, (Add, Conditioning)):
            _account_for_conditions(reading, clause)


def _account_for_conditions(reading: Reading, clause: Clause) -> None:
    if clause.is_negated or clause.done:
        return
    for role in _CONDITIONS:
        for token in clause.conditions(role):
            is_figure = token.word in ("s", "degC", "bar")
            if is_figure and token.start not in reading.values.taken:
                reading.doubt(token, f"no step holds this {role}.", code="unread-quantity")

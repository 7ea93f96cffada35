"""After a sentence is read: the chemicals and conditions in it that no step took up."""

from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.reading import Draft, Reading
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.tokens import Token
from rxnsdk_actions import (
    Add,
    Chemical,
    Conditioning,
    InvalidAction,
    Isolation,
    MakeSolution,
    Quantity,
    Separation,
    Yield,
)
from rxnsdk_actions.values import parts_of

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
        if in_reaction and _charge_stray(reading, thing, clauses):
            continue
        reason = "no step uses this, so one may be missing."
        reading.doubt(thing, reason, "error" if in_reaction else "warning", "unread-quantity")
    reading.worked_up = reading.worked_up or bool(ends)
    if not drafts:
        for token in (token for token in tokens if token.word in ("s", "reflux")):
            reading.doubt(token, "this reads like a part of a step, but no verb was found for it.")
    for clause in clauses:
        if clause.verb.action and issubclass(clause.verb.action, (Add, Conditioning)):
            _account_for_conditions(reading, clause)


def _charge_stray(reading: Reading, thing: Thing, clauses: list[Clause]) -> bool:
    """A dosed chemical among those that a clause charges goes in too, in the order written."""
    clause = next((clause for clause in clauses if thing in clause.tokens), None)
    own = [i for i, draft in enumerate(reading.drafts) if draft.clause is clause]
    if not clause or not own or thing.count > 1 or reading.aside:
        return False
    if not all(issubclass(reading.drafts[i].kind, (Add, MakeSolution, Conditioning)) for i in own):
        return False
    chemical = reading.values.chemical(thing)
    later = (i for i in own if _comes_after(reading.drafts[i], chemical))
    draft = Draft(Add, {"material": chemical}, (thing.start, thing.end), reading.sentence, clause)
    reading.drafts.insert(next(later, own[-1] + 1), draft)
    reading.doubt(thing, "its place among the additions is not certain.")
    return True


def _comes_after(draft: Draft, chemical: Chemical) -> bool:
    spans = [other.span for other in parts_of([*draft.fields.values()], Chemical) if other.span]
    return issubclass(draft.kind, Conditioning) or bool(
        spans and chemical.span and min(spans) > chemical.span
    )


def _account_for_conditions(reading: Reading, clause: Clause) -> None:
    if clause.is_negated or clause.done:
        return
    for role in _CONDITIONS:
        for token in clause.conditions(role):
            is_figure = token.word in ("s", "degC", "bar")
            if is_figure and token.start not in reading.values.taken:
                reading.doubt(token, f"no step holds this {role}.", code="unread-quantity")

"""From a query and its neighbours to a procedure."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rxnsdk.prediction.adapting.completing import Completer
from rxnsdk.prediction.adapting.consensus import Candidate, Custom, rank
from rxnsdk.prediction.adapting.dosing import Doser
from rxnsdk.prediction.adapting.rewriting import Rewriter, mend_labels
from rxnsdk.prediction.library import Library
from rxnsdk.prediction.query import Query
from rxnsdk.prediction.vectors import Hit
from rxnsdk_actions import Action, Chemical, Finding, Procedure, Yield


class Adapted(NamedTuple):
    procedure: Procedure
    followed: Hit
    """The neighbour whose steps it follows."""


def adapt(query: Query, library: Library, hits: Sequence[Hit]) -> Adapted:
    """Follow the neighbour that the others bear out best."""
    candidates = rank(query, hits, library.outlines(hits))
    return follow(query, library, candidates[0], Custom(candidates))


def follow(query: Query, library: Library, chosen: Candidate, custom: Custom) -> Adapted:
    doser = Doser(query, chosen.outline.mmol, custom)
    rewriter = Rewriter(library[chosen.hit.position].actions, chosen, doser)
    early, late = rewriter.rewrite()
    completer = Completer(early, late, doser, custom)
    steps = mend_labels(completer.complete(rewriter.unplaced))
    steps.append(Yield(material=Chemical(query.name(query.product), smiles=query.product)))
    findings = _findings(query, chosen, rewriter, completer)
    return Adapted(Procedure(actions=_numbered(steps), findings=tuple(findings)), chosen.hit)


def _numbered(steps: Sequence[Action]) -> tuple[Action, ...]:
    """One step to a line of the notation."""
    return tuple(step.model_copy(update={"sentence": n}) for n, step in enumerate(steps))


def _findings(
    query: Query, chosen: Candidate, rewriter: Rewriter, completer: Completer
) -> Iterator[Finding]:
    """Each way in which the result departs from what the precedent or the query says."""
    swaps = [
        f"{query.name(ours.smiles)} takes the place "
        f"of {rewriter.doser.table.name_of(t.smiles) or t.smiles}"
        for ours, t in chosen.match.pairs
        if ours.key != t.key and ours.function not in ("substrate", t.function)
    ]
    reports = (
        ("borrowed-reagent", "The reaction does not list these, which the precedent uses",
         rewriter.borrowed, "Add them to the reaction, or list the ones that you mean to use."),
        ("swapped-reagent", "The precedent's conditions were for another kind of compound",
         swaps, "Check the temperature, the time and the equivalents."),
        ("dropped-step", "These parts of the precedent were left out",
         rewriter.left_out, "Read the precedent, and check that this reaction does without them."),
        ("assumed-value", "The precedent does not give these, so they are defaults",
         completer.filled, "Check them, or index closer precedents."),
    )  # fmt: skip
    for code, opening, items, remedy in reports:
        if items:
            message = f"{opening}: {'; '.join(dict.fromkeys(items))}."
            yield Finding(code=code, severity="warning", message=message, remedy=remedy)

"""Work in a second vessel: "In a separate flask, … This solution was added to the mixture."."""

import re

from rxnsdk.extraction.offline.charging import manner_of, new_lots
from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.reading import Doubt, Draft, Reading
from rxnsdk_actions import Add, Addition, Conditioning, MakeSolution, Mixture

_ELSEWHERE = re.compile(
    r"(?i:\b(?:a separate|another|a second|a different|separate) (?:[\w.,-]+ ){0,5}?"
    r"(?:flask|vial|vessel|reactor|tube|beaker|container|pot)\b"
    r"|^(?:separately|meanwhile|in the meantime|in parallel|on the other hand)\b"
    r"|\b(?:prepared|dissolved) separately\b)"
)
_JOINING = ("added", "addition", "transferred", "poured", "dropped", "cannulated", "combined")
_FIRST = re.compile(r"(?i:\b(?:first|above|previous\w*|original|former|reaction|other)\b)")


def joins_vessels(reading: Reading, clause: Clause) -> bool:
    """Draft the addition that brings the two vessels together, if this clause is it."""
    if not reading.aside or clause.verb.lemma not in _JOINING or clause.is_negated:
        return False
    named = new_lots(clause.subject + [lot for a in clause.arguments for lot in a.lots])
    if any(thing.has_amount for lot in named for thing in lot.things):
        return False
    if not clause.subject and not clause.arguments:
        return False
    _hold_aside(reading)
    source = " ".join(thing.name for lot in clause.subject for thing in lot.things)
    reading.add(
        Add,
        clause,
        material=Mixture(reading.aside, span=reading.values.span(*clause.span)),
        reverse=bool(_FIRST.search(source)) and not source.lower().startswith("reaction"),
        **manner_of(reading, clause),
    )
    reading.doubt(clause, "two vessels are combined here; check which is poured into which.")
    reading.aside = None
    return True


def begin_sentence(reading: Reading, start: int, end: int) -> None:
    """Note that a sentence turns to another vessel while the first holds a mixture."""
    turn = _ELSEWHERE.search(reading.values.text[start:end])
    if not turn or reading.in_hand != "mixture" or reading.worked_up:
        return
    span = (start + turn.start(), start + turn.end())
    if reading.aside:
        reading.doubts.append(Doubt(span, "a third vessel is not followed.", "error"))
    else:
        reading.aside, reading.aside_span, reading.aside_filled = reading.new_label(), span, False


def end_sentence(reading: Reading) -> None:
    if reading.aside:
        _hold_aside(reading)
        if not reading.aside_filled:
            reading.aside = None


def end_procedure(reading: Reading) -> None:
    if reading.aside:
        reason = "what is made here was not seen to join the first mixture."
        reading.doubts.append(Doubt(reading.aside_span, reason, "error"))


def _hold_aside(reading: Reading) -> None:
    """Turn this sentence's drafts into work on the second vessel."""
    drafts, label = reading.drafts, reading.aside
    first = next((i for i, d in enumerate(drafts) if d.kind in (Add, MakeSolution)), None)
    if not reading.aside_filled and first is not None:
        reading.aside_filled = True
        if drafts[first].kind is MakeSolution:
            drafts[first].fields["label"] = label
            del drafts[first + 1 : first + 2]  # the addition that would have made it the charge
        else:
            _as_solution(drafts, first, label)
        drafts = drafts[first + 1 :]
    for draft in drafts if reading.aside_filled else ():
        if issubclass(draft.kind, (Addition, Conditioning)):
            draft.fields["on"] = label


def _as_solution(drafts: list[Draft], first: int, label: str | None) -> None:
    """The plain additions that open the second vessel are the making of one solution."""
    last = first + 1
    while last < len(drafts) and drafts[last].kind is Add and len(drafts[last].fields) == 1:
        last += 1
    opening = drafts[first]
    fields = {k: v for k, v in opening.fields.items() if k in MakeSolution.model_fields}
    fields["materials"] = tuple(draft.fields["material"] for draft in drafts[first:last])
    span = (opening.span[0], drafts[last - 1].span[1])
    drafts[first:last] = [
        Draft(MakeSolution, fields | {"label": label}, span, opening.sentence, opening.clause)
    ]

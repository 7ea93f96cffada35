"""Sentences that lean on a procedure given elsewhere."""

import re

from rxnsdk.extraction.offline.accounting import loose_chemicals, loose_figures
from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.reading import Draft, Reading
from rxnsdk.extraction.offline.remarks import is_reference
from rxnsdk.extraction.offline.steps import read_clause
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.tokens import Token
from rxnsdk.extraction.offline.words import SOURCE_VERBS
from rxnsdk_actions import FollowOtherProcedure, Isolation, Separation, Yield

_CODE = r"\(?(?:\d{1,4}(?:[.-]\d{1,3})?[A-Za-z]?|[IVX]{1,5}|[A-Z]\d?|[a-h](?=\)))\)?(?![\w-])"
_LABEL = (
    r"(?:(?i:(?:(?:comparative|reference) )?(?:example|ex\.)|preparation|intermediate|experiment"
    rf"|(?:(?:general|typical) )?(?:procedure|method)|step|stage|part|GP) ?(?:[Nn]o\. ?)?{_CODE}"
    r"|(?i:(?:general|typical|representative) procedure))"
)
_REFERENCE = re.compile(rf"\b{_LABEL}(?:(?:,| of| in|, in)? \(?{_LABEL})?")
_POINTS_TO = re.compile(
    r"(?i:according|accordance|analog|similar|same|following|procedure|method|described|\bas in\b)"
)


def read_leaning(
    reading: Reading, tokens: list[Token], clauses: list[Clause], span: tuple[int, int]
) -> None:
    """One action that keeps the sentence's chemicals and figures, then its work-up and product."""
    for clause in clauses:
        kind = clause.verb.action
        if kind and issubclass(kind, (Isolation, Separation, Yield)):
            reading.has_steps, reading.in_hand = True, "mixture"
            _read_without_references(reading, clause)
        elif clause.verb.lemma in SOURCE_VERBS and clause.is_passive and clause.subject:
            product = clause.subject[0].things[0]
            reading.add(Yield, clause, material=reading.values.chemical(product))
    named = [token for token in tokens if not is_reference(token) or _is_dosed(token)]
    fields = {
        "reference": _reference_in(reading.values.words(*span)),
        "materials": tuple(loose_chemicals(reading, named)),
        "quantities": tuple(loose_figures(reading, named)),
    }
    reading.drafts.sort(key=lambda draft: draft.kind is Yield)
    reading.drafts.insert(0, Draft(FollowOtherProcedure, fields, span, reading.sentence))


def _read_without_references(reading: Reading, clause: Clause) -> None:
    """In "X and Y gave Z" the subject is not put in a vessel: the other procedure does that."""
    if not clause.is_passive:
        clause.subject = []
    read_clause(reading, clause)


def _is_dosed(token: Token) -> bool:
    return isinstance(token, Thing) and token.has_amount


def _reference_in(sentence: str) -> str | None:
    """The label that the pointing words lead to. Others name the starting materials."""
    pointer = _POINTS_TO.search(sentence)
    start = max(0, pointer.start() - len("representative ")) if pointer else 0
    found = [
        m for m in _REFERENCE.finditer(sentence, start) if not pointer or m.end() > pointer.start()
    ]
    if not found:
        return None
    reference = found[0][0]
    return reference.rstrip(")") if reference.count(")") > reference.count("(") else reference

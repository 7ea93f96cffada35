"""The offline engine, stage by stage: clean text, sentences, tokens, phrases, clauses, actions."""

from rxnsdk.extraction.offline import non_steps, own_classes, vessels
from rxnsdk.extraction.offline.accounting import account_for
from rxnsdk.extraction.offline.clauses import Clause, split_clauses
from rxnsdk.extraction.offline.filtering import settle_filtrations
from rxnsdk.extraction.offline.leaning import read_leaning
from rxnsdk.extraction.offline.leftovers import leftovers
from rxnsdk.extraction.offline.naming import find_things
from rxnsdk.extraction.offline.normalise import normalise
from rxnsdk.extraction.offline.ordering import in_order_performed
from rxnsdk.extraction.offline.phrases import join_phrases
from rxnsdk.extraction.offline.products import read_bare_yield
from rxnsdk.extraction.offline.qualifiers import doubt_qualifiers
from rxnsdk.extraction.offline.reading import Draft, Reading
from rxnsdk.extraction.offline.remarks import without_remarks
from rxnsdk.extraction.offline.sentences import split_sentences
from rxnsdk.extraction.offline.steps import READERS, read_clause
from rxnsdk.extraction.offline.tagging import tag
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.tokens import Token, scan
from rxnsdk.extraction.offline.values import Values
from rxnsdk.extraction.offline.verbs import Lexicon
from rxnsdk_actions import NoAction, OtherLanguage, Procedure


def read_procedure(text: str, lexicon: Lexicon) -> Procedure:
    """Read a text that is known to be of a size and kind that can be read."""
    clean = normalise(text)
    reading = Reading(Values(clean))
    sentences = split_sentences(clean.text)
    for start, end in sentences:
        _read_sentence(reading, start, end, lexicon)
        if not reading.drafts:
            reading.drafts.append(Draft(NoAction, {}, (start, end), reading.sentence))
        for draft in reading.drafts:
            if replacement := lexicon.replacements.get(draft.kind):
                draft.kind = replacement
                own_classes.fill(reading, draft)
        reading.end_sentence()
    vessels.end_procedure(reading)
    actions = tuple(
        draft.kind(**draft.fields, span=clean.source_span(*draft.span), sentence=draft.sentence)
        for draft in reading.earlier
    )
    return Procedure(
        text=text,
        actions=actions,
        findings=tuple(leftovers(clean, actions, reading.held_spans(), reading.doubts)),
        sentences=tuple(clean.source_span(*span) for span in sentences),
    )


def _read_sentence(reading: Reading, start: int, end: int, lexicon: Lexicon) -> None:
    text = reading.values.text
    if non_steps.is_other_language(text[start:end]):
        reading.drafts.append(Draft(OtherLanguage, {}, (start, end), reading.sentence))
        return
    first, last = non_steps.heading_end(text, start, end), non_steps.data_start(text, start, end)
    tokens = tag(scan(text, first, max(first, last)), lexicon)
    tokens = join_phrases(without_remarks(find_things(tokens, text)))
    outside = " ".join(_wording(token, text) for token in tokens if token.role != "aside")
    clauses = in_order_performed(split_clauses(tokens), text)
    if non_steps.leans_on_another(outside):
        read_leaning(reading, tokens, clauses, (start, end))
        return
    vessels.begin_sentence(reading, first, end)
    for clause in clauses:
        if not vessels.joins_vessels(reading, clause):
            _read_clause(reading, clause, lexicon)
    vessels.end_sentence(reading)
    if tokens and not any(clause.verb.action for clause in clauses) and not reading.drafts:
        read_bare_yield(reading, tokens)
    settle_filtrations(reading.drafts)
    account_for(reading, tokens, clauses)
    doubt_qualifiers(reading, first, max(first, last))


def _wording(token: Token, text: str) -> str:
    if not isinstance(token, Thing):
        return text[token.start : token.end]
    return " ".join(token.parts) if token.parts[:1] == ["same"] else token.name


def _read_clause(reading: Reading, clause: Clause, lexicon: Lexicon) -> None:
    if lexicon.refinements and (own := own_classes.own_class_meant(clause, lexicon)):
        clause.verb = clause.verb._replace(action=own)
    is_own = clause.verb.action is not None and clause.verb.action not in READERS
    read_clause(reading, clause, own_classes.read_own if is_own else None)

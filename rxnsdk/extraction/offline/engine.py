"""The offline engine, stage by stage: clean text, sentences, tokens, phrases, clauses, actions."""

from rxnsdk.extraction.offline import non_steps
from rxnsdk.extraction.offline.clauses import split_clauses
from rxnsdk.extraction.offline.filtering import settle_filtrations
from rxnsdk.extraction.offline.leftovers import leftovers
from rxnsdk.extraction.offline.naming import find_things
from rxnsdk.extraction.offline.normalise import normalise
from rxnsdk.extraction.offline.ordering import in_order_performed
from rxnsdk.extraction.offline.phrases import join_phrases
from rxnsdk.extraction.offline.products import read_bare_yield
from rxnsdk.extraction.offline.reading import Draft, Reading
from rxnsdk.extraction.offline.remarks import without_remarks
from rxnsdk.extraction.offline.sentences import split_sentences
from rxnsdk.extraction.offline.steps import read_clause
from rxnsdk.extraction.offline.tagging import tag
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.tokens import scan
from rxnsdk.extraction.offline.values import Values
from rxnsdk.extraction.offline.verbs import Lexicon
from rxnsdk_actions import Action, FollowOtherProcedure, NoAction, OtherLanguage, Procedure


def read_procedure(text: str, lexicon: Lexicon) -> Procedure:
    """Read a text that is known to be of a size and kind that can be read."""
    clean = normalise(text)
    reading = Reading(Values(clean))
    sentences = split_sentences(clean.text)
    for start, end in sentences:
        _read_sentence(reading, start, end, lexicon)
        reading.end_sentence()
    actions = tuple(
        draft.kind(**draft.fields, span=clean.source_span(*draft.span), sentence=draft.sentence)
        for draft in reading.earlier
    )
    return Procedure(
        text=text,
        actions=actions,
        findings=tuple(leftovers(clean, actions)),
        sentences=tuple(clean.source_span(*span) for span in sentences),
    )


def _read_sentence(reading: Reading, start: int, end: int, lexicon: Lexicon) -> None:
    text = reading.values.text

    def whole(kind: type[Action]) -> None:
        reading.drafts.append(Draft(kind, {}, (start, end), reading.sentence))

    if non_steps.is_other_language(text[start:end]):
        whole(OtherLanguage)
        return
    tokens = tag(scan(text, start, non_steps.data_start(text, start, end)), lexicon)
    tokens = join_phrases(without_remarks(find_things(tokens, text)))
    outside = " ".join(
        t.name if isinstance(t, Thing) else text[t.start : t.end]
        for t in tokens
        if t.role != "aside"
    )
    if non_steps.leans_on_another(outside):
        whole(FollowOtherProcedure)
        return
    clauses = split_clauses(tokens)
    for clause in in_order_performed(clauses, text):
        read_clause(reading, clause)
    if tokens and not clauses:
        read_bare_yield(reading, tokens)
    settle_filtrations(reading.drafts)
    if not reading.drafts:
        whole(NoAction)

"""The offline engine, stage by stage: clean text, sentences, tokens, phrases, clauses, actions."""

from rxnsdk.extraction.offline import non_steps
from rxnsdk.extraction.offline.clauses import in_order_performed, split_clauses
from rxnsdk.extraction.offline.leftovers import leftovers
from rxnsdk.extraction.offline.normalise import normalise
from rxnsdk.extraction.offline.phrases import join_phrases
from rxnsdk.extraction.offline.reading import Draft, Reading
from rxnsdk.extraction.offline.sentences import split_sentences
from rxnsdk.extraction.offline.steps import read_clause
from rxnsdk.extraction.offline.tagging import tag
from rxnsdk.extraction.offline.things import find_things
from rxnsdk.extraction.offline.tokens import scan
from rxnsdk.extraction.offline.values import Values
from rxnsdk.extraction.offline.verbs import Lexicon
from rxnsdk.extraction.offline.workup import settle_filtrations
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
    tokens = join_phrases(find_things(tokens, text), text)
    outside = " ".join(text[t.start : t.end] for t in tokens if t.role != "aside")
    if non_steps.leans_on_another(outside):
        whole(FollowOtherProcedure)
        return
    for clause in in_order_performed(split_clauses(tokens)):
        read_clause(reading, clause)
    settle_filtrations(reading.drafts)
    if not reading.drafts:
        whole(NoAction)

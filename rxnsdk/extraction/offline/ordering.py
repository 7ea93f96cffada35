"""Fold side clauses into the step that they qualify, and put the steps in the order performed."""

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.clauses import Clause
from rxnsdk.extraction.offline.tokens import CONDITIONS
from rxnsdk_actions import Add, Filter, Purify, Recrystallize, Reflux, SetTemperature, Stir, Yield

_MEANWHILE = words.word_set("while whilst with under")
_KEEPING = words.word_set("kept maintained held exceeded remained controlled rose")
_ENDING = words.word_set("removed stopped discontinued halted ended withdrawn")
_DOING = words.word_set("carried performed conducted effected done")
_SEEN_MEANWHILE = words.word_set("during_which during_which_time by_which_time")


def in_order_performed(clauses: list[Clause], text: str) -> list[Clause]:
    """The clauses that are steps. "After X" goes before the clause that it follows."""
    ordered: list[Clause] = []
    waiting: list[Clause] = []
    for clause in _folded(clauses, text):
        if not ordered and not waiting and {*clause.links} & words.LATER_LINKS:
            waiting.append(clause)
        elif ordered and _comes_earlier(clause, ordered[-1]):
            ordered.insert(-1, clause)
        else:
            ordered.append(clause)
    return ordered + waiting


def _comes_earlier(clause: Clause, previous: Clause) -> bool:
    if previous.verb.action is Yield:
        if clause.links[-1:] in (["after"], ["upon"], ["following"]) and "and" not in clause.links:
            return True
        return clause.is_means and clause.verb.action in (Purify, Recrystallize, Filter)
    if previous.verb.action is Add and clause.links[:1] in (["which"], ["that had"]):
        return clause.has("been")
    return clause.links in (["after"], ["once"])


def _folded(clauses: list[Clause], text: str) -> list[Clause]:
    steps: list[Clause] = []
    for clause in clauses:
        main = steps[-1] if steps else None
        if main and {*clause.links} & words.END_POINT_LINKS and not _reaches_heat(clause):
            main.until = "until " + " ".join(text[slice(*clause.span)].split())
            main.after += clause.conditions("ph")
        elif main and _ends(clause, main):
            main.after += clause.tokens
            main.done = main.verb.action is Stir
            main.verb = main.verb._replace(action=SetTemperature, lemma=words.SWITCHED_OFF)
        elif main and _carries_out(clause, main):
            main.after += clause.after
            main.arguments += clause.arguments
        elif main and _only_qualifies(clause, main):
            main.after += [t for t in clause.tokens if t.role in CONDITIONS or t.role == "link"]
            if clause.verb.action is SetTemperature and not clause.conditions("temperature"):
                main.after.append(clause.head)  # "with cooling" belongs to the step's words
        elif not (main and {*clause.links} & _SEEN_MEANWHILE and not clause.is_passive):
            steps.append(clause)
            _read_end_point(clause, text)
            continue
        if main:
            main.following = clause.following
    return steps


def _ends(clause: Clause, main: Clause) -> bool:
    """In "the heating was removed" nothing is heated, and nothing is evaporated."""
    holds = main.verb.action in (SetTemperature, Stir, Reflux) and main.verb.form in ("noun", "ing")
    is_bare = not (main.after or main.subject or clause.subject or clause.links)
    stops = clause.verb.lemma in _ENDING or any(token.word == "off" for token in clause.after)
    return holds and is_bare and stops and not clause.conditions("duration")


def _carries_out(clause: Clause, main: Clause) -> bool:
    """In "extraction was carried out with X" the noun is the step."""
    is_named_act = main.verb.action is not None and main.verb.form in ("noun", "ing")
    has_own_subject = bool(clause.subject or clause.links)
    return is_named_act and clause.verb.lemma in _DOING and not has_own_subject


def _reaches_heat(clause: Clause) -> bool:
    return clause.verb.action is Reflux


def _only_qualifies(clause: Clause, main: Clause) -> bool:
    """As "with cooling" and "keeping the temperature below 5 °C" do."""
    if main.verb.action is None:
        return False
    holds = clause.verb.action in (SetTemperature, Stir)
    if holds and clause.verb.form == "ing" and not clause.subject:
        with_stirring = clause.lead_in == "and" and main.has("stirring")
        if with_stirring or clause.lead_in in _MEANWHILE:
            return not (clause.conditions("duration") and main.conditions("duration"))
    if clause.verb.lemma not in _KEEPING or clause.conditions("duration"):
        return clause.is_purpose and clause.verb.action is Reflux
    if clause.verb.lemma == "rose":
        return clause.is_negated
    of_temperature = not clause.before and main.tokens[-1].word == "temperature"
    return (
        of_temperature
        or clause.has("temperature")
        or clause.verb.form == "ing"
        or clause.is_purpose
    )


def _read_end_point(clause: Clause, text: str) -> None:
    """An end point with no verb, as in "until complete"."""
    for index, token in enumerate(clause.after[:-1]):
        if token.word in words.END_POINT_LINKS:
            rest = clause.after[index + 1 :]
            length = next((i for i, t in enumerate(rest) if t.role == "link"), len(rest))
            if length:
                clause.until = " ".join(text[token.start : rest[length - 1].end].split())
                for argument in clause.arguments:
                    argument.lots = [
                        lot for lot in argument.lots if lot.things[0].start < token.start
                    ]
                clause.arguments = [argument for argument in clause.arguments if argument.lots]
            return

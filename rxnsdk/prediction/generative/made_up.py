"""Taking out of a model's text what only an experiment could tell: yields and analytical data."""

import re

_ANALYTICAL = re.compile(
    r"(?:\b(?:1H|13C|19F|31P)[ -]?|[¹³]+[HC][ -]?)?(?:N\.?M\.?R|PMR)\b|δ|\[(?:α|alpha)\]|[λν] ?max"
    r"|\b(?:(?:HR|LC|GC|ESI?|FAB|EI|CI)[-/ ]?)?MS\b(?!\))|\b(?:IR|UV|FAB|ESI|Rf|R[ _]f|tR|ee)\b"
    r"|(?i:\b[mb]\.? ?pt?\b|\bm/[ez]\b|\bmelt(?:ing|s|ed)\b|\bboiling (?:point|at)|\bretention time"
    r"|\b(?:micro)?anal(?:\.|ysis|ytical data|:)|\bcalc(?:'?d|\.|ulated)|\bfound ?[:,(]"
    r"|\bfound [CHN]\b"
    r"|\bmass spec|\binfra-?red|\bspectr(?:um|a|al)\b|\bpurity|\boptical rotation|\bppm\b"
    r"|\brefractive index)|\(M ?[+-] ?(?:H|Na|1)\)|\[M ?[+-]|\bMH ?\+"
)
_OUTCOME = re.compile(
    r"\b(?:yield\w*|afford\w*|giv(?:e|es|ing)|gave|obtain\w*|provid\w+|furnish\w*|produc(?:e|ed|ing)"
    r"|leav(?:e|ing)|to get|weigh(?:ed|ing|t)|isolated|recovered|result(?:ed|ing) in)\b",
    re.IGNORECASE,
)
_UNIT = r"(?:[kmµμ]?g|(?:milli)?grams?|parts?|[mµμ]?mol(?:e?s)?|%|percent)(?![a-z])\.?"
_FIGURE = rf"\d[\d.,]*(?: ?[-–] ?\d[\d.]*)? ?{_UNIT}"
_AMOUNT = re.compile(
    rf" ?\((?:[^()]*[ ,;:=])?{_FIGURE}[^()]*\)(?: of\b)?"
    rf"|(?:,? (?:in )?(?:an? )?(?:yield of )?(?:about )?)?(?<![\w.]){_FIGURE}(?: yield)?"
    r"(?: of theory)?(?: of\b)?"
    r"|(?: in)?(?: an?)? quantitative(?:ly| yield(?: of)?)",
    re.IGNORECASE,
)
_PASSIVE = re.compile(r"\b(?:was|were|is|are) (?:\w+ )?(?:obtained|isolated|recovered|produced)\b")
# The full stop of "° C." or "m.p." ends a sentence only before a capital.
_SENTENCE_END = re.compile(r"(?<=[.;]) (?=[A-Z\[]|1H|13C)")
_OPERATION = re.compile(r"\b(?:was|were|is|are) (?:\w+ )?\w+ed\b", re.IGNORECASE)


def remove_made_up(text: str) -> tuple[str, bool]:
    """Return the text without them, and whether there were any.

    >>> remove_made_up("It was dried to give urea (2 g, 80%), m.p. 133 °C. IR: 1680.")
    ('It was dried to give urea.', True)
    """
    text = " ".join(text.split())
    kept = []
    in_data = False
    for sentence in _SENTENCE_END.split(text):
        if in_data and not _OPERATION.search(sentence):
            continue  # Lists of peaks and percentages run over several sentences.
        shorter = _before_data(sentence)
        in_data = shorter != sentence
        if shorter := _without_yield(shorter):
            kept.append(shorter if shorter == sentence else shorter.rstrip(" ,;:.") + ".")
    result = " ".join(kept)
    return result, result != text


def _before_data(sentence: str) -> str:
    while found := _ANALYTICAL.search(sentence):
        before, after = sentence[: found.start()], sentence[found.end() :]
        if before.count("(") > before.count(")"):  # An aside goes, and the sentence goes on.
            sentence = before[: before.rindex("(")].rstrip() + after.partition(")")[2]
        elif _OPERATION.search(after) and not re.search(r"\d", after.split(",")[0]):
            break  # "When MS showed no amine, the mixture was cooled" reports no figure.
        else:
            before = re.sub(r"\b(?:having|with|of|which|whose)\b[\w ]{0,20}$", "", before)
            return before if _OPERATION.search(before) or _OUTCOME.search(before) else ""
    return sentence


def _without_yield(sentence: str) -> str:
    outcome = _OUTCOME.search(sentence)
    if not outcome:
        return sentence
    start = outcome.end()
    if passive := _PASSIVE.search(sentence):  # Its subject, the product, comes first.
        start = min(start, sentence.rfind(", and ", 0, passive.start()) + 1)
    # What follows "to give an oil, which was dissolved in" is a step again.
    resumed = None if passive else _OPERATION.search(sentence, start)
    stop = resumed.start() if resumed else len(sentence)
    cleaned = _AMOUNT.sub("", sentence[start:stop])
    if cleaned == sentence[start:stop]:
        return sentence
    if re.fullmatch(r"(?i)(?:the )?(?:\w+ )?yield\W*(?:was|is)?\W*", sentence[:start] + cleaned):
        return ""
    return " ".join((sentence[:start] + cleaned + sentence[stop:]).split())

"""Sentences that are not steps: characterisation data, cross-references, other languages."""

import re

from rxnsdk.extraction.offline import words

_DATA = re.compile(
    r"""(?<![\w-])(?:(?:\(?\d{1,2}[A-Z]\)?[- ]?)?(?:NMR|nmr|N\.M\.R|n\.m\.r)|1H\s?\(|δ|m/[ez]
    | (?:LC|GC|HR|LR|ESI?|EI|FAB|APCI|HPLC|UPLC)?[-/ ]?MS\b|[Mm]ass\ [Ss]pec|IR\b|UV\b
    | R[fFtT]\s?[=:]|Rf\b
    | [MmBb]\.?\s?[Pp]t?\b|[MmBb](?:elting|oiling)\ [Pp]oint|Anal\b|(?:Elemental\ a|A)nalysis
    | \[α\]|[Cc]alc(?:d|ulated)\b|Found\b|\[M\s?[-+]|[Rr]etention\ time)""",
    re.VERBOSE,
)
_STEP_FOLLOWS = re.compile(
    r"\b(?:was|were|is|are|and|then) (?:\w+ )?"
    r"(?!found|obs|consis|determ|used|record|calc|meas|conf|expec|report|assign|show|indic)\w+ed\b"
    r"|\bto (?:give|afford|yield|provide|obtain)\b|\b(?:gave|afforded)\b|\b(?:then"
    r"|and) [a-z]+ the\b"
    r"|\b[Yy]ield\b"
)
_LEANS_ON_ANOTHER = re.compile(
    r"""\b(?:analog(?:ous(?:ly)?|y)|similar(?:ly)?\ (?:to|manner|way|fashion|proc
        |method|cond|react)
    | (?:same|similar|like)\ (?:\w+\ )?(?:manner|way|fashion|procedure|method|operation|process)
    | according\ to(?!\ \S*(?:tlc|nmr|lc|gc|hplc))|in\ accordance\ with
    | general\ (?:\w+\ )?(?:procedure|method)
    | (?:following|using|by|via|employing|per)\ (?:\w+\ ){0,3}(?:procedures?|methods?|protocol)\b
    | as\ (?:described\ |outlined\ |detailed\ )?(?:in|for)\ (?:the\ )?
        (?:example|step|prep|synth|comp)
    | as\ described|(?:procedures?|methods?|conditions|manner|process)
        \ (?:described|outlined|of\ ex|used|given)
    | (?:procedures?|methods?)\ of\b
    | (?:procedures?|method|example|experiment|reaction|synthesis)\b.{0,200}
        \b(?:was|were|is)\ (?:repeated|followed(?!\ (?:by|with)))
    | (?-i:^(?:Method|Procedure)\ [A-Z\d]\b.{8})|above[- ](?:\w+\ )?procedure
    | in\ (?:place|lieu)\ of|instead\ of)""",
    re.VERBOSE | re.IGNORECASE,
)
_RUN_IN_HEADING = re.compile(
    r"""(?: \[\d{4,5}\]\ ?
      | (?i:step|stage|part|example)\ \(?\w{1,4}\)?\ ?[:—–.-]\ ?(?=[A-Z\d(])
      | [^:]{8,300}?\(\w{1,5}\):\ (?=[A-Z\d(][^:]*\b(?:was|were|is|are)\b)
      | (?i:synthesis|preparation)\ of\ [^:]{3,300}:\ (?=[A-Z\d(])
    )+""",
    re.VERBOSE,
)
_FOREIGN = words.word_set(
    """der die das und wurde wurden wird mit bei im von zu einer le la les des et est du une dans
    avec à été pendant el los las se con una durante y por di il è stata viene het een werd met
    van foi com uma"""
)
_ENGLISH = words.word_set("the was were is are and of with to in for at")
_OTHER_SCRIPT = re.compile(r"[\u0400-\u06ff\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]")


def heading_end(text: str, start: int, end: int) -> int:
    """Where a sentence starts once a run-in heading, such as "Step 2: ", is passed."""
    heading = _RUN_IN_HEADING.match(text, start, end)
    return heading.end() if heading and not _STEP_FOLLOWS.search(heading[0]) else start


def data_start(text: str, start: int, end: int) -> int:
    """Where a sentence's spectra and other data begin; its end if it has none."""
    position = start
    while mark := _DATA.search(text, position, end):
        if step := _STEP_FOLLOWS.search(text, mark.end(), end):
            position = step.end()
        elif text.count("(", start, mark.start()) > text.count(")", start, mark.start()):
            close = text.find(")", mark.end(), end)
            position = end if close < 0 else close
        else:
            return mark.start()
    return end


def leans_on_another(words_outside_brackets: str) -> bool:
    return _LEANS_ON_ANOTHER.search(words_outside_brackets) is not None


def is_other_language(sentence: str) -> bool:
    if not sentence.isascii() and len(_OTHER_SCRIPT.findall(sentence)) > 3:
        return True
    said = sentence.lower().split()
    foreign = len(_FOREIGN.intersection(said))
    return foreign >= 2 and foreign > len(_ENGLISH.intersection(said))

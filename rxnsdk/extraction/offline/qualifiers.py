"""Phrases that change what a step means, and that no field of an action can hold."""

import re

from rxnsdk.extraction.offline.reading import Doubt, Reading
from rxnsdk_actions import InvalidAction, NoAction, Purify, Severity, Yield

_DOSE = r"\(\d[^()]{0,40}\)"
_QUALIFIERS: tuple[tuple[str, Severity, str], ...] = (
    (
        r"(?:an?|small) (?:aliquot|sample)\b.{0,60}? (?:was|is) (?:removed|withdrawn|taken(?! up))",
        "error",
        "a sample is taken, and what is done to it was read as done to the whole.",
    ),
    (
        rf"or(?<=\) or) [^.;()]{{1,40}}{_DOSE}",
        "error",
        "the text offers a choice, and both were read.",
    ),
    (
        r"the same (?:amount|quantity|volume) (?:again|once more)"
        r"|(?:second|another|further|additional) (?:equivalent|dose)(?= ?[.,;]| was| is)"
        r"|added (?:twice|\w+ times|at t ?=)",
        "error",
        "the repeated dose was not read.",
    ),
    (
        r"\d[\d.]{0,6} ?[mµμu]?[lg],? respectively",
        "error",
        "the amounts may have gone to the wrong chemicals; put each after its own.",
    ),
    (
        r"\d[\d.]{0,6} ?[mµμu]?[lg] ?(?:/|per) ?m?mol\w{0,2}(?=\))",
        "error",
        "an amount per mole was not worked out.",
    ),
    (
        rf"added after (?!\d|the addition)[^.;,()]{{1,30}}{_DOSE}",
        "warning",
        "the additions were read in the order written.",
    ),
    (
        r"(?:half|third|portion|part) of (?:the|this) (?:reaction )?(?:mixture|suspension)",
        "error",
        "only a part goes on, and it was read as the whole.",
    ),
    (
        r"\d{1,2} ?[x×] ?\d{1,3} ?(?:min|h\b|hour)\w{0,5}|at \S+ ?(?:min|h)\w{0,5}\.? intervals",
        "warning",
        "the time is repeated, and was read once.",
    ),
    (
        r"(?:\d{1,2}|two|three|ten) volumes",
        "warning",
        "the text does not say volumes of what.",
    ),
    (
        r"(?:raised|lowered|increased|decreased|reduced) (?:by|in steps of) \d{1,3} ?(?:°|deg)",
        "error",
        "a change of temperature was read as the temperature itself.",
    ),
    (
        r"if (?:necessary|needed|required|desired)|optionally|alternatively"
        r"|(?:may|can|could) (?:also )?be added",
        "warning",
        "the step depends on a judgement, and was read as always done.",
    ),
    (
        r"(?:upper|lower|top|bottom)(?<!ic upper)(?<!ic lower)(?<!us upper)(?<!us lower) "
        r"(?:layer|phase)",
        "warning",
        "this was read as the organic layer; say which it is.",
    ),
    (
        r"organic (?:layer|phase|extract|wash)\w{0,2} (?:was|were|is|are) discarded",
        "warning",
        "a plan discards nothing, and may pool this with later extracts.",
    ),
    (
        r"\d[\d.]{0,6} ?ml,? (?:then|and|followed by|\+) [\dx× .]{1,10}ml\)",
        "warning",
        "only the first of these volumes is measured out.",
    ),
    (
        r"in the dark|(?:protected|shielded) from (?:the )?light|(?:exclusion|absence) of light"
        r"|(?:wrapped|covered) (?:in|with) (?:\w+ )?foil",
        "warning",
        "no step keeps the light out.",
    ),
    (
        r"open to (?:the )?(?:air|atmosphere)|open (?:flask|vessel|vial)",
        "warning",
        "no step keeps the vessel open, and a plan may cap it.",
    ),
    (
        r"during (?:which|this|that)\b.{0,120}? (?:was|were|is|are) added"
        r"|added simultaneously|simultaneously added|being added (?:after|during)",
        "warning",
        "two steps run together, and were read one after the other.",
    ),
    (
        r"\d[\d.]{0,6} ?(?:[mµμu]?l|drops?|g) ?(?:/|per) ?(?:min|h|s)\w{0,6}",
        "warning",
        "no step holds this rate; give the time that the addition takes.",
    ),
    (
        r"(?:equiv\w{0,6}|eq|mol ?%)\.?,? (?:relative to|based on|with respect to|per|vs\.?) \S+",
        "warning",
        "equivalents are counted against the limiting reactant, whatever the text names.",
    ),
    (
        r"rinsed? with.{0,80}?(?:which (?:was|were)|rinses? (?:was|were)) (?:added|transferred)",
        "warning",
        "the rinse joins the mixture, and may have been read as a wash.",
    ),
)
_ANY = re.compile(
    r"(?<!\w)(?=\w)(?:{})".format("|".join(f"({pattern})" for pattern, _, _ in _QUALIFIERS)),
    re.IGNORECASE,
)


def doubt_qualifiers(reading: Reading, start: int, end: int) -> None:
    """Flag each such phrase that bears on a step for a robot. A column's details do not."""
    if all(draft.kind in (NoAction, InvalidAction, Purify, Yield) for draft in reading.drafts):
        return
    end = min([end, *(draft.span[0] for draft in reading.drafts[1:] if draft.kind is Purify)])
    for found in _ANY.finditer(reading.values.text, start, end):
        _, severity, reason = _QUALIFIERS[(found.lastindex or 1) - 1]
        reading.doubts.append(Doubt(found.span(), reason, severity, "unread-text"))

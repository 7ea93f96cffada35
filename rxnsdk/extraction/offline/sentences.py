"""Split clean text into sentences, list items and headings."""

import re
from collections.abc import Iterator

from rxnsdk.extraction.offline.brackets import pair_brackets
from rxnsdk.extraction.offline.words import word_set

_BULLET = r"(?:[•▪◦●‣·*–—-]|\(?\d{1,2}(?:\.\d{1,2})?[.)]|\(?[a-z][.)]|\([ivx]{1,4}\))"
_LEADING_BULLET = re.compile(rf"{_BULLET}[ ]+(?=\S)|[•▪◦●‣]")
_BREAK = re.compile(
    r"""[.!?](?:(?<=[a-z)]\.)(?:\d{1,3}(?:[,–-]\d{1,3})*|\[[\d,–-]{1,12}\])(?=\s+[A-Z]))?["”]?\s+
      | (?<=[a-z)]{2})\.(?=(?:The|To|After|This|An?)\s)
      | \n\s*""",
    re.VERBOSE,
)
_OPENER = re.compile(
    r"(?:The|To|An?|After|Then|This|These|It|In|Into|Upon|Once|When|Next|Finally|Following|Under"
    r"|Subsequently|Thereafter|On|At|While|With|Using|Afterwards?|There|All|Do|Before|If|For"
    r"|Add|Stir|Heat|Cool|Warm|Filter|Wash|Dry|Extract|Dissolve|Remove|Pour|Place|Allow|Let|Mix"
    r"|Quench|Concentrate|Evaporate|Purify|Collect|Rinse|Dilute|Transfer|Charge|Weigh|Combine"
    r"|Reflux|Separate|Adjust|Wait|Centrifuge|Incubate|Repeat|Slowly|Carefully|Yield|Step"
    r"|Purification|Evaporation|Removal|Stirring|THE|TO|AFTER)\b[ ,:\n.]"
)
# Words whose full stop is followed by the rest of the same phrase, whatever its case.
_NEVER_LAST = word_set(
    """aq sat satd sat'd conc concd dil abs anh anhyd anhydr ca approx appr abt no nos vs cf viz
    e.g i.e fig figs ref refs ex pat ser appl al pet petr calc calcd calc'd anal obs obsd tert sec
    n i org chem soc am j med lett u.s pp p prep cat wt vol m.p b.p mp bp lit dist liq glac soln
    sol st inc co ltd exp compd cpd temp pos neg max resp aqu"""
)
# Units end a sentence as often as not: "at 5° C. The solid" but "at 5° C. for 1 h".
_UNITS = word_set(
    """c f g mg kg gm gms ml mls l cc h hr hrs min mins eq equiv equivs mol mmol mole r.t rt deg
    mm hg vac"""
)
_LAST_WORD = re.compile(r"[\w.']{1,12}$")
_FINITE_VERB = re.compile(r"\b(?:was|were|is|are)\b", re.IGNORECASE)
_NAME_START = re.compile(r"(?:tert|sec|cis|trans|rac|[nmopstdl])-|[mb]\.?p\b|pH\s|[α-ω]")
_HEADING = re.compile(
    r"(?i:example|step|preparation|synthesis|procedure|general procedure|method|intermediate)\b"
    r"[^\n]{0,200}|[^\n]{0,200}(?:\(\w{1,4}\)|:)"
)
_DANGLING = re.compile(r"(?:\b(?:of|in|and|with|to|the|a|an|from|by|for|using)|,)$")


def split_sentences(text: str) -> list[tuple[int, int]]:
    """The span of each sentence, without its bullet or number."""
    spans = []
    start = _skip_bullet(text, len(text) - len(text.lstrip()))
    for end, following in _breaks(text, start):
        if end > start:
            spans.append((start, end))
        start = following
    end = len(text.rstrip())
    return [*spans, (start, end)] if end > start else spans


def _skip_bullet(text: str, position: int) -> int:
    bullet = _LEADING_BULLET.match(text, position)
    return bullet.end() if bullet else position


def _breaks(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Yield the end of each sentence with the start of the next."""
    pairs = sorted(pair_brackets(text, 0, len(text)).items(), reverse=True)
    bracket_end = 0
    for gap in _BREAK.finditer(text):
        if gap.start() < start or gap.end() == len(text):
            continue
        while pairs and pairs[-1][0] < gap.start():
            bracket_end = max(bracket_end, pairs.pop()[1])
        bracketed = gap.start() < bracket_end - 1
        stop = gap[0][0] != "\n"
        if gap[0].count("\n") > 1:
            ends = True
        elif bracketed:
            ends = False
        else:
            ends = stop and _stop_ends_sentence(text, start, gap)
            ends = ends or ("\n" in gap[0] and _line_ends_sentence(text, start, gap))
        if ends:
            start = _skip_bullet(text, gap.end())
            yield gap.start() + stop, start


def _stop_ends_sentence(text: str, start: int, gap: re.Match[str]) -> bool:
    last = _LAST_WORD.search(text, max(start, gap.start() - 12), gap.start())
    word = last[0].lower() if last else ""
    following = gap.end()
    if _OPENER.match(text, following):
        return True
    if word in _NEVER_LAST and not (word == "sec" and text[following].isupper()):
        return False
    if text[following].islower() and not _NAME_START.match(text, following):
        return False
    if word not in _UNITS:
        return len(word) != 1 or not word.isalpha() or gap.start() - start > 40
    if word in ("c", "h", "hr", "hrs", "min", "mins", "r.t", "rt"):
        return not _is_aside(text, following) and not _leads_in(text[start : gap.start()])
    # "2 g. NaOH was added" goes on; "to give 2 g. NaOH was then added" cannot be told from it.
    return bool(re.match(r"1H|MS|LC|NMR|M\.?[Pp]\b|IR|Anal", text[following : following + 6]))


def _is_aside(text: str, position: int) -> bool:
    """A bracket after "° C." is a remark unless a name runs on from it."""
    if text[position] not in "([":
        return False
    end = pair_brackets(text, position, position + 200).get(position)
    return end is not None and text[end : end + 1] in ("", " ", ",", ".", ";", ")")


def _leads_in(words: str) -> bool:
    """Whether the words so far only lead up to a main clause, as "To X at 0° C." does."""
    return bool(re.match(r"(?:To|After|At|Into)\b", words)) and not _FINITE_VERB.search(words)


def _line_ends_sentence(text: str, start: int, gap: re.Match[str]) -> bool:
    following = gap.end()
    line = text[max(start, gap.start() - 300) : gap.start()].rstrip()
    if _DANGLING.search(line[-8:]):
        return False
    if _LEADING_BULLET.match(text, following) or _OPENER.match(text, following):
        return True
    heading = _HEADING.fullmatch(line) and not _FINITE_VERB.search(line)
    return bool(heading) and not text[following].islower() and not _is_aside(text, following)

"""Headings, captions, and the labels by which one procedure refers to another."""

import re

LONGEST_HEADING = 400
"""In characters. A heading is often a whole systematic name."""

CAPTION = re.compile(r"(?i:figure|fig\.|table|scheme|chart) S?\d+[a-z]?(?:[.:]|$| [A-Z(])")

_LABEL = re.compile(
    r"""\b(?P<kind>(?i:(?:(?:comparative|reference|preparative|synthesis|production)\ )?
        (?:example|ex\.)
      | (?:(?:general|typical|representative|standard)\ (?:experimental\ |synthetic\ )?)?
        (?:procedure|method)
      | preparation|intermediate|experiment|step|stage|part)|GP)
    (?:\ ?(?:[Nn]o\.\ ?|\#)?\(?(?P<code>(?:\d{1,4}(?:[.-]\d{1,3})?[A-Za-z]?
       |[IVX]{1,5}|[A-Z]\d?|[a-h](?=\)))(?![\w-]|,\d))\)?)?""",
    re.VERBOSE,
)
_FINITE_VERB = re.compile(
    r"\b(?:was|were|is|are|has|have|had|can|may|gave|gives|afforded|yielded|shows?)\b", re.I
)
_SENTENCE_END = re.compile(r"[.!?][\"”)\]]?(?:\[?\d{1,3}(?:[,–-]\d{1,3})*\]?)?$")
_ABBREVIATION = re.compile(r"(?i:\b(?:aq|sat|conc|ca|approx|anhyd|e\.g|i\.e|vs|no|fig))\.$")
_DOSE = re.compile(r"\d ?(?i:[mμµuk]?g|[mμµu]l|m?mol|equiv|h|min)\b(?!\)?[.:]?$|-)|° ?C")
_SYNTHESIS_OF = re.compile(r"(?i:(?:synthesis|preparation|production|procedure) (?:of|for)\b)")
_DATA = re.compile(r"NMR|\bMS\b|m/z|δ|\b[Mm]\.?p\b|Calcd|Found:|[Yy]ield")
_STEP_KINDS = ("step", "stage", "part")


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-24:])) and not _ABBREVIATION.search(text[-9:])


def starts_with_label(text: str) -> bool:
    """Whether it opens with a name such as "Example 3" or "General Procedure"."""
    match = _LABEL.match(text)
    return match is not None and _key(match) is not None


def labels_in(text: str) -> list[str]:
    """Each label in one spelling, so that "Ex. 3" finds "EXAMPLE 3" and "GP A" its procedure."""
    return [key for match in _LABEL.finditer(text) if (key := _key(match))]


def is_step_label(label: str) -> bool:
    """A step is counted anew in every example, so its label alone finds nothing."""
    return label.startswith(_STEP_KINDS)


def _key(match: re.Match[str]) -> str | None:
    kind, code = match["kind"].lower().replace("ex.", "example"), match["code"]
    if kind.endswith(("procedure", "method")) or kind == "gp":
        if not code:
            return "general procedure" if " " in kind else None
        kind = "method" if kind.endswith("method") else "procedure"
    return f"{kind} {code.lower()}" if code else None


def looks_like_heading(text: str, emphasised: bool = False) -> bool:
    """Whether a line names what follows it. Bold or large type needs less other evidence."""
    if not 1 < len(text) <= LONGEST_HEADING or _FINITE_VERB.search(text) or _DOSE.search(text):
        return False
    if emphasised or _SYNTHESIS_OF.match(text):
        return True
    if starts_with_label(text):
        return not re.search(r"\b(?:using|from|with)\b.*\(", text)
    is_name = len(text.split()) <= 10 and not _DATA.search(text) and any(map(str.isalpha, text))
    numbered = re.search(r"\(\w{1,4}\)\.?$", text) is not None
    return is_name and (numbered or not text.endswith((".", ",", ";", "-")))

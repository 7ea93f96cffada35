"""`rxnsdk.extract_document`: every procedure of a paper, patent or notebook export."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from rxnsdk.errors import InputError
from rxnsdk.extraction.api import MAX_TEXT_LENGTH, check_options, extract, offline_options
from rxnsdk.extraction.documents.blocks import UNREADABLE, Block
from rxnsdk.extraction.documents.finding import Passage, find_passages
from rxnsdk.extraction.documents.formats import DOCUMENT_SUFFIXES, read_blocks, within_limit
from rxnsdk.extraction.documents.headings import labels_in, starts_with_label
from rxnsdk.extraction.documents.outline import paragraphs_of
from rxnsdk.extraction.documents.plain import read_plain
from rxnsdk.extraction.documents.references import leaning_action, resolve, target_of
from rxnsdk.extraction.documents.results import Document, FoundProcedure
from rxnsdk.extraction.documents.substitution import Ambiguous
from rxnsdk.progress import track
from rxnsdk_actions import Finding, Procedure, Yield

_UNNAMED = re.compile(
    r"(?i:\b(?:title|titled|desired|product|compound|solid|oil|powder|crystals)\b)"
)
_NAME_IN_TITLE = re.compile(r"(?i:(?:.*: )?(?:(?:synthesis|preparation|production) of )?)(.+)")
_CHOICES_SHOWN = 20


def extract_document(path: str | Path, **options: Any) -> Document:
    """Find the procedures in a PDF, DOCX, HTML, JATS, USPTO XML, Markdown or text file.

    Each has its title, product and place. One that follows another procedure of the document is
    filled in from it where that is unambiguous, and otherwise says what is missing.

    Args:
        path: The file.
        options: Those of `rxnsdk.extract`. A language model reads only the procedures found.

    Raises:
        InputError: The file is missing, broken, encrypted, scanned or too large.
    """
    if not isinstance(path, str | Path):
        raise InputError(f"extract_document takes a file's path, not {type(path).__name__}.")
    return _read(read_blocks(path), options)


def extract_from_text(text: str, *, name: str, **options: Any) -> Document:
    """The same for a document that is plain text in memory, such as a table's cell."""
    return _read(within_limit(read_plain(text), name), options)


def is_document(path: str | Path) -> bool:
    return Path(path).suffix.lower() in DOCUMENT_SUFFIXES


def pick_procedure(path: str | Path, wanted: str | None, **options: Any) -> FoundProcedure:
    """One procedure by its number, label or a part of its title. A lone one needs none."""
    document = extract_document(path, **options)
    if not document:
        raise InputError(f"No procedure was found in {path}.")
    found = list(document) if wanted is None else _matching(document, wanted.strip())
    if len(found) == 1:
        return found[0]
    problem = (
        f"{path} holds {len(document)} procedures"
        if wanted is None
        else f"{len(found) or 'No'} procedures of {path} match {wanted!r}"
    )
    choices = Document(tuple(found or document)[:_CHOICES_SHOWN])
    raise InputError(f"{problem}. Pick one with --procedure NUMBER or TITLE:\n{choices}")


def _matching(document: Document, wanted: str) -> list[FoundProcedure]:
    if wanted.isdigit():
        return [found for found in document if found.number == int(wanted)]
    if starts_with_label(wanted):
        labels = set(labels_in(wanted))
        return [
            found
            for found in document
            if labels <= {*labels_in(" ".join([*found.section, found.title or ""]))}
        ]
    words = wanted.casefold()
    exact = [found for found in document if words == (found.title or "").casefold()]
    return exact or [f for f in document if words in f"{f.title} {f.product}".casefold()]


def _read(blocks: list[Block], options: dict[str, Any]) -> Document:
    offline = offline_options(options)
    check_options(offline)  # a bad option is raised here, and not swallowed below

    @lru_cache(maxsize=4096)
    def read_offline(text: str) -> Procedure:
        try:
            return extract(text, **offline)
        except InputError:  # a paragraph of symbols is no procedure
            return Procedure()

    paragraphs = list(paragraphs_of(blocks))
    passages = list(
        find_passages(track(paragraphs, "Reading", total=len(paragraphs)), read_offline)
    )
    read = read_offline if options == offline else lambda text: extract(text, **options)
    plain = [_procedure(passage, read) for passage in track(passages, "Extracting")]
    found = tuple(_found(index, passages, plain) for index in range(len(passages)))
    return Document(found, tuple(_document_findings(blocks, bool(found))))


def _procedure(passage: Passage, read: Callable[[str], Procedure]) -> Procedure:
    text = passage.text
    procedure = read(text[:MAX_TEXT_LENGTH])
    doubts = {
        ("error", "It is too long, and only its start was read."): len(text) > MAX_TEXT_LENGTH,
        ("error", "A page in its midst has no text, so steps may be missing."): any(
            paragraph.after_gap for paragraph in passage.paragraphs[1:]
        ),
        ("error", f"It holds characters that the file does not give as text ({UNREADABLE})."): (
            bool(re.search(rf"\d ?{UNREADABLE}|{UNREADABLE} ?\d", text))
        ),
        ("warning", "Its text comes from character recognition, which misreads figures."): any(
            paragraph.block.recognised for paragraph in passage.paragraphs
        ),
    }
    findings = [
        Finding.model_validate(
            {
                "code": "unread-text",
                "severity": severity,
                "message": message,
                "remedy": "Compare it with the page, and paste the corrected text.",
            }
        )
        for (severity, message), holds in doubts.items()
        if holds
    ]
    return procedure.model_copy(update={"findings": (*procedure.findings, *findings)})


def _found(index: int, passages: list[Passage], plain: list[Procedure]) -> FoundProcedure:
    passage, procedure, target = passages[index], plain[index], None
    if leaning := leaning_action(procedure):
        try:
            target = target_of(procedure, passages, index)
            procedure = resolve(procedure, plain[target])
        except Ambiguous as missing:
            unresolved = Finding(
                code="unresolved-reference",
                severity="error",
                message=f"This leans on {leaning.reference or 'another procedure'}, but {missing}.",
                remedy="Write the procedure out in full.",
                action=procedure.actions.index(leaning),
                span=leaning.span,
            )
            procedure = procedure.model_copy(update={"findings": (*procedure.findings, unresolved)})
    title = passage.title
    return FoundProcedure(
        number=index + 1,
        title=title,
        product=_product(plain[index], title),
        page=passage.paragraphs[0].block.page,
        section=tuple(h for h in passage.headings if h.rstrip(" .:") not in (title or "")),
        refers_to=None if target is None else target + 1,
        procedure=procedure,
    )


def _product(procedure: Procedure, title: str | None) -> str | None:
    """The last product that the text names, or else the compound that the title names."""
    made = [a.material.name for a in procedure.actions if isinstance(a, Yield) and a.material]
    if made and not _UNNAMED.search(made[-1]) and len(made[-1]) > 4:
        return made[-1]
    name = _NAME_IN_TITLE.fullmatch(title or "")
    return name[1] if made and name and not starts_with_label(name[1]) else None


def _document_findings(blocks: list[Block], has_procedures: bool) -> list[Finding]:
    findings = []
    if pages := [str(block.page) for block in blocks if block.kind == "gap"]:
        findings.append(
            Finding(
                code="unread-text",
                severity="warning",
                message=f"These pages are pictures, and were not read: {', '.join(pages)}.",
                remedy="If they hold procedures, run character recognition on the file first.",
            )
        )
    if not has_procedures:
        message = "No procedure was found."
        findings.append(Finding(code="no-steps", severity="warning", message=message))
    return findings

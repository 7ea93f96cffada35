"""Telling a document's format, and handing it to its reader."""

import re
from pathlib import Path

from rxnsdk.errors import InputError
from rxnsdk.extraction.documents.blocks import MAX_BLOCKS, Block
from rxnsdk.files import MAX_FILE_BYTES, decode, read_bytes

MAX_PACKED_BYTES = 256 * 2**20
"""For PDF and DOCX, which are mostly pictures of spectra."""

_MARKDOWN = frozenset({".md", ".markdown"})
_HTML = frozenset({".html", ".htm", ".xhtml"})
_XML = frozenset({".xml", ".nxml", ".jats"})
_PACKED = frozenset({".pdf", ".docx", ".docm"})
_NOT_READ = frozenset({".doc", ".rtf", ".odt"})
TEXT_SUFFIXES = frozenset({".txt", ".text"}) | _MARKDOWN
DOCUMENT_SUFFIXES = _PACKED | _HTML | _XML | _MARKDOWN | _NOT_READ

_OFFICE_BINARY = b"\xd0\xcf\x11\xe0"
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*")
_HTML_START = re.compile(r"(?i)<!doctype\s+html|<html[\s>]")
_XML_START = re.compile(r"\s*<(?:\?xml|!DOCTYPE|(?:us-patent-\w+|pmc-articleset)[\s>])")


def read_blocks(path: str | Path) -> list[Block]:
    """Read a document of any supported format. What the file holds counts before its suffix."""
    name = "The input" if path == "-" else str(path)
    suffix = Path(path).suffix.lower()
    limit = MAX_PACKED_BYTES if suffix in _PACKED else MAX_FILE_BYTES
    if Path(path).is_file() and Path(path).stat().st_size > limit:
        raise InputError(f"{name} is too large: the limit is {limit:,} bytes. Split it.")
    data = read_bytes(path, limit=limit)
    if not data.strip():
        raise InputError(f"{name} is empty.")
    return within_limit(_read(data, suffix, name), name)


def within_limit(blocks: list[Block], name: str) -> list[Block]:
    if len(blocks) > MAX_BLOCKS:
        raise InputError(f"{name} is too large: the limit is {MAX_BLOCKS:,} paragraphs. Split it.")
    return blocks


def _read(data: bytes, suffix: str, name: str) -> list[Block]:
    from rxnsdk.extraction.documents import markup, pdf, plain, word

    if data.lstrip().startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        return pdf.read_pdf(data, name)
    if data.startswith(b"PK\x03\x04"):
        return word.read_docx(data, name)
    if data.startswith((_OFFICE_BINARY, b"{\\rtf")):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError(f"{name} is encrypted. Save a copy without its password.")
        raise InputError(f"{name} is encrypted, or in an old Word format. Save it as DOCX or PDF.")
    if data.startswith(_PICTURES):
        raise InputError(f"{name} is a picture with no text layer. {pdf.OCR_REMEDY}")
    if suffix in _PACKED | _NOT_READ:
        raise InputError(f"{name} is not a valid {suffix[1:].upper()} file. It may be damaged.")
    text = decode(data, name=name)
    if suffix in _MARKDOWN:
        return markup.read_markdown(text, name)
    if suffix in _HTML or _HTML_START.search(text[:500]):
        return markup.read_html(text, name)
    if suffix in _XML or _XML_START.match(text):
        return markup.read_xml(text, name)
    return plain.read_plain(text)

"""PDF: the text layer's characters, gathered into fragments with their place and style."""

import ctypes
import math
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from rxnsdk.errors import InputError
from rxnsdk.extraction.documents.blocks import UNREADABLE, Block, from_symbol_font, is_symbol_font
from rxnsdk.extraction.documents.columns import Fragment, Page
from rxnsdk.extraction.documents.layout import lay_out
from rxnsdk.extras import require
from rxnsdk.progress import track

MAX_PAGES = 5000
MAX_CHARACTERS_PER_PAGE = 100_000
OCR_REMEDY = "Run text recognition (OCR) on it first, for example with ocrmypdf."

_BOLD_NAMES = ("bold", "black", "demi", "heavy", "cmbx", "sfbx", "-medi", ".b")
_LINE_END_HYPHENS = (2, 0xFFFE)  # PDFium's codes for a hyphen that ends a line
_INVISIBLE = 3  # the drawing mode of the text that OCR lays over a scan


class _Style(NamedTuple):
    size: float
    bold: bool
    symbolic: bool
    turns: int | None
    """Quarter turns of the writing direction; None for a slant, as of a watermark."""
    invisible: bool


def read_pdf(data: bytes, name: str) -> list[Block]:
    pdfium = require("pypdfium2", extra="documents")
    try:
        with pdfium.PdfDocument(data) as document:
            if len(document) > MAX_PAGES:
                raise InputError(
                    f"{name} is too large: the limit is {MAX_PAGES:,} pages. Split it."
                )
            numbers = track(range(len(document)), "Reading pages", total=len(document))
            pages = [_read_page(document[index], index + 1, pdfium.raw, name) for index in numbers]
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError(f"{name} is encrypted. Save a copy without its password.") from None
        raise InputError(f"{name} is damaged and cannot be read as a PDF: {error}") from None
    blocks = lay_out(pages)
    text = "".join(block.text for block in blocks)
    if not text or (len(text) < 100 * len(pages) and all(page.pictured for page in pages)):
        raise InputError(f"{name} has no text layer: its pages are scanned images. {OCR_REMEDY}")
    if text.count(UNREADABLE) > len(text) / 5:
        raise InputError(f"{name} has fonts that do not say what their letters are. {OCR_REMEDY}")
    return blocks


def _read_page(page: Any, number: int, raw: Any, name: str) -> Page:
    try:
        text = page.get_textpage()
        if text.count_chars() > MAX_CHARACTERS_PER_PAGE:
            raise InputError(
                f"Page {number} of {name} is too large: the limit is "
                f"{MAX_CHARACTERS_PER_PAGE:,} characters."
            )
        found = _Characters(text.raw, raw).fragments()
        weights: Counter[tuple[int | None, bool]] = Counter()
        for fragment, style in found:
            weights[style.turns, style.invisible] += len(fragment.text)
        turns, invisible = weights.most_common(1)[0][0] if weights else (0, False)
        _, top, _, bottom = _upright(page.get_bbox(), turns or 0)
        return Page(
            number,
            top,
            bottom,
            [f for f, style in found if (style.turns, style.invisible) == (turns, invisible)],
            pictured=_is_mostly_picture(page, raw),
            recognised=invisible,
        )
    finally:
        page.close()


def _is_mostly_picture(page: Any, raw: Any) -> bool:
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], 2))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(area > 0.4 * page.get_width() * page.get_height())


def _upright(box: tuple[float, ...], turns: int) -> tuple[float, float, float, float]:
    """A box as left, top, right and bottom, where the text runs rightwards and y grows down."""
    left, bottom, right, top = box
    return (
        (left, -top, right, -bottom),
        (bottom, left, top, right),
        (-right, bottom, -left, top),
        (-top, -right, -bottom, -left),
    )[turns]


@dataclass
class _Characters:
    """The characters of one page, in the order in which they were drawn."""

    page: Any
    raw: Any

    def fragments(self) -> list[tuple[Fragment, _Style]]:
        raw, page = self.raw, self.page
        box, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
        styles: dict[bytes, _Style] = {}
        found: list[tuple[Fragment, _Style]] = []
        spaced = False
        for index in range(raw.FPDFText_CountChars(page)):
            code = raw.FPDFText_GetUnicode(page, index)
            character = "-" if code in _LINE_END_HYPHENS else chr(min(code, 0x10FFFF))
            if character.isspace():
                spaced = spaced or character not in "\r\n"
                continue
            drawn_by = raw.FPDFText_GetTextObject(page, index)
            if (style := styles.get(bytes(drawn_by))) is None:
                style = styles[bytes(drawn_by)] = self._style(index, drawn_by)
            if style.turns is None or style.size < 1:
                continue
            if style.symbolic and character.isascii():
                character = from_symbol_font(character)
            raw.FPDFText_GetLooseCharBox(page, index, box)
            raw.FPDFText_GetCharOrigin(page, index, x, y)
            left, _, right, _ = _upright((box.left, box.bottom, box.right, box.top), style.turns)
            baseline = (-y.value, x.value, y.value, -x.value)[style.turns]
            last, last_style = found[-1] if found else (None, None)
            if last and last_style == style and last.is_continued_at(left, baseline):
                gap = " " if spaced or left - last.right > 0.2 * style.size else ""
                last.text += gap + character
                last.right = max(last.right, right)
            else:
                fragment = Fragment(
                    character, left, right, baseline, style.size, style.bold, spaced
                )
                found.append((fragment, style))
            spaced = False
        return found

    def _style(self, index: int, drawn_by: Any) -> _Style:
        raw = self.raw
        matrix, buffer = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
        raw.FPDFText_GetMatrix(self.page, index, matrix)
        raw.FPDFText_GetFontInfo(self.page, index, buffer, len(buffer), None)
        font = buffer.value.decode("latin-1").lower()
        turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (
            math.hypot(matrix.a, matrix.b) or 1
        )
        return _Style(
            size=round(abs(raw.FPDFText_GetFontSize(self.page, index)) * height, 1),
            bold=any(mark in font for mark in _BOLD_NAMES),
            symbolic=is_symbol_font(font),
            turns=round(turns) % 4 if abs(turns - round(turns)) < 0.05 else None,
            invisible=raw.FPDFTextObj_GetTextRenderMode(drawn_by) == _INVISIBLE,
        )

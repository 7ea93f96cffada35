"""Word documents, as they read with every tracked change accepted."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from rxnsdk.errors import InputError
from rxnsdk.extraction.documents.blocks import (
    UNREADABLE,
    Block,
    Kind,
    Run,
    from_symbol_font,
    is_symbol_font,
    styled_block,
)
from rxnsdk.extras import require

MAX_XML_BYTES = 128 * 2**20
MAX_UNPACKED_BYTES = 1024 * 2**20

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
# A text box is stored twice, as a drawing and as its fallback.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSEEN = {f"{_W}del", f"{_W}moveFrom", f"{_W}pPr", f"{_W}txbxContent", _FALLBACK}
_CHARACTERS = {f"{_W}tab": " ", f"{_W}cr": " ", f"{_W}noBreakHyphen": "-"}
_LINE_BREAK = Run("\n")


def read_docx(data: bytes, name: str) -> list[Block]:
    """The body's paragraphs and tables. Headers, footers, notes and comments stay out."""
    docx = require("docx", extra="documents")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_members(archive.infolist(), name)
        document = docx.Document(io.BytesIO(data))
        root, styles = document.element, _Styles(document.styles.element)
        lists = [
            r.target_part for r in document.part.rels.values() if r.reltype.endswith("/numbering")
        ]
        numbering = _Numbering(lists[0].element if lists else None)
    except InputError:
        raise
    except Exception as error:  # python-docx lets every parser's own errors through
        cause = (
            str(error).split(",")[0] if "not a Word file" not in str(error) else "another format"
        )
        raise InputError(f"{name} is damaged, or is not a DOCX file ({cause}).") from error
    if root.getroottree().docinfo.doctype:
        raise InputError(f"{name} declares XML entities, which Word never does. None is read.")
    blocks = list(_blocks(root, styles, numbering))
    if not blocks and root.find(f".//{_W}drawing") is not None:
        raise InputError(f"{name} holds only pictures, perhaps of scanned pages, and no text.")
    return blocks


def _check_members(members: list[zipfile.ZipInfo], name: str) -> None:
    if any(member.flag_bits & 1 for member in members):
        raise InputError(f"{name} is encrypted. Save a copy without its password.")
    xml = sum(member.file_size for member in members if member.filename.endswith((".xml", ".rels")))
    if xml > MAX_XML_BYTES or sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} is too large: unpacked, the limit is {MAX_XML_BYTES:,} bytes of text and "
            f"{MAX_UNPACKED_BYTES:,} in all."
        )


def _value(element: Any, *path: str) -> str | None:
    """A property's value; "1" for a switch that is merely present."""
    found = None if element is None else element.find("/".join(_W + step for step in path))
    return None if found is None else str(found.get(f"{_W}val", "1"))


def _is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")


class _Styles:
    """Properties as an element inherits them from its style."""

    def __init__(self, root: Any) -> None:
        self._by_id = {style.get(f"{_W}styleId"): style for style in root.iter(f"{_W}style")}
        self._chains: dict[str | None, list[Any]] = {}

    def chain(self, style_id: str | None) -> list[Any]:
        if style_id not in self._chains:
            chain = self._chains[style_id] = []
            style = self._by_id.get(style_id)
            while style is not None and style not in chain:
                chain.append(style)
                style = self._by_id.get(_value(style, "basedOn"))
        return self._chains[style_id]


def _inherited(holders: list[Any], *path: str) -> str | None:
    return next((value for holder in holders if (value := _value(holder, *path))), None)


class _Numbering:
    """Word's automatic labels, such as "Example 3", which the text itself does not hold."""

    def __init__(self, root: Any) -> None:
        self._levels: dict[tuple[str, int], Any] = {}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        if root is not None:
            shapes = {s.get(f"{_W}abstractNumId"): s for s in root.iter(f"{_W}abstractNum")}
            for listing in root.iter(f"{_W}num"):
                shape = shapes.get(_value(listing, "abstractNumId"))
                for depth, level in enumerate(() if shape is None else shape.iter(f"{_W}lvl")):
                    self._levels[listing.get(f"{_W}numId"), depth] = level

    def next_label(self, listing: str, depth: int) -> str:
        level = self._levels.get((listing, depth))
        counts = self._counts[listing]
        start = _value(level, "start") or "1"
        counts[depth] = counts.get(depth, int(start) - 1 if start.isdecimal() else 0) + 1
        for deeper in [key for key in counts if key > depth]:
            del counts[deeper]

        def figure(slot: re.Match[str]) -> str:
            count = counts.get(int(slot[1]) - 1, 1)
            form = _value(self._levels.get((listing, int(slot[1]) - 1)), "numFmt") or "decimal"
            if form.endswith("Letter") and 1 <= count <= 26:
                return chr(ord("A" if form.startswith("upper") else "a") + count - 1)
            return str(count) if form.startswith("decimal") else ""

        return re.sub(r"%(\d)", figure, _value(level, "lvlText") or "")


def _blocks(element: Any, styles: _Styles, numbering: _Numbering) -> Iterator[Block]:
    for child in element:
        if child.tag == f"{_W}p":
            yield from _paragraph(child, styles, numbering)
            for box in child.iter(f"{_W}txbxContent"):
                if next(box.iterancestors(_FALLBACK), None) is None:
                    yield from _blocks(box, styles, numbering)
        elif child.tag == f"{_W}tr" and (row := _data_row(child, styles)):
            yield row
        elif child.tag not in _UNSEEN:
            yield from _blocks(child, styles, numbering)


def _data_row(row: Any, styles: _Styles) -> Block | None:
    """A row of short cells is data. One with prose in it only lays the page out."""
    cells = [[*_runs(cell, styles, []), Run(" | ")] for cell in row.iter(f"{_W}tc")]
    if len(cells) < 2 or any(sum(run.text.count(" ") for run in cell) > 15 for cell in cells):
        return None
    return styled_block([run for cell in cells for run in cell][:-1], "aside")


def _paragraph(paragraph: Any, styles: _Styles, numbering: _Numbering) -> Iterator[Block]:
    chain = styles.chain(_value(paragraph, "pPr", "pStyle"))
    holders = [paragraph, *chain]
    style = (_inherited(chain, "name") or "").lower()
    if style.startswith(("toc ", "table of")):
        return
    runs = list(_runs(paragraph, styles, chain))
    outline = _inherited(holders, "pPr", "outlineLvl") or ""
    kind: Kind = "aside" if style == "caption" else "paragraph"
    level = 0
    if named := re.fullmatch(r"heading (\d)|title", style):
        kind, level = "heading", int(named[1] or 1)
    elif outline.isdecimal() and int(outline) < 9:
        kind, level = "heading", int(outline) + 1
    if (listing := _inherited(holders, "pPr", "numPr", "numId")) not in (None, "0"):
        depth = _inherited(holders, "pPr", "numPr", "ilvl") or "0"
        label = numbering.next_label(str(listing), int(depth) if depth.isdecimal() else 0)
        if re.search("[A-Za-z]{3}", label):
            runs.insert(0, Run(f"{label} ", bold=True))
        elif kind == "paragraph" and not label.startswith("["):  # [0012] numbers a patent's text
            kind = "item"
    for index, line in enumerate(_lines(runs)):
        if block := styled_block(line, kind, level):
            yield block if index == 0 else block.running_on()


def _lines(runs: list[Run]) -> Iterator[list[Run]]:
    start = 0
    for index, run in enumerate([*runs, _LINE_BREAK]):
        if run is _LINE_BREAK:
            yield runs[start:index]
            start = index + 1


def _runs(element: Any, styles: _Styles, inherited: list[Any]) -> Iterator[Run]:
    for child in element:
        if child.tag == f"{_W}r":
            yield from _run(
                child, [child, *styles.chain(_value(child, "rPr", "rStyle")), *inherited]
            )
        elif child.tag == _MATH_TEXT:
            yield Run(child.text or "")
        elif child.tag not in _UNSEEN:
            yield from _runs(child, styles, inherited)


def _run(run: Any, holders: list[Any]) -> Iterator[Run]:
    holders = [found for holder in holders if (found := holder.find(f"{_W}rPr")) is not None]
    if any(_is_on(_inherited(holders, mark)) for mark in ("vanish", "strike", "dstrike")):
        return
    bold = _is_on(_inherited(holders, "b"))
    raised = _inherited(holders, "vertAlign") == "superscript"
    fonts = (font.get(f"{_W}ascii") for holder in holders for font in holder.iter(f"{_W}rFonts"))
    symbolic = is_symbol_font(next(filter(None, fonts), ""))
    for part in run:
        if part.tag == f"{_W}t":
            text = (part.text or "").replace("\n", " ")
            yield Run(from_symbol_font(text) if symbolic else text, bold, raised)
        elif part.tag == f"{_W}sym":
            yield Run(_symbol(part), bold, raised)
        elif part.tag == f"{_W}br":
            yield _LINE_BREAK
        elif part.tag in _CHARACTERS:
            yield Run(_CHARACTERS[part.tag], bold, raised)


def _symbol(element: Any) -> str:
    code = element.get(f"{_W}char", "")
    known = is_symbol_font(element.get(f"{_W}font", "")) and re.fullmatch("[0-9A-Fa-f]{2,4}", code)
    return from_symbol_font(chr(int(code, 16))) if known else UNREADABLE

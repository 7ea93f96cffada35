"""HTML, Markdown, JATS and USPTO XML: one walk over their trees, with a table of tags for each."""

import re
from dataclasses import dataclass, replace
from html.entities import html5
from typing import Any

from rxnsdk.errors import InputError
from rxnsdk.extraction.documents.blocks import (
    Block,
    Kind,
    Run,
    from_symbol_font,
    is_symbol_font,
    styled_block,
)
from rxnsdk.extras import require

MAX_MARKDOWN_CHARACTERS = 8 * 2**20


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


@dataclass(frozen=True)
class Dialect:
    """What each tag means. A tag that is not listed starts a block if `inline` is given."""

    skipped: frozenset[str]
    inline: frozenset[str]
    headings: frozenset[str]
    asides: frozenset[str]
    sections: frozenset[str] = frozenset()
    documents: frozenset[str] = frozenset()


_INLINE = _tags(
    "a abbr b bdi big bold cite code del dfn em ext-link font i inf ins italic kbd mark monospace "
    "named-content nobr o o:p q roman s samp sc small smallcaps span strike strong styled-content "
    "sub sub2 sup sup2 time tt u underline uri var wbr xref img inline-graphic inline-formula "
    "figref crossref patcit nplcit claim-ref abbrev label alternatives target highlight subscript "
    "superscript cross-reference math mrow mi mn mo mtext ms msub msup msubsup mspace semantics"
)
HTML = Dialect(
    skipped=_tags("head script style noscript template nav footer svg button select annotation"),
    inline=_INLINE,
    headings=_tags("h1 h2 h3 h4 h5 h6 heading dt summary"),
    asides=_tags("figcaption caption aside"),
)
JATS = Dialect(
    skipped=_tags("front front-stub ref-list ack tex-math object-id annotation fn label"),
    inline=_INLINE | {"chem-struct"},
    headings=_tags("title"),
    asides=_tags("fig table-wrap caption boxed-text supplementary-material"),
    sections=_tags("sec app"),
    documents=_tags("article"),
)
USPTO = Dialect(
    skipped=_tags(
        "us-bibliographic-data-grant us-bibliographic-data-application abstract claims drawings "
        "us-claim-statement description-of-drawings us-sequence-list-doc chemistry number "
        "subdoc-bibliographic-information subdoc-abstract subdoc-claims subdoc-drawings"
    ),
    inline=_INLINE,
    headings=_tags("heading"),
    asides=_tags("tables table-cwu"),
)
_USPTO_ROOTS = _tags(
    "us-patent-grant us-patent-application patent-application-publication description"
)
_JATS_ROOTS = _tags("article pmc-articleset body sec book-part")

_STRUCK = _tags("del s strike")
_HIDDEN = re.compile(r"display:\s*none|line-through")
_BOLD = re.compile(r"font-weight:\s*(?:bold|[6-9]00)")
_FONT = re.compile(r"(?<![\w-])font-family:\s*([^;,]+)")
_ENTITY = re.compile(r"&([A-Za-z][\w.]{0,30});")
# The patent office's older files use ISO names that HTML lacks.
_ISO_NAMES = {"agr;": "α", "bgr;": "β", "ggr;": "γ", "dgr;": "δ", "mgr;": "μ", "Dgr;": "Δ"}


def read_markdown(text: str, name: str) -> list[Block]:
    if len(text) > MAX_MARKDOWN_CHARACTERS:
        raise InputError(
            f"{name} is too large: the limit is {MAX_MARKDOWN_CHARACTERS:,} characters."
        )
    parser = require("markdown_it", extra="documents").MarkdownIt("commonmark")
    # Past its nesting limit the parser drops text silently; the HTML reader refuses before that.
    parser.enable(["table", "strikethrough"]).options["maxNesting"] = 300
    text = re.sub(r"\A---\r?\n\w+:.{0,5000}?\n---\r?\n", "", text, flags=re.DOTALL)
    # "3*10 mL ... 2*5 mL" is multiplication; read as emphasis, it would become 310 and 25 mL.
    text = re.sub(r"(?<=[\dLl])\*(?=\d)", r"\\*", text)
    try:
        return read_html(parser.render(text), name)
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to be read.") from None


def read_html(text: str, name: str) -> list[Block]:
    etree = require("lxml.etree", extra="documents")
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True)
    # The parser would drop whatever follows an early end tag, which browsers show.
    text = re.sub(r"(?i)</(?:html|body)\s*>", "", text)
    root = etree.fromstring(text.encode(errors="replace") or b" ", parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise InputError(f"{name} is nested too deeply or too large to be read: {fatal[0].message}")
    return [] if root is None else _Walk(HTML, name).read(root)


def read_xml(text: str, name: str) -> list[Block]:
    """One document, or several laid end to end as in the patent office's weekly files."""
    blocks: list[Block] = []
    for part in filter(str.strip, re.split(r"(?=<\?xml\s)", text)):
        root = _parse_xml(part, name)
        tag = _tag(root)
        if tag not in _USPTO_ROOTS | _JATS_ROOTS | {"sequence-cwu"}:
            raise InputError(f"{name} is XML, but neither JATS nor USPTO: its root is <{tag}>.")
        if tag != "sequence-cwu":
            blocks += [Block("", "start")] if blocks else []
            blocks += _Walk(USPTO if tag in _USPTO_ROOTS else JATS, name).read(root)
    return blocks


def _parse_xml(text: str, name: str) -> Any:
    def standard(entity: re.Match[str]) -> str:
        meant = html5.get(f"{entity[1]};") or _ISO_NAMES.get(f"{entity[1]};")
        return "".join(f"&#{ord(character)};" for character in meant) if meant else entity[0]

    etree = require("lxml.etree", extra="documents")
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True
    )
    try:
        return etree.fromstring(_ENTITY.sub(standard, text).encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name} is not well-formed XML: {error.msg}.") from error


def _tag(element: Any) -> str:
    return str(element.tag).rpartition("}")[2].lower().removeprefix("mml:")


@dataclass(frozen=True)
class _Context:
    kind: Kind = "paragraph"
    level: int = 0
    depth: int = 0
    bold: bool = False
    raised: bool = False
    symbolic: bool = False
    preformatted: bool = False
    in_row: bool = False


class _Walk:
    """Gathers runs of text, and makes a block of them at each block boundary."""

    def __init__(self, dialect: Dialect, name: str) -> None:
        self._dialect = dialect
        self._name = name
        self._blocks: list[Block] = []
        self._runs: list[Run] = []
        self._after_break = False

    def read(self, root: Any) -> list[Block]:
        self._visit(root, _Context())
        return self._blocks

    def _visit(self, element: Any, outer: _Context) -> None:
        if not isinstance(element.tag, str):
            if element.tag.__name__ == "Entity":
                raise InputError(
                    f"{self._name} uses the XML entity {element.text}, and entities are never "
                    "fetched or expanded. Write its text in its place."
                )
            return
        tag = _tag(element)
        if self._is_unseen(element, tag):
            return
        if tag in ("br", "break"):
            self._break_line(outer)
            return
        if tag in self._dialect.documents and self._blocks:
            self._blocks.append(Block("", "start"))
        inner = self._context(element, tag, outer)
        is_block = tag not in self._dialect.inline and not outer.in_row
        if is_block:
            self._end_block(outer)
        self._add(element.text, inner)
        for child in element:
            self._visit(child, inner)
            self._add(child.tail, inner)
        if is_block:
            self._end_block(inner)
        elif tag in ("td", "th", "entry") and element.getnext() is not None:
            self._runs.append(Run(" | "))

    def _is_unseen(self, element: Any, tag: str) -> bool:
        if tag == "label" and _tag(element.getparent()) in self._dialect.sections:
            return True
        return (
            tag in self._dialect.skipped | _STRUCK
            or element.get("ref-type") in ("bibr", "fn", "table-fn")
            or element.get("hidden") is not None
            or _HIDDEN.search(element.get("style", "")) is not None
        )

    def _context(self, element: Any, tag: str, outer: _Context) -> _Context:
        style = element.get("style", "")
        font = _FONT.search(style)
        face = font[1] if font else element.get("face")
        inner = replace(
            outer,
            depth=outer.depth + (tag in self._dialect.sections),
            bold=outer.bold or tag in ("b", "strong", "bold") or bool(_BOLD.search(style)),
            raised=outer.raised
            or tag in ("sup", "sup2", "superscript")
            or ":super" in style.replace(" ", ""),
            symbolic=is_symbol_font(face) if face else outer.symbolic,
            preformatted=outer.preformatted or tag in ("pre", "preformat"),
        )
        if tag in ("tr", "row") and _is_data_row(element):
            return replace(inner, kind="aside", in_row=True)
        if tag in self._dialect.asides or outer.kind == "aside":
            return replace(inner, kind="aside")
        if tag in self._dialect.headings:
            level = int(tag[1]) if re.fullmatch("h[1-6]", tag) else inner.depth
            return replace(inner, kind="heading", level=level)
        if tag in ("li", "list-item"):
            return replace(inner, kind="item")
        return replace(inner, kind="paragraph") if tag == "p" and outer.kind == "heading" else inner

    def _add(self, text: str | None, context: _Context) -> None:
        if text and context.symbolic:
            text = from_symbol_font(text)
        for index, line in enumerate(text.split("\n") if text and context.preformatted else [text]):
            if index:
                self._break_line(context)
            if line:
                self._runs.append(Run(line, context.bold, context.raised))

    def _break_line(self, context: _Context) -> None:
        if context.kind == "heading" or context.in_row:
            self._runs.append(Run(" ", context.bold))
        else:  # Two breaks in a row part paragraphs.
            self._after_break = self._end_block(context)

    def _end_block(self, context: _Context) -> bool:
        block = styled_block(self._runs, context.kind, context.level) if self._runs else None
        if block:
            self._blocks.append(block.running_on() if self._after_break else block)
        self._runs, self._after_break = [], False
        return block is not None


def _is_data_row(row: Any) -> bool:
    """A row of short cells is data. One with prose in it only lays the page out."""
    cells = [cell for cell in row if isinstance(cell.tag, str)]
    return len(cells) > 1 and all(len("".join(cell.itertext()).split()) <= 15 for cell in cells)

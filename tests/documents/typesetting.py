"""One outline, typeset in each format. An outline is a list of (heading or None, paragraph)."""

from html import escape


def write_pdf(path, outline, *, run_in=False):
    """Two columns, with a running head and page numbers."""
    from reportlab.lib.pagesizes import A4
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

    regular, bold = _fonts()
    body = ParagraphStyle(
        "body", fontName=regular, fontSize=9, leading=11.5, spaceAfter=6, alignment=4
    )
    head = ParagraphStyle("head", body, fontName=bold, keepWithNext=True, alignment=0)

    def furniture(canvas, document):
        canvas.setFont(regular, 8)
        canvas.drawString(50, 812, "Journal of Examples, Supporting Information")
        canvas.drawCentredString(297, 25, f"S{document.page}")

    story = []
    for heading, text in outline:
        lead = f'<font name="{bold}">{escape(heading)}.</font> ' if heading and run_in else ""
        story += [Paragraph(escape(heading), head)] if heading and not run_in else []
        story.append(Paragraph(lead + escape(text), body))
    columns = [Frame(45 + 260 * number, 50, 245, 735) for number in range(2)]
    template = PageTemplate(frames=columns, onPage=furniture)
    BaseDocTemplate(str(path), pagesize=A4, pageTemplates=[template]).build(story)


def _fonts():
    """DejaVu has the Greek letters and primes that real procedures use; Times serves the tests."""
    from reportlab.pdfbase import pdfmetrics, ttfonts

    try:
        for name in ("DejaVuSans", "DejaVuSans-Bold"):
            pdfmetrics.registerFont(ttfonts.TTFont(name, f"{name}.ttf"))
    except ttfonts.TTFError:
        return "Times-Roman", "Times-Bold"
    return "DejaVuSans", "DejaVuSans-Bold"


def write_docx(path, outline):
    import docx

    document = docx.Document()
    for heading, text in outline:
        if heading:
            document.add_heading(heading, 2)
        document.add_paragraph(text)
    document.save(path)


def _writer(frame, heading_form, paragraph_form, quote=escape):
    def write(path, outline):
        body = "".join(
            (heading_form.format(quote(heading)) if heading else "")
            + paragraph_form.format(quote(text))
            for heading, text in outline
        )
        path.write_text(frame.format(body), encoding="utf-8")

    return write


WRITERS = {
    "paper.pdf": write_pdf,
    "run-in.pdf": lambda path, outline: write_pdf(path, outline, run_in=True),
    "paper.docx": write_docx,
    "paper.html": _writer("<html><body>{}</body></html>", "<h2>{}</h2>", "<p>{}</p>"),
    "paper.md": _writer("{}", "## {}\n\n", "{}\n\n", str),
    "paper.txt": _writer("{}", "{}\n\n", "{}\n\n", str),
    "jats.xml": _writer(
        "<article><body><sec>{}</sec></body></article>", "</sec><sec><title>{}</title>", "<p>{}</p>"
    ),
    "uspto.xml": _writer(
        "<us-patent-grant><description>{}</description></us-patent-grant>",
        "<heading>{}</heading>",
        "<p>{}</p>",
    ),
}

PROSE = [
    "Amides are among the commonest groups in medicines, and many ways to make them have been "
    "described. We wondered whether a milder method could be found, and screened a range of bases.",
    "The reaction may be carried out in an inert solvent, such as toluene or dioxane, and is "
    "preferably heated at 40 to 120 °C for 1 to 24 hours. The product can be isolated by "
    "filtration.",
    "Unless otherwise stated, reagents were purchased and used as received. Solvents were "
    "dried over "
    "molecular sieves. NMR spectra were recorded at 400 MHz, and shifts are given in ppm.",
    "When the temperature was raised to 80 °C the yield increased to 72% (Table 1, entry "
    "4). Adding "
    "water slowed the reaction, and no product was obtained in the absence of the catalyst.",
    "A compound according to claim 1, wherein the salt is washed, dried and milled before use.",
]

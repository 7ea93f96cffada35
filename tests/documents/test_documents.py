from importlib.util import find_spec

import pytest

import rxnsdk
from tests.documents.typesetting import PROSE, WRITERS
from tests.support import AMIDE, EXAMPLES, codes, needs

needs(all(map(find_spec, ("pypdfium2", "docx", "lxml", "reportlab"))), "the test extra")

TEXTS = [
    " ".join(text.split()) for text in (AMIDE, (EXAMPLES / "reduction.txt").read_text("utf-8"))
]
TEXTS = [text.replace("µL", "uL") for text in TEXTS]
GENERAL = (
    "General Procedure A\n\nTo a solution of the amine (1.0 mmol) in DMF (3 mL) were added the "
    "carboxylic acid (1.1 mmol) and HATU (418 mg, 1.1 mmol). The mixture was stirred for 2 h and "
    "concentrated. The residue was purified by chromatography.\n\n"
)


def read(tmp_path, text):
    (tmp_path / "si.txt").write_text(text, encoding="utf-8")
    return rxnsdk.extract_document(tmp_path / "si.txt")


@pytest.mark.parametrize("name", WRITERS)
def test_procedures_are_found_among_prose_and_read_as_their_plain_text(tmp_path, name):
    outline = [("Introduction", PROSE[0]), *((None, text) for text in PROSE[1:])]
    for number in range(1, 17):  # enough to cross columns and pages
        outline += [(f"Example {number}", TEXTS[number % 2]), (None, PROSE[number % 5])]
    WRITERS[name](tmp_path / name, outline)
    document = rxnsdk.extract_document(tmp_path / name)
    assert [found.title for found in document] == [f"Example {n}" for n in range(1, 17)]
    for found in document:
        assert found.procedure.to_code() == rxnsdk.extract(TEXTS[found.number % 2]).to_code()
    assert document[1].product == "N-benzylbenzamide"
    assert (document[-1].page or 2) > 1


def test_a_procedure_over_several_paragraphs_stays_one(tmp_path):
    text = (
        TEXTS[1].replace("The reaction was", "\n\nThe reaction was") + "\n\n1H NMR δ 7.3 (m, 4H)."
    )
    (found,) = read(tmp_path, f"Synthesis of the alcohol\n\n{text}\n\n{PROSE[3]}")
    assert found.procedure.text == text.replace(" \n", "\n")


def test_a_general_procedure_is_filled_in_and_inherited_values_point_to_it(tmp_path):
    found = read(
        tmp_path,
        GENERAL
        + "N-Benzylbenzamide (3a)\n\nFollowing General Procedure A, benzylamine (107 mg, 1.0 "
        "mmol) and benzoic acid (134 mg, 1.1 mmol) gave the title compound (190 mg, 90%).",
    )[1]
    procedure = found.procedure
    chemicals = {c.name: c for action in procedure.actions for c in action.all_chemicals()}
    assert list(chemicals) == ["benzylamine", "DMF", "benzoic acid", "HATU", "title compound"]
    assert (chemicals["benzylamine"].origin, chemicals["HATU"].origin) == ("stated", "derived")
    assert procedure.words(chemicals["HATU"].span) == "HATU (418 mg, 1.1 mmol)"
    assert (found.refers_to, found.product) == (1, "N-Benzylbenzamide (3a)")
    assert rxnsdk.emit(rxnsdk.plan(procedure), "pylabrobot").text


def test_one_reactant_in_place_of_another(tmp_path):
    found = read(
        tmp_path,
        f"Example 1\n\n{TEXTS[0]}\n\nExample 2\n\nThe title compound was prepared as in Example 1, "
        "using aniline (51 mg, 0.55 mmol) in place of benzylamine.",
    )[1]
    notation = found.procedure.to_notation()
    assert "ADD aniline (51 mg, 0.55 mmol)" in notation
    assert "benzyl" not in notation


@pytest.mark.parametrize(
    ("sentence", "missing"),
    [
        (
            "Following General Procedure A, aniline (93 mg, 1 mmol) gave the amide.",
            "which carboxylic",
        ),
        (
            "Following General Procedure B, aniline (93 mg, 1 mmol) gave the amide.",
            "no procedure called",
        ),
        (
            "Following General Procedure A, aniline (465 mg, 5 mmol) and acetic acid (5.5 "
            "mmol) gave it.",
            "how much DMF",
        ),
        (
            "Following General Procedure A at 60 °C, aniline (1 mmol) and acetic acid "
            "(1.1 mmol) gave it.",
            "departs",
        ),
    ],
)
def test_an_open_reference_stays_blocked_and_says_what_is_missing(tmp_path, sentence, missing):
    procedure = read(tmp_path, f"{GENERAL}Example 5\n\n{sentence}")[1].procedure
    (finding,) = (f for f in procedure.findings if f.code == "unresolved-reference")
    assert missing in finding.message
    assert "other-procedure" in codes(rxnsdk.plan(procedure), "error")


def test_compile_picks_a_procedure_by_title_or_number(cli, tmp_path):
    WRITERS["paper.html"](
        tmp_path / "si.html", [("Example 7", TEXTS[0]), ("The alcohol", TEXTS[1])]
    )
    code, _, message = cli("compile", "si.html", "--target", "json")
    assert (code, "2  The alcohol" in message) == (2, True)
    picked = [
        cli("compile", "si.html", "--target", "json", "--procedure", p)[1]
        for p in (1, "ex. 7", "alcohol")
    ]
    assert picked[0] == picked[1]
    assert ("HATU" in picked[0], "HATU" in picked[2]) == (True, False)


def test_scanned_encrypted_and_broken_files_are_refused(tmp_path):
    from PIL import Image
    from reportlab.pdfgen.canvas import Canvas

    Image.new("RGB", (600, 800), "white").save(tmp_path / "scanned.pdf")
    locked = Canvas(str(tmp_path / "encrypted.pdf"), encrypt="password")
    locked.drawString(50, 50, "Water was added.")
    locked.save()
    (tmp_path / "damaged.pdf").write_bytes(b"%PDF-1.4 and no more")
    for cause in ("scanned", "encrypted", "damaged"):
        with pytest.raises(rxnsdk.Error, match=rf"\.pdf .*{cause}"):
            rxnsdk.extract_document(tmp_path / f"{cause}.pdf")


def test_an_xml_entity_is_never_fetched(tmp_path):
    (tmp_path / "secret.txt").write_text("classified")
    (tmp_path / "paper.xml").write_text(
        f'<!DOCTYPE article [<!ENTITY x SYSTEM "{(tmp_path / "secret.txt").as_uri()}">]>'
        "<article><body><p>&x; (1 g) was added.</p></body></article>"
    )
    with pytest.raises(rxnsdk.Error, match="never fetched") as refusal:
        rxnsdk.extract_document(tmp_path / "paper.xml")
    assert "classified" not in str(refusal.value)

import gzip

import pytest
from openpyxl import Workbook

from rxnsdk.errors import InputError
from rxnsdk.tables import read_table

CLEAN = 'amine,amount\n"2,4-dimethylaniline",5 µL\nmorpholine,7 µL\n'
ROWS = [
    {"amine": "2,4-dimethylaniline", "amount": "5 µL"},
    {"amine": "morpholine", "amount": "7 µL"},
]


def cells(path, expected=("amine", "amount")):
    return [row.cells for row in read_table(path, expected=expected).rows]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("windows-1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        ("Screen 4, Tuesday\n\n" + CLEAN + ",\n\n").encode(),
        (CLEAN + "amine,amount\n").encode(),
        "sep=;\n AMINE ;Amount\n2,4-dimethylaniline;5 µL\nmorpholine;7 µL".encode(),
        "amine\tamount\n2,4-dimethylaniline\t5 µL\nmorpholine\t7 µL\n".encode(),
    ],
)
def test_a_table_reads_alike_however_it_was_saved(tmp_path, data):
    (tmp_path / "t.csv").write_bytes(data)
    assert cells(tmp_path / "t.csv") == ROWS


def test_a_gzipped_table_is_read(tmp_path):
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert cells(tmp_path / "t.csv.gz") == ROWS


def test_without_expected_names_the_header_is_the_first_full_row(tmp_path):
    (tmp_path / "t.csv").write_text("Screen 4\n" + CLEAN, encoding="utf-8")
    assert cells(tmp_path / "t.csv", ()) == ROWS


def test_a_single_column_keeps_its_commas(tmp_path):
    (tmp_path / "t.csv").write_text("amine\n2,4-dimethylaniline\n")
    assert cells(tmp_path / "t.csv") == [{"amine": "2,4-dimethylaniline"}]


def test_a_row_with_too_many_cells_is_marked(tmp_path):
    (tmp_path / "t.csv").write_text("amine,amount\n2,4-dimethylaniline,5 mg\n")
    (row,) = read_table(tmp_path / "t.csv", expected=["amine"]).rows
    assert "row 2 has 3 cells" in row.fault


def test_a_workbook_is_read_from_the_sheet_that_has_the_table(tmp_path):
    book = Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Wells")
    for row in (["Screen 4"], [], ["Amine", "Amount"], ["morpholine", 0.05], ["aniline", 2]):
        sheet.append(row)
    sheet["B4"].number_format = "0%"
    book.save(tmp_path / "t.xlsx")
    assert [row["amount"] for row in cells(tmp_path / "t.xlsx")] == ["5%", "2"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("t.csv", b"", "holds no table"),
        ("t.csv", b"\x00\x01\x02", "binary"),
        ("t.csv", b"amine,Amine\na,b\n", "2 columns named"),
        ("t.xlsx", b"amine\n", "Excel workbook"),
        ("t.xls", b"", "Save it as"),
        ("t.csv.gz", b"amine\n", "Cannot read"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=cause):
        cells(tmp_path / name)

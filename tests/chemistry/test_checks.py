import os
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

import rxnsdk
from rxnsdk.actions import Finding
from tests.support import AMIDE, codes, needs

PHENOL = "Phenol (188 mg, 2 mmol) was dissolved in {solvent} (4 mL). "


def checked(text, **options):
    return rxnsdk.check(rxnsdk.extract(text), **options)


@pytest.mark.parametrize(
    ("code", "solvent", "rest"),
    [
        ("amount-mismatch", "DMF", "Sodium iodide (3.0 g, 2 mmol) was added."),
        ("amount-mismatch", "DMF", "Pyridine (1.6 mL, 2 mmol) was added."),
        ("amount-mismatch", "DMF", "1 M HCl (2 mL, 20 mmol) was added."),
        ("missing-amount", "DMF", "Benzyl bromide was added."),
        ("missing-time", "DMF", "The mixture was stirred."),
        ("above-boiling-point", "acetone", "The mixture was stirred at 90 °C for 1 h."),
        ("below-freezing-point", "DMSO", "The mixture was stirred at −20 °C for 1 h."),
        ("hazard", "THF", "tert-Butyllithium (1.7 M in pentane, 1.2 mL) was added."),
        ("hazard", "water", "Sodium azide (130 mg) was added. 2 M HCl (2 mL) was added."),
        ("unknown-substance", "DMF", "Triethylamin (1 mL) was added."),
        ("impossible-yield", "DMF", "It was concentrated to give anisole (1 g, 130%)."),
    ],
)
def test_a_fault_is_found_and_has_a_remedy(code, solvent, rest):
    found = [f for f in checked(PHENOL.format(solvent=solvent) + rest) if f.code == code]
    assert found
    assert all(finding.remedy for finding in found)


@pytest.mark.parametrize(
    "reagent",
    [
        "Sodium iodide (300 mg, 2 mmol)",
        "NaH (60% in oil, 80 mg, 2 mmol)",
        "Lithium hydroxide monohydrate (84 mg, 2 mmol)",
        "2 M HCl (1 mL, 2 mmol)",
        "mCPBA (70% purity, 493 mg, 2 mmol)",
        "NaOH, 1 M solution in water (2 mL, 2 mmol)",
        "Pyridine (162 µL, 2 mmol)",
    ],
)
def test_right_amounts_are_left_alone(reagent):
    assert "amount-mismatch" not in codes(checked(f"{reagent} was added."))


@pytest.mark.parametrize("name", ["di-n-butylamine", "c-hexane", "4-chloropyridine", "THF-d8"])
def test_a_name_that_holds_a_known_one_is_not_taken_for_it(name):
    assert "unknown-substance" in codes(checked(f"Then {name} (1 mL) was added."))


def test_the_example_has_no_warning():
    assert not codes(checked(AMIDE)) - {"assumed-value"}


def test_users_add_checks():
    def no_dmf(procedure):
        if "DMF" in procedure.text:
            yield Finding(code="house-rule", severity="error", message="No DMF.")

    assert "house-rule" in codes(checked(AMIDE, extra_checks=[no_dmf]))
    plan = rxnsdk.plan(rxnsdk.extract(AMIDE), extra_checks=[no_dmf])
    with pytest.raises(rxnsdk.Error, match="No DMF"):
        rxnsdk.emit(plan, "pylabrobot")


def test_users_add_substances(tmp_path):
    table = tmp_path / "ours.csv"
    table.write_text("name,smiles,state\nour ligand,c1ccc(cc1)P(C)C,solid\n")
    text = "Water (1 mL) was added. Then our ligand (1.38 g, 1 mmol) was added."
    assert codes(checked(text)) == {"unknown-substance"}
    assert codes(checked(text, substances=table)) == {"amount-mismatch"}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("oil,n/a", "not a plain number"),
        ("oil,#DIV/0!", "not a plain number"),
        ('oil,"1,050"', "not a plain number"),
        ("oil,-", "not a plain number"),
        ("Total,", "says nothing about 'Total'"),
    ],
)
def test_a_doubtful_row_of_substances_is_refused(tmp_path, row, cause):
    table = tmp_path / "ours.csv"
    table.write_text(f"name,density\n{row}\n")
    with pytest.raises(rxnsdk.Error, match=cause):
        checked("Water (1 mL) was added.", substances=table)


def test_opsin_resolves_a_systematic_name():
    needs(find_spec("py2opsin") and shutil.which("java"), "the opsin extra and Java")
    result = subprocess.run(
        [sys.executable, "-m", "rxnsdk", "check", "-"],
        input="Then 2-chloro-5-ethoxypyridine (1.58 g, 1 mmol) was added.",
        env=os.environ | {"RXNSDK_OPSIN": "1"},
        capture_output=True,
        text=True,
    )
    assert "amount-mismatch" in result.stderr

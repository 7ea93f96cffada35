import csv
from collections import Counter, defaultdict

import openpyxl
import pytest

import rxnsdk
from tests import robots
from tests.support import EXAMPLES, codes, needs, planned

PLATES = EXAMPLES / "plates"
SCREENS = {
    "amide": (24, {"acid": 0.05, "amine": 0.06}, {"HATU": 0.055}),
    "suzuki": (96, {"bromide": 0.02, "boronic acid": 0.024}, {"palladium(II) acetate": 0.001}),
}
TEXT = "Water (1 mL) and {amine} (0.5 mmol) were added. The mixture was shaken at 30 °C for 5 min."


def screen(name, lab, **options):
    text = (PLATES / f"{name}.txt").read_text(encoding="utf-8")
    return planned(text, lab=lab, vary=PLATES / f"{name}.csv", **options)


def assert_right_moles(name, plan, moves):
    """`moves` are (source place, destination well, mL), taken from a vendor's own record."""
    stocks = {(v.place.labware, v.place.well): v for v in plan.vessels if v.role == "stock"}
    moles = defaultdict(Counter)
    for source, well, ml in moves:
        for portion in stocks[source].load:
            moles[well][portion.name] += (portion.amount_mmol or 0) * ml / stocks[source].load_ml
    count, varied, fixed = SCREENS[name]
    assert len(moles) == count
    with (PLATES / f"{name}.csv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    varying = {row[column] for row in rows for column in varied}
    for row in rows:
        wanted = fixed | {row[column]: mmol for column, mmol in varied.items()}
        dosed = {k: v for k, v in moles[row["well"]].items() if k in varying or k in fixed}
        assert dosed == pytest.approx(wanted, rel=1e-3)


@pytest.mark.parametrize("name", SCREENS)
def test_each_wells_moles_follow_from_what_pylabrobot_dispenses(name, monkeypatch):
    from pylabrobot.liquid_handling.backends import LiquidHandlerChatterboxBackend as Backend

    held, moves = {}, []

    def place(well):
        return well.parent.name, well.parent.get_child_identifier(well)

    async def aspirate(self, ops, use_channels, **_):
        held.update({c: place(op.resource) for c, op in zip(use_channels, ops, strict=True)})

    async def dispense(self, ops, use_channels, **_):
        for channel, op in zip(use_channels, ops, strict=True):
            moves.append((held[channel], place(op.resource)[1], op.volume / 1000))

    monkeypatch.setattr(Backend, "aspirate", aspirate)
    monkeypatch.setattr(Backend, "dispense", dispense)
    plan = screen(name, "pylabrobot")
    assert robots.volume_differences(plan) == {}
    assert_right_moles(name, plan, moves)


def test_the_screens_pass_opentrons_analyser():
    needs(robots.OPENTRONS_PYTHON, robots.NO_ANALYSER)
    pairs = [(name, target) for name in SCREENS for target in ("opentrons-flex", "opentrons-ot2")]
    results = robots.analyse([rxnsdk.emit(screen(*pair), pair[1]).text for pair in pairs])
    assert [result["errors"] for result in results] == [[]] * 4


def test_several_channels_are_used():
    plan = screen("suzuki", "pylabrobot")
    transfers = [c for step in plan.steps for c in step.commands if c.type == "transfer"]
    assert max(len(batch) for command in transfers for batch in command.batches()) > 1


def test_a_diluted_sample_of_each_well_ends_the_run():
    plan = screen("amide", "pylabrobot", sample=50)
    samples = [vessel for vessel in plan.vessels if vessel.role == "sample"]
    assert [vessel.place.well for vessel in samples] == [vessel.reaction for vessel in samples]
    run = rxnsdk.simulate(plan)
    assert len(samples) == 24
    assert [run.vessels[v.id].volume_ml for v in samples] == pytest.approx([0.5] * 24, abs=1e-3)


def test_a_column_replaces_a_chemical_and_keeps_its_moles():
    text = "Water (1 mL) was added. Pyridine (81 µL, 1 mmol) was added."
    plan = planned(text, vary=[{"pyridine": "triethylamine"}, {"pyridine": "pyridine"}])
    volumes = rxnsdk.simulate(plan).vessels
    assert volumes["reactor-A1"].volume_ml == pytest.approx(1.139, abs=1e-3)
    assert volumes["reactor-B1"].volume_ml == pytest.approx(1.081, abs=1e-3)


def test_a_figure_may_be_a_placeholder():
    plan = planned("Water ({volume} mL) was added.", vary={"volume": [1, 2]})
    ends = rxnsdk.simulate(plan).vessels
    assert [ends[f"reactor-{well}"].volume_ml for well in ("A1", "B1")] == pytest.approx([1, 2])


def test_two_temperatures_on_one_module_are_refused():
    plan = planned(TEXT, vary={"amine": ["morpholine"], "temperature": ["30 °C", "60 °C"]})
    with pytest.raises(rxnsdk.Error, match=r"(?s)30 °C.*60 °C"):
        rxnsdk.emit(plan, "pylabrobot")


def test_a_finding_names_its_well():
    plan = planned(
        TEXT, vary=[{"well": "A1", "amine": "morpholine"}, {"well": "B2", "amine": "X9"}]
    )
    assert {f.reaction for f in plan.findings if f.code == "unknown-substance"} == {"B2"}


def test_a_placeholder_left_open_blocks():
    assert "placeholder" in codes(planned(TEXT), "error")
    with pytest.raises(rxnsdk.Error, match=r"\{amine\} has no column"):
        planned(TEXT, vary={"water": ["2 mL"]})


def test_a_table_reads_alike_however_it_was_saved(tmp_path):
    rows = [["Screen 7"], [], ["WELL", "Amine"], ["a01", "morpholine"], [], ["B1", "piperidine"]]
    (tmp_path / "t.csv").write_bytes("\r\n".join(map(";".join, rows)).encode("utf-16"))
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(tmp_path / "t.xlsx")
    clean = planned(TEXT, vary={"amine": ["morpholine", "piperidine"]})
    assert (
        planned(TEXT, vary=tmp_path / "t.csv") == planned(TEXT, vary=tmp_path / "t.xlsx") == clean
    )

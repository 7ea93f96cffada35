import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import rxnsdk
from rxnsdk_adapters.json import schema, validate
from tests import robots
from tests.support import AMIDE, EXAMPLES, ROOT, codes, needs, planned

BENCH = (
    "Benzoic acid (1.22 g, 10 mmol) was dissolved in ethanol (30 mL) and the solution was refluxed "
    "for 2 h. The mixture was cooled to 20 °C and water (60 mL) was added. The precipitate was "
    "collected by filtration and washed with water (2 × 10 mL). The solid was dissolved in ethyl "
    "acetate (20 mL) and the solution was concentrated."
)
# The required attributes of the XDL steps that a plan can give.
XDL_STEPS = {
    "Add": "vessel reagent", "AddSolid": "vessel reagent mass", "Stir": "vessel time",
    "Transfer": "from_vessel to_vessel volume", "HeatChillToTemp": "vessel temp",
    "HeatChill": "vessel temp time", "StopHeatChill": "vessel", "Filter": "vessel", "Wait": "time",
    "WashSolid": "vessel solvent volume", "Evaporate": "vessel", "StartStir": "vessel",
    "StopStir": "vessel",
}  # fmt: skip


def test_opentrons_accepts_both_robots_protocols():
    needs(robots.OPENTRONS_PYTHON, robots.NO_ANALYSER)
    plans = {target: planned(AMIDE, lab=target) for target in ("opentrons-ot2", "opentrons-flex")}
    results = robots.analyse([rxnsdk.emit(plan, name).text for name, plan in plans.items()])
    for plan, result in zip(plans.values(), results, strict=True):
        assert (result["result"], result["errors"]) == ("ok", [])
        kinds = [command["commandType"] for command in result["commands"]]
        assert kinds.count("waitForResume") >= plan.pause_count() > 0
        assert result["liquids"]
        assert "heaterShaker/deactivateHeater" in kinds[-6:]


def test_flammables_on_an_opentrons_are_warned_of_at_the_head_of_the_protocol():
    plan = planned("Toluene (1 mL) was added.", lab="opentrons-ot2")
    assert "flammable" in codes(plan, "warning")
    assert "forbids flammable" in rxnsdk.emit(plan, "opentrons-ot2").text[:800]
    with pytest.raises(rxnsdk.Error, match="flammable"):
        rxnsdk.emit(plan, "opentrons-ot2", strict=True)


def test_a_plan_for_another_kind_of_lab_is_refused():
    with pytest.raises(rxnsdk.Error, match="Plan it again"):
        rxnsdk.emit(planned(AMIDE), "opentrons-flex")


@pytest.mark.parametrize("dialect", ["0.5", "2.0"])
def test_xdl_holds_the_whole_procedure_at_bench_scale(dialect):
    text = rxnsdk.emit(planned(BENCH, lab="xdl"), "xdl", dialect=dialect).text
    root = ElementTree.fromstring(text)
    assert root.tag == {"0.5": "Synthesis", "2.0": "XDL"}[dialect]
    steps = list(root.find(".//Procedure"))
    assert {"Filter", "WashSolid", "Evaporate"} <= {step.tag for step in steps}
    assert ("AddSolid" in text) == (dialect == "0.5")
    assert 'volume="30 mL"' in text
    vessels = {component.get("id") for component in root.iter("Component")}
    reagents = {reagent.get("name") for reagent in root.iter("Reagent")}
    for step in steps:
        assert set(XDL_STEPS[step.tag].split()) <= step.attrib.keys()
        assert {value for key, value in step.items() if key.endswith("vessel")} <= vessels
        assert {step.get("reagent"), step.get("solvent")} <= {*reagents, None}


def test_json_takes_any_lab_and_meets_the_published_schema():
    text = rxnsdk.emit(planned(AMIDE, lab="opentrons-flex"), "json").text
    validate(text)
    broken = json.loads(text)
    broken["steps"][0]["by"] = "nobody"
    with pytest.raises(rxnsdk.Error, match=r"steps\[0\]\.by"):
        validate(broken)
    published = json.loads((ROOT / "docs" / "plan.schema.json").read_bytes())
    assert published["properties"].keys() == schema()["properties"].keys()
    for name, definition in schema()["$defs"].items():
        assert (
            published["$defs"][name].get("properties", {}).keys()
            == definition.get("properties", {}).keys()
        )


def test_another_package_adds_a_target(tmp_path):
    site = tmp_path / "site"
    install = ["pip", "install", "-q", "--no-build-isolation", "--target", site]
    subprocess.run([sys.executable, "-m", *install, EXAMPLES / "own-target"], check=True)
    result = subprocess.run(
        [
            sys.executable,
            "-m",
            "rxnsdk",
            "compile",
            EXAMPLES / "benzylamide.txt",
            "--target",
            "worklist",
        ],
        cwd=site,
        capture_output=True,
        check=True,
    )
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert sum(line.get("ml", 0) for line in lines if line["step"] == 1) == pytest.approx(2)

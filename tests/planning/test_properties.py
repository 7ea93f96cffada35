"""What must hold for any procedure, shown on generated ones."""

import ast
from xml.etree import ElementTree

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rxnsdk
from rxnsdk import actions as act
from tests.robots import run_script, volume_differences
from tests.support import codes

LIQUIDS = ["water", "toluene", "DMF", "ethyl acetate", "dichloromethane", "pyridine", "brine"]


def dose(names, unit, least, most):
    amount = st.floats(least, most).map(lambda value: f"{value:.3f} {unit}")
    return st.builds(lambda name, words: act.Chemical(name, words), st.sampled_from(names), amount)


LIQUID = dose(LIQUIDS, "mL", 0.02, 8)
ADDITION = st.builds(lambda m, slow: act.Add(material=m, dropwise=slow), LIQUID, st.booleans())
ACTION = st.one_of(
    ADDITION,
    dose(["urea", "benzoic acid"], "g", 0.01, 0.5).map(lambda m: act.Add(material=m)),
    st.sampled_from(["25 °C", "45 °C", "0 °C"]).map(
        lambda t: act.Stir(duration="9 min", temperature=t)
    ),
    st.builds(lambda m, n: act.Extract(material=m, repetitions=n), LIQUID, st.integers(1, 3)),
    LIQUID.map(lambda m: act.Wash(material=m)),
    st.sampled_from([act.CollectLayer(layer="organic"), act.CollectLayer(layer="aqueous")]),
)


def procedures(action, most):
    steps = st.tuples(ADDITION, st.lists(action, max_size=most))
    return steps.map(lambda pair: rxnsdk.Procedure(actions=(pair[0], *pair[1])))


@settings(max_examples=60)
@given(procedures(ACTION, 6))
def test_volume_is_conserved(procedure):
    plan = rxnsdk.plan(procedure)
    run = rxnsdk.simulate(plan)
    commands = [command for step in plan.steps for command in step.commands]
    assume(run.ok and not any(command.type in ("manual", "make-up") for command in commands))
    tipped_in = sum(c.portion.volume_ml for c in commands if c.type == "add-solid")
    loaded = sum(vessel.load_ml for vessel in plan.vessels) + tipped_in
    assert sum(state.volume_ml for state in run.vessels.values()) == pytest.approx(loaded, abs=1e-6)


@settings(max_examples=40)
@given(procedures(ADDITION, 4), st.floats(0.2, 0.4))
def test_ratios_survive_scaling(procedure, factor):
    plan = rxnsdk.plan(procedure, scale=factor)
    assume(not codes(plan, "error") and "diluted-dose" not in codes(plan))
    for step in (step for step in plan.steps if step.action is not None):
        moved = sum(m.volume_ml for c in step.commands if c.type == "transfer" for m in c.moves)
        written = procedure.actions[step.action].material.quantities[0].value
        assert moved == pytest.approx(written * factor, abs=2e-5)


@settings(max_examples=25)
@given(procedures(ACTION, 5))
def test_what_passes_our_dry_run_passes_pylabrobots_trackers(procedure):
    plan = rxnsdk.plan(procedure)
    assume(not codes(plan, "error"))
    assert volume_differences(plan) == {}


AWKWARD = [
    '"',
    "'",
    '"""',
    "\\",
    "\n",
    "\r",
    "\u2028",
    "\x0c",
    "#",
    "{0}",
    "<a>",
    "&",
    "-->",
    "]]>",
]
NAMES = st.lists(st.sampled_from([*AWKWARD, "x", " ", "\nmarker()\n"]), max_size=6).map("".join)


@settings(max_examples=25)
@given(NAMES)
def test_no_name_breaks_out_of_a_script_or_xml(awkward):
    name = f"liquid{awkward}marker()"
    text = f"{name} was added."
    action = act.Add(material=act.Chemical(name, "1 mL"), span=(0, len(text)))
    procedure = rxnsdk.Procedure(text=text, actions=(action,))

    def emitted(target):
        return rxnsdk.emit(rxnsdk.plan(procedure, lab=target), target).text

    for target in ("pylabrobot", "opentrons-flex"):
        names = {n.id for n in ast.walk(ast.parse(emitted(target))) if isinstance(n, ast.Name)}
        assert "marker" not in names
    run_script(emitted("pylabrobot"))
    document = ElementTree.fromstring(emitted("xdl"))
    assert [step.tag for step in document.find("Procedure")] == ["Add"]

import pytest

import rxnsdk
from rxnsdk.testing import assert_runs
from tests.support import AMIDE, codes, planned, step_with

START = "Phenol (94 mg, 1 mmol) was dissolved in DMF (3 mL). "
IN_WATER = "Aniline (93 mg, 1 mmol) was stirred in water (4 mL) for 5 min. "


def commands(plan, kind):
    return [command for step in plan.steps for command in step.commands if command.type == kind]


def test_every_operation_has_one_step_that_leads_back_to_its_words():
    plan = planned(AMIDE)
    steps = [step for step in plan.steps if step.action is not None]
    assert [step.action for step in steps] == list(range(len(plan.reactions[0].procedure.actions)))
    assert "benzylamine (60 µL" in plan.source_words(step_with(plan, "Add benzylamine"))


def test_a_hazard_stays_with_its_vessel_until_it_is_quenched():
    plan = planned(
        START + "NaH (60% in oil, 44 mg, 1.1 mmol) was added. Toluene (1 mL) was added. The "
        "mixture was stirred for 1 h and quenched with water (3 mL). Ethyl acetate (3 mL) "
        "was added."
    )
    verdicts = [step_with(plan, name).by for name in ("Toluene", "for 1 h", "water", "Ethyl")]
    assert verdicts == ["operator", "operator", "operator", "robot"]
    assert step_with(plan, "water").urgent
    assert "mostly-manual" in codes(plan)


def test_a_reaction_that_the_operator_takes_over_keeps_its_temperature():
    plan = planned(
        START
        + (
            "It was stirred at 70 °C for 1 h. Acetone (3 mL) was added and stirring was "
            "continued for 2 h."
        )
    )
    step = step_with(plan, "for 2 h")
    assert (step.by, "at 70 °C" in step.instruction) == ("operator", True)


def test_a_quench_that_is_used_up_keeps_its_equivalents():
    plan = planned(
        IN_WATER
        + "10% aqueous sodium sulfite (20 mL) was added. It was extracted with DCM (60 mL)."
    )
    moved = sum(
        m.volume_ml
        for c in step_with(plan, "sulfite").commands
        if c.type == "transfer"
        for m in c.moves
        if m.volume_ml
    )
    assert moved == pytest.approx(20 * plan.reactions[0].scale, rel=1e-3)


def test_an_end_point_is_the_operators():
    plan = planned(START + "The mixture was acidified to pH 3 with 1 M HCl.")
    assert step_with(plan, "pH 3").by == "operator"


def test_a_solvent_takes_a_named_default_and_a_reagent_blocks():
    plan = planned("Phenol (94 mg, 1 mmol) was dissolved in DMF. Benzyl bromide was added.")
    assert {(q.key, q.default) for q in plan.questions} == {
        ("1.amount", "concentration_mol_l"),
        ("2.amount", None),
    }
    assert plan.steps[-1].by == "blocked"
    with pytest.raises(rxnsdk.Error, match="no amount of Benzyl bromide"):
        rxnsdk.emit(plan, "pylabrobot")


def test_all_questions_come_in_one_file_that_is_handed_back(cli, tmp_path):
    (tmp_path / "p.txt").write_text(START + "Benzylamine was added.")
    assert cli("simulate", "p.txt", "--questions", "q.toml")[0] == 1
    questions = tmp_path / "q.toml"
    assert '"2.amount" = ""' in questions.read_text()
    questions.write_text(questions.read_text().replace('"2.amount" = ""', '"2.amount" = "2 equiv"'))
    code, table, _ = cli("simulate", "p.txt", "--overrides", "q.toml")
    assert code == 0
    assert "Benzylamine (218 µL, 2 mmol)" in table


def test_a_procedure_that_leans_on_another_is_blocked():
    plan = planned("The ester was prepared as described in Example 2 from phenol (94 mg).")
    assert "other-procedure" in codes(plan, "error")


def test_doses_follow_the_weight_as_weighed():
    plan = planned(AMIDE, overrides={"0.weighed.0": "30.5 mg"})
    assert plan.reactions[0].scale == pytest.approx(0.5)
    assert step_with(plan, "Add benzylamine (30 µL")


def test_the_user_takes_over_a_step():
    assert (
        step_with(planned(AMIDE, overrides={"5.by": "operator"}), "Add benzylamine").by
        == "operator"
    )


def test_the_scale_shrinks_to_fit_but_never_grows_unasked():
    assert planned(START).reactions[0].scale == 1
    large = planned("Phenol (9.4 g, 100 mmol) was dissolved in DMF (300 mL).")
    assert 0.04 < large.reactions[0].scale < 0.055
    assert "overflow" not in codes(large)


@pytest.mark.parametrize(("scale", "factor"), [("0.25 mmol", 0.25), ("47 mg", 0.5), (0.1, 0.1)])
def test_a_scale_is_moles_a_mass_or_a_factor(scale, factor):
    assert planned(START, scale=scale).reactions[0].scale == pytest.approx(factor)


@pytest.mark.parametrize("lab", ["pylabrobot", "xdl"])
def test_a_scale_that_does_not_fit_overflows(lab):
    assert "overflow" in codes(planned(START, scale="2 mol", lab=lab), "error")


def test_stocks_hold_their_dead_volume():
    plan = planned(START)
    (stock,) = (vessel for vessel in plan.vessels if vessel.role == "stock")
    assert stock.load_ml >= 3 + plan.lab.rack(stock.place.labware).dead_ml


def test_no_tip_enters_a_capped_vial_and_heat_needs_a_cap():
    plan = planned(START + "It was stirred at 60 °C for 1 h. Water (1 mL) was added.")
    kinds = [
        (c.type, getattr(c, "state", None))
        for step in plan.steps[2:]
        for c in step.commands
        if "reactor" in getattr(c, "vessels", ()) or c.type == "transfer"
    ]
    assert kinds.index(("cap", "vented")) < kinds.index(("heat", None))
    assert kinds.index(("cap", "open")) < kinds.index(("transfer", None))


@pytest.mark.parametrize(("solvent", "position"), [("ethyl acetate", "top"), ("DCM", "bottom")])
def test_the_layer_is_chosen_by_density_and_the_product_follows(solvent, position):
    run = assert_runs(IN_WATER + f"It was extracted with {solvent} (2 × 4 mL).")
    assert {command.position for command in commands(run.plan, "separate")} == {position}
    assert run.vessels["organic"].product > 0.7
    assert [phase.kind for phase in run.vessels["organic"].phases] == ["organic"]


def test_going_on_with_the_layer_that_lacks_the_product_is_reported():
    text = IN_WATER + "It was extracted with toluene (4 mL). The {} layer was evaporated."
    assert "wrong-layer" in codes(planned(text.format("aqueous")))
    assert "wrong-layer" not in codes(planned(text.format("organic")))


def test_no_tip_carries_one_liquid_into_anothers_stock():
    sources = {}
    for command in commands(planned(AMIDE), "transfer") + commands(planned(AMIDE), "separate"):
        for move in (move for move in command.moves if move.stroke):
            sources.setdefault(move.stroke.tip, set()).add(move.source)
    assert len(sources) > 5
    assert all(len(used) == 1 for used in sources.values())


def test_a_volatile_solvent_is_not_pipetted_as_water():
    plan = planned("Water (0.5 mL) was added. Dichloromethane (0.5 mL) was added.")
    water, dcm = (command.moves[0].stroke for command in commands(plan, "transfer"))
    assert (water.prewet, water.air_gap_ul) == (0, 0)
    assert dcm.prewet >= 3
    assert dcm.air_gap_ul > 0
    assert dcm.liquid_class != water.liquid_class


def test_a_slow_addition_is_metered():
    step = step_with(planned(START + "Pyridine (0.5 mL) was added over 8 min."), "Pyridine")
    assert sum(c.type == "transfer" for c in step.commands) == 5
    assert sum(c.duration_s for c in step.commands if c.type == "mix") == 480


def test_every_operator_step_in_the_run_says_what_comes_back():
    plan = planned(AMIDE)
    assert len(plan.visits()) == 2
    assert all(plan.steps[index].returns for visit in plan.visits() for index in visit)


def test_dose_only_mode_stops_after_dosing():
    plan = planned(AMIDE, mode="dose-only")
    assert step_with(plan, "Add N,N-diisopropylethylamine").by == "robot"
    assert step_with(plan, "40 °C").by == "operator"


def test_two_reactions_share_a_stock():
    text = "Water (1 mL) and {amine} (0.5 mmol) were added."
    plan = planned(text, vary={"amine": ["morpholine", "piperidine"]})
    (water,) = (vessel for vessel in plan.vessels if vessel.label == "Water")
    moves = [m for c in commands(plan, "transfer") for m in c.moves if m.source == water.id]
    assert len({move.destination for move in moves}) == len(plan.reactions) == 2
    assert water.load_ml > sum(move.volume_ml for move in moves) == pytest.approx(2)


def test_a_lab_with_no_deck_filters():
    plan = planned(START + "Water (9 mL) was added. The precipitate was filtered off.", lab="xdl")
    assert plan.lab.deck is None
    assert (plan.steps[-1].by, plan.steps[-1].commands[-1].type) == ("robot", "filter")


def test_a_lab_file_extends_a_built_in_one(tmp_path):
    path = tmp_path / "lab.toml"
    path.write_text(
        'extends = "pylabrobot"\nfit_for = ["inert-gas"]\n[defaults]\novernight_s = 100'
    )
    plan = planned(START + "It was stirred overnight.", lab=path)
    assert commands(plan, "mix")[-1].duration_s == 100
    path.write_text('extends = "pylabrobot"\n[defaults]\novernigt_s = 100')
    with pytest.raises(rxnsdk.Error, match="overnigt_s: unknown field"):
        planned(START, lab=path)


def test_a_plan_saves_and_an_edit_is_checked_afresh():
    plan = planned(START)
    assert rxnsdk.Plan.from_json(plan.to_json()) == plan
    emptied = tuple(v.replace(load=()) if v.role == "stock" else v for v in plan.vessels)
    with pytest.raises(rxnsdk.Error, match="empty-source"):
        rxnsdk.emit(plan.replace(vessels=emptied), "pylabrobot")
    with pytest.raises(rxnsdk.Error, match="lost-step"):
        rxnsdk.emit(plan.replace(steps=plan.steps[:-1]), "pylabrobot")


def test_the_one_line_assertion_says_what_went_wrong():
    with pytest.raises(AssertionError, match=r"(?s)missing-amount.*Benzyl bromide"):
        assert_runs(START + "Benzyl bromide was added.")
    with pytest.raises(AssertionError, match="assumed-value"):
        assert_runs(START + "It was stirred.", strict=True)


@pytest.mark.parametrize(
    "words",
    [
        "It was heated for 3 h.",
        "It was warmed gently and stirred for 3 h.",
        "Water (1 mL) was added with cooling.",
        "After cooling, water (1 mL) was added.",
    ],
)
def test_heating_or_cooling_with_no_figure_is_never_skipped(words):
    plan = planned(START + words)
    assert "missing-temperature" in codes(plan, "warning")
    assert plan.steps[-1].by == "operator"


@pytest.mark.parametrize(
    "words",
    [
        "It was stirred for 1 h without heating.",
        "It was stirred at 60 °C for 1 h. Heating was continued for 2 h.",
    ],
)
def test_a_temperature_that_stays_is_not_missing(words):
    assert "missing-temperature" not in codes(planned(START + words))


@pytest.mark.parametrize(
    ("written", "label"),
    [
        ("HCl (2 M, 1 mL)", "HCl (2 M)"),
        ("triethylamine (1 mL, 2 M, toluene)", "triethylamine (in toluene) (2 M)"),
        ("NaOH (10%, aq., 1 mL)", "NaOH (10%, aq.)"),
        ("THF/water (4:1, 1 mL)", "THF/water (4:1)"),
    ],
)
def test_a_stock_is_labelled_with_its_strength(written, label):
    plan = planned(f"{START}Then {written} was added.")
    assert any(f"of {label}" in vessel.preparation for vessel in plan.vessels)


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ("It was heated from 25 °C to 80 °C over 2 h.", "25 °C to 80 °C"),
        ("Water (1 mL) was added, keeping the temperature below 30 °C.", "below 30 °C"),
        ("Water (1 mL) was added so that the temperature did not rise above 35 °C.", "not above"),
        ("Water (1 mL) was added so that the temperature did not exceed 35 °C.", "more than 35 °C"),
    ],
)
def test_a_ramp_or_a_limit_is_no_set_point(words, kept):
    plan = planned(START + words)
    assert step_with(plan, kept).by == "operator"
    assert not commands(plan, "heat")


def test_a_hold_without_heating_switches_the_heater_off():
    plan = planned(START + "It was stirred at 80 °C for 1 h and then for 2 h without heating.")
    assert [heat.temperature_c for heat in commands(plan, "heat")] == [80, None]


def test_a_wash_to_an_end_point_is_the_operators():
    plan = planned(START + "Ether (4 mL) was added. It was washed with water (2 mL) until neutral.")
    assert step_with(plan, "until neutral").by == "operator"


def test_a_mixed_solvent_has_the_written_ratio_or_a_warning():
    plan = planned("Phenol (94 mg) was dissolved in THF/water (4:1, 5 mL).")
    ether, water = plan.vessels[-1].load
    assert ether.volume_ml == pytest.approx(4 * water.volume_ml)
    assert "assumed-value" not in codes(plan)
    assert "assumed-value" in codes(planned("Phenol (94 mg) was dissolved in THF/water (5 mL)."))

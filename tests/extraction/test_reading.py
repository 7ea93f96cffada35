"""Each case states a fact about how chemists write."""

import pytest

import rxnsdk
from rxnsdk.actions import Add, FollowOtherProcedure, InvalidAction, MakeSolution, Mixture
from tests.support import AMIDE, codes


@pytest.mark.parametrize(
    ("text", "notation"),
    [
        ("Pyridine (2 mL) was added to phenol (1 g).", "ADD phenol (1 g); ADD Pyridine (2 mL)."),
        (
            "A solution of 4 g (20 mmol) of iodine in 9 mL of THF was added dropwise at 5 °C.",
            "MAKESOLUTION with iodine (4 g, 20 mmol) and THF (9 mL); ADD SLN dropwise at 5 °C.",
        ),
        ("It was warmed to 35 °C and stirred for 3 h.", "STIR for 3 h at 35 °C."),
        (
            "The slurry was stirred for 1 h at 0 °C and then for 4 h at 25 °C.",
            "STIR for 1 h at 0 °C; STIR for 4 h at 25 °C.",
        ),
        ("It is heated for 5 hours to 85° C.", "STIR for 5 hours at 85° C."),
        (
            "Ether (8 mL) was added after the oil had been cooled to 3 °C.",
            "SETTEMPERATURE 3 °C; ADD Ether (8 mL).",
        ),
        ("The liquid was not washed but was evaporated.", "CONCENTRATE."),
        ("It was extracted with toluene (40 mL*3).", "EXTRACT with toluene (40 mL) 3 x."),
        (
            "It was washed with four 15-mL portions of water and one 9 mL portion of brine.",
            "WASH with water (15-mL) 4 x; WASH with brine (9 mL).",
        ),
        (
            "It is extracted twice with 8 ml of ether each time.",
            "EXTRACT with ether (8 ml) 2 x.",
        ),
        ("The aqueous layer was removed.", "COLLECTLAYER organic."),
        ("The organic phase was discarded.", "COLLECTLAYER aqueous."),
        ("The solid was filtered off and discarded.", "FILTER keep filtrate."),
        ("The supernatant was decanted.", "FILTER keep precipitate."),
        ("The heating was removed.", "SETTEMPERATURE room temperature."),
        ("The heater was switched off.", "SETTEMPERATURE room temperature."),
        ("Stirring was stopped and the liquid was evaporated.", "CONCENTRATE."),
        ("The solid was washed with water until neutral.", "WASH with water."),
        ("Extraction was carried out with ether (9 mL).", "EXTRACT with ether (9 mL)."),
        (
            "It was washed with 9 mL each of water and brine.",
            "WASH with water (9 mL); WASH with brine (9 mL).",
        ),
        (
            "It was partitioned between 2 N HCl and ether.",
            "PARTITION with 2 N HCl and ether.",
        ),
        (
            "The extracts were dried (MgSO4), filtered and evaporated.",
            "COLLECTLAYER organic; DRYSOLUTION over MgSO4; FILTER keep filtrate; CONCENTRATE.",
        ),
        ("The mixture was acidified with acetic acid.", "PH with acetic acid to pH acidic."),
        ("KOH pellets (3 g) were added.", "ADD KOH pellets (3 g)."),
        (
            "2,4,6-tris(2,2,2-trifluoroethoxy)-1,3,5-triazine (1 g) was added.",
            "ADD 2,4,6-tris(2,2,2-trifluoroethoxy)-1,3,5-triazine (1 g).",
        ),
        ("13C NMR (101 MHz, 30 °C) δ 171.2, 52.3; mp 88-90 °C.", "NOACTION."),
        ("Step 4: Toluene (3 mL) was added.", "ADD Toluene (3 mL)."),
        ("1) Add ethanol (4 mL)\n2) Shake for 2 min", "ADD ethanol (4 mL).\nSTIR for 2 min."),
        ("Le mélange est agité pendant une heure et filtré.", "OTHERLANGUAGE."),
    ],
)
def test_sentences(text, notation):
    assert rxnsdk.extract(text).to_notation() == notation


@pytest.mark.parametrize(
    "pasted",
    [
        "Then tri\ufb02uoroethanol (7\u00a0mL) was added at \u22125\u2009°C.",
        "Then trifluoro-\nethanol (7\r\nmL)  was added at −5 ºC.",
        "<p>Then <i>trifluoroethanol</i> (7&nbsp;mL) was added at &minus;5 &deg;C.</p>",
        "\ufeffThen tri\u00adfluoro\u200bethanol\uff087 mL\uff09was added at –5℃.",
    ],
)
def test_pasted_text_reads_as_clean_text_and_spans_point_into_it(pasted):
    procedure = rxnsdk.extract(pasted)
    (action,) = procedure.actions
    assert procedure.text == pasted
    assert action.material.name == "trifluoroethanol"
    assert (action.material.quantities[0].value, action.temperature.value) == (7, -5)
    start, end = action.material.quantities[0].span
    assert (pasted[start], pasted[end - 1]) == ("7", "L")


def test_objects_keep_what_the_notation_drops():
    actions = rxnsdk.extract(
        "Zinc (1 g) was added in three portions to a suspension of urea (2 g) in water (5 mL). "
        "The tube was sealed and heated at 90 °C until the solid dissolved. "
        "The mixture was poured into brine (20 mL) and dried over MgSO4 (3 g). Yield: 1.1 g, 70%."
    ).actions
    made, _, zinc, heated, poured, dried, outcome = actions
    assert (made.suspension, zinc.portions, heated.sealed, poured.reverse) == (True, 3, True, True)
    assert heated.until == "until the solid dissolved"
    assert dried.desiccant.quantity("g").value == 3
    assert [quantity.value for quantity in outcome.quantities] == [1.1, 70]


def test_context_carries_across_sentences():
    actions = rxnsdk.extract(
        "The flask was cooled in an ice bath. It was stirred at the same temperature for 1 h."
    ).actions
    assert [(a.temperature.value, a.temperature.origin) for a in actions] == [(0, "derived")] * 2


def test_a_cooled_solution_with_no_figure_is_not_taken_to_be_at_room_temperature():
    made = rxnsdk.extract("To a cooled solution of urea (1 g) in water (9 mL) was added KI (1 g).")
    assert (made.actions[0].temperature.text, made.actions[0].temperature.value) == ("cooled", None)


def test_the_residue_is_not_weighed_out_again():
    text = "Urea (1 g) was dissolved in water (5 mL) and evaporated. The residue (0.9 g) was "
    procedure = rxnsdk.extract(text + "dissolved in methanol (3 mL).")
    added = [action.material.name for action in procedure.actions if isinstance(action, Add)]
    assert added == ["Urea", "water", "methanol"]
    assert "unread-quantity" in codes(procedure)


def test_a_second_vessel_is_kept_apart_until_it_joins_the_first():
    procedure = rxnsdk.extract(
        "Phenol (1 g) was dissolved in THF (5 mL). In a separate flask, KOH (0.6 g) was dissolved "
        "in water (3 mL) and cooled to 5 °C. This solution was added to the first solution."
    )
    made, cooled, joined = procedure.actions[2:]
    assert isinstance(made, MakeSolution)
    assert cooled.on == made.label
    assert isinstance(joined.material, Mixture)
    assert (joined.material.label, joined.on) == (made.label, None)


def test_a_second_vessel_that_never_joins_is_an_error():
    text = "Phenol (1 g) was dissolved in THF (5 mL). In another flask, KI (1 g) was dissolved in "
    assert "unread-text" in codes(rxnsdk.extract(text + "water (3 mL)."), "error")


@pytest.mark.parametrize("verb", ["lyophilized", "electrosprayed", "repeated twice"])
def test_an_operation_outside_the_vocabulary_is_reported(verb):
    procedure = rxnsdk.extract(f"Water (2 mL) was added and the solution was {verb}.")
    assert isinstance(procedure.actions[-1], InvalidAction)
    assert verb in procedure.actions[-1].words
    assert "unread-text" in codes(procedure)


def test_a_reagent_that_no_step_uses_stops_the_run():
    procedure = rxnsdk.extract("The run needs sodium iodide (150 mg, 1 mmol). It was stirred.")
    (finding,) = procedure.findings
    assert (finding.code, finding.severity) == ("unread-quantity", "error")
    assert procedure.words(finding.span) == "sodium iodide (150 mg, 1 mmol)"


def test_a_sentence_that_leans_on_another_keeps_its_reference_and_amounts():
    leaning, outcome = rxnsdk.extract(
        "Following General Procedure C, aniline (93 mg) and acetic acid (60 mg) gave acetanilide "
        "(120 mg)."
    ).actions
    assert isinstance(leaning, FollowOtherProcedure)
    assert leaning.reference == "General Procedure C"
    assert [str(c) for c in leaning.materials] == ["aniline (93 mg)", "acetic acid (60 mg)"]
    assert str(outcome.material) == "acetanilide (120 mg)"


def test_the_example_is_read_with_nothing_left_over():
    procedure = rxnsdk.extract(AMIDE)
    assert not procedure.findings
    assert all(action.span for action in procedure.actions)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("\0\1\2PK", "binary"),
        ("Stir. " * 20_000, "100,000"),
        (b"Water was added.", "not bytes"),
    ],
    ids=["empty", "binary", "long", "bytes"],
)
def test_what_is_no_procedure_text_is_refused(text, cause):
    with pytest.raises(rxnsdk.Error, match=cause):
        rxnsdk.extract(text)


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("A small aliquot of the mixture was withdrawn and diluted with water (1 mL).", "error"),
        ("Either water (1 mL) or methanol (1 mL) was added.", "error"),
        ("Water (1 mL) was added to half of the mixture.", "error"),
        ("It was sonicated for 2 x 30 min.", "warning"),
        ("Water and methanol (1 mL and 2 mL, respectively) were added.", "error"),
        ("Water (2 mL/mmol) was added.", "error"),
        ("The temperature was raised by 10 °C.", "error"),
        ("Water (2 mL) was added twice.", "error"),
        ("If necessary, more water (1 mL) was added.", "warning"),
        ("It was stirred in the dark for 2 h.", "warning"),
        ("It was stirred for 2 h, during which time water (1 mL) was added.", "warning"),
        ("Water (1 mL) was added at 0.1 mL/min.", "warning"),
        ("Pyridine (2 equiv relative to the catalyst) was added.", "warning"),
    ],
)
def test_a_qualifier_that_no_field_holds_is_flagged(text, severity):
    assert "unread-text" in codes(rxnsdk.extract(text), severity)

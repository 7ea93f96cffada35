import json

import pytest

import rxnsdk
from rxnsdk import Procedure
from rxnsdk.actions import Action, Add, Duration, Stir, UnknownAction
from rxnsdk_actions.vocabulary import built_in_actions
from tests.support import AMIDE, codes

EVERY_TYPE = """\
MAKESOLUTION with urea (2 g) and water (9 mL); ADD SLN dropwise at 5 °C under argon over 9 min.
ADD NaH \u200c(60% in oil) (40 mg, 1 mmol); STIR for 2 h at rt; WAIT for overnight.
SETTEMPERATURE −20 °C; REFLUX for 3 h with Dean-Stark apparatus; MICROWAVE for 5 min at 120 °C.
SONICATE for 1 min; DEGAS with nitrogen for 4 min; QUENCH with unknown; PH with HCl to pH 2.
PARTITION with ether and brine; PHASESEPARATION; COLLECTLAYER aqueous; EXTRACT with DCM (7 mL) 3 x.
WASH with water 2 x; DRYSOLUTION over MgSO4; FILTER keep filtrate; CONCENTRATE; PURIFY.
RECRYSTALLIZE from ethanol; TRITURATE with pentane; DRYSOLID under vacuum; YIELD salt (1 g, 9%).
FOLLOWOTHERPROCEDURE.
INVALIDACTION.
OTHERLANGUAGE.
NOACTION."""


class Spin(Action):
    """Spin it."""

    notation = "SPIN for {duration}"
    duration: Duration | None = None


def test_all_28_types_read_and_write_back_in_the_notation():
    procedure = Procedure.from_notation(EVERY_TYPE)
    assert {type(action) for action in procedure.actions} == set(built_in_actions())
    assert len(built_in_actions()) == 28
    assert procedure.to_notation() == EVERY_TYPE


@pytest.mark.parametrize("procedure", [Procedure.from_notation(EVERY_TYPE), rxnsdk.extract(AMIDE)])
def test_json_is_lossless_and_code_keeps_all_but_spans(procedure):
    assert Procedure.from_json(procedure.to_json()) == procedure
    again = Procedure.from_code(procedure.to_code())
    assert again.to_code() == procedure.to_code()
    assert again.to_notation() == procedure.to_notation()


def test_code_is_parsed_and_never_run(tmp_path):
    marker = tmp_path / "ran"
    with pytest.raises(rxnsdk.Error):
        Procedure.from_code(f"procedure = [Add(material=open({str(marker)!r}, 'w'))]")
    assert not marker.exists()


def test_actions_are_frozen():
    with pytest.raises(ValueError, match="frozen"):
        Add(material="water").dropwise = True


def test_a_users_class_goes_through_every_form():
    procedure = Procedure(actions=(Spin(duration="3 min"), Stir()))
    options = {"extra_actions": [Spin]}
    assert Procedure.from_json(procedure.to_json(), **options) == procedure
    assert Procedure.from_code(procedure.to_code(), **options) == procedure
    assert Procedure.from_notation("SPIN for 3 min; STIR.", **options) == procedure


def test_an_unknown_type_saves_back_unchanged_and_is_blocked():
    saved = Procedure(actions=(Spin(duration="3 min"),)).to_json()
    loaded = Procedure.from_json(saved)
    assert isinstance(loaded.actions[0], UnknownAction)
    assert json.loads(loaded.to_json()) == json.loads(saved)
    assert "unknown-action" in codes(rxnsdk.plan(loaded), "error")


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"schema_version": 99}, "upgrade rxnsdk"), ({"colour": "red"}, "unknown field")],
)
def test_what_would_be_lost_on_loading_is_refused(change, cause):
    with pytest.raises(rxnsdk.Error, match=cause):
        Procedure.from_json(json.dumps(Procedure().model_dump(mode="json") | change))

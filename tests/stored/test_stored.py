"""Files that a release wrote must go on opening. Add a folder for each version; edit none."""

import json
import shutil
from pathlib import Path

import pytest

import rxnsdk
from rxnsdk.extraction.patterns import Patterns
from rxnsdk.prediction.generative.card import Card
from rxnsdk.prediction.results import Prediction

V1 = Path(__file__).parent / "v1"


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("kind", [rxnsdk.Procedure, rxnsdk.Plan, Prediction])
def test_a_saved_result_opens_whole(kind):
    path = V1 / f"{kind.__name__.lower()}.json"
    assert holds(json.loads(kind.load(path).to_json()), json.loads(path.read_bytes()))


@pytest.mark.parametrize("kind", [rxnsdk.Procedure, rxnsdk.Plan, Prediction])
def test_a_result_of_a_later_release_is_refused(kind):
    saved = json.loads((V1 / f"{kind.__name__.lower()}.json").read_bytes())
    with pytest.raises(rxnsdk.Error, match="upgrade rxnsdk"):
        kind.from_json(json.dumps(saved | {"schema_version": 99}))


def test_a_saved_plan_still_emits():
    assert "benzyl bromide" in rxnsdk.emit(rxnsdk.Plan.load(V1 / "plan.json"), "json").text


def test_a_lab_file_and_overrides_give_the_saved_doses():
    saved = rxnsdk.Plan.load(V1 / "plan.json")
    procedure = rxnsdk.extract(saved.reactions[0].procedure.text)
    plan = rxnsdk.plan(procedure, lab=V1 / "lab.toml", overrides=V1 / "overrides.toml")
    assert plan.lab.name == "vial-deck"
    assert "benzyl bromide (131 µL" in plan.steps[2].instruction


def test_a_pattern_file_opens():
    assert Patterns.load(V1 / "patterns.json").cues == {"Stir": ("agitated for [Duration]",)}


def test_a_library_opens_and_its_fingerprints_still_match():
    library = rxnsdk.Library.load(V1 / "library")
    nearest = rxnsdk.predict(library[1].reaction, library=library).precedents[0]
    assert (nearest.id, nearest.similarity) == ("acetyl-benzylamine", pytest.approx(1, abs=0.01))


def test_an_adapter_opens_with_its_prompt(tmp_path):
    folder = shutil.copytree(V1 / "adapter", tmp_path / "adapter")
    (folder / "adapter_model.safetensors").touch()  # peft reads the weights; they are not ours
    card = Card.load(folder)
    card.check_version()
    assert (card.k, card.fingerprint) == (1, "rdkit")

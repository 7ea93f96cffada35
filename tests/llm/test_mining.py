from importlib.util import find_spec

import pytest

import rxnsdk
from rxnsdk.extraction.mining.masking import mask
from rxnsdk.extraction.patterns import Patterns
from tests.support import needs


def test_chemicals_and_quantities_are_masked():
    (words,) = mask("Then 4-bromoanisole (50 µL) was added at −78 °C over 5 min.")
    assert " ".join(words) == "then [Chemical] was added at [Temperature] over [Duration]"


def test_a_pattern_file_is_versioned(tmp_path):
    path = tmp_path / "patterns.json"
    Patterns({"Stir": ["jiggled for [Duration]"]}).save(path)
    assert rxnsdk.extract("It was jiggled for 2 h.", patterns=path).to_notation() == "STIR for 2 h."
    path.write_text(path.read_text().replace('"schema_version": 1', '"schema_version": 2'))
    with pytest.raises(rxnsdk.Error, match="upgrade"):
        Patterns.load(path)


def test_flan_t5_finds_a_pattern_that_no_seed_has(cli, tmp_path):
    needs(find_spec("transformers"), "the mine extra")
    sentences = (
        f"The {subject} was {verb} for 2 h."
        for subject in ("mixture", "solution", "slurry", "batch")
        for verb in ("stirred", "agitated")
    )
    (tmp_path / "corpus.txt").write_text("\n\n".join(sentences))
    Patterns({"Stir": ["stirred for [Duration]"]}).save(tmp_path / "seeds.json")
    settings = ["--seeds", "seeds.json", "--rounds", 1, "--examples", 96]
    assert cli("mine", "corpus.txt", *settings)[0] == 0
    assert "agitated for [Duration]" in Patterns.load(tmp_path / "patterns.json").cues["Stir"]

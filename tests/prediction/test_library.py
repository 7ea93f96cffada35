import json
from importlib.util import find_spec

import numpy as np
import pytest

import rxnsdk
from rxnsdk import Library
from rxnsdk.prediction import rxnfp, search
from rxnsdk.prediction.reactions import parse_reaction
from tests.prediction.rows import amide_rows, write_rows
from tests.support import needs

QUERY = "CCCC(=O)Cl.NC1CCC1>>CCCC(=O)NC1CCC1"


@pytest.mark.parametrize(
    "written",
    [
        " ClC(=O)CCC.C1CC(N)C1>>O=C(CCC)NC1CCC1\r\n",
        "CCCC(=O)Cl>NC1CCC1>CCCC(=O)NC1CCC1",
        "CCC[C:1](=O)Cl.[NH2:2]C1CCC1>>CCC[C:1](=O)[NH:2]C1CCC1",
    ],
)
def test_a_reaction_is_the_same_however_it_is_written(written):
    assert parse_reaction(written).key == parse_reaction(QUERY).key


@pytest.mark.parametrize(
    ("written", "cause"), [("CCO.CC", ">"), ("CCO>>", "product"), ("C1CC>>CC", "C1CC")]
)
def test_a_bad_reaction_is_refused_with_its_cause(written, cause):
    with pytest.raises(rxnsdk.Error, match=cause):
        rxnsdk.predict(written)


def test_a_library_is_built_saved_and_appended_to_and_bad_rows_are_named(cli, tmp_path):
    rows = amide_rows()
    write_rows(tmp_path / "a.jsonl", [*rows[:4], {"id": "bad", "reaction": "C1C>>C", "text": "x"}])
    write_rows(tmp_path / "b.jsonl", rows[3:6])
    code, _, said = cli("index", "a.jsonl", "-o", "library")
    assert (code, "bad" in said, "Indexed 4" in said) == (0, True, True)
    assert cli("index", "b.jsonl", "-o", "library")[0] == 2
    assert "holds 6" in cli("index", "b.jsonl", "-o", "library", "--append")[2]
    (found,) = Library.load(tmp_path / "library").search(rows[5]["reaction"], k=1)
    assert (found.id, found.similarity) == (rows[5]["id"], pytest.approx(1, abs=1e-3))


def test_csv_openexp_and_ord_give_the_same_precedent(tmp_path):
    needs(find_spec("ord_schema"), "the ord extra")
    text = "Butyryl chloride (1 g) was added to cyclobutylamine (1 g) and stirred for 2 h."
    (tmp_path / "r.csv").write_text(f"Reaction;Text\n{QUERY};{text}\n")
    record = {
        "index": 0, "REACTANT": ["CCCC(=O)Cl", "NC1CCC1"], "PRODUCT": ["CCCC(=O)NC1CCC1"],
        "CATALYST": [], "SOLVENT": [], "source": text, "actions": "ADD $1$ ; ADD $2$ ; YIELD $-1$.",
        "extracted_molecules": {"CCCC(=O)Cl": "$1$", "NC1CCC1": "$2$", "CCCC(=O)NC1CCC1": "$-1$"},
        "extracted_temperature": {}, "extracted_duration": {}, "molecules": {},
    }  # fmt: skip
    (tmp_path / "r.json").write_text(json.dumps([record]))
    (tmp_path / "r.pbtxt").write_text(
        f'reactions {{ identifiers {{ type: REACTION_SMILES value: "{QUERY}" }} '
        f'notes {{ procedure_details: "{text}" }} }}'
    )
    for name in ("r.csv", "r.json", "r.pbtxt"):
        (found,) = Library.build(tmp_path / name).search(QUERY, k=1)
        assert (found.text, found.similarity) == (text, pytest.approx(1, abs=1e-3))


@pytest.mark.parametrize("own_process", [False, True])
def test_a_compressed_index_finds_what_exact_search_finds(tmp_path, monkeypatch, own_process):
    needs(find_spec("faiss"), "the predict extra")
    library = Library.starter()
    exact = [found.id for found in library.search(QUERY)]
    monkeypatch.setattr(search, "COMPRESS_FROM_ROWS", 20)
    monkeypatch.setattr(search, "COMPRESSED_MARGIN", 12)
    monkeypatch.setattr(search, "faiss_needs_own_process", lambda: own_process)
    library.save(tmp_path)
    assert [found.id for found in Library.load(tmp_path).search(QUERY)] == exact


def test_a_library_of_a_newer_version_is_refused(tmp_path):
    Library.starter().save(tmp_path)
    (manifest,) = tmp_path.glob("*.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"schema_version": 99}))
    with pytest.raises(rxnsdk.Error, match=r"(?i)upgrade"):
        Library.load(tmp_path)


def test_rxnfp_is_fetched_only_on_request_and_gives_its_makers_vector(cli, tmp_path, monkeypatch):
    needs(find_spec("torch"), "the rxnfp extra")
    monkeypatch.setenv("RXNSDK_CACHE", str(tmp_path))
    reaction = (
        "Nc1cccc2cnccc12.O=C(O)c1cc([N+](=O)[O-])c(Sc2c(Cl)cncc2Cl)s1>>"
        "O=C(Nc1cccc2cnccc12)c1cc([N+](=O)[O-])c(Sc2c(Cl)cncc2Cl)s1"
    )
    with pytest.raises(rxnsdk.Error, match="rxnsdk fetch rxnfp"):
        rxnfp.rxnfp_fingerprint(reaction)
    assert cli("fetch", "rxnfp")[0] == 0
    start = rxnfp.rxnfp_fingerprint(reaction)[:3]
    np.testing.assert_allclose(start, [-2.0174954, 1.7602034, -1.3323537], atol=1e-4)

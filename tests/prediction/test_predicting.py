import json
from importlib.util import find_spec

import pytest

import rxnsdk
from tests.model_server import completion, scripted_server
from tests.prediction.rows import amide_rows, write_rows
from tests.support import codes, needs

QUERY = "CCCC(=O)Cl.NC1CCCCC1.ClCCl>>CCCC(=O)NC1CCCCC1"
NAMES = {"CCCC(=O)Cl": "butyryl chloride", "CCCC(=O)NC1CCCCC1": "N-cyclohexylbutyramide"}


def test_amounts_are_recomputed_and_every_value_is_predicted(library):
    prediction = rxnsdk.predict(QUERY, library=library, names=NAMES)
    actions = prediction.procedure.actions
    chemicals = {c.name: c for action in actions for c in action.all_chemicals()}
    assert chemicals["butyryl chloride"].quantity("mmol").value == 2.4
    assert chemicals["butyryl chloride"].quantity("g").value == pytest.approx(0.256, abs=0.001)
    assert chemicals["cyclohexylamine"].quantity("g").value == pytest.approx(0.198, abs=0.001)
    values = [v for a in actions for v in (*a.all_chemicals(), *a.all_quantities())]
    assert {value.origin for value in values} == {"predicted"}
    assert (prediction.library, len(prediction.precedents)) == ("amides.jsonl", 5)


def test_a_precedents_results_never_become_this_reactions(library):
    text = rxnsdk.caption(QUERY, library=library, names=NAMES).text
    assert text.endswith("to give N-cyclohexylbutyramide.")
    assert not any(copied in text for copied in ("217", "83", "141", "aniline", "acetyl"))


def test_it_warns_when_no_precedent_is_close(library):
    assert "no-close-precedent" in codes(
        rxnsdk.predict("O=C1CCCC1.[BH4-]>>OC1CCCC1", library=library)
    )
    assert "no-close-precedent" not in codes(rxnsdk.predict(QUERY, library=library))


def test_a_prediction_is_emitted_only_once_it_is_accepted(cli):
    assert cli("predict", QUERY, "--name", "CCCC(=O)Cl=butyryl chloride", "-o", "p.json")[0] == 0
    code, _, said = cli("compile", "p.json", "--target", "pylabrobot")
    assert (code, "--accept-predicted" in said) == (1, True)
    code, script, _ = cli("compile", "p.json", "--target", "pylabrobot", "--accept-predicted")
    assert (code, "butyryl chloride" in script) == (0, True)
    assert "starter" in cli("report", "p.json")[1]


def asked(verb, library, answer):
    with scripted_server(answer) as server:
        llm = rxnsdk.LLM("scripted", base_url=server.url)
        return verb(QUERY, library=library, names=NAMES, llm=llm, seed=7), server.requests[0]


def test_a_model_sees_two_examples_and_its_made_up_data_is_removed(library):
    answer = (
        "Butyryl chloride (1 g) and cyclohexylamine (1 g) in dichloromethane (9 mL) were "
        "stirred at "
        "20 °C for 1 h to give the amide (1.5 g, 93%). 1H NMR δ 5.31 (s, 1H)."
    )
    result, request = asked(rxnsdk.caption, library, answer)
    prompt = json.dumps(request["messages"])
    assert (prompt.count("To a solution of"), request["seed"]) == (2, 7)
    assert "butyryl chloride" in prompt
    assert codes(result) & {"made-up-data", "unused-reactant"} == {"made-up-data"}
    assert "93" not in result.text
    assert "5.31" not in result.text


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ("ADD butyryl chloride (1 g); YIELD amide.", "unused-reactant"),
        ("ADD butyryl chloride (1 g); DANCE wildly; YIELD amide.", "unread-text"),
        (completion("ADD butyryl chloride (1 g)", "length"), "incomplete-reply"),
    ],
)
def test_what_is_wrong_with_a_models_procedure_is_an_error(library, answer, code):
    assert code in codes(asked(rxnsdk.predict, library, answer)[0], "error")


def test_evaluation_has_baselines_and_keeps_patents_apart(cli, tmp_path):
    needs(find_spec("nltk") and find_spec("rouge_score"), "the evaluate extra")
    rows = amide_rows()
    cli("index", write_rows(tmp_path / "train.jsonl", rows[:8]), "-o", "library")
    write_rows(tmp_path / "test.jsonl", rows[6:])
    arguments = ["--task", "procedure", "--library", "library", "--ablations", "--json"]
    _, output, said = cli("evaluate", "test.jsonl", *arguments)
    scores = json.loads(output)
    assert (scores["rows"], "Left out 2 rows" in said) == (4, True)
    assert (
        scores["Adapted"]["Uses every reactant"] == 100 > scores["Nearest"]["Uses every reactant"]
    )
    assert {"Random", "k=1", "Random examples"} <= scores.keys()

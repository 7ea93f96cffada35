"""A few real steps of both stages on SmolLM2-135M-Instruct, and the adapter that they give."""

from importlib.util import find_spec

import pytest

import rxnsdk
from rxnsdk.prediction.tuning.api import prepare, tune
from rxnsdk.prediction.tuning.settings import Settings
from tests import model_server
from tests.support import needs

needs(find_spec("trl"), "the tune extra")

QUERY = "CCCC(=O)Cl.NC1CCCCC1.ClCCl>>CCCC(=O)NC1CCCCC1"
SETTINGS = Settings(
    base_model=model_server.SMALL_MODEL, dtype="float32", task="procedure", k=0, max_rows=2,
    held_out=1, samples=1, max_answer_tokens=12, epochs=1, dpo_epochs=1, batch_size=1,
    learning_rate=1e-3,
)  # fmt: skip


@pytest.fixture(scope="module")
def tuned(library, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    return folder, tune(library, folder, SETTINGS)


def test_both_stages_run_and_the_held_out_loss_falls(tuned):
    base, first, second = tuned[1].measures
    assert (second.stage, tuned[1].pairs) == ("stage2", 1)
    assert first.loss < base.loss
    assert second.loss != first.loss


def test_a_finished_run_is_not_repeated_and_other_settings_are_refused(library, tuned):
    said = []
    assert tune(library, tuned[0], SETTINGS, say=said.append) == tuned[1]
    assert not any("training" in message for message in said)
    with pytest.raises(rxnsdk.Error, match="holds a run with k 0"):
        tune(library, tuned[0], SETTINGS.model_copy(update={"k": 1}))


def test_no_row_retrieves_itself_and_long_rows_are_reported(library, tmp_path):
    settings = SETTINGS.model_copy(update={"k": 2, "max_rows": None})
    rows = prepare(library, tmp_path / "all", settings).rows("train")
    assert all(len(row.examples) == 2 and row.id not in row.examples for row in rows)
    with pytest.raises(rxnsdk.Error, match="Too few rows fit in 50 tokens"):
        prepare(library, tmp_path / "short", settings.model_copy(update={"max_length": 50}))


def test_the_adapter_runs_in_process_and_refuses_another_k(library, tuned):
    assert rxnsdk.predict(QUERY, library=library, adapter=tuned[0]).method == "generated"
    with pytest.raises(rxnsdk.Error, match="k"):
        rxnsdk.predict(QUERY, library=library, adapter=tuned[0], k=3)


def test_serve_prints_the_vllm_command(cli, tuned):
    code, command, _ = cli("serve", tuned[0], "--print")
    assert code == 0
    assert command.startswith(f"vllm serve {model_server.SMALL_MODEL}")
    assert "--enable-lora" in command


def test_the_tuned_model_is_reached_through_llama_cpp(cli, library, tuned, tmp_path):
    model_server.needs_llama_server()
    assert cli("serve", tuned[0], "--merge", "merged")[0] == 0
    model = model_server.convert_to_gguf(tmp_path / "merged", tmp_path / "tuned.gguf")
    with model_server.serve_gguf(model, alias="tuned") as url:
        llm = rxnsdk.LLM("tuned", base_url=url, max_reply_tokens=20)
        prediction = rxnsdk.predict(QUERY, library=library, llm=llm, k=0)
    assert llm.usage.completion_tokens > 0
    assert prediction.method == "generated"
    assert any(finding.severity == "error" for finding in prediction.findings)  # 20 tokens are few

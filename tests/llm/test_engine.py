"""The LLM engine: on a scripted server for each fault, and on a real one for the whole path."""

import pytest

import rxnsdk
from examples import centrifuge
from rxnsdk.llm import UnusableReply
from tests.model_server import completion, failure, scripted_server
from tests.support import codes

TEXT = "Pyridine (2 mL) was added and the mixture was stirred in an ice bath for 3 h."
RIGHT = """procedure = [
    Add(material=Chemical("Pyridine", "2 mL")),
    Stir(duration="3 h", temperature="0 °C"),
]"""


def read(*script, text=TEXT, owned_by=None, llm_options=None, **options):
    with scripted_server(*script, owned_by=owned_by) as server:
        llm = rxnsdk.LLM("scripted", base_url=server.url, **llm_options or {})
        return rxnsdk.extract(text, llm=llm, **{"rephrase": False, **options}), server.requests


def test_a_reply_in_fences_and_chatter_is_traced_to_the_text():
    procedure, (request,) = read(f"Certainly!\n```python\n{RIGHT}\n```\nAnything else?")
    added, stirred = procedure.actions
    assert not procedure.findings
    assert procedure.words(added.material.quantities[0].span) == "2 mL"
    assert stirred.temperature.origin == "derived"
    assert "ice bath" in procedure.words(stirred.temperature.span)
    assert request["temperature"] == 0


def test_the_prompt_has_its_fixed_part_first_and_ten_demonstrations():
    (first,), (second,) = (read(RIGHT, text=text)[1] for text in (TEXT, f"Then {TEXT}"))
    assert first["messages"][0] == second["messages"][0]
    assert "class Add(" in first["messages"][0]["content"]
    assert sum(message["role"] == "assistant" for message in first["messages"]) == 10


def test_a_tight_budget_drops_demonstrations_first():
    (roomy,), (tight,) = (
        read(RIGHT, llm_options={"context_tokens": size, "max_reply_tokens": 300})[1]
        for size in (8192, 4500)
    )
    assert tight["messages"][0] == roomy["messages"][0]
    assert len(tight["messages"]) < len(roomy["messages"])


def test_values_are_traced_to_the_original_and_not_the_rephrasing():
    procedure, requests = read(
        TEXT.replace("2 mL", "20 mL"), RIGHT.replace("2 mL", "20 mL"), rephrase=True
    )
    assert "20 mL" in requests[1]["messages"][-1]["content"]
    assert "ungrounded-value" in codes(procedure, "error")


@pytest.mark.parametrize(("right", "wrong"), [("3 h", "8 h"), ("Pyridine", "Piperidine")])
def test_what_the_text_does_not_say_stops_the_run(right, wrong):
    procedure, _ = read(RIGHT.replace(right, wrong))
    with pytest.raises(rxnsdk.Error, match="ungrounded-value"):
        rxnsdk.emit(rxnsdk.plan(procedure), "json")


def test_an_amount_that_the_model_left_out_is_reported():
    assert "unread-quantity" in codes(read(RIGHT.replace(', "2 mL"', ""))[0])


def test_a_replys_own_spans_and_origins_are_ignored():
    procedure, _ = read(RIGHT.replace('"2 mL")', '"2 mL", origin="given", span=(900, 999))'))
    material = procedure.actions[0].material
    assert (material.origin, material.span[0]) == ("stated", 0)


def test_an_invalid_reply_goes_back_with_its_error():
    procedure, requests = read(RIGHT.replace("duration=", "time="), RIGHT)
    assert "time" in requests[1]["messages"][-1]["content"]
    assert len(procedure.actions) == 2


@pytest.mark.parametrize(
    ("answer", "named"),
    [
        (completion(RIGHT, "length"), "cut off"),
        (RIGHT[:-1], "cut off"),
        ("", "empty"),
        ("procedure = []", "empty"),
        ("Sorry, I cannot help with that.", "refused"),
        ("procedure = [__import__('os').getcwd()]", "not valid"),
    ],
)
def test_an_unusable_reply_is_named_and_never_passes_as_a_shorter_procedure(answer, named):
    with pytest.raises(UnusableReply, match=named):
        read(answer)


@pytest.mark.parametrize("status", [429, 500])
def test_a_passing_failure_of_the_server_does_no_harm(status):
    assert len(read(failure(status), RIGHT)[0].actions) == 2


def test_long_text_is_split_at_sentences_with_its_context():
    def answer(request):
        count = request["messages"][-1]["content"].split("text = ")[-1].count("Pyridine")
        return "procedure = [" + RIGHT.partition("[")[2][:-1] * count + "]"

    text = " ".join([TEXT] * 6)
    procedure, requests = read(answer, text=text, llm_options={"max_reply_tokens": 200})
    assert len(requests) > 1
    assert requests[-1]["messages"][-1]["content"].startswith("before = ")
    assert (len(procedure.actions), procedure.findings) == (12, ())


def test_the_offline_engine_gives_a_second_opinion():
    reply = RIGHT.replace("Stir(", "Wait(")
    assert len(read(reply, compare=True)[0].findings) > len(read(reply)[0].findings)


def test_a_users_class_is_in_the_prompt_and_the_grammar():
    reply = (
        'procedure = [Add(material=Chemical("Water", "2 mL")), '
        'Centrifuge(speed="4000 rpm", duration="10 min")]'
    )
    options = {"text": centrifuge.TEXT, "extra_actions": [centrifuge.Centrifuge]}
    procedure, (request,) = read(reply, owned_by="llamacpp", **options)
    assert "Spin the mixture" in request["messages"][0]["content"]
    assert "Centrifuge(" in request["grammar"]
    assert procedure.to_notation() == rxnsdk.extract(**options).to_notation()
    assert not procedure.findings


def test_a_real_model_writes_valid_code_under_the_grammar(llama_server):
    llm = rxnsdk.LLM("smol", base_url=llama_server, max_reply_tokens=160, timeout=600)
    procedure = rxnsdk.extract("The mixture was filtered.", llm=llm, rephrase=False)
    assert procedure.actions
    assert llm.usage.completion_tokens > 0
    # So small a model may be wrong, but then it is not believed.
    assert procedure.actions[0].type == "Filter" or procedure.findings

import pickle
import socket
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

from rxnsdk.errors import InputError
from rxnsdk.llm import LLM, LLMError, PromptTooLong
from tests.model_server import Answer, completion, failure, scripted_server

HELLO = [{"role": "user", "content": "Hello"}]
GRAMMAR = 'root ::= "yes"'
KEY = "sk-not-a-real-key"


def test_a_plain_server_gets_plain_fields_only():
    with scripted_server("Hi") as server:
        llm = LLM("small", base_url=server.url)
        reply = llm.complete(HELLO, temperature=0.5, top_p=0.9, top_k=40, seed=3, grammar=GRAMMAR)
    assert (reply.text, reply.fault, reply.constrained) == ("Hi", None, False)
    sampling = {"temperature": 0.5, "top_p": 0.9, "seed": 3, "max_tokens": 2048}
    assert server.requests == [{"model": "small", "messages": HELLO, **sampling}]


@pytest.mark.parametrize(
    ("vendor", "field", "value"),
    [("llamacpp", "grammar", GRAMMAR), ("vllm", "structured_outputs", {"grammar": GRAMMAR})],
)
def test_each_vendor_gets_the_grammar_in_its_own_field(vendor, field, value):
    with scripted_server("yes", owned_by=vendor) as server:
        assert LLM("m", base_url=server.url).complete(HELLO, grammar=GRAMMAR, top_k=5).constrained
        LLM("m", base_url=server.url, grammar=False).complete(HELLO, grammar=GRAMMAR)
    asked, switched_off = server.requests
    assert {key: asked[key] for key in asked.keys() - switched_off} == {field: value, "top_k": 5}


def test_settings_that_a_model_refuses_are_left_out_from_then_on():
    def reasoning_model(request):
        refused = next((name for name in ("max_tokens", "temperature") if name in request), None)
        return failure(400, "Unsupported", param=refused) if refused else "Hi"

    with scripted_server(reasoning_model) as server:
        llm = LLM("m", base_url=server.url, max_reply_tokens=50)
        assert llm.complete(HELLO).text == llm.complete(HELLO).text == "Hi"
    assert len(server.requests) == 4
    assert server.requests[-1] == {"model": "m", "messages": HELLO, "max_completion_tokens": 50}


def test_a_refused_grammar_is_dropped():
    with scripted_server(failure(400, "Invalid grammar"), "Hi", owned_by="vllm") as server:
        reply = LLM("m", base_url=server.url).complete(HELLO, grammar=GRAMMAR)
    assert (reply.text, reply.constrained) == ("Hi", False)


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (completion("Hal", "length"), "cut off"),
        (completion("Hal", "abort"), "cut off"),
        (completion(" \n"), "empty"),
        (completion(None), "empty"),
        (completion(None, refusal="I cannot help."), "refused (I cannot help.)"),
        (completion("", "content_filter"), "refused"),
    ],
)
def test_an_incomplete_reply_is_named(answer, fault):
    with scripted_server(answer) as server:
        assert fault in LLM("m", base_url=server.url).complete(HELLO).fault


@pytest.mark.parametrize("status", [429, 500])
def test_a_passing_failure_is_tried_again(status):
    with scripted_server(failure(status), failure(status), "Hi") as server:
        assert LLM("m", base_url=server.url).complete(HELLO).text == "Hi"


@pytest.mark.parametrize(
    ("answer", "remedy", "requests"),
    [
        (failure(401, f"Incorrect key {KEY}"), "OPENAI_API_KEY", 1),
        (failure(404), "model's name", 1),
        (failure(400, f"No template for {KEY}"), "chat model", 1),
        (failure(429), "max_concurrency", 3),
        (failure(500), "server's log", 3),
        (Answer("<html>Welcome</html>"), "/v1", 1),
        (Answer({"choices": []}), "/v1", 1),
    ],
)
def test_a_lasting_failure_gives_the_remedy_and_never_the_key(answer, remedy, requests):
    with scripted_server(answer) as server, pytest.raises(LLMError, match=remedy) as raised:
        LLM("m", base_url=server.url, api_key=KEY).complete(HELLO)
    assert len(server.requests) == requests
    assert KEY not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize(
    "answer",
    [
        failure(400, "Too many", type="exceed_context_size_error", n_prompt_tokens=9000, n_ctx=512),
        failure(400, "The maximum context length is 512; lower max_tokens", param="input_tokens"),
        failure(400, "Too many", code="context_length_exceeded"),
    ],
)
def test_each_servers_way_of_refusing_a_long_prompt(answer):
    with scripted_server(answer) as server, pytest.raises(PromptTooLong, match="context_tokens"):
        LLM("m", base_url=server.url).complete(HELLO)


def test_a_dead_server_is_named_without_its_password():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{not_listening.getsockname()[1]}/v1"
        llm = LLM("m", base_url=f"http://me:secret@{address}", retries=0)
        with pytest.raises(LLMError, match=f"Cannot connect.*http://{address}. Start it"):
            llm.complete(HELLO, grammar=GRAMMAR)
    assert "secret" not in repr(llm)


def test_a_silent_server_times_out():
    released = threading.Event()
    with scripted_server(lambda _: released.wait(30) and "late") as server:
        with pytest.raises(LLMError, match="timeout="):
            LLM("m", base_url=server.url, timeout=0.2, retries=0).complete(HELLO)
        released.set()


def test_the_usual_environment_variables_are_honoured(monkeypatch):
    with scripted_server("Hi") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        LLM("m").complete(HELLO)
    assert server.keys == [f"Bearer {KEY}"]


def test_openai_itself_is_not_asked_without_a_key(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with scripted_server("Hi") as server:
        monkeypatch.setattr("rxnsdk.llm._OPENAI_URL", server.url)
        with pytest.raises(LLMError, match="No API key"):
            LLM("m").complete(HELLO)
    assert server.requests == []


def test_concurrency_is_bounded_and_tokens_are_counted():
    pair, waiting, most = threading.Barrier(2), [], []

    def answer(_):
        waiting.append(1)
        most.append(len(waiting))
        pair.wait(30)
        threading.Event().wait(0.02)
        waiting.pop()
        return "Hi"

    with scripted_server(answer) as server, ThreadPoolExecutor(6) as pool:
        llm = LLM("m", base_url=server.url, max_concurrency=2)
        list(pool.map(llm.complete, [HELLO] * 6))
    assert max(most) == 2
    assert llm.usage.model_dump() == {"requests": 6, "prompt_tokens": 600, "completion_tokens": 60}


def test_the_cache_keeps_repeatable_replies_and_survives_damage(tmp_path):
    with scripted_server("one", "two", "three", "four", "five") as server:

        def ask(**settings):
            llm = LLM("m", base_url=server.url, api_key=KEY, cache=tmp_path)
            return llm.complete(HELLO, **settings).text

        assert [ask(), ask()] == ["one", "one"]
        assert [ask(temperature=1), ask(temperature=1)] == ["two", "three"]
        assert [ask(temperature=1, seed=1), ask(temperature=1, seed=1)] == ["four", "four"]
        for entry in tmp_path.iterdir():
            assert KEY not in entry.read_text()
            entry.write_text("{")
        assert ask() == "five"


def test_a_used_client_can_go_to_a_worker_process():
    with scripted_server("Hi") as server:
        llm = LLM("m", base_url=server.url)
        llm.complete(HELLO)
        assert pickle.loads(pickle.dumps(llm)).complete(HELLO).text == "Hi"


@pytest.mark.parametrize(
    "options",
    [{"model": " "}, {"timeout": 0}, {"max_concurrency": 0}, {"max_reply_tokens": 9000}],
)
def test_senseless_settings_are_refused(options):
    with scripted_server("Hi") as server, pytest.raises(InputError):
        LLM(**{"model": "m", "base_url": server.url, **options})


def test_an_address_without_a_scheme_is_refused():
    with scripted_server("Hi") as server, pytest.raises(InputError, match="such as http://"):
        LLM("m", base_url=server.url.removeprefix("http://"))

"""Model servers for tests: a real llama.cpp one, and a scripted one for faults.

Both listen on loopback only. To use the real one, import the `llama_server` fixture in a conftest.
"""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
import urllib.request
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.support import needs

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def find_llama_server():
    return shutil.which(os.environ.get("RXNSDK_LLAMA_SERVER") or "llama-server")


def needs_llama_server():
    """Skip, or under CI fail, unless a model can be converted and served."""
    needs(find_llama_server(), "llama-server is not on PATH or named by RXNSDK_LLAMA_SERVER")
    for package in ("openai", "gguf", "huggingface_hub", "safetensors", "torch"):
        needs(find_spec(package), f"the package {package} is not installed")


def fetch_small_model():
    """The folder of SmolLM2-135M-Instruct, downloaded on first use."""
    from huggingface_hub import snapshot_download

    files = ["*.json", "*.safetensors", "merges.txt"]
    return Path(snapshot_download(SMALL_MODEL, allow_patterns=files, ignore_patterns=["*/*"]))


def small_model_gguf():
    """The small model in llama.cpp's format, converted once per revision."""
    folder = fetch_small_model()
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rxnsdk-tests"
    target = home / f"smollm2-{folder.name}.gguf"
    if not target.exists():
        home.mkdir(parents=True, exist_ok=True)
        convert_to_gguf(folder, target.with_suffix(f".{os.getpid()}")).replace(target)
    return target


def convert_to_gguf(folder, target):
    """Write a SmolLM2 model folder (merge any LoRA adapter first) as an 8-bit GGUF file."""
    import gguf
    from safetensors.torch import load_file

    folder = Path(folder)
    config = json.loads((folder / "config.json").read_text())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config.get("rope_parameters", config)["rope_theta"])
    _add_tokenizer(writer, folder, config)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        weights = tensor.float().numpy()
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring rows, where transformers rotates a head's two halves.
            halves = weights.reshape(count, 2, -1, weights.shape[1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType["Q8_0" if weights.ndim == 2 else "F32"]
        gguf_name = names.get_name(name, try_suffixes=(".weight",))
        writer.add_tensor(gguf_name, gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return Path(target)


def _add_tokenizer(writer, folder, config):
    from gguf import TokenType

    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([TokenType["CONTROL" if t in special else "NORMAL"] for t in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_bos_token_id(vocabulary["<|im_start|>"])
    writer.add_eos_token_id(vocabulary["<|im_end|>"])
    writer.add_add_bos_token(False)
    if (template := folder / "chat_template.jinja").exists():
        writer.add_chat_template(template.read_text())
    else:
        settings = json.loads((folder / "tokenizer_config.json").read_text())
        writer.add_chat_template(settings["chat_template"])


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def serve_gguf(path, *, alias="smol", context=8192, threads=1, port=None):
    """Run llama-server on a model file, and yield its base URL."""
    port = port or free_port()
    command = [find_llama_server(), "-m", path, "--host", "127.0.0.1", "--port", port]
    command += ["-c", context, "-t", threads, "-np", 1, "--alias", alias]
    # This build has no fast half-precision code, and with the defaults it is ten times slower.
    command += ["--flash-attn", "off", "--cache-type-k", "q8_0", "--cache-type-v", "f32"]
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen([str(part) for part in command], stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + 180
            while not _is_healthy(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"llama-server did not start:\n{log.read()[-2000:]}")
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()
            process.wait()


def _is_healthy(port):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(f"http://127.0.0.1:{port}/health", timeout=5):
            return True
    except OSError:
        return False


@pytest.fixture(scope="session")
def llama_server():
    """The base URL of llama.cpp serving the small model with a context of 8,192."""
    needs_llama_server()
    try:
        model = small_model_gguf()
    except OSError as error:
        needs(False, f"{SMALL_MODEL} cannot be fetched: {error}")
    with serve_gguf(model) as url:
        yield url


@dataclass
class Answer:
    """One scripted HTTP response. A body that is not a string is sent as JSON."""

    body: object
    status: int = 200


def completion(text, finish_reason="stop", **message):
    choice = {"message": {"content": text, **message}, "finish_reason": finish_reason}
    usage = {"prompt_tokens": 100, "completion_tokens": 10}
    return Answer({"choices": [choice], "usage": usage})


def failure(status, message="failed", **details):
    return Answer({"error": {"message": message, **details}}, status)


@dataclass
class ScriptedServer:
    url: str = ""
    requests: list = field(default_factory=list)
    keys: list = field(default_factory=list)


@contextlib.contextmanager
def scripted_server(*script, owned_by=None):
    """Answer chat requests from a script, whose last entry repeats.

    An entry is the reply's text, an `Answer`, or a function from the request's body to either.
    With `owned_by` ("vllm", "llamacpp") the server lists its model as that vendor's does.
    """
    record, lock = ScriptedServer(), threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            listing = Answer({"data": [{"id": "scripted", "owned_by": owned_by}]})
            self.send(listing if owned_by else failure(404))

        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            with lock:
                entry = script[min(len(record.requests), len(script) - 1)]
                record.requests.append(request)
                record.keys.append(self.headers["Authorization"])
            entry = entry(request) if callable(entry) else entry
            self.send(completion(entry) if isinstance(entry, str) else entry)

        def send(self, answer):
            body = answer.body if isinstance(answer.body, str) else json.dumps(answer.body)
            with contextlib.suppress(ConnectionError):  # A client that timed out has left.
                self.send_response(answer.status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body.encode())))
                self.send_header("Retry-After-Ms", "1")
                self.end_headers()
                self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        record.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield record
        finally:
            server.shutdown()

"""One client for every server that speaks OpenAI's chat completions."""

from __future__ import annotations

import hashlib
import json
import os
import re
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from rxnsdk.errors import Error, InputError
from rxnsdk.extras import require
from rxnsdk.files import write_text

if TYPE_CHECKING:
    import openai

Message = Mapping[str, str]

_OPENAI_URL = "https://api.openai.com/v1"
_CACHE_VERSION = 1
_OPTIONAL_FIELDS = ("structured_outputs", "grammar", "top_k", "top_p", "temperature", "seed")
_TOO_LONG = re.compile(r"context[ _](size|length|window)|prompt is too long", re.IGNORECASE)


class LLMError(Error):
    """The model's server could not be used, or the model gave no usable reply."""


class ServerUnusable(LLMError):
    """No request can succeed: the server is down, or the key or the model's name is wrong."""


class PromptTooLong(LLMError):
    """The prompt does not fit the model's context."""


class UnusableReply(LLMError):
    """The model's reply was cut off, empty, refused or invalid, even after it was told so."""


class Usage(BaseModel):
    """What a client has spent so far, as its server counts it."""

    model_config = ConfigDict(frozen=True)

    requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Reply(BaseModel):
    """What the model wrote, and why it stopped."""

    model_config = ConfigDict(frozen=True)

    text: str
    finish_reason: str
    constrained: bool = Field(default=False, description="The server was sent a grammar.")

    @property
    def fault(self) -> str | None:
        """Why this is no whole answer ("was cut off ...", "was empty"), or None if it is one."""
        if self.finish_reason in ("refusal", "content_filter"):
            return f"was refused ({self.text.strip()[:200] or self.finish_reason})"
        if self.finish_reason != "stop":
            return f"was cut off (finish reason {self.finish_reason!r})"
        return None if self.text.strip() else "was empty"


class LLM:
    """A language model on OpenAI, vLLM, llama.cpp, Ollama or any server like them.

    >>> llm = LLM("qwen3", base_url="http://localhost:8000/v1")

    Args:
        model: The name that the server knows the model by.
        base_url: The server; by default `OPENAI_BASE_URL`, and without that OpenAI itself.
        api_key: By default `OPENAI_API_KEY`. Most local servers need none.
        timeout: Seconds to wait for one reply.
        retries: Further tries after a time-out, a lost connection, a 429 or a 5xx.
        max_concurrency: Requests in flight at once, over all threads that share this client.
        context_tokens: The model's context; prompts are sized to leave room for the reply.
        max_reply_tokens: The longest reply, a reasoning model's thoughts included. By default a
            quarter of the context, and at most 4,096.
        grammar: Whether a server that can enforce a grammar is asked to.
        cache: A folder in which repeatable replies are kept and found again.
    """

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        timeout: float = 300,
        retries: int = 2,
        max_concurrency: int = 4,
        context_tokens: int = 8192,
        max_reply_tokens: int | None = None,
        grammar: bool = True,
        cache: str | os.PathLike[str] | None = None,
    ) -> None:
        if not isinstance(model, str) or not model.strip():
            raise InputError("Give the model's name, as its server knows it.")
        if timeout <= 0 or max_concurrency < 1 or retries < 0:
            raise InputError("timeout and max_concurrency must be above 0, and retries 0 or more.")
        if max_reply_tokens is None:
            max_reply_tokens = min(context_tokens // 4, 4096)
        if not 0 < max_reply_tokens < context_tokens:
            raise InputError(
                f"max_reply_tokens ({max_reply_tokens}) must be above 0 and below "
                f"context_tokens ({context_tokens})."
            )
        self.model = model
        self.context_tokens = context_tokens
        self.max_reply_tokens = max_reply_tokens
        self.max_concurrency = max_concurrency
        self.usage = Usage()
        self._url = (base_url or os.environ.get("OPENAI_BASE_URL") or _OPENAI_URL).rstrip("/")
        self._address = _without_secrets(self._url)
        self._key = (api_key or os.environ.get("OPENAI_API_KEY") or "").strip()
        self._timeout = timeout
        self._retries = retries
        self._use_grammar = grammar
        self._cache = None if cache is None else Path(cache).expanduser()
        self._refused_fields = {"max_tokens"} if self._url == _OPENAI_URL else set()
        self._vendor: str | None = None
        self._start_unconnected()

    def __repr__(self) -> str:
        return f"LLM({self.model!r}, base_url={self._address!r})"

    def __getstate__(self) -> dict[str, Any]:
        """Leave out locks and sockets, so that a client can be handed to worker processes."""
        return {**vars(self), "_client": None, "_lock": None, "_slots": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start_unconnected()

    def complete(
        self,
        messages: Sequence[Message],
        *,
        temperature: float = 0,
        top_p: float | None = None,
        top_k: int | None = None,
        seed: int | None = None,
        max_tokens: int | None = None,
        grammar: str | None = None,
    ) -> Reply:
        """Ask for the next message of a chat. Look at `Reply.fault` before using its text.

        `top_k` and `grammar` (GBNF) go only to vLLM and llama.cpp. A setting that the server
        refuses by name is left out from then on.
        """
        settings = {
            "temperature": temperature,
            "top_p": top_p,
            "top_k": top_k,
            "seed": seed,
            "max_tokens": max_tokens or self.max_reply_tokens,
            "grammar": grammar if self._use_grammar else None,
        }
        chat = [dict(message) for message in messages]
        entry = self._cache_entry(chat, settings) if temperature == 0 or seed is not None else None
        if entry and (kept := _read_cached(entry)):
            return kept
        with self._slots:
            reply = self._ask(chat, settings)
        if entry and reply.text and reply.finish_reason in ("stop", "length"):
            write_text(entry, reply.model_dump_json())
        return reply

    def _start_unconnected(self) -> None:
        self._client: openai.OpenAI | None = None
        self._lock = threading.RLock()
        self._slots = threading.BoundedSemaphore(self.max_concurrency)

    def _cache_entry(self, chat: object, settings: object) -> Path | None:
        if self._cache is None:
            return None
        try:
            self._cache.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot keep a cache in {self._cache}: {error.strerror}.") from None
        request = json.dumps([_CACHE_VERSION, self._address, self.model, chat, settings])
        return self._cache / f"{hashlib.sha256(request.encode()).hexdigest()}.json"

    def _connect(self) -> openai.OpenAI:
        require("openai", extra="llm")
        import openai

        if not self._key and self._url == _OPENAI_URL:
            raise ServerUnusable(
                "No API key. Set OPENAI_API_KEY, or name your own server with OPENAI_BASE_URL "
                "or base_url=, such as http://localhost:8000/v1."
            )
        if not (self._key.isascii() and self._key.isprintable()):
            raise ServerUnusable("The API key holds characters that no key has. Copy it again.")
        with self._lock:
            self._client = self._client or openai.OpenAI(
                base_url=self._url,
                api_key=self._key or "none",  # The package insists on one, even for local servers.
                timeout=openai.Timeout(self._timeout, connect=min(self._timeout, 5)),
                max_retries=self._retries,
            )
            return self._client

    def _find_vendor(self) -> str:
        """Servers ignore or refuse each other's fields; vLLM and llama.cpp sign their models."""
        import openai

        with self._lock:
            if self._vendor is None:
                client = self._connect().with_options(max_retries=0, timeout=min(self._timeout, 30))
                try:
                    listing = client.models.with_raw_response.list().text
                except openai.APIStatusError:
                    listing = ""
                except openai.APIConnectionError:
                    return ""  # The request itself will explain; look again next time.
                owner = re.search(r'"owned_by"\s*:\s*"(vllm|llamacpp)"', listing)
                self._vendor = owner[1] if owner else ""
            return self._vendor

    def _fields(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        fields = {name: value for name, value in settings.items() if value is not None}
        top_k, grammar = fields.pop("top_k", None), fields.pop("grammar", None)
        if (top_k or grammar) and (vendor := self._find_vendor()):
            if top_k:
                fields["top_k"] = top_k
            if grammar and vendor == "vllm":
                fields["structured_outputs"] = {"grammar": grammar}
            elif grammar:
                fields["grammar"] = grammar
        if "max_tokens" in self._refused_fields:  # Ollama knows only the old name.
            fields["max_completion_tokens"] = fields["max_tokens"]
        return {name: value for name, value in fields.items() if name not in self._refused_fields}

    def _ask(self, chat: Any, settings: Mapping[str, Any]) -> Reply:
        completions = self._connect().chat.completions.with_raw_response
        import openai

        while True:  # Each turn leaves out one more field, so it ends.
            fields = self._fields(settings)
            try:
                response = completions.create(model=self.model, messages=chat, extra_body=fields)
            except openai.APIError as error:
                if not (refused := _refused_field(error, fields)):
                    # Not chained: the server's own words may quote the key.
                    raise self._explain(error) from None
                self._refused_fields.add(refused)
            else:
                return self._read(
                    response.text, bool({"grammar", "structured_outputs"} & {*fields})
                )

    def _read(self, body: str, constrained: bool) -> Reply:
        try:
            answer = json.loads(body)
            choice, spent = answer["choices"][0], answer.get("usage") or {}
            refusal = choice["message"].get("refusal")
            reply = Reply(
                text=refusal or choice["message"].get("content") or "",
                finish_reason="refusal" if refusal else choice.get("finish_reason") or "stop",
                constrained=constrained,
            )
            with self._lock:
                self.usage = Usage(
                    requests=self.usage.requests + 1,
                    prompt_tokens=self.usage.prompt_tokens + (spent.get("prompt_tokens") or 0),
                    completion_tokens=self.usage.completion_tokens
                    + (spent.get("completion_tokens") or 0),
                )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise LLMError(
                f"{self._address} did not answer with a chat completion: {self._quote(body)}. "
                "Check base_url, which usually ends in /v1."
            ) from None
        return reply

    def _quote(self, words: str) -> str:
        hidden = words.replace(self._key, "***") if self._key else words
        return repr(" ".join(hidden.split())[:300])

    def _explain(self, error: openai.APIError) -> LLMError:
        import openai

        server = f"The server at {self._address}"
        if isinstance(error, openai.APITimeoutError):
            return LLMError(
                f"{server} timed out (the limit is {self._timeout:g} s). "
                "Check that it is running, or raise timeout=."
            )
        if not isinstance(error, openai.APIStatusError):
            return ServerUnusable(
                f"Cannot connect to the server at {self._address}. "
                "Start it, or correct base_url= or OPENAI_BASE_URL."
            )
        status = error.status_code
        words = error.body.get("message") if isinstance(error.body, dict) else None
        said = f"(HTTP {status}: {self._quote(str(words or error.body or ''))})"
        if status in (401, 403):
            return ServerUnusable(
                f"{server} refused the API key for {self.model!r} (HTTP {status}). "
                "Set OPENAI_API_KEY or api_key= to a key that it accepts."
            )
        if _is_too_long(error):
            return PromptTooLong(
                f"The prompt is too long for the context of {self.model!r} {said}. Start the "
                "server with a larger context, or set context_tokens= to the one that it has."
            )
        if status == 404:
            remedy = f"Check the model's name, {self.model!r}, and that base_url ends in /v1."
        elif status == 429:
            remedy = "That is a rate limit or quota: wait, lower max_concurrency= or add credit."
        elif status >= 500:
            remedy = "Read the server's log, or try again later."
        else:
            remedy = f"Check that {self.model!r} is a chat model."
        kind = ServerUnusable if status in (404, 429) else LLMError
        return kind(f"{server} failed the request {said}. {remedy}")


def _without_secrets(url: str) -> str:
    """The address as it may be shown: no password and no query."""
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.isprintable():
        raise InputError("base_url must be an address such as http://localhost:8000/v1.")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _is_too_long(error: openai.APIError) -> bool:
    return getattr(error, "status_code", 0) == 413 or bool(_TOO_LONG.search(str(error.body)))


def _refused_field(error: openai.APIError, fields: Mapping[str, Any]) -> str | None:
    if getattr(error, "status_code", 0) not in (400, 422) or _is_too_long(error):
        return None
    blamed = error.param or str(error.body)
    if "max_tokens" in fields and "max_tokens" in blamed:
        return "max_tokens"
    if "structured_outputs" in fields and "grammar" in blamed.lower():
        return "structured_outputs"
    sent = (name for name in _OPTIONAL_FIELDS if name in fields)
    return next((name for name in sent if re.search(rf"\b{name}\b", blamed)), None)


def _read_cached(entry: Path) -> Reply | None:
    try:
        return Reply.model_validate_json(entry.read_bytes())
    except (OSError, ValidationError):
        return None

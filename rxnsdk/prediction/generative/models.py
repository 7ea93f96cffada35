"""The model that answers a prompt: on a server, or a tuned adapter in this process."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from rxnsdk.errors import InputError
from rxnsdk.llm import LLM, PromptTooLong
from rxnsdk.prediction.generative import decoding
from rxnsdk.prediction.generative.card import CARD_FILE, Card, Prompting, find_adapter
from rxnsdk.prediction.generative.decoding import Answer
from rxnsdk.prediction.generative.prompts import Messages

if TYPE_CHECKING:
    from rxnsdk.prediction.generative.local import LocalModel


@dataclass(frozen=True)
class Model:
    answer: Callable[[Messages, int], Answer]
    """From a prompt and a seed."""
    prompting: Prompting | None = None
    """How it was tuned, if it was."""
    untuned: "Model | None" = None
    """Its base model, where that is at hand."""


def choose_model(llm: LLM | None, adapter: str | Path | None) -> Model | None:
    if llm is not None and adapter is not None:
        raise InputError("Give a model on a server (llm) or in this process (adapter), not both.")
    if llm is not None:
        if not isinstance(llm, LLM):
            raise InputError("llm= takes a rxnsdk.LLM. For a tuned folder, use adapter=.")
        return Model(partial(_ask_server, llm), Prompting.from_served_name(llm.model))
    if adapter is None:
        return None
    if not isinstance(adapter, str | os.PathLike):
        raise InputError(f"adapter= takes a folder, not {type(adapter).__name__}.")
    folder = find_adapter(adapter).resolve()
    card = Card.load(folder)
    untuned = Model(partial(_ask_locally, card, None))
    return Model(partial(_ask_locally, card, folder), card, untuned)


def _ask_server(llm: LLM, prompt: Messages, seed: int) -> Answer:
    reply = llm.complete(
        prompt,
        temperature=decoding.TEMPERATURE,
        top_p=decoding.TOP_P,
        top_k=decoding.TOP_K,
        seed=seed,
    )
    return Answer(reply.text.strip(), finished=reply.fault is None)


def _ask_locally(card: Card, folder: Path | None, prompt: Messages, seed: int) -> Answer:
    written = (folder / CARD_FILE).stat().st_mtime_ns if folder else 0
    model = _loaded(card.base_model, card.dtype, folder, written)
    room = min(model.room_after(prompt), card.max_answer_tokens)
    if room < 1:
        raise PromptTooLong(f"The prompt is too long for the context of {card.base_model}.")
    return model.answer([prompt], seed=seed, max_tokens=room)[0]


@lru_cache(maxsize=1)
def _loaded(base_model: str, dtype: str, folder: Path | None, written: int) -> "LocalModel":
    """The latest model stays loaded; `written` tells a folder that was tuned anew."""
    from rxnsdk.prediction.generative.local import LocalModel

    return LocalModel(base_model, folder, dtype=dtype)

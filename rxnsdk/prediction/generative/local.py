"""A language model run in this process, with transformers."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import TemplateError

from rxnsdk.errors import InputError
from rxnsdk.extras import require
from rxnsdk.prediction.generative.decoding import TEMPERATURE, TOP_K, TOP_P, Answer
from rxnsdk.prediction.generative.prompts import Messages


def load_tokenizer(base_model: str) -> Any:
    """Load a chat model's tokenizer from a folder or the Hugging Face Hub."""
    tokenizer = from_pretrained("AutoTokenizer", base_model)
    if not tokenizer.chat_template:
        raise InputError(f"{base_model} has no chat template. Use an instruction-tuned model.")
    try:
        chat_tokens(tokenizer, [{"role": role, "content": "?"} for role in ("system", "user")])
    except TemplateError as error:
        raise InputError(f"The chat template of {base_model} refuses the prompt: {error}") from None
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token
    return tokenizer


def load_model(
    base_model: str, adapter: Path | None = None, *, dtype: str = "auto", trainable: bool = False
) -> Any:
    """Load a base model, under its LoRA adapter if it has one."""
    peft = require("peft", extra="tune")
    model = from_pretrained("AutoModelForCausalLM", base_model, dtype=dtype)
    if adapter is None:
        return model
    try:
        return peft.PeftModel.from_pretrained(model, str(adapter), is_trainable=trainable)
    except (
        RuntimeError,
        ValueError,
        require("safetensors", extra="tune").SafetensorError,
    ) as error:
        cause = " ".join(str(error).splitlines()[:2])[:300]
        raise InputError(f"The adapter in {adapter} does not fit {base_model}: {cause}") from None


def from_pretrained(loader: str, name: str, *, extra: str = "tune", **options: Any) -> Any:
    """Call a transformers loader, and name the remedy if the model cannot be had."""
    require("torch", extra=extra)
    transformers = require("transformers", extra=extra)
    # trl reports every training run to the Hub, which nobody asked for.
    require("huggingface_hub.constants", extra=extra).HF_HUB_DISABLE_TELEMETRY = True
    transformers.utils.logging.disable_progress_bar()
    try:
        return getattr(transformers, loader).from_pretrained(name, **options)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot load the model {name}: {str(error).splitlines()[0]} "
            "Give a folder or a Hugging Face name; a gated model needs `hf auth login`."
        ) from None


def chat_tokens(tokenizer: Any, prompt: Messages, answer: str | None = None) -> list[int]:
    """Return the tokens of a prompt up to where its answer starts, or with the answer."""
    reply = [] if answer is None else [{"role": "assistant", "content": answer}]
    encoded = tokenizer.apply_chat_template(
        prompt + reply, add_generation_prompt=answer is None, return_dict=True
    )
    return list(encoded["input_ids"])


class LocalModel:
    """A base model and its adapter, loaded to answer prompts."""

    def __init__(
        self, base_model: str, adapter: Path | None = None, *, dtype: str = "auto", gpu: int = 0
    ) -> None:
        """Load onto that GPU if the machine has any."""
        self._torch = require("torch", extra="tune")
        self.tokenizer = load_tokenizer(base_model)
        model = load_model(base_model, adapter, dtype=dtype)
        if adapter is not None:
            model = model.merge_and_unload()
        self.model = model.to(f"cuda:{gpu}" if self._torch.cuda.is_available() else "cpu").eval()

    def answer(self, prompts: Sequence[Messages], *, seed: int, max_tokens: int) -> list[Answer]:
        """Sample one reply to each prompt."""
        tokens = {"input_ids": [chat_tokens(self.tokenizer, prompt) for prompt in prompts]}
        batch = self.tokenizer.pad(tokens, padding_side="left", return_tensors="pt")
        configured = self.model.generation_config.eos_token_id
        ends = {*(configured if isinstance(configured, list) else [configured])}
        ends = (ends | {self.tokenizer.eos_token_id}) - {None}
        with self._torch.random.fork_rng(), self._torch.inference_mode():
            self._torch.manual_seed(seed)
            output = self.model.generate(
                **batch.to(self.model.device),
                do_sample=True,
                temperature=TEMPERATURE,
                top_p=TOP_P,
                top_k=TOP_K,
                max_new_tokens=max_tokens,
                eos_token_id=sorted(ends),
                pad_token_id=self.tokenizer.pad_token_id,
            )
        replies = output[:, batch["input_ids"].shape[1] :].tolist()
        return [
            Answer(
                self.tokenizer.decode(reply, skip_special_tokens=True).strip(),
                finished=not ends.isdisjoint(reply),
            )
            for reply in replies
        ]

    def room_after(self, prompt: Messages) -> int:
        """Return how many tokens of the model's context the prompt leaves."""
        context = getattr(self.model.config, "max_position_embeddings", None) or sys.maxsize
        return context - len(chat_tokens(self.tokenizer, prompt))

    def loss(self, prompt: Messages, answer: str) -> tuple[float, int]:
        """Return the negative log-likelihood of the answer alone, and its length in tokens."""
        tokens = chat_tokens(self.tokenizer, prompt, answer)
        length = len(tokens) - len(chat_tokens(self.tokenizer, prompt))
        ids = self._torch.tensor([tokens], device=self.model.device)
        with self._torch.inference_mode():
            logits = self.model(input_ids=ids, logits_to_keep=length + 1).logits[0, :-1]
            total = self._torch.nn.functional.cross_entropy(
                logits.float(), ids[0, -length:], reduction="sum"
            )
        return float(total), length

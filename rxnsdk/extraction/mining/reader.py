"""Flan-T5 as a reader that answers "which step is this phrase?" about a sentence."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from rxnsdk.extraction.mining.phrases import Place
from rxnsdk.extras import require
from rxnsdk.prediction.generative.local import from_pretrained
from rxnsdk.progress import track

_WINDOW = 7
_BLANK = "<extra_id_0>"
_TRAINING_BATCH = 8
_ANSWERING_BATCH = 32
_LEARNING_RATE = 5e-4
_MOST_TOKENS = 96


class Example(NamedTuple):
    question: str
    action: str


def question_about(place: Place, *, hide_verb: bool = False) -> str:
    """With the verb hidden, a model must learn from its surroundings, so it can read new ones."""
    words = [word.strip("[]") for word in place.words]
    if hide_verb:
        words[place.head] = _BLANK
    context = words[max(0, place.head - _WINDOW) : place.head + _WINDOW + 1]
    return f"Which step is {' '.join(words[place.head : place.head + 2])}? {' '.join(context)}"


class Reader:
    """One model, trained further in each round."""

    def __init__(self, name: str, actions: Sequence[str], *, seed: int) -> None:
        self._torch = require("torch", extra="mine")
        self._torch.manual_seed(seed)
        self._model = from_pretrained("AutoModelForSeq2SeqLM", name, extra="mine", dtype="float32")
        self._tokenizer = from_pretrained("AutoTokenizer", name, extra="mine")
        self._model.to("cuda" if self._torch.cuda.is_available() else "cpu")
        # The word tables are two fifths of a small model, and a few labels teach them nothing.
        self._model.get_input_embeddings().requires_grad_(False)
        self._model.get_output_embeddings().requires_grad_(False)
        trained = [weights for weights in self._model.parameters() if weights.requires_grad]
        self._optimizer = self._torch.optim.AdamW(trained, lr=_LEARNING_RATE, fused=True)
        self._actions = {_in_words(action): action for action in actions}

    def train(self, examples: Sequence[Example]) -> float:
        """One pass with a falling learning rate. Returns the mean loss."""
        self._model.train()
        starts, total = range(0, len(examples), _TRAINING_BATCH), 0.0
        for start in track(starts, "Training"):
            batch = examples[start : start + _TRAINING_BATCH]
            labels = self._encode([_in_words(example.action) for example in batch])["input_ids"]
            labels[labels == self._tokenizer.pad_token_id] = -100
            inputs = self._encode([example.question for example in batch])
            loss = self._model(**inputs, labels=labels).loss
            loss.backward()
            self._optimizer.param_groups[0]["lr"] = _LEARNING_RATE * (1 - start / len(examples))
            self._optimizer.step()
            self._optimizer.zero_grad()
            total += loss.item()
        return total / len(starts)

    def answer(self, questions: Sequence[str]) -> list[str | None]:
        """The action that each question gets, or None where the answer names none."""
        self._model.eval()
        longest = self._encode(list(self._actions))["input_ids"].shape[1]
        answers: list[str] = []
        for start in track(range(0, len(questions), _ANSWERING_BATCH), "Relabelling"):
            inputs = self._encode(list(questions[start : start + _ANSWERING_BATCH]))
            written = self._model.generate(**inputs, max_new_tokens=longest, do_sample=False)
            answers += self._tokenizer.batch_decode(written, skip_special_tokens=True)
        return [self._actions.get(answer.strip()) for answer in answers]

    def _encode(self, texts: list[str]) -> Any:
        limits = {"padding": True, "truncation": True, "max_length": _MOST_TOKENS}
        return self._tokenizer(texts, return_tensors="pt", **limits).to(self._model.device)


def _in_words(action: str) -> str:
    """A model knows "dry solution" better than "DrySolution"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", action).lower()

"""A library and a way of predicting from it, with a model or without."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from rxnsdk.errors import InputError
from rxnsdk.prediction.adapting.api import adapt
from rxnsdk.prediction.adapting.consensus import NEIGHBOURS
from rxnsdk.prediction.adapting.prose import describe
from rxnsdk.prediction.generative import replies
from rxnsdk.prediction.generative.decoding import DEFAULT_K, MAX_K, Answer
from rxnsdk.prediction.generative.examples import Choice, choose_examples
from rxnsdk.prediction.generative.models import Model, choose_model
from rxnsdk.prediction.generative.prompts import Task, build_prompt
from rxnsdk.prediction.library import MAX_NEIGHBOURS, STARTER_NAME, Library, as_library
from rxnsdk.prediction.query import Query, make_query
from rxnsdk.prediction.records import Precedent
from rxnsdk.prediction.results import PREDICTED, Caption, Prediction, mark_predicted
from rxnsdk.prediction.vectors import Hit
from rxnsdk_actions import Finding, Procedure

if TYPE_CHECKING:
    from rxnsdk.llm import LLM

SHOWN_PRECEDENTS = 5

_STARTER = Finding(
    code="starter-library",
    severity="note",
    message="The precedents are the starter library's model-written illustrations, never run.",
    remedy="Index real procedures with `rxnsdk index`, and give that library.",
)


@dataclass(frozen=True)
class Predictor:
    library: Library
    model: Model | None = None
    k: int | None = None
    seed: int = 0
    examples: Choice = "nearest"

    @classmethod
    def create(
        cls,
        library: Library | str | Path | None,
        *,
        llm: "LLM | None" = None,
        adapter: str | Path | None = None,
        k: int | None = None,
        seed: int = 0,
    ) -> Self:
        """Check a user's options."""
        model = choose_model(llm, adapter)
        least, most = (0, MAX_K) if model else (1, MAX_NEIGHBOURS)
        if k is not None and not (isinstance(k, int) and least <= k <= most):
            raise InputError(f"k must be a whole number from {least} to {most}, not {k!r}.")
        if not (isinstance(seed, int) and 0 <= seed < 2**31):
            raise InputError(f"seed must be a whole number from 0 to {2**31 - 1}, not {seed!r}.")
        predictor = cls(as_library(library), model, k, seed)
        if not len(predictor.library):
            raise InputError("The library is empty. Add reactions to it.")
        return predictor

    def predict(self, reaction: str, names: Mapping[str, str] | None = None) -> Prediction:
        query = make_query(reaction, names=names, library=self.library)
        if self.model:
            answer, shown = self.ask(query, "procedure")
            procedure = replies.read_procedure(answer, query, shown)
            sources = self._sources(query, shown)
        else:
            procedure, sources = self._adapt(query)
        findings = (*self._caveats(query, sources), *procedure.findings)
        marked = mark_predicted(procedure.model_copy(update={"findings": findings}))
        return Prediction(procedure=marked, **sources)

    def caption(self, reaction: str, names: Mapping[str, str] | None = None) -> Caption:
        query = make_query(reaction, names=names, library=self.library)
        if self.model:
            answer, shown = self.ask(query, "caption")
            text, findings = replies.read_caption(answer, query, shown)
            sources = self._sources(query, shown)
        else:
            procedure, sources = self._adapt(query)
            text, findings = describe(procedure.actions), procedure.findings
        findings = (PREDICTED, *self._caveats(query, sources), *findings)
        return Caption(text=text, findings=findings, **sources)

    def ask(self, query: Query, task: Task) -> tuple[Answer, list[Precedent]]:
        """The model's answer as it wrote it, and the examples that it saw."""
        assert self.model
        k = DEFAULT_K if self.k is None else self.k
        if tuned := self.model.prompting:
            tuned.check(task, fingerprint=self.library.fingerprint, k=self.k)
            k = tuned.k
        shown = choose_examples(
            self.library, query.reaction, task, k=k, choice=self.examples, seed=self.seed
        )
        prompt = build_prompt(task, query.reaction, query.names, shown)
        return self.model.answer(prompt, self.seed), shown

    def _adapt(self, query: Query) -> tuple[Procedure, dict[str, Any]]:
        hits = self._neighbours(query)
        procedure, followed = adapt(query, self.library, hits)
        shown = hits[: min(self.k or SHOWN_PRECEDENTS, SHOWN_PRECEDENTS)]
        shown = shown if followed in shown else [*shown[:-1], followed]
        precedents = [self.library.precedent(hit) for hit in shown]
        adapted_from = precedents[shown.index(followed)].id
        return procedure, self._sources(query, precedents) | {"adapted_from": adapted_from}

    def _neighbours(self, query: Query) -> list[Hit]:
        count = min(self.k or NEIGHBOURS, len(self.library))
        if self.examples == "nearest":
            return self.library.nearest(query.reaction, count)
        draw = random.Random(f"{self.seed} {query.reaction.key}")
        return [Hit(at, 0.0, None) for at in draw.sample(range(len(self.library)), count)]

    def _sources(self, query: Query, precedents: Sequence[Precedent]) -> dict[str, Any]:
        return {
            "reaction": query.reaction.smiles,
            "library": self.library.name,
            "method": "generated" if self.model else "adapted",
            "precedents": tuple(precedents),
        }

    def _caveats(self, query: Query, sources: Mapping[str, Any]) -> list[Finding]:
        caveats = [_STARTER] if self.library.name == STARTER_NAME else []
        followed = sources.get("adapted_from")
        used = [p.similarity for p in sources["precedents"] if followed in (None, p.id)]
        if used and max(used) < self.library.close_similarity:
            caveats.append(
                Finding(
                    code="no-close-precedent",
                    severity="warning",
                    message=f"This rests on a precedent of similarity {max(used):.2f}. Below "
                    f"{self.library.close_similarity} it is often another kind of reaction.",
                    remedy="Do not rely on these conditions. Index reactions that are more alike.",
                )
            )
        return [*caveats, *query.findings]

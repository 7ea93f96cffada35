"""From a library to the rows that a model is trained and measured on."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NoReturn, get_args

from rxnsdk.errors import InputError
from rxnsdk.prediction.generative.examples import choose_examples, teaches
from rxnsdk.prediction.generative.prompts import (
    Messages,
    Task,
    answer_of,
    build_prompt,
    named_reactants,
)
from rxnsdk.prediction.library import Library
from rxnsdk.prediction.query import make_query
from rxnsdk.prediction.records import Precedent, Record
from rxnsdk.prediction.tuning.settings import Settings
from rxnsdk.prediction.tuning.workspace import Row
from rxnsdk.progress import track

TOO_LONG = "too long"
NO_ANSWER = "no whole answer"
_MOST_HELD_OUT = 0.2


class RowMaker:
    """Makes the held-out rows, then training rows that share no patent with them."""

    def __init__(
        self, library: Library, settings: Settings, count_tokens: Callable[[Messages, str], int]
    ) -> None:
        self.library, self.settings, self.count_tokens = library, settings, count_tokens
        self.left_out: defaultdict[str, list[str]] = defaultdict(list)
        self._tasks: tuple[Task, ...] = (
            get_args(Task) if settings.task == "both" else (settings.task,)
        )
        self._order = random.Random(settings.seed).sample(range(len(library)), len(library))
        self._held_sources: set[str] = set()
        self._shortest: int | None = None

    def held_out(self) -> list[Row]:
        """One reaction from each of several patents, since a patent's examples are much alike."""
        sources = len({self._source(record) for record in self.library})
        if sources < 2:
            raise InputError(
                "Tuning needs reactions from at least two patents, to hold one out. Use a larger "
                "library, or --same-patent to split row by row."
            )
        rows: list[Row] = []
        for position in track(self._order, "Choosing held-out rows"):
            record = self.library[position]
            if self._source(record) not in self._held_sources and (made := self._rows_of(record)):
                rows += made
                self._held_sources.add(self._source(record))
            enough = len(self._held_sources) >= _MOST_HELD_OUT * sources
            if enough or len(rows) >= self.settings.held_out:
                break
        self.left_out.clear()  # Training meets the same rows again, and reports them.
        return rows[: self.settings.held_out] or self._refuse()

    def training(self) -> Iterator[Row]:
        """The rows of all other patents, in a seeded order."""
        records = (self.library[at] for at in track(self._order, "Writing prompts"))
        rows = (
            row
            for record in records
            if self._source(record) not in self._held_sources
            for row in self._rows_of(record)
        )
        made = False
        for row in islice(rows, self.settings.max_rows):
            made = True
            yield row
        if not made:
            self._refuse()

    def _source(self, row: Record | Precedent) -> str:
        return row.id if self.settings.same_patent else row.patent or row.id

    def _rows_of(self, record: Record) -> list[Row]:
        rows = []
        for task in self._tasks:
            if not teaches(record, task):
                self.left_out[NO_ANSWER].append(f"{record.id} ({task})")
                continue
            row = self._row(record, task)
            length = self.count_tokens(row.prompt, row.answer)
            self._shortest = min(length, self._shortest or length)
            if length > self.settings.max_length:
                self.left_out[TOO_LONG].append(f"{record.id} ({task})")
            else:
                rows.append(row)
        return rows

    def _row(self, record: Record, task: Task) -> Row:
        settings, answer = self.settings, answer_of(record, task)
        query = make_query(record.reaction, names=record.names, library=self.library)

        def allowed(example: Precedent) -> bool:
            is_copy = example.id == record.id or answer_of(example, task) == answer
            return not is_copy and self._source(example) not in self._held_sources

        examples = choose_examples(
            self.library,
            query.reaction,
            task,
            k=settings.k,
            choice=settings.examples,
            seed=settings.seed,
            exclude_patent=None if settings.same_patent else record.patent,
            allowed=allowed,
        )
        return Row(
            id=record.id,
            task=task,
            prompt=build_prompt(task, query.reaction, query.names, examples),
            answer=answer,
            reactants=named_reactants(query.reaction, query.names),
            examples=[example.id for example in examples],
        )

    def _refuse(self) -> NoReturn:
        if self._shortest is None:
            raise InputError("No row of the library has a whole answer for this task.")
        raise InputError(
            f"Too few rows fit in {self.settings.max_length} tokens to train and measure on (the "
            f"shortest has {self._shortest}). Raise --max-length, lower --k or add reactions."
        )

"""Choosing the library's rows that a prompt shows."""

import random
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Literal

from rxnsdk.prediction.generative.prompts import Task, answer_of
from rxnsdk.prediction.library import Library
from rxnsdk.prediction.reactions import Reaction
from rxnsdk.prediction.records import Precedent, Record

Choice = Literal["nearest", "random"]

_MAX_CANDIDATES = 1_000
_NOT_STEPS = ("FOLLOWOTHERPROCEDURE", "INVALIDACTION", "OTHERLANGUAGE", "NOACTION")


def teaches(row: Record | Precedent, task: Task) -> bool:
    """Say whether the row has an answer to imitate: a procedure must be whole in itself."""
    answer = answer_of(row, task)
    return bool(answer) and (task == "caption" or not any(word in answer for word in _NOT_STEPS))


def choose_examples(
    library: Library,
    reaction: Reaction,
    task: Task,
    *,
    k: int,
    choice: Choice = "nearest",
    seed: int = 0,
    exclude_patent: str | None = None,
    allowed: Callable[[Precedent], bool] = lambda row: True,
) -> list[Precedent]:
    """Return up to `k` rows, the most similar first. Random ones report a similarity of 0."""
    if choice == "random":
        candidates = _at_random(library, f"{seed} {reaction.key}")
    else:
        candidates = _by_similarity(library, reaction, k, exclude_patent)
    fit = (
        row
        for row in candidates
        if teaches(row, task) and allowed(row) and (not row.patent or row.patent != exclude_patent)
    )
    return list(islice(fit, k))


def _by_similarity(
    library: Library, reaction: Reaction, k: int, exclude_patent: str | None
) -> Iterator[Precedent]:
    seen = 0
    for count in (k + 4, k + 50, _MAX_CANDIDATES):
        found = library.search(reaction, k=count, exclude_patent=exclude_patent)
        yield from found[seen:]
        seen = len(found)
        if seen < count:
            return


def _at_random(library: Library, seed: str) -> Iterator[Precedent]:
    count = min(len(library), _MAX_CANDIDATES)
    for position in random.Random(seed).sample(range(len(library)), count):
        yield library[position].as_precedent(0.0)

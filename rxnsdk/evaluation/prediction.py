"""Scoring predicted procedures and captions against reactions whose procedures are known."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from rxnsdk.errors import InputError
from rxnsdk.evaluation.texts import text_scores
from rxnsdk.extraction.api import extract
from rxnsdk.prediction.generative.prompts import Task, answer_of, named_reactants
from rxnsdk.prediction.generative.structure import missing_parts, unnamed_reactants
from rxnsdk.prediction.library import Library
from rxnsdk.prediction.predictor import Predictor
from rxnsdk.prediction.query import Query, make_query
from rxnsdk.prediction.records import Row, Skipped, one_line
from rxnsdk.prediction.sources import read_rows
from rxnsdk.prediction.usage import unused_reactants
from rxnsdk.progress import track
from rxnsdk_actions import NonStep, Procedure, Yield


@dataclass(frozen=True)
class Case:
    query: Query
    names: Mapping[str, str]
    reference: str


Method = Callable[[Case], str]


def read_cases(
    path: str | Path, library: Library, task: Task, *, names: bool, any_row: bool, limit: int | None
) -> tuple[list[Case], Counter[str]]:
    """The rows that can be judged fairly, and a count of the others by the reason."""
    cases: list[Case] = []
    left_out: Counter[str] = Counter()
    patents = library.patents()
    for row in read_rows(path):
        if len(cases) == limit:
            break
        if isinstance(row, Skipped):
            left_out["they cannot be read"] += 1
        elif row.patent in patents:
            left_out["the library holds their patent"] += 1
        elif not (row.patent or any_row):
            left_out["they have no patent, so relatives may be in the library (--any-row)"] += 1
        else:
            try:
                cases.append(_case(row, library, task, row.names if names else {}))
            except InputError:
                left_out["they cannot be read"] += 1
    if not cases:
        reasons = "; ".join(left_out) or "it is empty"
        raise InputError(f"No row of {path} can be scored: {reasons}.")
    return cases, left_out


def _case(row: Row, library: Library, task: Task, names: Mapping[str, str]) -> Case:
    query = make_query(row.reaction, names=names, library=library)
    reference = row.text if task == "caption" else row.notation or one_line(extract(row.text))
    return Case(query, names, reference)


def methods(predictor: Predictor, task: Task, *, ablations: bool) -> Iterator[tuple[str, Method]]:
    """The two baselines, the predictor, and on request the paper's ablations of it."""
    library = predictor.library

    def copied(position: int) -> str:
        return answer_of(library[position], task)

    def drawn(case: Case) -> str:
        return copied(random.Random(case.query.reaction.key).randrange(len(library)))

    yield "Random", drawn
    yield "Nearest", lambda case: copied(library.nearest(case.query.reaction, 1)[0].position)
    yield "Model" if predictor.model else "Adapted", _method(predictor, task)
    if not ablations:
        return
    # A tuned model refuses another k from a user; here that is the very experiment.
    model = predictor.model and replace(predictor.model, prompting=None)
    free = replace(predictor, model=model)
    for k in (0, 1, 2, 3) if model else (1, 5):
        yield f"k={k}", _method(replace(free, k=k), task)
    yield "Random examples", _method(replace(predictor, examples="random"), task)
    if model and model.untuned:
        yield "No tuning", _method(replace(predictor, model=model.untuned), task)


def _method(predictor: Predictor, task: Task) -> Method:
    def answer(case: Case) -> str:
        reaction = case.query.reaction.smiles
        if predictor.model:  # as it wrote it, before made-up data is removed
            return predictor.ask(case.query, task)[0].text
        if task == "caption":
            return predictor.caption(reaction, case.names).text
        return one_line(predictor.predict(reaction, case.names).procedure)

    return answer


def score(cases: Sequence[Case], method: Method, task: Task, name: str) -> dict[str, float]:
    answers = [method(case) for case in track(cases, name, total=len(cases))]
    scores = text_scores([case.reference for case in cases], answers, notation=task == "procedure")
    checks = [_checks(case, answer, task) for case, answer in zip(cases, answers, strict=True)]
    return scores | {check: 100 * fmean(each[check] for each in checks) for check in checks[0]}


def _checks(case: Case, answer: str, task: Task) -> dict[str, bool]:
    reactants = named_reactants(case.query.reaction, case.query.names)
    checks = {"Structure success": not missing_parts(answer, task=task, reactants=reactants)}
    if task == "caption":
        return checks | {"Names every reactant": not unnamed_reactants(answer, reactants)}
    try:
        actions = Procedure.from_notation(answer).actions
    except InputError:
        actions = ()
    return checks | {
        "Validity": bool(actions) and not any(isinstance(a, NonStep) for a in actions),
        "Uses every reactant": bool(actions) and not unused_reactants(actions, case.query),
        "Ends in a yield": bool(actions) and isinstance(actions[-1], Yield),
    }

"""The FILE of a command: text, a document, or a saved Procedure, prediction or Plan."""

from __future__ import annotations

import json
import re
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rxnsdk.cli.common import add_extraction_options, extraction_options
from rxnsdk.errors import InputError
from rxnsdk.files import read_text

if TYPE_CHECKING:
    from rxnsdk.plans import Plan
    from rxnsdk_actions import Procedure

_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*\{\s*")')  # a text may start with {amine} or [0042]
_CODE_START = re.compile(r"\s*procedure\s*=\s*\[")
_NOTATION_START = re.compile(r"\s*[A-Z]{2,}\b")
_PLAN_OPTIONS = ("lab", "scale", "vary", "overrides", "mode", "sample", "substances")


@dataclass(frozen=True)
class Loaded:
    """What a FILE held: a procedure or a plan."""

    procedure: Procedure | None = None
    plan: Plan | None = None
    prediction: Any = None
    title: str | None = None


def add_input_options(parser: ArgumentParser) -> None:
    """Add FILE and the options for reading it."""
    add = parser.add_argument
    add("file", metavar="FILE", help="text, a document, a saved Procedure or Plan, or - for stdin")
    add("--procedure", metavar="TITLE", help="in a document: the procedure's title or number")
    add("--substances", metavar="FILE", help="your own substances and stocks")
    add_extraction_options(parser)


def add_plan_options(parser: ArgumentParser) -> None:
    """Add the options of `rxnsdk.plan`."""
    add = parser.add_argument_group("planning").add_argument
    add("--lab", help="a built-in lab's name, or a TOML file")
    add("--scale", metavar="AMOUNT", help='of the limiting reactant ("0.05 mmol"), or a factor')
    add("--vary", metavar="TABLE", help="a CSV or xlsx table with a row for each well")
    add("--sample", type=float, metavar="DILUTION", help="end with a diluted sample of each well")
    add("--mode", choices=["full", "dose-only"], help="dose-only: the robot doses, then stops")
    add("--overrides", metavar="FILE", help="your answers: values, weights, steps you take over")
    add("--questions", metavar="FILE", help="write the open questions here, to fill in")
    add("--save-plan", metavar="FILE", help="write the plan here as JSON")


def load(path: str, options: dict[str, Any], wanted: str | None = None) -> Loaded:
    """Read one FILE. `options` are those of `rxnsdk.extract`."""
    if wanted is not None or _is_document(path):
        from rxnsdk.extraction.documents.api import pick_procedure

        found = pick_procedure(path, wanted, **options)
        return Loaded(found.procedure, title=found.title)
    text = read_text(path)
    try:
        if _JSON_START.match(text) or Path(path).suffix.lower() == ".json":
            return _load_saved(text, options.get("extra_actions", ()))
        return Loaded(_read_written(text, options))
    except InputError as error:
        raise InputError(f"{'Standard input' if path == '-' else path}: {error}") from error


def load_input(args: Namespace) -> Loaded:
    """Read the command's FILE."""
    return load(args.file, extraction_options(args), args.procedure)


def plan_from(loaded: Loaded, args: Namespace, *, default_lab: str = "pylabrobot") -> Plan:
    """Plan what was loaded, or take a saved plan as it is, with its findings made afresh."""
    from rxnsdk.files import write_text
    from rxnsdk.planning.api import plan as make_plan
    from rxnsdk.planning.overrides import questions_file
    from rxnsdk.planning.review import fresh_findings

    options = {name: value for name in _PLAN_OPTIONS if (value := getattr(args, name)) is not None}
    if loaded.plan is None:
        assert loaded.procedure is not None
        plan = make_plan(loaded.procedure, **{"lab": default_lab, **options})
    elif refused := options.keys() - ({"lab"} if args.lab == loaded.plan.lab.name else set()):
        flags = ", ".join(f"--{name}" for name in sorted(refused))
        raise InputError(f"{args.file} is planned already, so {flags} cannot apply. Give its text.")
    else:
        plan = loaded.plan.model_copy(update={"findings": tuple(fresh_findings(loaded.plan))})
    if args.questions:
        write_text(args.questions, questions_file(plan))
    if args.save_plan:
        plan.save(args.save_plan)
    return plan


def _is_document(path: str) -> bool:
    if Path(path).suffix.lower() in ("", ".txt", ".json"):  # spares the readers' imports
        return False
    from rxnsdk.extraction.documents.api import is_document

    return is_document(path)


def _load_saved(text: str, extra_actions: Any) -> Loaded:
    from rxnsdk_actions import Procedure

    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"Not valid JSON: {error}.") from error
    keys = data.keys() if isinstance(data, dict) else ()
    if "steps" in keys or "reactions" in keys:
        from rxnsdk.plans import Plan

        return Loaded(plan=Plan.from_json(text, extra_actions=extra_actions))
    if "precedents" in keys and "procedure" in keys:
        from rxnsdk.prediction.results import Prediction

        prediction = Prediction.from_json(text, extra_actions=extra_actions)
        return Loaded(prediction.procedure, prediction=prediction)
    if "procedure" in keys:  # one row of a corpus run
        text = json.dumps(data["procedure"])
    elif "actions" not in keys:
        raise InputError("This JSON is not a saved Procedure, prediction or Plan.")
    return Loaded(Procedure.from_json(text, extra_actions=extra_actions))


def _read_written(text: str, options: dict[str, Any]) -> Procedure:
    """Prose, or the code or notation that `extract` writes."""
    from rxnsdk.extraction.api import extract
    from rxnsdk_actions import Procedure

    extra_actions = options.get("extra_actions", ())
    if _CODE_START.match(text):
        return Procedure.from_code(text, extra_actions=extra_actions)
    if _NOTATION_START.match(text) and _is_notation(text, extra_actions):
        return Procedure.from_notation(text, extra_actions=extra_actions)
    return extract(text, **options)


def _is_notation(text: str, extra_actions: Any) -> bool:
    """Prose typed in capitals can parse as notation too, but has no word in lower case."""
    from rxnsdk_actions import Procedure

    try:
        written = Procedure.from_notation(text, extra_actions=extra_actions).to_notation()
    except InputError:
        return False
    return written.split() == text.split() and ";" in text and not text.isupper()

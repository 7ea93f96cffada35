"""`rxnsdk evaluate`: score an extractor, or the prediction of procedures and captions."""

from __future__ import annotations

import argparse
import json
import sys
from typing import TYPE_CHECKING, Any

from rxnsdk.cli import common, evaluate_prediction
from rxnsdk.cli.predict import add_prediction_options
from rxnsdk.errors import InputError

if TYPE_CHECKING:
    from rxnsdk.evaluation import Evaluation
    from rxnsdk_actions import Procedure

_ABLATIONS: dict[str, dict[str, Any]] = {
    "Full": {},
    "No patterns": {"use_patterns": False},
    "No rephrasing": {"rephrase": False},
}


def add_commands(commands: Any) -> None:
    parser = commands.add_parser(
        "evaluate",
        help="score an engine or a file of predictions against labels",
        description="Score extraction against labelled paragraphs, or with --task, prediction "
        "against reactions whose procedures are known.",
    )
    parser.add_argument("labels", metavar="LABELS", help="JSON Lines of right answers")
    parser.add_argument(
        "--task", choices=("extraction", "procedure", "caption"), default="extraction"
    )
    parser.add_argument("--predictions", metavar="FILE", help="score this, and run no engine")
    parser.add_argument("--limit", type=int, metavar="N", help="only the first N sentences or rows")
    parser.add_argument("--ablations", action="store_true", help="also run the paper's ablations")
    parser.add_argument("--json", action="store_true", help="write JSON in place of tables")
    parser.add_argument("-o", "--output", metavar="OUT")
    group = parser.add_argument_group("scoring extraction")
    group.add_argument(
        "--errors",
        type=int,
        nargs="?",
        const=sys.maxsize,
        metavar="N",
        help="list the wrong sentences, or the first N",
    )
    group.add_argument("--type", help="list only errors in steps of this type, such as WASH")
    group.add_argument("--alone", action="store_true", help="read each sentence with no context")
    group.add_argument("--no-graph", action="store_true", help="skip Graph Matching Similarity")
    group.add_argument("--equivalences", metavar="FILE", help="more of them, for that measure")
    group = parser.add_argument_group("scoring prediction")
    group.add_argument("--no-names", action="store_true", help="withhold the compounds' names")
    group.add_argument("--any-row", action="store_true", help="score rows with no patent too")
    add_prediction_options(parser)
    common.add_extraction_options(parser)
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    if args.task != "extraction":
        return evaluate_prediction.run(args)
    options = common.extraction_options(args)
    if args.ablations and not options.get("llm"):
        raise InputError("--ablations switches off parts of the LLM engine, so it needs --llm.")
    if args.predictions and options.get("llm"):
        raise InputError("Give --predictions or --llm, not both.")
    if args.errors is not None and args.errors < 0:
        raise InputError("--errors takes a count of 0 or more.")
    variants = _ABLATIONS if args.ablations else {"": {}}
    results = {name: _evaluate(args, options | change) for name, change in variants.items()}
    for name, result in results.items():
        for note in result.notes:
            print(f"{name}: {note}" if name else note, file=sys.stderr)
    common.write_output(args.output, _as_json(results) if args.json else _as_text(results, args))
    return 0


def _evaluate(args: argparse.Namespace, options: dict[str, Any]) -> Evaluation:
    from rxnsdk import llm
    from rxnsdk.evaluation import evaluate
    from rxnsdk.evaluation.equivalences import read_equivalences

    def engine(text: str) -> Procedure | None:
        from rxnsdk.extraction.api import extract

        try:
            if "use_patterns" in options:
                return _without_patterns(text, options)
            return extract(text, **options)
        except llm.UnusableReply:  # The model's failure is scored; a dead server ends the run.
            return None

    return evaluate(
        args.labels,
        engine=None if args.predictions else engine,
        predictions=args.predictions,
        alone=args.alone,
        limit=args.limit,
        graph=not args.no_graph,
        equivalences=read_equivalences(args.equivalences) if args.equivalences else (),
        threads=options["llm"].max_concurrency if options.get("llm") else 1,
    )


def _without_patterns(text: str, options: dict[str, Any]) -> Procedure:
    """An ablation that `extract` has no option for."""
    from rxnsdk.extraction.generative.api import extract_with_llm

    return extract_with_llm(text, **{k: v for k, v in options.items() if k != "patterns"})


def _as_json(results: dict[str, Evaluation]) -> str:
    saved = {name: result.model_dump(mode="json") for name, result in results.items()}
    return json.dumps(saved.get("", saved), indent=2, ensure_ascii=False) + "\n"


def _as_text(results: dict[str, Evaluation], args: argparse.Namespace) -> str:
    from rxnsdk.evaluation import tables

    first = next(iter(results.values()))
    if args.ablations:
        parts = [
            f"By {unit}\n"
            + tables.measures_table({name: getattr(e, f"{unit}s") for name, e in results.items()})
            for unit in ("sentence", "paragraph")
        ]
    else:
        columns = {"Sentences": first.sentences, "Paragraphs": first.paragraphs}
        parts = [tables.measures_table(columns)]
    parts.append(tables.types_table(first))
    if args.errors is not None or args.type:
        mistakes = [m for m in first.errors if not args.type or m.concerns(args.type)]
        parts.append(tables.error_listing(mistakes[: args.errors]) or "No errors to list.\n")
    return "\n".join(parts)

"""`rxnsdk predict` and `rxnsdk caption`: from a reaction to its procedure or its description."""

import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from rxnsdk.cli import common
from rxnsdk.errors import InputError


def add_commands(commands: Any) -> None:
    for name, about, formats, run in (
        ("predict", "a reaction's procedure", ["table", "json", "notation", "code"], _predict),
        ("caption", "a reaction's written description", ["text", "json"], _caption),
    ):
        parser = commands.add_parser(name, help=f"predict {about}")
        add = parser.add_argument
        add("reaction", metavar="REACTION", help="reaction SMILES, or - for stdin")
        add("--name", metavar="SMILES=NAME", action="append", default=[], help="name a compound")
        add("--format", choices=formats, help=f"default: json for -o *.json, else {formats[0]}")
        add("-o", "--output", metavar="OUT", help="default: standard output")
        add_prediction_options(parser)
        common.add_llm_options(parser)
        parser.set_defaults(run=run)


def add_prediction_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("predicting").add_argument
    add("--library", metavar="DIR", help="from `rxnsdk index` (default: the starter library)")
    add("--adapter", metavar="DIR", help="run what `rxnsdk tune` wrote, in this process")
    add("--k", type=int, metavar="N", help="examples in a prompt, or neighbours with no model")
    add("--seed", type=int, default=0, metavar="N", help="for a model's sampling")


def _predict(args: Namespace) -> int:
    from rxnsdk.cli.extract import written
    from rxnsdk.prediction.api import predict

    prediction, form = predict(**_arguments(args)), _format(args, "table")
    return _finish(
        args,
        prediction,
        prediction.to_json() if form == "json" else written(prediction.procedure, form),
    )


def _caption(args: Namespace) -> int:
    from rxnsdk.prediction.api import caption

    result = caption(**_arguments(args))
    return _finish(
        args, result, result.to_json() if _format(args, "text") == "json" else result.text
    )


def _format(args: Namespace, default: str) -> str:
    return str(args.format or ("json" if str(args.output).lower().endswith(".json") else default))


def _finish(args: Namespace, result: Any, text: str) -> int:
    common.write_output(args.output, text)
    common.print_findings(result.findings)
    print(result.sources(), file=sys.stderr)
    return common.exit_code(result.findings)


def _arguments(args: Namespace) -> dict[str, Any]:
    from rxnsdk.files import read_text

    # A SMILES may hold "=", and a name seldom does.
    pairs = [pair.rpartition("=") for pair in args.name]
    if not all(smiles for smiles, _, _ in pairs):
        raise InputError("--name takes SMILES=NAME, such as CCO=ethanol.")
    return {
        "reaction": read_text("-") if args.reaction == "-" else args.reaction,
        "names": {smiles: name for smiles, _, name in pairs},
        "library": args.library,
        "llm": common.llm_from(args),
        "adapter": args.adapter,
        "k": args.k,
        "seed": args.seed,
    }

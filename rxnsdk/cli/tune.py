"""`rxnsdk tune`: teach a language model to write a library's procedures and captions."""

import argparse
import sys
from typing import Any, get_args

from rxnsdk.errors import InputError, explain


def add_commands(commands: Any) -> None:
    from rxnsdk.prediction.tuning.settings import Settings

    parser = commands.add_parser(
        "tune",
        help="tune a language model on a library of reactions",
        description="LoRA in-context tuning, then DPO toward well-structured answers. "
        "Repeat a command to resume it.",
    )
    parser.add_argument("library", metavar="LIBRARY", help="a folder that `rxnsdk index` wrote")
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="the run's folder")
    parser.add_argument("--gpus", type=int, default=1, help="more than 1 uses DeepSpeed ZeRO-2")
    for name, field in Settings.model_fields.items():
        flag = "--" + name.replace("_", "-")
        if field.annotation is bool:
            parser.add_argument(flag, action="store_true", help=field.description)
            continue
        choices = [choice for choice in get_args(field.annotation) if isinstance(choice, str)]
        parser.add_argument(
            flag,
            default=field.default,
            choices=choices or None,
            metavar=None if choices else "MODEL" if field.annotation is str else "N",
            help=(
                f"{field.description} "
                f"(default: {'all' if field.default is None else field.default})"
            ),
        )
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    from pydantic import ValidationError

    from rxnsdk.prediction.library import Library
    from rxnsdk.prediction.tuning.api import tune
    from rxnsdk.prediction.tuning.settings import Settings

    try:
        settings = Settings(**{name: getattr(args, name) for name in Settings.model_fields})
    except ValidationError as error:
        raise InputError(f"--{explain(error, most=1).replace('_', '-')}.") from None
    report = tune(
        Library.load(args.library),
        args.output,
        settings,
        gpus=args.gpus,
        say=lambda message: print(message, file=sys.stderr),
    )
    print(report, end="")
    return 0

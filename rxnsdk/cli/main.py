"""The `rxnsdk` program."""

import argparse
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module

import rxnsdk
from rxnsdk import cli
from rxnsdk.errors import Error


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rxnsdk",
        description="From a written chemistry procedure to a checked, dry-run robot protocol.",
        epilog="Exit 0: done. 1: an error finding or a blocked step. 2: bad usage or input.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for found in pkgutil.iter_modules(cli.__path__):
        module = import_module(f"{cli.__name__}.{found.name}")
        if hasattr(module, "add_commands"):
            module.add_commands(commands)
    for command in commands.choices.values():
        command.allow_abbrev = False  # a flag added later must not break a shortened one
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # scripts and JSON are UTF-8 in any locale
    parser = build_parser()
    args = parser.parse_args(arguments)
    if args.version:
        print(f"rxnsdk {rxnsdk.__version__}")
        return 0
    if "run" not in args:
        parser.print_help(sys.stderr)
        return 2
    try:
        return int(args.run(args))
    except Error as error:
        print(f"rxnsdk: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141

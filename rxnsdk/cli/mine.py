"""`rxnsdk mine`: find the phrases that signal each action in a corpus."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rxnsdk.cli import common
from rxnsdk.errors import InputError, explain


def add_commands(commands: Any) -> None:
    from rxnsdk.extraction.mining.settings import Settings

    parser = commands.add_parser(
        "mine",
        help="find the phrases that signal each action in a corpus",
        description="Label a corpus with seed patterns, train Flan-T5 on the labels, relabel, "
        "keep the most frequent new patterns, and repeat. The new ones are listed on standard "
        "output; read them before you use the file.",
    )
    add = parser.add_argument
    add("corpus", metavar="CORPUS", nargs="+", help="tables with a text in each row, or text files")
    add("-o", "--output", metavar="OUT", default="patterns.json", help="default: patterns.json")
    add("--text-column", metavar="NAME", default="text", help="default: text")
    add("--seeds", metavar="FILE", help="a pattern file to start from (default: the built-in one)")
    add("--actions", metavar="MODULE", action="append", help="your actions; their cues are seeds")
    for name, field in Settings.model_fields.items():
        add(
            "--" + name.replace("_", "-"),
            default=field.default,
            metavar="MODEL" if field.annotation is str else "N",
            help=f"{field.description} (default: {field.default})",
        )
    parser.set_defaults(run=_run)


def _run(args: Namespace) -> int:
    from pydantic import ValidationError

    from rxnsdk.extraction.mining.api import mine
    from rxnsdk.extraction.mining.settings import Settings

    try:
        settings = Settings(**{name: getattr(args, name) for name in Settings.model_fields})
    except ValidationError as error:
        raise InputError(f"--{explain(error, most=1).replace('_', '-')}.") from None
    output = Path(args.output)
    if output.is_dir() or not output.resolve().parent.is_dir():  # Better now than after training.
        raise InputError(f"Cannot write {output}: name a file in a folder that exists.")
    mined = mine(
        _texts(args),
        seeds=args.seeds,
        extra_actions=common.actions_from(args),
        settings=settings,
        say=lambda message: print(message, file=sys.stderr),
    )
    mined.patterns.save(output)
    print("round\taction\tcount\tagreement\tpattern")
    for new in mined.found:
        print(f"{new.round}\t{new.action}\t{new.count}\t{new.agreement:.2f}\t{new.pattern}")
    return 0


def _texts(args: Namespace) -> Iterator[str]:
    from rxnsdk.extraction.corpus.sources import Columns, check_tables, list_sources, read_items
    from rxnsdk.extraction.documents.formats import DOCUMENT_SUFFIXES
    from rxnsdk.files import read_text

    sources, _ = list_sources(args.corpus, output=Path(args.output))
    columns = Columns(text=args.text_column)
    check_tables(sources, columns)
    for item in read_items(sources, columns):
        if item.text is not None:
            yield item.text
        elif item.path and Path(item.path).suffix.lower() not in DOCUMENT_SUFFIXES:
            yield from read_text(item.path).replace("\r\n", "\n").split("\n\n")
        else:
            cause = item.error or "Only plain text and tables are mined."
            print(f"Left out {item.id}: {cause}", file=sys.stderr)

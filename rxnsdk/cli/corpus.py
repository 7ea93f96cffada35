"""The part of `rxnsdk extract` that reads folders, tables and whole documents."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from rxnsdk.cli import common
from rxnsdk.errors import InputError

_ROW_SUFFIXES = (".jsonl", ".ndjson")
_TABLE_SUFFIXES = (*_ROW_SUFFIXES, ".csv", ".tsv", ".xlsx", ".parquet", ".pq")


def add_corpus_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("documents and corpora").add_argument
    add("--document", action="store_true", help="find every procedure in each file")
    add("--jobs", type=int, metavar="N", help="the number of processes (default: 1)")
    add("--ray", metavar="ADDRESS", help="run on Ray Data: local, auto or a cluster's address")
    add("--id-column", metavar="NAME", help="in a table (default: id)")
    add("--text-column", metavar="NAME", help="in a table (default: text)")
    add("--restart", action="store_true", help="discard what an interrupted run left")


def is_corpus_run(args: Namespace) -> bool:
    """Whether the command gives rows, and not one procedure for each file."""
    flags = (args.document, args.ray, args.id_column, args.text_column, args.restart)
    many = any(Path(path).is_dir() or _suffix(path) in _TABLE_SUFFIXES for path in args.files)
    return many or any(flags) or args.jobs is not None or _suffix(args.output) in _ROW_SUFFIXES


def run_corpus(args: Namespace) -> int:
    from rxnsdk.extraction.corpus.api import Run, extract_corpus
    from rxnsdk.extraction.corpus.rows import Reader
    from rxnsdk.extraction.corpus.sources import Columns

    options, jobs = common.extraction_options(args), 1 if args.jobs is None else args.jobs
    columns = Columns(args.id_column, args.text_column or "text")
    to_file = args.output not in (None, "-")
    if to_file and args.format not in (None, "json"):
        raise InputError("Rows are written as JSON Lines. For another --format, leave out -o.")
    if to_file:
        summary = extract_corpus(
            args.files,
            args.output,
            document=args.document,
            jobs=jobs,
            ray=args.ray,
            id_column=columns.id,
            text_column=columns.text,
            restart=args.restart,
            **options,
        )
    else:
        run = Run(args.files, None, columns, Reader(args.document, options))
        form = args.format or ("table" if sys.stdout.isatty() else "json")
        with closing(run.outcomes(run.inputs(), jobs=jobs, ray=args.ray)) as outcomes:
            for row in (row for outcome in outcomes for row in outcome.rows):
                sys.stdout.writelines(
                    [row.line] if form == "json" else _shown(row.line, form, options)
                )
        summary = run.summary
    print(summary, file=sys.stderr)
    return int(not summary.ok)


def _shown(line: str, form: str, options: dict[str, Any]) -> Iterator[str]:
    import json

    from rxnsdk.cli.extract import written
    from rxnsdk_actions import Procedure

    row = json.loads(line)
    yield f"# {row['id']} {row.get('title') or ''}".rstrip() + "\n"
    if "error" in row:
        yield f"# {row['error']}\n\n"
    else:
        classes = options.get("extra_actions", ())
        procedure = Procedure.from_json(json.dumps(row["procedure"]), extra_actions=classes)
        yield written(procedure, form).rstrip() + "\n\n"


def _suffix(path: str | None) -> str:
    return Path((path or "").lower().removesuffix(".gz")).suffix

"""`rxnsdk extract`: text to actions."""

from __future__ import annotations

import json
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rxnsdk.cli import common
from rxnsdk.cli.corpus import add_corpus_options, is_corpus_run, run_corpus
from rxnsdk.cli.inputs import load
from rxnsdk.errors import InputError

if TYPE_CHECKING:
    from rxnsdk_actions import Procedure

_FORMAT_BY_SUFFIX = {".json": "json", ".py": "code"}


def add_commands(commands: Any) -> None:
    parser = commands.add_parser("extract", help="read written procedures into actions")
    parser.add_argument("files", metavar="FILE", nargs="+", help="text, or - for standard input")
    parser.add_argument(
        "--format",
        choices=["table", "json", "notation", "code"],
        help="default: json for OUT.json, code for OUT.py, otherwise table",
    )
    parser.add_argument("-o", "--output", metavar="OUT", help="default: standard output")
    add_corpus_options(parser)
    common.add_extraction_options(parser)
    parser.set_defaults(run=run)


def run(args: Namespace) -> int:
    if is_corpus_run(args):
        return run_corpus(args)
    options = common.extraction_options(args)
    form = args.format or _FORMAT_BY_SUFFIX.get(Path(args.output or "").suffix.lower(), "table")
    procedures = [(path, _procedure_in(path, options)) for path in args.files]
    if len(procedures) == 1:
        text = written(procedures[0][1], form)
    elif form == "json":
        rows = ({"id": path, "procedure": p.model_dump(mode="json")} for path, p in procedures)
        text = "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    else:
        text = "\n\n".join(f"# {path}\n{written(p, form).rstrip()}" for path, p in procedures)
    common.write_output(args.output, text)
    for path, procedure in procedures:
        common.print_findings(procedure.findings, heading=path if len(procedures) > 1 else None)
    return common.exit_code(f for _, procedure in procedures for f in procedure.findings)


def _procedure_in(path: str, options: dict[str, Any]) -> Procedure:
    loaded = load(path, options)
    if loaded.plan and len(loaded.plan.reactions) == 1:
        return loaded.plan.reactions[0].procedure
    if loaded.procedure is None:
        raise InputError(f"{path} is the plan of a plate, which holds many procedures.")
    return loaded.procedure


def written(procedure: Procedure, form: str) -> str:
    if form == "table":
        from rxnsdk.reporting.display import as_table

        return as_table(procedure)
    writers = {"json": procedure.to_json, "notation": procedure.to_notation}
    return writers.get(form, procedure.to_code)()

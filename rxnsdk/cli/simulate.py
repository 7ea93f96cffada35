"""`rxnsdk simulate`: plan and dry-run."""

from argparse import Namespace
from typing import Any

from rxnsdk.cli import common
from rxnsdk.cli.inputs import add_input_options, add_plan_options, load_input, plan_from


def add_commands(commands: Any) -> None:
    parser = commands.add_parser("simulate", help="plan a procedure for a lab and dry-run it")
    add_input_options(parser)
    parser.add_argument("--format", choices=["table", "json"], default="table")
    parser.add_argument("--strict", action="store_true", help="make every warning an error")
    parser.add_argument("-o", "--output", metavar="OUT", help="default: standard output")
    add_plan_options(parser)
    parser.set_defaults(run=run)


def run(args: Namespace) -> int:
    from rxnsdk.reporting.display import as_table
    from rxnsdk.simulation.api import simulate

    plan = plan_from(load_input(args), args)
    dry_run = simulate(plan)
    text = dry_run.model_dump_json(indent=2) if args.format == "json" else as_table(dry_run)
    common.write_output(args.output, text)
    common.print_findings(plan.findings)
    return common.exit_code(plan.findings, strict=args.strict)

"""`rxnsdk report`: the review page."""

import sys
from argparse import Namespace
from typing import Any

from rxnsdk.cli import common
from rxnsdk.cli.inputs import add_input_options, add_plan_options, load_input, plan_from


def add_commands(commands: Any) -> None:
    parser = commands.add_parser("report", help="write a page that sets the steps beside the text")
    add_input_options(parser)
    parser.add_argument("-o", "--output", metavar="PAGE.html", help="default: standard output")
    parser.add_argument("--title", help="the page's heading (default: the product's name)")
    add_plan_options(parser)
    parser.set_defaults(run=run)


def run(args: Namespace) -> int:
    from rxnsdk.reporting.api import draw

    loaded = load_input(args)
    plan = plan_from(loaded, args)
    page = draw(plan, title=args.title or loaded.title, prediction=loaded.prediction)
    common.write_output(args.output, page.text)
    common.print_findings(finding for finding in plan.findings if finding.severity == "error")
    if args.output:
        print(f"Wrote {args.output}.", file=sys.stderr)
    return common.exit_code(plan.findings)

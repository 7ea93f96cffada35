"""`rxnsdk compile`: from a procedure to one robot's protocol."""

import sys
from argparse import Namespace
from typing import Any

from rxnsdk.cli import common
from rxnsdk.cli.inputs import add_input_options, add_plan_options, load_input, plan_from
from rxnsdk.errors import InputError
from rxnsdk.files import write_text


def add_commands(commands: Any) -> None:
    parser = commands.add_parser("compile", help="write a robot's protocol for a procedure")
    add_input_options(parser)
    add = parser.add_argument
    add("--target", required=True, help="pylabrobot, opentrons-ot2, opentrons-flex, xdl, json, …")
    add("-o", "--output", metavar="OUT", help="default: standard output")
    add("--sheet", metavar="FILE", help="write the preparation sheet and hand-off note here")
    add("--option", metavar="KEY=VALUE", action="append", default=[], help="one of the target's")
    add("--strict", action="store_true", help="make every warning an error")
    add("--accept-predicted", action="store_true", help="you have reviewed this prediction")
    add("-q", "--quiet", action="store_true", help="show the findings, but not the steps")
    add_plan_options(parser)
    parser.set_defaults(run=run)


def run(args: Namespace) -> int:
    from rxnsdk.planning.sheets import hand_off_note, preparation_sheet
    from rxnsdk.reporting.display import steps_table
    from rxnsdk.simulation.api import simulate
    from rxnsdk.targets.api import Refused, emit
    from rxnsdk.targets.discovery import default_lab

    lab, options = default_lab(args.target), _target_options(args.option)
    plan = plan_from(load_input(args), args, default_lab=lab)
    if args.output and not args.quiet:
        print(steps_table(plan, simulate(plan)), end="\n\n", file=sys.stderr)
    try:
        protocol = emit(
            plan, args.target, accept_predicted=args.accept_predicted, strict=args.strict, **options
        )
    except Refused as refusal:
        common.print_findings(dict.fromkeys([*refusal.findings, *plan.findings]))
        print("No protocol was written.", file=sys.stderr)
        return 1
    common.print_findings(protocol.findings)
    if args.sheet:
        write_text(args.sheet, f"{preparation_sheet(plan)}\n{hand_off_note(plan)}")
    common.write_output(args.output, protocol.text)
    if args.output:
        print(f"Wrote {args.output}.", file=sys.stderr)
    return 0


def _target_options(pairs: list[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise InputError(f"--option takes KEY=VALUE, such as dialect=2.0, not {pair!r}.")
    return dict(pair.split("=", 1) for pair in pairs)

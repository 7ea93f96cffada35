"""`rxnsdk check`: the chemistry checks."""

import json
from argparse import Namespace
from collections import Counter
from typing import Any

from rxnsdk.cli import common
from rxnsdk.cli.inputs import add_input_options, load_input


def add_commands(commands: Any) -> None:
    parser = commands.add_parser(
        "check", help="check a procedure's amounts, conditions and hazards"
    )
    add_input_options(parser)
    parser.add_argument("--format", choices=["table", "json"], default="table")
    parser.add_argument("--strict", action="store_true", help="make every warning an error")
    parser.set_defaults(run=run)


def run(args: Namespace) -> int:
    from rxnsdk.reporting.figures import count
    from rxnsdk.reporting.findings import SEVERITIES

    loaded = load_input(args)
    if loaded.procedure is not None:
        from rxnsdk.checks.api import check

        findings = check(loaded.procedure, substances=args.substances)
    else:
        from rxnsdk.planning.review import fresh_findings

        assert loaded.plan is not None
        findings = fresh_findings(loaded.plan)
    if args.format == "json":
        rows = [finding.model_dump(mode="json") for finding in findings]
        print(json.dumps(rows, indent=2, ensure_ascii=False))
    else:
        common.print_findings(findings)
        counts = Counter(str(finding.severity) for finding in findings)
        print(", ".join(count(counts[severity], severity) for severity in SEVERITIES))
    return common.exit_code(findings, strict=args.strict)

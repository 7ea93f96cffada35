"""How many real procedures reach each robot, and how much of them the robot does.

    python -m benchmarks.funnel LABELS.jsonl [--target NAME]... [--no-vendors]

A paragraph counts if it is self-contained: five or more labelled actions, an ADD among them, and
no FOLLOWOTHERPROCEDURE or INVALIDACTION. Shares of steps are over the protocols emitted, and
count the steps of actions, not those of set-up.
"""

import argparse
import json
import time
from collections import Counter
from statistics import mean, median
from xml.etree import ElementTree

import rxnsdk
from rxnsdk.files import read_lines
from rxnsdk.progress import track
from rxnsdk.targets.api import Refused
from tests import robots

TARGETS = ("pylabrobot", "opentrons-ot2", "opentrons-flex", "xdl")


def self_contained(path):
    for row in map(json.loads, read_lines(path)):
        lines = [sentence["actions"].removesuffix(".") for sentence in row["sentences"]]
        types = [step.split(" ")[0] for line in lines for step in line.split("; ")]
        steps = [name for name in types if name != "NOACTION"]
        if (
            len(steps) >= 5
            and "ADD" in steps
            and not {"FOLLOWOTHERPROCEDURE", "INVALIDACTION"} & {*steps}
        ):
            yield row


def rejections(target, emitted):
    """Why the vendor's tool refuses each protocol that it refuses. None if there is no tool."""
    if target.startswith("opentrons"):
        if not robots.OPENTRONS_PYTHON:
            return None
        results = robots.analyse([protocol.text for _, protocol in emitted])
        return [result["errors"][0]["detail"] for result in results if result["result"] != "ok"]
    faults = []
    for plan, protocol in track(emitted, "Running", total=len(emitted)):
        try:
            if target == "xdl":
                ElementTree.fromstring(protocol.text)
            elif differences := robots.volume_differences(plan):
                faults.append(f"volumes differ: {differences}")
        except Exception as error:
            faults.append(repr(error))
    return faults


def funnel(target, procedures, vendors):
    emitted, blocks, seconds = [], Counter(), []
    for procedure in track(procedures, target, total=len(procedures)):
        start = time.perf_counter()
        plan = rxnsdk.plan(procedure, lab=target)
        rxnsdk.simulate(plan)
        try:
            emitted.append((plan, rxnsdk.emit(plan, target)))
        except Refused as refusal:
            blocks.update({finding.code for finding in refusal.findings})
        seconds.append(time.perf_counter() - start)
    plans = [plan for plan, _ in emitted]
    steps = [step for plan in plans for step in plan.steps if step.action is not None]
    automatic = sum(all(f.code != "mostly-manual" for f in plan.findings) for plan in plans)
    faults = rejections(target, emitted) if vendors else None
    total = len(procedures)
    tool = "well-formed XML" if target == "xdl" else "accepted by the vendor's tool"
    rows = {
        "read and planned": total,
        "emitted": f"{len(plans)} ({len(plans) / total:.0%})",
        tool: "not run" if faults is None else len(plans) - len(faults),
        "emitted without mostly-manual": f"{automatic} ({automatic / total:.0%})",
        "steps by the robot": f"{mean(step.by == 'robot' for step in steps):.1%}",
        "operator visits per protocol": f"{mean(len(plan.visits()) for plan in plans):.1f}",
        "assumptions per protocol": f"{mean(len(plan.questions) for plan in plans):.1f}",
        "plan, dry run and emit (median)": f"{1000 * median(seconds):.0f} ms",
        "blocks": ", ".join(f"{code} {count}" for code, count in blocks.most_common(6)),
    }
    print(f"\n{target}", *(f"  {name:<32}{value}" for name, value in rows.items()), sep="\n")
    for fault in faults or ():
        print(f"  refused: {fault[:200]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labels")
    parser.add_argument("--target", action="append", choices=TARGETS)
    parser.add_argument("--no-vendors", action="store_true", help="skip the vendors' tools")
    args = parser.parse_args()
    procedures = [rxnsdk.extract(row["text"]) for row in self_contained(args.labels)]
    for target in args.target or TARGETS:
        funnel(target, procedures, not args.no_vendors)


if __name__ == "__main__":
    main()

"""Whether text as people paste and type it is read right.

    python -m benchmarks.pasted_text CASES.jsonl

A case has a `text`, its `actions` by class name, and any of `volumes_ml`, `masses_g`,
`amounts_mmol`, `temperatures_c`, `durations_s` and `chemicals`. Values in `aside` may be kept too.
"""

import argparse
import json

import rxnsdk
from rxnsdk.files import read_lines

UNITS = {
    "volumes_ml": "mL", "masses_g": "g", "amounts_mmol": "mmol", "temperatures_c": "degC",
    "durations_s": "s",
}  # fmt: skip


def faults(case):
    actions = rxnsdk.extract(case["text"]).actions
    if (types := [action.type for action in actions]) != case["actions"]:
        yield f"actions {types}"
    quantities = [quantity for action in actions for quantity in action.all_quantities()]
    for key in UNITS.keys() & case.keys():
        ends = (end for q in quantities if q.unit == UNITS[key] for end in (q.value, q.upper))
        read = {round(end, 6) for end in ends if end is not None} - {*case.get("aside", ())}
        if read != {*case[key]}:
            yield f"{key} {sorted(read)}"
    names = [chemical.name for action in actions for chemical in action.all_chemicals()]
    for wanted in case.get("chemicals", ()):
        if not any(wanted.lower() in name.lower() for name in names):
            yield f"{wanted} is not among {names}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases")
    cases = [json.loads(line) for line in read_lines(parser.parse_args().cases)]
    failed = {case["id"]: found for case in cases if (found := list(faults(case)))}
    for name, found in failed.items():
        print(f"{name}: {'; '.join(found)}")
    print(f"{len(cases) - len(failed)} of {len(cases)} cases are read right.")


if __name__ == "__main__":
    main()

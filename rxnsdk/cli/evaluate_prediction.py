"""The part of `rxnsdk evaluate` that scores predicted procedures and captions."""

import json
import sys
from argparse import Namespace

from rxnsdk.cli import common
from rxnsdk.errors import InputError


def run(args: Namespace) -> int:
    from rxnsdk.evaluation.prediction import methods, read_cases, score
    from rxnsdk.evaluation.tables import aligned
    from rxnsdk.prediction.predictor import Predictor

    if args.predictions:
        raise InputError("--predictions scores extraction only.")
    predictor = Predictor.create(
        args.library, llm=common.llm_from(args), adapter=args.adapter, k=args.k, seed=args.seed
    )
    cases, left_out = read_cases(
        args.labels,
        predictor.library,
        args.task,
        names=not args.no_names,
        any_row=args.any_row,
        limit=args.limit,
    )
    for reason, count in left_out.items():
        print(f"Left out {count:,} rows: {reason}.", file=sys.stderr)
    if args.task == "procedure":
        print("Rows with no actions have our own extractor's as their reference.", file=sys.stderr)
    scores = {
        name: score(cases, method, args.task, name)
        for name, method in methods(predictor, args.task, ablations=args.ablations)
    }
    if args.json:
        common.write_output(args.output, json.dumps({"rows": len(cases), **scores}, indent=2))
        return 0
    rows = [
        [measure, *(f"{column[measure]:.1f}" for column in scores.values())]
        for measure in scores["Random"]
    ]
    common.write_output(args.output, aligned([[f"{len(cases):,} rows", *scores], *rows]))
    return 0

"""Whether any amount of a corpus is lost silently, and whether any paragraph raises.

    python -m benchmarks.coverage CORPUS.jsonl.gz [--plan]

Amounts are found by a pattern of this file's own, which shares nothing with the extractor's.
"""

import argparse
import re
from collections import Counter

import rxnsdk
from benchmarks.support import texts_in
from rxnsdk.progress import track

AMOUNT = re.compile(
    r"(?<![\w.])\d+(?:\.\d+)?\s*(?:[mkµμu]?g|[mµμu]?[lL]|[mµμu]?mol(?:es?)?|cc|grams?)\b"
)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("--plan", action="store_true", help="also plan and dry-run each paragraph")
    args = parser.parse_args()
    texts, counts = texts_in(args.corpus), Counter()
    for text in track(texts, "Reading", total=len(texts)):
        procedure = rxnsdk.extract(text)
        held = [q.span for action in procedure.actions for q in action.all_quantities() if q.span]
        flagged = [finding.span for finding in procedure.findings if finding.span]
        for amount in AMOUNT.finditer(text):
            inside = [any(a <= amount.start() < b for a, b in spans) for spans in (held, flagged)]
            counts["held" if inside[0] else "flagged" if inside[1] else "lost"] += 1
            if not any(inside):
                print(f"Lost: {text[max(0, amount.start() - 40) : amount.end() + 20]!r}")
        if args.plan:
            rxnsdk.simulate(rxnsdk.plan(procedure))
    total = counts.total()
    print(f"{len(texts):,} paragraphs, none of which raised, hold {total:,} amounts.")
    print(f"In actions: {counts['held'] / total:.2%}")
    print(f"In actions or findings: {1 - counts['lost'] / total:.2%}")


if __name__ == "__main__":
    main()

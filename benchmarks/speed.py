"""The offline engine's rate, start-up and growth, beside ChemicalTagger's, on one core.

    python -m benchmarks.speed CORPUS.jsonl.gz [--chemicaltagger PROGRAM]

PROGRAM takes a file with a paragraph on each line, and prints its timings as one line of JSON.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import rxnsdk
from benchmarks.support import texts_in, timed

PARAGRAPHS = 300


def seconds_for(texts):
    start = time.perf_counter()
    for text in texts:
        with suppress(rxnsdk.Error):
            rxnsdk.extract(text)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("--chemicaltagger", metavar="PROGRAM")
    args = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    texts = [" ".join(text.split()) for text in texts_in(args.corpus)[:PARAGRAPHS]]
    program = f"import rxnsdk; rxnsdk.extract({texts[0]!r})"
    first, memory = sorted(timed([sys.executable, "-c", program]) for _ in range(5))[2]
    seconds_for(texts[:1])
    rate = len(texts) / seconds_for(texts)
    print(f"rxnsdk: {rate:.0f} paragraphs/s; first result after {first:.2f} s, in {memory:.0f} MB")
    shapes = {
        "prose": lambda size: " ".join(texts)[:size],
        "nested brackets": lambda size: "Add " + "(a " * (size // 4) + ")" * (size // 4),
        "one endless list": lambda size: "Water was added to " + "THF (1 mL), " * (size // 12),
        "endless clauses": lambda size: "It was " + "stirred and " * (size // 12),
    }
    for name, make in shapes.items():
        short, long = (seconds_for([make(size)]) for size in (9_000, 90_000))
        print(f"  {name}: ten times the text takes {long / short:.1f} times as long ({long:.2f} s)")
    if args.chemicaltagger:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "paragraphs").write_text("\n".join(texts), encoding="utf-8")
            command = [args.chemicaltagger, Path(folder, "paragraphs")]
            theirs = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
        print(f"ChemicalTagger: {theirs}")


if __name__ == "__main__":
    main()

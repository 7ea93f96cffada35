"""Whether memory stays flat over a corpus, and what a second job gains.

    python -m benchmarks.corpus CORPUS.jsonl.gz [--rows 100000]

The corpus is repeated to the size asked for.
"""

import argparse
import json
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.support import texts_in, timed


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("--rows", type=int, default=100_000)
    args = parser.parse_args()
    texts = texts_in(args.corpus)
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        for rows, jobs in ((args.rows // 10, 1), (args.rows // 10, 2), (args.rows, 2)):
            with source.open("w") as file:
                for number, text in enumerate(islice(cycle(texts), rows)):
                    print(json.dumps({"id": number, "text": text}), file=file)
            command = ["-m", "rxnsdk", "extract", source, "--jobs", str(jobs), "-o", output]
            seconds, memory = timed([sys.executable, *command])
            print(
                f"{rows:,} rows, {jobs} jobs: {rows / seconds:.0f} rows/s, {memory:.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()

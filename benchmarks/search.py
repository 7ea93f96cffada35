"""Search at size, what compression loses, and the time of a whole prediction.

    python -m benchmarks.search LIBRARY QUERIES.jsonl.gz [--rows 1000000]

The large library repeats the queries' fingerprints with noise. It is searched in a new process,
whose peak memory is given.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from itertools import islice
from statistics import fmean, median

import numpy as np

import rxnsdk
from rxnsdk.prediction import search
from rxnsdk.prediction.fingerprints import get_fingerprint
from rxnsdk.prediction.indexing import Entry
from rxnsdk.prediction.reactions import parse_reaction
from rxnsdk.prediction.sources import read_rows
from rxnsdk.prediction.vectors import STORED_TYPE
from rxnsdk.progress import track


def milliseconds(work, rows):
    work(rows[0])
    times = []
    for row in rows[1:]:
        start = time.perf_counter()
        work(row)
        times.append(1000 * (time.perf_counter() - start))
    return median(times)


def recall(folder, rows):
    exact = rxnsdk.Library.load(folder)
    search.COMPRESS_FROM_ROWS, usual = 1, search.COMPRESS_FROM_ROWS
    compressed = rxnsdk.Library.load(folder)
    search.COMPRESS_FROM_ROWS = usual
    return fmean(
        len({*exact.nearest(row.reaction, 5)} & {*compressed.nearest(row.reaction, 5)}) / 5
        for row in rows
    )


def synthetic_entries(rows, count):
    encode, random = get_fingerprint("rdkit").encode, np.random.default_rng(0)
    real = np.array([encode(parse_reaction(row.reaction)) for row in rows])
    for start in track(range(0, count, len(real)), "Making rows"):
        noisy = real + 0.03 * random.standard_normal(real.shape, np.float32)
        noisy /= np.linalg.norm(noisy, axis=1, keepdims=True)
        for number, vector in enumerate(noisy.astype(STORED_TYPE)[: count - start], start):
            yield Entry("", str(number), None, number.to_bytes(16), vector.tobytes(), "", b"", ())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("library")
    parser.add_argument("queries")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--only-search", action="store_true", help="time this library's search")
    args = parser.parse_args()
    rows, library = list(islice(read_rows(args.queries), 300)), rxnsdk.Library.load(args.library)
    if args.only_search:
        each = milliseconds(lambda row: library.nearest(row.reaction, 5), rows)
        with open("/proc/self/status") as status:  # noqa: PTH123
            peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
        print(f"{len(library):,} rows: {each:.1f} ms a query, {peak / 1024:.0f} MB at most")
        return
    each = milliseconds(lambda r: rxnsdk.predict(r.reaction, library=library, names=r.names), rows)
    print(f"A whole prediction from {len(library):,} rows: {each:.0f} ms")
    print(f"Compressed search finds {recall(args.library, rows):.1%} of exact search's top five")
    with tempfile.TemporaryDirectory() as folder:
        large = rxnsdk.Library()
        large.add_entries(synthetic_entries(rows, args.rows))
        large.save(folder)
        sys.stdout.flush()
        subprocess.run([sys.executable, "-m", __spec__.name, folder, args.queries, "--only-search"])


if __name__ == "__main__":
    main()

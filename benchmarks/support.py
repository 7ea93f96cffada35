"""What several benchmarks share."""

import json
import os
import subprocess
import time

from rxnsdk.files import read_lines


def texts_in(path):
    return [json.loads(line)["text"] for line in read_lines(path) if line.strip()]


def timed(command):
    """Run a program. Returns its seconds, and the peak memory of its largest process in MB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit(f"{command} failed with {process.returncode}.")
    return time.perf_counter() - start, usage.ru_maxrss / 1024

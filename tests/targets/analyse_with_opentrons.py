"""Runs Opentrons' own analyser on each protocol named, in one process. Needs their environment."""

import sys

from opentrons.cli.analyze import analyze

for path in sys.argv[1:]:
    try:
        analyze(["--check", "--json-output", path + ".json", path])
    except SystemExit:
        pass  # The verdict is in the JSON file, or there is none and the caller says so.

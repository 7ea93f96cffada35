"""Runs Opentrons' own analyser on each protocol named, in one process. Needs their environment."""

import sys
from contextlib import suppress

from opentrons.cli.analyze import analyze

for path in sys.argv[1:]:
    with suppress(SystemExit):  # The verdict is in the JSON file, or the caller says there is none.
        analyze(["--check", "--json-output", path + ".json", path])

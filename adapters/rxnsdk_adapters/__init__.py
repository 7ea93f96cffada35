"""The built-in targets. Each is found through the entry point group `rxnsdk.adapters`."""

from pathlib import Path

LABS = Path(__file__).parent / "labs"

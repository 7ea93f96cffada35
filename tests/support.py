"""Shared by tests that need a program or model from outside."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"


def needs(condition, reason):
    """Skip where an outside part is absent. CI installs every part, so there it is a failure."""
    if condition:
        return
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(f"CI must provide this: {reason}")
    pytest.skip(reason, allow_module_level=True)

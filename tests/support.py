"""Shared by tests that need a program or model from outside."""

import os
from pathlib import Path

import pytest

import rxnsdk

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"


def needs(condition, reason):
    """Skip where an outside part is absent. CI installs every part, so there it is a failure."""
    if condition:
        return
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(f"CI must provide this: {reason}")
    pytest.skip(reason, allow_module_level=True)


AMIDE = (EXAMPLES / "benzylamide.txt").read_text(encoding="utf-8")


def planned(text, **options):
    return rxnsdk.plan(rxnsdk.extract(text), **options)


def codes(subject, severity=None):
    findings = getattr(subject, "findings", subject)
    return {finding.code for finding in findings if severity in (None, finding.severity)}


def step_with(plan, words):
    """The one step whose instruction holds these words."""
    (step,) = (step for step in plan.steps if words in step.instruction and step.action is not None)
    return step

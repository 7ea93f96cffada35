"""From a written chemistry procedure to a checked, dry-run robot protocol.

>>> import rxnsdk
>>> rxnsdk.extract("Water (5 mL) was added.").to_notation()
'ADD Water (5 mL).'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rxnsdk.checks.api import check
    from rxnsdk.extraction.api import extract
    from rxnsdk.extraction.corpus.api import extract_corpus
    from rxnsdk.extraction.corpus.frames import load_actions
    from rxnsdk.extraction.documents.api import extract_document
    from rxnsdk.llm import LLM
    from rxnsdk.planning.api import plan
    from rxnsdk.plans import Lab, Plan
    from rxnsdk.prediction.api import caption, predict
    from rxnsdk.prediction.library import Library
    from rxnsdk.reporting.api import report
    from rxnsdk.simulation.api import simulate
    from rxnsdk.targets.api import emit
    from rxnsdk_actions import Error, Finding, Procedure

__all__ = [
    "LLM",
    "Error",
    "Finding",
    "Lab",
    "Library",
    "Plan",
    "Procedure",
    "caption",
    "check",
    "emit",
    "extract",
    "extract_corpus",
    "extract_document",
    "load_actions",
    "plan",
    "predict",
    "report",
    "simulate",
]

# Each name is imported on first use, so that a program pays only for the stages that it calls.
_HOMES = {
    "LLM": "rxnsdk.llm",
    "Error": "rxnsdk_actions",
    "Finding": "rxnsdk_actions",
    "Lab": "rxnsdk.plans",
    "Library": "rxnsdk.prediction.library",
    "Plan": "rxnsdk.plans",
    "Procedure": "rxnsdk_actions",
    "caption": "rxnsdk.prediction.api",
    "check": "rxnsdk.checks.api",
    "emit": "rxnsdk.targets.api",
    "extract": "rxnsdk.extraction.api",
    "extract_corpus": "rxnsdk.extraction.corpus.api",
    "load_actions": "rxnsdk.extraction.corpus.frames",
    "extract_document": "rxnsdk.extraction.documents.api",
    "plan": "rxnsdk.planning.api",
    "predict": "rxnsdk.prediction.api",
    "report": "rxnsdk.reporting.api",
    "simulate": "rxnsdk.simulation.api",
}
_PUBLIC_MODULES = ("actions", "evaluation", "testing")


def __getattr__(name: str) -> Any:
    if name in _PUBLIC_MODULES:
        return import_module(f"rxnsdk.{name}")
    if name == "__version__":
        return import_module("importlib.metadata").version("rxnsdk")
    if name not in _HOMES:
        raise AttributeError(f"module 'rxnsdk' has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, *_PUBLIC_MODULES]
